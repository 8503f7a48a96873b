//! Discs lost against training time, as SVG.

use flipside_arena::{Accuracy, Estimate};
use flipside_pages::PALETTE;
use plotters::prelude::*;

use super::candidates::Candidate;
use crate::chart::{FONT, label, legend, time_unit};

const SIZE: (u32, u32) = (860, 500);
pub(super) const WORDING: [&str; 2] =
    ["Discs lost a move, against perfect play", "training time in"];

/// A curve for each run's policy, and one for its search.
pub(super) fn draw(totals: &[(&Candidate, Accuracy)]) -> anyhow::Result<String> {
    let mut curves = Vec::<(String, Vec<(f64, Estimate)>)>::new();
    for (Candidate { stage, method, .. }, accuracy) in totals {
        let Some((stage, loss)) = stage.as_ref().zip(accuracy.mean_loss()) else { continue };
        let name = format!("{}, {}", label(&stage.name), method.unwrap_or_default());
        let point = (0.0..1e10).contains(&stage.seconds).then_some((stage.seconds, loss));
        match curves.iter_mut().find(|(known, _)| *known == name) {
            Some((_, points)) => points.extend(point),
            None => curves.push((name, point.into_iter().collect())),
        }
    }
    let top = |loss: &Estimate| if loss.high.is_finite() { loss.high } else { loss.value };
    let points = curves.iter().flat_map(|(_, points)| points);
    let (longest, highest) =
        points.fold((1.0, 0.1), |(x, y), (seconds, loss)| (seconds.max(x), top(loss).max(y)));
    let (unit, unit_name) = time_unit(longest);

    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(WORDING[0], (FONT, 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..1.04 * longest / unit, 0.0..1.05 * highest)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style((FONT, 16))
        .x_desc(format!("{} {unit_name}", WORDING[1]))
        .y_desc("discs, with 95% intervals")
        .draw()?;
    for ((name, points), color) in curves.iter().zip(PALETTE.into_iter().cycle()) {
        let (line, points) =
            (color.stroke_width(2), points.iter().map(|(seconds, loss)| (seconds / unit, loss)));
        chart.draw_series(points.clone().map(|(x, loss)| {
            ErrorBar::new_vertical(x, loss.low, loss.value, top(loss), color.filled(), 6)
        }))?;
        chart
            .draw_series(LineSeries::new(points.map(|(x, loss)| (x, loss.value)), line))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
    }
    legend(&mut chart, SeriesLabelPosition::UpperRight)?;
    canvas.present()?;
    drop((chart, canvas));
    Ok(svg)
}
