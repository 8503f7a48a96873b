//! CSV with a column of moves, such as the eOthello data set.

use std::io;

use csv::{ByteRecord, Position, Reader, ReaderBuilder, Trim};
use flipside_rules::{Board, Color, Start};

use crate::cursor::Cursor;
use crate::details::{Details, Key};
use crate::entry::Entry;
use crate::movetext::MoveText;
use crate::warning::Warnings;
use crate::{Fault, Record, leftovers, text, transcript};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// So many rows show which column has the moves.
const SAMPLED_ROWS: usize = 10;

/// What a header line says.
pub(crate) struct Header {
    delimiter: u8,
    moves: usize,
    names: Vec<String>,
    keys: Vec<Option<Key>>,
}

impl Header {
    /// The header below any titles, and its offset.
    pub(crate) fn find(text: &[u8]) -> Option<(usize, Self)> {
        let lines = text::placed_lines(text).filter(|(_, line)| !text::is_blank(line));
        lines.take(text::MAX_TITLE_LINES + 1).find_map(|(offset, line)| {
            let mut delimiters =
                DELIMITERS.into_iter().filter(|delimiter| line.contains(delimiter));
            Some((
                offset,
                delimiters.find_map(|delimiter| Self::recognize(&text[offset..], delimiter))?,
            ))
        })
    }

    /// Reads a row that names a column of moves or both players, if the next is divided as it is.
    fn recognize(text: &[u8], delimiter: u8) -> Option<Self> {
        let rows = reader(text, delimiter).into_byte_records().flatten();
        let mut rows = rows.map(|row| row.iter().map(text::decode_text).collect::<Vec<_>>());
        let names = rows.next()?;
        let keys: Vec<_> = names.iter().map(|name| Key::named(name)).collect();
        let named = names.iter().position(|name| names_moves(name));
        let names_player = |side| keys.contains(&Some(Key::Player(side)));
        if named.is_none() && !(names_player(Color::Dark) && names_player(Color::Light)) {
            return None;
        }
        let rows: Vec<_> = rows.filter(|cells| !is_blank(cells)).take(SAMPLED_ROWS).collect();
        let squares_in = |&column: &usize| -> usize {
            let cells = rows.iter().filter_map(|cells| cells.get(column));
            cells.filter_map(|cell| moves_in(cell)).map(|moves| moves.squares).sum()
        };
        let unnamed = (0..names.len()).filter(|&column| keys[column].is_none());
        let fullest = unnamed.max_by_key(squares_in).filter(|column| squares_in(column) > 0);
        let moves = named.filter(|column| squares_in(column) > 0).or(fullest).or(named)?;
        (rows.first()?.len() > 1).then_some(Self { delimiter, moves, names, keys })
    }
}

fn names_moves(name: &str) -> bool {
    matches!(&*text::folded(name), "gamemoves" | "moves" | "transcript")
}

fn moves_in(cell: &str) -> Option<MoveText> {
    MoveText::find(&text::normalized(cell))
}

fn is_blank(cells: &[String]) -> bool {
    cells.iter().all(|cell| text::is_blank(cell.as_bytes()))
}

fn reader<R: io::Read>(text: R, delimiter: u8) -> Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text)
}

pub(crate) struct Table {
    rows: Reader<io::Cursor<Vec<u8>>>,
    header: Header,
    start: Board,
    /// The line that the reader has reached.
    line: usize,
}

impl Table {
    /// `text` begins with the header, which is on this `line` of its file.
    pub(crate) fn new(text: Vec<u8>, line: usize, header: Header, start: Start) -> Self {
        let names_a_side = header.keys.iter().flatten().any(|key| key.names_a_side());
        let start = if names_a_side { Start::Tournament } else { start }.board();
        Self { rows: reader(io::Cursor::new(text), header.delimiter), header, start, line }
    }

    pub(crate) fn next(&mut self, warnings: &mut Warnings) -> Option<Entry> {
        loop {
            let (line, cells) = self.next_row()?;
            // Files that were joined have headers in the middle too.
            let is_skipped = |cells: &Vec<String>| *cells == self.header.names || is_blank(cells);
            if !cells.as_ref().is_ok_and(is_skipped) {
                let record = cells.and_then(|cells| self.read(&cells, warnings.at(line)));
                return Some(Entry::at(line, record));
            }
        }
    }

    /// The line on which the next row begins, and its cells.
    fn next_row(&mut self) -> Option<(usize, Result<Vec<String>, Fault>)> {
        let begin = self.offset();
        let rest = &self.rows.get_ref().get_ref()[begin..];
        let gap = rest.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let (first_line, mut row) = (text::lines(&rest[gap..]).next()?, ByteRecord::new());
        // Bytes in memory, in rows of any length, give no error.
        if text::check_length(first_line).is_ok() {
            self.rows.read_byte_record(&mut row).ok()?;
        } else {
            let mut after = Position::new();
            after.set_byte((begin + gap + first_line.len()) as u64);
            self.rows.seek(after).ok()?;
        }
        let mut text = Cursor { rest: &self.rows.get_ref().get_ref()[begin..], line: self.line };
        text.take(gap);
        let (line, written) = (text.line, text.take(self.offset() - begin - gap));
        self.line = text.line;
        Some((
            line,
            text::check_length(written).map(|()| row.iter().map(text::decode_text).collect()),
        ))
    }

    fn offset(&self) -> usize {
        self.rows.position().byte() as usize
    }

    fn read(&self, cells: &[String], warnings: &mut Warnings) -> Result<Record, Fault> {
        let column = self.header.moves;
        let cell = cells.get(column).map_or("", String::as_str);
        let named =
            transcript::split_at_start(cell).map(|(_, start, moves)| (start.board(), moves));
        let (start, cell) = named.unwrap_or((self.start, cell));
        let missing = || Fault::invalid(format!("column {} holds no moves", column + 1));
        let moves = moves_in(cell).ok_or_else(missing)?;
        let (game, mut details) = (moves.replay(start, 0)?, Details::default());
        details.read_around(moves, &game, warnings);
        for (index, cell) in cells.iter().enumerate().filter(|&(index, _)| index != column) {
            // A quote that never closes puts the later rows in one cell.
            let has_rows =
                || cell.lines().skip(1).filter_map(moves_in).any(|moves| moves.squares > 1);
            match self.header.keys.get(index).copied().flatten().filter(|_| !has_rows()) {
                Some(key) => details.set(key, cell, warnings),
                None => {
                    warnings.leave_out("the other columns", !cell.is_empty());
                    leftovers::check(&text::normalized(cell), warnings);
                }
            }
        }
        Ok(details.into_record(game, warnings))
    }
}
