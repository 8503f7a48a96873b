//! What each line of plain text is.

use flipside_rules::{Board, Color, Game, Move, Square};

use super::board::{self, WrittenBoard};
use super::diagram::{self, Row};
use super::{grid, turns};
use crate::cursor::Cursor;
use crate::details::Key;
use crate::movetext::MoveText;
use crate::text::{self, pattern};
use crate::{Fault, Outcome, score, transcript};

pub(super) enum Kind {
    Moves(MoveText),
    Board(Result<WrittenBoard, Fault>),
    Row(Row),
    /// A whole grid of move numbers.
    Grid(Result<Game, Fault>),
    Turn(Color, Move),
    Side(Color),
    /// Dark's name and light's.
    Players(String, String),
    Field(Key, String),
    Result(Outcome),
    Prose,
    Faulty(Fault),
}

pub(super) struct Line {
    pub(super) number: usize,
    /// Normalised, and without any remark.
    pub(super) text: String,
    pub(super) kind: Kind,
}

/// The lines that are not blank. A copy looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) text: Cursor<'a>,
    /// Where a transcript begins.
    pub(super) start: Board,
    pub(super) has_remarks: bool,
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            let number = self.text.line;
            if let Some(game) = grid::take(&mut self.text) {
                return Some(Line { number, text: String::new(), kind: Kind::Grid(game) });
            }
            let (_, bytes) = self.text.take_line()?;
            let written = match text::decode_game(bytes) {
                Ok(written) => written,
                Err(fault) => {
                    return Some(Line { number, text: String::new(), kind: Kind::Faulty(fault) });
                }
            };
            let whole = text::normalized(&written);
            let text = without_remark(&whole).trim();
            self.has_remarks |= text.len() < whole.trim().len() || text.starts_with("//");
            let text = respelt(text, self.start);
            let turn = turns::parse(&text).map(|(side, played)| Kind::Turn(side, played));
            let named = || players(&written).or_else(|| field(&written, self.start));
            if let Some(kind) = turn.or_else(named).or_else(|| kind(&text, self.start)) {
                return Some(Line { number, text, kind });
            }
        }
    }
}

impl Lines<'_> {
    /// Moves past the next line if `accept` makes something of it.
    pub(super) fn next_if<T>(&mut self, accept: impl FnOnce(Line) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let accepted = accept(ahead.next()?)?;
        *self = ahead;
        Some(accepted)
    }
}

/// Drops what follows `#` or `%`, except in `Game #1` and `50%`.
fn without_remark(line: &str) -> &str {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let is_remark = |&(index, mark): &(usize, &str)| match mark {
        "#" => !line[index + 1..].starts_with(is_digit),
        _ => !pattern!(r"\b\d+$")
            .is_match(&line[line.floor_char_boundary(index.saturating_sub(8))..index]),
    };
    line.match_indices(['#', '%']).find(is_remark).map_or(line, |(index, _)| &line[..index])
}

/// A line in the usual spelling, where some program has its own.
fn respelt(line: &str, start: Board) -> String {
    if let Some((label, start, moves)) = transcript::split_at_start(line) {
        return format!("{label}{} {moves}", start.board());
    }
    // The mover in alpha-zero-general's console.
    if line.starts_with("Turn ")
        && let Some(found) = pattern!(r"^turn +\d+ +player +(-?)1$").captures(line)
    {
        return format!("{} to move", if found[1].is_empty() { 'O' } else { 'X' });
    }
    numbered_squares(line, start).unwrap_or_else(|| line.to_owned())
}

/// The moves in `[37, 29, 22]`, where a1 is 0 and a pass 64.
fn numbered_squares(line: &str, start: Board) -> Option<String> {
    let list = line.trim_matches(['[', ']', '(', ')', ',', ' ']);
    let name = |number: &str| {
        let number =
            number.trim().parse().ok().filter(|&index| index <= 64 && !number.contains('+'))?;
        Some(format!("{} ", Square::from_index(number).map_or(Move::Pass, Move::Place)))
    };
    let moves: String = list.split(',').map(name).collect::<Option<_>>()?;
    // One number may be anything, and two may be a result.
    let is_game = match list.matches(',').count() {
        0 if list == line => false,
        ..2 => Game::from_transcript(start, &moves).is_ok(),
        _ => true,
    };
    is_game.then_some(moves)
}

/// Reads `NAME  (B)  19:45  (W)  NAME`, as phones share a game. The count only repeats the board.
fn players(line: &str) -> Option<Kind> {
    let line = Some(line.trim())
        .filter(|line| line.len() <= text::MAX_PROSE_BYTES && line.contains("(B)"))?;
    let found = pattern!(r"^(.*)\(B\)\s*\d+\s*[:-]\s*\d+\s*\(W\)(.*)$").captures(line)?;
    Some(Kind::Players(found[1].to_owned(), found[2].to_owned()))
}

/// Reads `Key: value`. A name is kept as it was written.
fn field(line: &str, start: Board) -> Option<Kind> {
    let (name, value) =
        line.split_once([':', '：']).filter(|_| !text::is_blank(line.as_bytes()))?;
    let key = Key::named(name)?;
    // An opening may be called `Tournament`, or a game `Round`.
    let is_game = |moves: MoveText| moves.squares > 1 && moves.opens_legally(start);
    let is_label =
        key != Key::Notes && MoveText::find(&text::normalized(value)).is_some_and(is_game);
    (!is_label).then(|| Kind::Field(key, value.to_owned()))
}

/// It is `None` if the line is blank.
fn kind(line: &str, start: Board) -> Option<Kind> {
    let is_rule = line.len() != 65 && line.bytes().all(|byte| byte == line.as_bytes()[0]);
    if let Some(board) = board::find(line).filter(|_| !is_rule && !line.starts_with("//")) {
        return Some(Kind::Board(board));
    }
    if let Some(row) = Row::parse(line) {
        return Some(Kind::Row(row));
    }
    if let Some(side) = text::side_named(line) {
        return Some(Kind::Side(side));
    }
    if diagram::is_frame(line) {
        return board::side_to_move(line).map(Kind::Side);
    }
    if text::is_blank(line.as_bytes()) {
        return None;
    }
    // `Last move: f5` is no game.
    let is_game = |moves: &MoveText| match &*text::folded(&moves.label) {
        _ if moves.squares > 1 || !moves.has_label => true,
        "moves" => true,
        label => moves.opens_legally(start) && !label.ends_with("move"),
    };
    let before_address = line.split_once("://").map_or(line, |(before, _)| before);
    let kind = MoveText::find(before_address).filter(is_game).map(Kind::Moves);
    let kind = kind.or_else(|| board::side_to_move(line).map(Kind::Side));
    Some(kind.or_else(|| score::parse(line).map(Kind::Result)).unwrap_or(Kind::Prose))
}
