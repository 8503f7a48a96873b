//! A game as books print it: a board whose squares have the numbers of their moves.

use flipside_rules::{Color, Game, Square, SquareSet};

use crate::Fault;
use crate::cursor::Cursor;
use crate::record::{board_with, play_written};
use crate::text::{self, pattern};

/// Longer than a row with wide cells, bars and labels.
const MAX_ROW_BYTES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Move(usize),
    Disc(Color),
    Empty,
}

/// Reads the grid that opens `text`, and moves past it, if there is one.
pub(super) fn take(text: &mut Cursor<'_>) -> Option<Result<Game, Fault>> {
    let (mut ahead, mut cells) = (*text, Vec::new());
    for number in 1..=8 {
        let mut next_row = || row(ahead.take_line()?.1, number);
        // A rule may stand between two rows.
        cells.extend(next_row().or_else(|| (number > 1).then(next_row)?)?);
    }
    let with = |wanted| SquareSet::ALL.filter(|square| cells[square.index()] == wanted).collect();
    let [dark, light]: [SquareSet; 2] =
        [Color::Dark, Color::Light].map(|side| with(Cell::Disc(side)));
    let number = |square: Square| match cells[square.index()] {
        Cell::Move(number) => Some((number, square)),
        _ => None,
    };
    let mut moves: Vec<_> = SquareSet::ALL.filter_map(number).collect();
    moves.sort_by_key(|&(number, _)| number);
    let &(_, first) = moves.first().filter(|_| dark | light == SquareSet::CENTER)?;
    *text = ahead;

    let opens = |side| board_with(dark, light, side).position().legal_moves().contains(first);
    let mover = if opens(Color::Light) && !opens(Color::Dark) { Color::Light } else { Color::Dark };
    let mut game = Game::new(board_with(dark, light, mover));
    let played = moves.into_iter().zip(1..).try_for_each(|((number, square), ply)| {
        if number != ply {
            let reason = format!("the grid has the number {number} where {ply} should come next");
            return Err(Fault::invalid(reason));
        }
        play_written(&mut game, square.into(), ply)
    });
    Some(played.map(|()| game))
}

/// Eight cells, which may have the row's number on either side.
fn row(line: &[u8], number: usize) -> Option<Vec<Cell>> {
    let line = text::decode_text(Some(line).filter(|line| line.len() <= MAX_ROW_BYTES)?);
    let line = text::normalized(&line).replace('│', "|");
    let words: Vec<_> = match line.matches('|').count() {
        _ if line.contains("---") => return None,
        7.. => line.trim().trim_matches('|').split('|').map(str::trim).collect(),
        _ => line
            .split(|c: char| c.is_whitespace() || ",;|:".contains(c))
            .filter(|word| !word.is_empty())
            .collect(),
    };
    let mut cells = words.into_iter().map(cell).collect::<Option<Vec<_>>>()?;
    for end in [0, 8] {
        if cells.len() > 8 && cells[end] == Cell::Move(number) {
            cells.remove(end);
        }
    }
    (cells.len() == 8).then_some(cells)
}

fn cell(word: &str) -> Option<Cell> {
    match word {
        "##" | "#" | "●" => Some(Cell::Disc(Color::Dark)),
        "()" | "○" => Some(Cell::Disc(Color::Light)),
        _ if let Ok(number @ 1..) = word.trim_end_matches('.').parse() => Some(Cell::Move(number)),
        _ if pattern!(r"^[-.·_0]*$").is_match(word) => Some(Cell::Empty),
        _ => text::side_named(word).map(Cell::Disc),
    }
}
