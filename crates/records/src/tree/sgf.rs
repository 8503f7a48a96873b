//! The Smart Game Format with `GM[2]`, in the standard dialect (`fe`) and Edax's (`f5`).

use flipside_rules::{Board, Color, Game, Move, ParseMoveError, Square, SquareSet, Start};

use super::properties::{Properties, letter_of, side_of, write_names};
use crate::note::to_a_tenth;
use crate::record::board_with;
use crate::{Fault, Mark, Note, Outcome, Record, details, text};

const MOVES_IN_LINE: usize = 10;

pub(super) fn read(properties: &Properties<'_>) -> Result<(Game, Option<Outcome>), Fault> {
    let game = replay(properties, read_move)?;
    Ok((game, properties.get("RE").and_then(read_result)))
}

/// MiniZero numbers the squares from a8, and its result is 1, 0 or -1 for Black.
pub(super) fn read_minizero(properties: &Properties<'_>) -> Result<(Game, Option<Outcome>), Fault> {
    let game = replay(properties, |value| match value.trim().parse::<usize>() {
        Ok(number @ ..=64) => Ok(Square::from_index(number ^ 56).map_or(Move::Pass, Move::Place)),
        _ => value.parse(),
    })?;
    Ok((game, properties.get("RE").and_then(details::winner)))
}

fn replay(
    properties: &Properties<'_>,
    read_move: fn(&str) -> Result<Move, ParseMoveError>,
) -> Result<Game, Fault> {
    if let Some(size) = properties.get("SZ").filter(|size| !matches!(size.trim(), "8" | "8:8")) {
        return Err(Fault::BoardSize(text::excerpt(size)));
    }
    properties.replay(read_setup(properties)?, read_move)
}

/// The tournament start, as changed by `AB`, `AW`, `AE` and `PL`.
fn read_setup(properties: &Properties<'_>) -> Result<Board, Fault> {
    let implied = Start::Tournament.board();
    let (mut dark, mut light) = (implied.discs(Color::Dark), implied.discs(Color::Light));
    let (mut to_move, mut moved) = (None, false);
    for (name, value) in properties.iter() {
        if let Some(side) = side_of(name) {
            (to_move, moved) = (to_move.or(Some(side)), true);
            continue;
        }
        if name == "PL" && !moved {
            to_move = side_of(value.trim());
        } else if matches!(name, "AB" | "AW" | "AE") && !value.trim().is_empty() {
            if moved {
                return Err(Fault::invalid(format!("{name} changes the board during the game")));
            }
            let area =
                read_area(value).map_err(|cause| Fault::invalid(format!("{name}: {cause}")))?;
            dark = if name == "AB" { dark | area } else { dark & !area };
            light = if name == "AW" { light | area } else { light & !area };
        }
    }
    Ok(board_with(dark, light, to_move.unwrap_or(Color::Dark)))
}

/// A square, or a rectangle such as `aa:cb`.
fn read_area(value: &str) -> Result<SquareSet, ParseMoveError> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let (first, last) = (read_square(first)?, read_square(last)?);
    let inside = |square: &Square| {
        (first.column()..=last.column()).contains(&square.column())
            && (first.row()..=last.row()).contains(&square.row())
    };
    Ok(SquareSet::ALL.filter(inside).collect())
}

fn read_square(value: &str) -> Result<Square, ParseMoveError> {
    let offset = |letter: u8| usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
    if let &[column, row] = value.trim().as_bytes()
        && let Some(square) = Square::new(offset(column), offset(row))
    {
        return Ok(square);
    }
    value.trim().parse()
}

fn read_move(value: &str) -> Result<Move, ParseMoveError> {
    match value.trim() {
        "" | "tt" | "TT" => Ok(Move::Pass),
        value => read_square(value).map(Move::Place).or_else(|_| value.parse()),
    }
}

fn read_result(value: &str) -> Option<Outcome> {
    let value = value.trim();
    if value == "0" || value.eq_ignore_ascii_case("draw") {
        return Some(Outcome::Margin(0));
    }
    let (winner, lead) = value.split_once('+')?;
    let winner = side_of(winner)?;
    match lead.parse::<f64>() {
        Ok(lead) => Outcome::from_lead(if winner == Color::Dark { lead } else { -lead }),
        Err(_) if lead.starts_with(['T', 't']) => Some(Outcome::WinOnTime(winner)),
        Err(_) => Some(Outcome::Win(winner)),
    }
}

/// Writes two-letter squares and no passes, as Quarry takes nothing else.
pub(crate) fn write(record: &Record, notes: &[Note]) -> String {
    let mut sgf = format!("(;GM[2]FF[4]CA[UTF-8]SZ[8]{}", write_names(record, "EV", escape));
    if let Some(result) = record.result {
        sgf += &format!("RE[{}]", write_result(result));
    }
    if record.game.start() != Start::Tournament.board() {
        write_setup(&mut sgf, record.game.start());
    }
    let turns = record.game.turns().enumerate();
    let placed = turns.filter_map(|(ply, (board, played))| Some((ply, board, played.square()?)));
    for (index, (ply, board, square)) in placed.enumerate() {
        if index % MOVES_IN_LINE == 0 || !notes.is_empty() {
            sgf.push('\n');
        }
        sgf.extend([';', letter_of(board.to_move())]);
        sgf.extend(write_square(square));
        sgf.extend(notes.get(ply).map(|&note| write_note(note, board.to_move())));
    }
    sgf + ")"
}

/// The format's value is Black's. A triangle points at the better move.
fn write_note(note: Note, mover: Color) -> String {
    let mark = note.mark.map_or("", |mark| match mark {
        Mark::Dubious => "DO[]",
        Mark::Bad => "BM[1]",
        Mark::VeryBad => "BM[2]",
    });
    let value = to_a_tenth(if mover == Color::Dark { note.lead } else { -note.lead });
    let better = note.better.and_then(|(better, _)| better.square());
    let triangle = better.map(|at| format!("TR{}", String::from_iter(write_square(at))));
    format!("{mark}V[{value}]{}C[{}]", triangle.unwrap_or_default(), note.words())
}

fn write_setup(sgf: &mut String, board: Board) {
    let cleared = SquareSet::CENTER & board.position().empty_squares();
    sgf.push('\n');
    for (name, squares) in
        [("AB", board.discs(Color::Dark)), ("AW", board.discs(Color::Light)), ("AE", cleared)]
    {
        if !squares.is_empty() {
            sgf.push_str(name);
            sgf.extend(squares.flat_map(write_square));
        }
    }
    *sgf += &format!("PL[{}]", letter_of(board.to_move()));
}

fn write_square(square: Square) -> [char; 4] {
    let letter = |offset: usize| char::from(b'a' + offset as u8);
    ['[', letter(square.column()), letter(square.row()), ']']
}

fn write_result(result: Outcome) -> String {
    match (result.winner().map(letter_of), result) {
        (None, _) => "0".to_owned(),
        (Some(winner), Outcome::Margin(lead)) => format!("{winner}+{}", lead.unsigned_abs()),
        (Some(winner), Outcome::Win(_)) => format!("{winner}+"),
        (Some(winner), Outcome::WinOnTime(_)) => format!("{winner}+T"),
    }
}

fn escape(name: &str) -> String {
    name.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}
