//! Elo against training time, as SVG.

use flipside_arena::Estimate;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::entrants::Entrant;

const SIZE: (u32, u32) = (860, 500);
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const GREY: RGBColor = RGBColor(100, 100, 100);
const LONGEST_LABEL: usize = 48;

/// The nets of one argument, with their seconds of training.
type Curve<'a> = (&'a str, Vec<(f64, Estimate)>);

/// Draws a curve for each run, a point for each single net and a level for every other player.
pub(super) fn draw(
    entrants: &[Entrant],
    ratings: &[Option<Estimate>],
    anchor: &str,
) -> anyhow::Result<String> {
    let (mut curves, mut levels) = (Vec::<Curve>::new(), Vec::new());
    for (entrant, rating) in entrants.iter().zip(ratings) {
        let Some(rating) = *rating else { continue };
        let seconds = entrant.training.map(|progress| progress.seconds);
        match (seconds.filter(|seconds| (0.0..1e10).contains(seconds)), curves.last_mut()) {
            (Some(seconds), Some((name, points))) if *name == entrant.argument => {
                points.push((seconds, rating));
            }
            (Some(seconds), _) => curves.push((&entrant.argument, vec![(seconds, rating)])),
            (None, _) => levels.push((entrant.name(), rating.value)),
        }
    }
    let longest = curves.iter().flat_map(|(_, points)| points).fold(1.0, |t, point| point.0.max(t));
    let (unit, unit_name) = if longest < 300.0 { (1.0, "seconds") } else { (60.0, "minutes") };
    let right = 1.04 * longest / unit;
    let known = ratings.iter().flatten();
    let (low, high) =
        known.fold((-10.0, 10.0), |(low, high), r| (r.low.min(low), r.high.max(high)));
    let room = 0.05 * (high - low);

    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(format!("Elo with 95% intervals; {} is 0", label(anchor)), (FONT, 20))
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
        .x_desc(format!("training time in {unit_name}"))
        .y_desc("Elo")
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
    for ((name, points), color) in curves.iter().zip(COLORS.into_iter().cycle()) {
        let points = points.iter().map(|&(seconds, rating)| (seconds / unit, rating));
        let line = color.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points.clone().map(|(x, r)| (x, r.value)), line))?
            .label(label(name))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
        let bar = |(x, r): (f64, Estimate)| {
            ErrorBar::new_vertical(x, r.low, r.value, r.high, color.filled(), 6)
        };
        chart.draw_series(points.map(bar))?;
    }
    if !curves.is_empty() {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE.mix(0.9))
            .label_font((FONT, 16))
            .draw()?;
    }
    canvas.present()?;
    drop((chart, canvas));
    Ok(svg)
}

/// A name cut to its end, which is what tells paths apart, without characters that XML forbids.
fn label(name: &str) -> String {
    let excess = name.chars().count().saturating_sub(LONGEST_LABEL);
    let kept = name.chars().skip(excess).filter(|character| !character.is_control());
    (excess > 0).then_some('…').into_iter().chain(kept).collect()
}
