//! Each variant's Elo against the base, as SVG.

use flipside_pages::PALETTE;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::summary::Summary;
use crate::chart::{FONT, GREY, label};

const WIDTH: u32 = 860;
const ROW_HEIGHT: u32 = 56;
const FRAME_HEIGHT: u32 = 120;
const TITLE: &str = "each seed, and their mean with its 95% interval";

pub(super) const WORDING: [&str; 2] = [TITLE, "Elo above"];

/// A row for each variant, with its name above its bar.
pub(super) fn draw(summaries: &[Summary], rivals: &str) -> anyhow::Result<String> {
    let ends = summaries.iter().flat_map(|summary| {
        let interval = summary.elo.into_iter().flat_map(|elo| [elo.low, elo.high]);
        interval.chain(summary.leads.iter().copied()).filter(|elo| elo.is_finite())
    });
    let reach = 1.05 * ends.fold(10.0, |reach, elo| elo.abs().max(reach));
    let rows = summaries.len() as u32;

    let mut svg = String::new();
    let size = (WIDTH, FRAME_HEIGHT + rows * ROW_HEIGHT);
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(format!("Elo above {rivals}: {TITLE}"), (FONT, 20))
        .margin(20)
        .x_label_area_size(44)
        .build_cartesian_2d(-reach..reach, 0.0..f64::from(rows))?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 16))
        .x_label_formatter(&|elo| format!("{}", elo.round() + 0.0))
        .x_desc("Elo")
        .draw()?;
    chart.draw_series(DashedLineSeries::new(
        [(0.0, 0.0), (0.0, rows.into())],
        6,
        4,
        GREY.into(),
    ))?;

    for (row, summary) in (0..rows).rev().zip(summaries) {
        let (y, color) =
            (f64::from(row) + 0.35, if summary.is_clear() { PALETTE[0] } else { GREY });
        let style = (FONT, 16).into_font().color(&BLACK).pos(Pos::new(HPos::Left, VPos::Center));
        chart.draw_series([Text::new(label(summary.name), (-reach, y + 0.38), style)])?;
        chart.draw_series(summary.leads.iter().map(|&elo| Circle::new((elo, y), 4, color)))?;
        if let Some(elo) = summary.elo.filter(|elo| elo.low.is_finite()) {
            let style = color.filled().stroke_width(2);
            chart.draw_series([ErrorBar::new_horizontal(
                y, elo.low, elo.value, elo.high, style, 12,
            )])?;
        }
    }
    canvas.present()?;
    drop((chart, canvas));
    Ok(svg)
}
