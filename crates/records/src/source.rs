//! Telling the formats apart, and asking the right parser for the next entry.

use flipside_rules::Start;

use crate::cursor::Cursor;
use crate::details::Key;
use crate::entry::Entry;
use crate::plain::{self, Layout};
use crate::table::{Header, Table};
use crate::warning::Warnings;
use crate::wthor::Database;
use crate::{Fault, RecordFormat, json, pgn, text, tree};

/// How far into a file its format must show.
const SNIFFED_BYTES: usize = 1 << 16;

pub(crate) enum Source {
    /// `offset` and `line` are where the unread part begins.
    Text {
        bytes: Vec<u8>,
        offset: usize,
        line: usize,
        syntax: Syntax,
    },
    Table(Box<Table>),
    Wthor {
        bytes: Vec<u8>,
        database: Database,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Plain(Start, Layout),
    Pgn,
    GgfOrSgf,
    Json,
}

impl Source {
    /// The first line that shows a format decides. It is `None` for bytes that are no text.
    pub(crate) fn new(
        bytes: Vec<u8>,
        start: Start,
        layout: Layout,
        warnings: &mut Warnings,
    ) -> Result<Option<Self>, Fault> {
        if let Some(database) = Database::recognize(&bytes) {
            return Ok(Some(Self::Wthor { bytes, database: database? }));
        }
        let mut bytes = text::narrowed(bytes);
        let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
        if head.iter().take(256).any(|&byte| byte == 0) {
            return Ok(None);
        }
        let (shown_at, syntax) =
            sniff(head, layout).unwrap_or((head.len(), Syntax::Plain(start, layout)));
        let Some((titles, header)) = Header::find(head).filter(|&(at, _)| at < shown_at) else {
            return Ok(Some(Self::Text { bytes, offset: 0, line: 1, syntax }));
        };
        let mut text = Cursor::new(&bytes);
        text.pass_over(titles, warnings);
        let line = text.line;
        bytes.drain(..titles);
        Ok(Some(Self::Table(Box::new(Table::new(bytes, line, header, start)))))
    }

    pub(crate) fn format(&self) -> Option<RecordFormat> {
        let Self::Text { bytes, syntax, .. } = self else { return None };
        match syntax {
            Syntax::Plain(..) => Some(RecordFormat::Transcript),
            Syntax::Pgn => Some(RecordFormat::Pgn),
            Syntax::GgfOrSgf => tree::format_of_first(bytes),
            Syntax::Json => None,
        }
    }

    /// The entry that follows the `earlier` ones.
    pub(crate) fn next(&mut self, earlier: usize, warnings: &mut Warnings) -> Option<Entry> {
        let (bytes, offset, line, syntax) = match self {
            Self::Wthor { bytes, database } => return database.entry(bytes, earlier, warnings),
            Self::Table(table) => return table.next(warnings),
            Self::Text { bytes, offset, line, syntax } => (bytes, offset, line, *syntax),
        };
        let mut text = Cursor { rest: &bytes[*offset..], line: *line };
        let entry = match syntax {
            Syntax::Plain(start, layout) => {
                plain::next(&mut text, start.board(), layout, earlier == 0, warnings)
            }
            Syntax::Pgn => pgn::next(&mut text, warnings),
            Syntax::GgfOrSgf => tree::next(&mut text, warnings),
            Syntax::Json => json::next(&mut text, warnings),
        };
        (*offset, *line) = (bytes.len() - text.rest.len(), text.line);
        entry
    }
}

/// The first line that shows a syntax: where it begins, and which.
fn sniff(head: &[u8], layout: Layout) -> Option<(usize, Syntax)> {
    let tree = tree::find_game(head).filter(|&begin| head[begin..].contains(&b'['));
    text::placed_lines(head).find_map(|(offset, line)| {
        let key = || Key::named(str::from_utf8(line).ok()?.split_once(':')?.0);
        let syntax = match line {
            _ if pgn::is_tag_line(line) => Syntax::Pgn,
            _ if json::opens(&head[offset..]) => Syntax::Json,
            _ if tree.is_some_and(|begin| begin < offset + line.len()) => Syntax::GgfOrSgf,
            // Othello Sensei's notes come next, and may quote anything.
            _ if matches!(key(), Some(Key::Discs(_) | Key::Score(_))) && !text::is_blank(line) => {
                Syntax::Plain(Start::Tournament, layout)
            }
            _ => return None,
        };
        Some((offset, syntax))
    })
}
