//! Boards drawn a row a line, with any labels around them.

use super::board::{self, WrittenBoard};
use crate::text::pattern;
use crate::{Fault, leftovers};

/// Eight squares on a line.
pub(super) struct Row {
    /// The label on its left.
    pub(super) number: Option<u32>,
    /// As in a board string.
    squares: String,
    /// What stands on its right.
    margin: String,
}

/// Brackets mark the last move.
fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '|' | '│' | '(' | ')')
}

fn square(symbol: char) -> Option<char> {
    match symbol {
        'X' | 'x' | '*' | 'B' | '●' => Some('X'),
        'O' | 'o' | 'W' | '○' => Some('O'),
        '-' | '.' | '·' => Some('-'),
        _ => None,
    }
}

impl Row {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut rest = line.trim_start_matches(is_gap);
        let number = rest.chars().next()?.to_digit(9);
        if number.is_some() {
            rest = rest[1..].trim_start_matches(':');
        }
        let mut squares = String::new();
        while squares.len() < 8 {
            let mut symbols = rest.trim_start_matches(is_gap).chars();
            squares.push(square(symbols.next()?)?);
            rest = symbols.as_str();
        }
        // A ninth square is followed by nothing or the row's label, unlike the `*` of `* to move`.
        let margin = rest.trim_start_matches(is_gap);
        let beyond = margin.trim_start_matches(|symbol| is_gap(symbol) || square(symbol).is_some());
        let is_end = beyond.split(is_gap).next().is_none_or(|word| word.parse().ok() == number);
        let is_too_long =
            beyond.len() < margin.len() && (beyond.is_empty() || (number.is_some() && is_end));
        let is_word =
            rest.starts_with(|symbol: char| symbol.is_alphabetic() || square(symbol).is_some());
        (!is_too_long && !is_word).then(|| Self { number, squares, margin: margin.to_owned() })
    }

    /// Whether it may be just a line that someone drew, such as `--------`.
    pub(super) fn is_rule(&self) -> bool {
        self.number.is_none()
            && self.margin.is_empty()
            && self.squares == self.squares[..1].repeat(8)
    }
}

/// Whether a line is the letters or numbers of the columns, or what the GGS server puts above them.
pub(super) fn is_frame(line: &str) -> bool {
    let letters = line.chars().filter(|&symbol| !is_gap(symbol)).map(|c| c.to_ascii_lowercase());
    let server = || pattern!(r"^/os:|^\|\s*\d+:\s*\w{2,4}(/\S*)?\s*$|^\|\S+\s+\(.*[*O]\)");
    letters.clone().take(8).eq('a'..='h')
        || letters.eq('0'..='7')
        || (line.starts_with(['/', '|']) && server().is_match(line))
}

pub(super) fn board(mut rows: Vec<Row>) -> Result<WrittenBoard, Fault> {
    rows.sort_by_key(|row| row.number);
    let is_in_place = |(row, place): (&Row, u32)| row.number.is_none_or(|number| number == place);
    if rows.len() != 8 {
        return Err(Fault::invalid(format!(
            "a diagram has the rows 1 to 8, each with eight of X, O and -, but here {} such rows \
             follow each other",
            rows.len()
        )));
    }
    if !(0..=1).any(|first| rows.iter().zip(first..).all(is_in_place)) {
        return Err(Fault::invalid("a diagram's rows are numbered 1 to 8, or 0 to 7, each once"));
    }
    // Counts and the last move may stand beside a board, but a line of moves must not be lost.
    let has_moves = |margin: &&str| leftovers::squares(margin).nth(1).is_some();
    let moves: Vec<_> = rows.iter().map(|row| &*row.margin).filter(has_moves).collect();
    Ok(WrittenBoard {
        label: moves.join(" "),
        squares: rows.iter().map(|row| &*row.squares).collect(),
        side: rows.iter().find_map(|row| board::side_to_move(&row.margin)),
        rest: String::new(),
    })
}
