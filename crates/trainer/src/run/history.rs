//! `metrics.jsonl` as a resumed run finds it.

use std::io::ErrorKind;
use std::path::Path;

use flipside_store::{Fault, FileError};

use super::names::METRICS;
use crate::Metrics;

const LINE_START: &[u8] = br#"{"format_version":"#;

pub(super) fn line(metrics: &Metrics) -> Vec<u8> {
    let mut line = serde_json::to_vec(metrics).expect("metrics are plain data");
    line.push(b'\n');
    line
}

/// The lines up to a generation.
#[derive(Default)]
pub(super) struct History {
    pub(super) metrics: Vec<Metrics>,
    /// Those lines as they were written, with any that cannot be parsed.
    pub(super) text: Vec<u8>,
    /// The numbers of the latter, from 1.
    pub(super) unparsed: Vec<usize>,
}

impl History {
    pub(super) fn read(run: &Path, generation: u32) -> Result<Self, FileError> {
        let path = run.join(METRICS);
        match std::fs::read(&path) {
            Ok(text) => Ok(Self::parse(&text, generation)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Fault::Read(error).at(&path)),
        }
    }

    fn parse(text: &[u8], generation: u32) -> Self {
        let mut history = Self::default();
        for (number, line) in (1..).zip(text.split_inclusive(|&byte| byte == b'\n')) {
            let is_whole = line.ends_with(b"\n");
            let is_complete =
                history.metrics.last().map_or(0, |last| last.generation) == generation;
            match serde_json::from_slice::<Metrics>(line) {
                Ok(metrics) if metrics.generation > generation => continue,
                Ok(metrics) => history.metrics.push(metrics),
                // The trainer died while it wrote the next generation, which is played again.
                Err(_) if is_complete && !is_whole && line.starts_with(LINE_START) => continue,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) => history.unparsed.push(number),
            }
            history.text.extend(line);
            history.text.extend((!is_whole).then_some(b'\n'));
        }
        history
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_of_later_generations_are_dropped() {
        let [first, second] =
            [1, 2].map(|generation| line(&Metrics { generation, ..Metrics::default() }));
        let kept = |lines: &[&[u8]], generation| {
            let history = History::parse(&lines.concat(), generation);
            (history.text, history.unparsed)
        };
        let half = &second[..40];
        assert_eq!(kept(&[&first, &second], 1), (first.clone(), vec![]));
        assert_eq!(kept(&[&first, half], 1), (first.clone(), vec![]));
        assert_eq!(kept(&[&first, half], 2), ([&first, half, b"\n"].concat(), vec![2]));
        let annotated = [&b"\xff\n\n"[..], &first, b"note"];
        assert_eq!(kept(&annotated, 1), ([&annotated.concat()[..], b"\n"].concat(), vec![1, 4]));
    }
}
