//! A place in a text, with the number of its line.

use crate::warning::Warnings;
use crate::{leftovers, text};

/// The unread part of a text. A copy looks ahead.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) rest: &'a [u8],
    /// From 1.
    pub(crate) line: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(crate) fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        let ends_line = |&(index, &byte): &(usize, &u8)| {
            byte == b'\n' || (byte == b'\r' && self.rest.get(index + 1) != Some(&b'\n'))
        };
        self.line += taken.iter().enumerate().filter(ends_line).count();
        self.rest = rest;
        taken
    }

    /// The next line and its number.
    pub(crate) fn take_line(&mut self) -> Option<(usize, &'a [u8])> {
        let line = text::lines(self.rest).next()?;
        self.rest = &self.rest[line.len()..];
        self.line += 1;
        Some((self.line - 1, line))
    }

    /// Moves past text that belongs to no game, and names what may matter in it.
    pub(crate) fn pass_over(&mut self, length: usize, warnings: &mut Warnings) {
        let first = self.line;
        for (line, number) in text::lines(self.take(length)).zip(first..) {
            warnings.leave_out("comments", text::is_comment(line));
            if !text::is_blank(line) {
                let line = text::decode_text(&line[..line.len().min(4 * text::MAX_PROSE_BYTES)]);
                leftovers::check(&text::normalized(&line), warnings.at(number));
            }
        }
    }
}
