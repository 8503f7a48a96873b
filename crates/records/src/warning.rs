//! Text that was passed over although it may matter.

use std::collections::BTreeSet;
use std::fmt;

/// Text that looks like moves, a result or a board, and was not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Its line, from 1, unless the file is binary.
    pub line: Option<usize>,
    /// What was passed over, and how to have it read.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// The warnings that nobody has taken yet.
#[derive(Default)]
pub(crate) struct Warnings {
    list: Vec<Warning>,
    /// The kinds of thing that were skipped on purpose, since no record holds them.
    pub(crate) left_out: BTreeSet<&'static str>,
    line: Option<usize>,
}

impl Warnings {
    /// A huge file of something else must not fill the memory.
    const MAX: usize = 1000;

    /// Sets the line of the warnings that follow.
    pub(crate) fn at(&mut self, line: usize) -> &mut Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn add(&mut self, message: impl fmt::Display) {
        let message = match self.list.len() {
            ..Self::MAX => message.to_string(),
            Self::MAX => format!("more is passed over, but only {} places are named", Self::MAX),
            _ => return,
        };
        self.list.push(Warning { line: self.line, message });
    }

    pub(crate) fn leave_out(&mut self, kind: &'static str, is_there: bool) {
        self.left_out.extend(is_there.then_some(kind));
    }

    pub(crate) fn take(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.list)
    }
}
