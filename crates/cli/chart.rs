//! What the commands' SVG charts share.

use std::path::Path;

use anyhow::{Context, ensure};
use plotters::prelude::*;

use crate::args::Force;
use crate::exit::wrong_call;

pub(crate) const FONT: &str = "sans-serif";
pub(crate) const GREY: RGBColor = RGBColor(100, 100, 100);
const MAX_LABEL: usize = 48;

pub(crate) fn is_svg(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"))
}

/// A chart replaces only an earlier one of its kind, which is known by its `wording`.
pub(crate) fn check_path(svg: &Path, wording: [&str; 2], force: Force) -> anyhow::Result<()> {
    if !is_svg(svg) {
        return Err(wrong_call("the name of --svg must end in .svg"));
    }
    let folder = svg.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(
        folder.is_none_or(Path::is_dir),
        "{} cannot be written: its folder does not exist",
        svg.display()
    );
    force.check(svg, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        text.starts_with("<svg width=") && wording.iter().all(|words| text.contains(words))
    })
}

pub(crate) fn save(path: &Path, svg: &str) -> anyhow::Result<()> {
    std::fs::write(path, svg).with_context(|| format!("{} cannot be written", path.display()))?;
    note!("Chart: {}", path.display());
    Ok(())
}

pub(crate) fn legend<'a>(
    chart: &mut ChartContext<'a, SVGBackend<'a>, impl CoordTranslate>,
    position: SeriesLabelPosition,
) -> anyhow::Result<()> {
    let mut labels = chart.configure_series_labels();
    Ok(labels.position(position).background_style(WHITE.mix(0.9)).label_font((FONT, 16)).draw()?)
}

/// The seconds in the unit for an axis that reaches so many, and its name.
pub(crate) fn time_unit(longest: f64) -> (f64, &'static str) {
    if longest < 300.0 { (1.0, "seconds") } else { (60.0, "minutes") }
}

/// A name that is short enough, without characters that XML forbids.
pub(crate) fn label(name: &str) -> String {
    crate::output::end_of(name, MAX_LABEL).replace(char::is_control, "")
}
