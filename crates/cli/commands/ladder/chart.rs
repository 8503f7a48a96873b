//! Elo against training time, as SVG.

use flipside_arena::Estimate;
use flipside_pages::PALETTE;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::curves::{Curve, curves};
use super::entrants::Entrant;
use crate::chart::{FONT, GREY, label, legend, time_unit};

const SIZE: (u32, u32) = (860, 500);
pub(super) const WORDING: [&str; 2] = ["Elo above", "training time in"];

/// Draws a curve for each run or each config's seeds, a point for each single net and a level for every other player.
pub(super) fn draw(
    entrants: &[Entrant],
    ratings: &[Option<Estimate>],
    anchor: &str,
) -> anyhow::Result<String> {
    let curves = curves(entrants, ratings);
    let others = entrants.iter().zip(ratings).filter(|(entrant, _)| entrant.seconds().is_none());
    let mut levels: Vec<_> =
        others.filter_map(|(entrant, rating)| Some((entrant.name(), (*rating)?.value))).collect();
    let points = curves.iter().flat_map(|curve| &curve.points);
    let longest = points.clone().fold(1.0, |longest, point| point.seconds.max(longest));
    let (unit, unit_name) = time_unit(longest);
    let right = 1.04 * longest / unit;
    let ends = points.flat_map(|point| [point.low, point.high]);
    let heights = ends.chain(levels.iter().map(|level| level.1));
    let (low, high) = heights.fold((-10.0, 10.0), |(low, high), elo| (elo.min(low), elo.max(high)));
    let room = 0.05 * (high - low);

    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(format!("{} {}", WORDING[0], label(anchor)), (FONT, 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(68)
        .build_cartesian_2d(0.0..right, low - room..high + room)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 16))
        .x_label_formatter(&|time| format!("{}", (time * 100.0).round() / 100.0))
        .y_label_formatter(&|elo| format!("{}", elo.round() + 0.0))
        .x_desc(format!("{} {unit_name}", WORDING[1]))
        .y_desc(if curves.iter().any(|curve| curve.seeds == 1) {
            "Elo, with 95% intervals"
        } else {
            "Elo"
        })
        .draw()?;

    for &(_, elo) in &levels {
        chart.draw_series(DashedLineSeries::new([(0.0, elo), (right, elo)], 6, 4, GREY.into()))?;
    }
    // Names take turns among three places, so that those of near levels do not collide.
    levels.sort_by(|a, b| b.1.total_cmp(&a.1));
    for ((name, elo), share) in levels.into_iter().zip([1.0, 0.75, 0.5].into_iter().cycle()) {
        let style = (FONT, 16).into_font().color(&GREY).pos(Pos::new(HPos::Right, VPos::Center));
        let width = canvas.estimate_text_size(&label(name), &style)?.0 as i32;
        let gap = Rectangle::new([(-width - 12, -7), (0, 7)], WHITE.filled());
        let text = Text::new(label(name), (-4, 0), style);
        chart.draw_series([EmptyElement::at((right * share, elo)) + gap + text])?;
    }
    for (Curve { name, seeds, points }, color) in curves.iter().zip(PALETTE.into_iter().cycle()) {
        let points = points.iter().map(|point| (point.seconds / unit, point));
        let (line, mut name) = (color.stroke_width(2), label(name));
        if *seeds > 1 {
            let lows = points.clone().map(|(x, point)| (x, point.low));
            let highs = points.clone().map(|(x, point)| (x, point.high)).rev();
            chart.draw_series([Polygon::new(Vec::from_iter(lows.chain(highs)), color.mix(0.2))])?;
            name += &format!(": mean and range of {seeds} seeds");
        } else {
            chart.draw_series(points.clone().map(|(x, point)| {
                ErrorBar::new_vertical(x, point.low, point.elo, point.high, color.filled(), 6)
            }))?;
        }
        chart
            .draw_series(LineSeries::new(points.map(|(x, point)| (x, point.elo)), line))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
    }
    if !curves.is_empty() {
        legend(&mut chart, SeriesLabelPosition::LowerRight)?;
    }
    canvas.present()?;
    drop((chart, canvas));
    Ok(svg)
}
