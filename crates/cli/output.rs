//! Results go to standard output, and everything else to standard error. `println!` would panic on
//! a closed pipe, so commands use the macros here.

use std::fmt;
use std::io::{self, Write};

use console::measure_text_width;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// The columns of the narrowest usual terminal.
pub(crate) const LINE: usize = 80;

/// Prints a line of results, and returns an `anyhow::Result`.
macro_rules! out {
    ($($argument:tt)*) => { $crate::output::line(format_args!($($argument)*)) };
}

/// Prints a line of progress or a warning. If nobody listens, the work goes on.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

/// How results are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
}

/// The reader has gone, as `head` does. That ends a command quietly.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub(crate) struct ClosedPipe;

/// Explains a failed write to standard output.
pub(crate) fn write_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    }
}

pub(crate) fn line(text: fmt::Arguments<'_>) -> anyhow::Result<()> {
    writeln!(io::stdout(), "{text}").map_err(write_error)
}

/// Prints one object on one line.
pub(crate) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    out!("{}", serde_json::to_string(value)?)
}

/// A bar on standard error, which is hidden unless that is a terminal.
pub(crate) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24.green/dim} {percent:>3}% {wide_msg}")
        .expect("the template is valid");
    ProgressBar::new(length).with_style(style.progress_chars("━╸─"))
}

/// A count with its thousands set apart: 1,234,567.
pub(crate) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A count with its noun: 1 game, 1,200 games.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The first column of a table that must fit in a line. A name that is too long gets a line of its own.
#[derive(Clone, Copy)]
pub(crate) struct NameColumn(usize);

impl NameColumn {
    /// For these names, beside other columns that take `rest` characters.
    pub(crate) fn new(names: impl IntoIterator<Item = impl AsRef<str>>, rest: usize) -> Self {
        let widths = names.into_iter().map(|name| measure_text_width(name.as_ref()));
        Self(widths.max().unwrap_or(0).min(LINE - rest))
    }

    pub(crate) fn row(self, name: &str, cells: fmt::Arguments<'_>) -> anyhow::Result<()> {
        let row = match self.0.checked_sub(measure_text_width(name)) {
            Some(gap) => format!("{name}{:gap$}{cells}", ""),
            None => format!("{name}\n{:1$}{cells}", "", self.0),
        };
        out!("{}", row.trim_end())
    }
}

/// A name from a file, which must not steer the terminal.
pub(crate) fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// A name cut to its end, which is what tells paths apart.
pub(crate) fn end_of(name: &str, characters: usize) -> String {
    match name.chars().count().saturating_sub(characters) {
        0 => name.to_owned(),
        excess => std::iter::once('…').chain(name.chars().skip(excess + 1)).collect(),
    }
}
