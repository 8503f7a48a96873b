//! Charts as SVG. They hold only numbers: titles and names are the page's to show.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use serde::{Deserialize, Serialize};

use crate::CallError;

/// The colours of lines, in the pages and in the command line's charts. They stand apart on a light
/// page and on a dark one. The first six are Okabe and Ito's, which suit colour-blind readers.
pub const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(140, 116, 224),
    RGBColor(150, 150, 60),
];

/// plotters rounds to whole pixels, so it draws this many times larger than the page shows.
const OVERSAMPLING: u32 = 4;
/// Greys that show on a light page and on a dark one.
const GRID: RGBAColor = RGBAColor(128, 128, 128, 0.2);
const AXIS: RGBAColor = RGBAColor(128, 128, 128, 0.6);
/// A longer series is averaged down to this many points.
const MAX_POINTS: usize = 200;
/// A shorter series gets a dot on each point.
const MAX_DOTS: usize = 25;

pub(crate) type Points = Vec<(f64, f64)>;
type Canvas<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The room on the page, in CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Size {
    width: u32,
    height: u32,
}

/// A picture, and the edges of its plotting area as shares of its size.
#[derive(Debug, Default, Serialize)]
pub struct Chart {
    svg: String,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

struct Axis<'a> {
    range: Range<f64>,
    label: &'a dyn Fn(&f64) -> String,
}

/// One line of a chart.
pub(crate) struct Line {
    pub(crate) color: RGBColor,
    pub(crate) points: Points,
    pub(crate) is_dashed: bool,
}

/// Lines on axes that fit them, or nothing if they have no point.
pub(crate) fn lines(size: Size, series: &[Line], x_unit: &str) -> Result<Option<Chart>, CallError> {
    let series: Vec<_> =
        series.iter().map(|line| Line { points: thinned(&line.points), ..*line }).collect();
    let all = || series.iter().flat_map(|line| &line.points);
    let Some(last_x) = all().map(|point| point.0).reduce(f64::max) else { return Ok(None) };
    let (low, high) = all().fold((f64::MAX, f64::MIN), |(lo, hi), p| (lo.min(p.1), hi.max(p.1)));
    let padding = ((high - low) * 0.08).max(high.abs() * 0.01).max(1e-3);
    let x_label = |x: &f64| format!("{}{x_unit}", short(*x));
    let x = Axis { range: 0.0..(last_x * 1.02).max(1.0), label: &x_label };
    let y = Axis { range: low - padding..high + padding, label: &|y| short(*y) };
    let draw_lines = |canvas: &mut Canvas<'_, '_>| {
        for Line { color, points, is_dashed } in &series {
            let stroke = color.stroke_width(2 * OVERSAMPLING);
            let path = points.iter().copied();
            if *is_dashed {
                let (dash, gap) = (3 * OVERSAMPLING, 5 * OVERSAMPLING);
                canvas.draw_series(DashedLineSeries::new(path, dash, gap, stroke))?;
            } else {
                canvas.draw_series(LineSeries::new(path, stroke))?;
            }
            let dots = points.iter().filter(|_| points.len() <= MAX_DOTS);
            canvas.draw_series(dots.map(|&at| dot(at, *color)))?;
        }
        Ok(())
    };
    draw(size, x, y, draw_lines).map(Some)
}

/// Light's lead after each move, with a dot at each of the `marked` ones.
pub(crate) fn evaluation(size: Size, leads: &[f64], marked: &[usize]) -> Result<Chart, CallError> {
    const LINE: RGBColor = RGBColor(49, 153, 110);
    const MARK: RGBColor = RGBColor(232, 85, 61);
    let reach = leads.iter().fold(10.0, |reach, lead| lead.abs().max(reach)) * 1.1;
    let x = Axis { range: 0.0..(leads.len().max(2) - 1) as f64, label: &|x| short(*x) };
    let signed = |&y: &f64| if y > 0.0 { format!("+{}", short(y)) } else { short(y) };
    draw(size, x, Axis { range: -reach..reach, label: &signed }, |canvas| {
        let point = |ply: usize| (ply as f64, leads[ply]);
        let area = AreaSeries::new((0..leads.len()).map(point), 0.0, LINE.mix(0.2));
        canvas.draw_series(area.border_style(LINE.stroke_width(2 * OVERSAMPLING)))?;
        canvas.draw_series(marked.iter().map(|&ply| dot(point(ply), MARK)))?;
        Ok(())
    })
}

fn dot(at: (f64, f64), color: RGBColor) -> Circle<(f64, f64), u32> {
    Circle::new(at, 3 * OVERSAMPLING, color.filled())
}

fn draw(
    size: Size,
    x: Axis<'_>,
    y: Axis<'_>,
    content: impl FnOnce(&mut Canvas<'_, '_>) -> Drawn,
) -> Result<Chart, CallError> {
    let [width, height] = [size.width, size.height].map(|px| px.clamp(100, 4000) * OVERSAMPLING);
    let mut chart = Chart::default();
    let paint = |chart: &mut Chart| -> Drawn {
        let area = SVGBackend::with_string(&mut chart.svg, (width, height)).into_drawing_area();
        let mut canvas = ChartBuilder::on(&area)
            .margin_top(6 * OVERSAMPLING)
            .margin_right(20 * OVERSAMPLING)
            .x_label_area_size(20 * OVERSAMPLING)
            .y_label_area_size(46 * OVERSAMPLING)
            .build_cartesian_2d(x.range, y.range)?;
        canvas
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(OVERSAMPLING))
            .axis_style(AXIS.stroke_width(OVERSAMPLING))
            .set_all_tick_mark_size(3 * OVERSAMPLING)
            .label_style(("sans-serif", 15 * OVERSAMPLING))
            .x_labels((width / OVERSAMPLING / 56).clamp(3, 7) as usize)
            .y_labels(6)
            .x_label_formatter(x.label)
            .y_label_formatter(y.label)
            .draw()?;
        content(&mut canvas)?;
        let (across, down) = canvas.plotting_area().get_pixel_range();
        let share = |pixels: i32, whole: u32| f64::from(pixels) / f64::from(whole);
        (chart.left, chart.right) = (share(across.start, width), share(across.end, width));
        (chart.top, chart.bottom) = (share(down.start, height), share(down.end, height));
        area.present()
    };
    paint(&mut chart).map_err(CallError::failure)?;
    Ok(chart)
}

/// The points that can be drawn, with neighbours averaged if there are too many.
fn thinned(points: &[(f64, f64)]) -> Points {
    let sane = |&(x, y): &(f64, f64)| (0.0..1e15).contains(&x) && y.abs() < 1e15;
    let points: Points = points.iter().copied().filter(sane).collect();
    let mean = |group: &[(f64, f64)]| {
        let (x, y) = group.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
        (x / group.len() as f64, y / group.len() as f64)
    };
    points.chunks(points.len().div_ceil(MAX_POINTS).max(1)).map(mean).collect()
}

/// A number in at most four digits: 0.052, 59.94, 1250, 12.5k, 1.2M.
pub(crate) fn short(number: f64) -> String {
    let (scaled, unit) = match number.abs() {
        1e9.. => (number / 1e9, "G"),
        1e6.. => (number / 1e6, "M"),
        1e4.. => (number / 1e3, "k"),
        _ => (number, ""),
    };
    let decimals = 3 - scaled.abs().log10().clamp(0.0, 3.0) as i32;
    // Adding zero turns −0 into 0.
    let rounded = (scaled * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0;
    format!("{rounded}{unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let numbers = [0.0, -1e-9, 0.0521, 59.944, 1250.4, 12_500.0, 1.2e6];
        assert_eq!(numbers.map(short), ["0", "0", "0.052", "59.94", "1250", "12.5k", "1.2M"]);
    }

    #[test]
    fn a_long_series_keeps_its_shape_in_few_points() {
        let mut line: Points = (0..10_000).map(|x| (f64::from(x), f64::from(2 * x))).collect();
        line.extend([(1.0, f64::NAN), (1e300, 1.0)]);
        let thin = thinned(&line);
        assert_eq!(thin.len(), MAX_POINTS);
        assert!(thin.iter().all(|(x, y)| *y == 2.0 * x));
    }
}
