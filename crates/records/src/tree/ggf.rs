//! The Generic Game Format, of the GGS server and the NBoard protocol.

use flipside_rules::{Board, Color, Game, Start};

use super::properties::{Properties, letter_of, write_names};
use crate::note::to_a_tenth;
use crate::{Fault, Mark, Note, Outcome, Record, text};

impl Record {
    /// The game as one line of GGF, with its board and every pass, and without a newline.
    ///
    /// GGF has no escapes, so square brackets in a name become round ones.
    pub fn to_ggf(&self) -> String {
        write(self, &[])
    }

    fn ggf_result(&self) -> String {
        match self.result {
            None => "?".to_owned(),
            // NBoard and NTest cannot read the `:s` that would mark an adjudicated game.
            Some(Outcome::Margin(lead)) => format!("{lead:+}.000"),
            Some(Outcome::Win(Color::Dark)) => "+64.000:r".to_owned(),
            Some(Outcome::Win(Color::Light)) => "-64.000:r".to_owned(),
            Some(Outcome::WinOnTime(Color::Dark)) => "+64.000:t".to_owned(),
            Some(Outcome::WinOnTime(Color::Light)) => "-64.000:t".to_owned(),
        }
    }
}

/// A move has a field for its value. The rest of a note goes in `CO`, the comment that NBoard knows.
pub(crate) fn write(record: &Record, notes: &[Note]) -> String {
    let mut ggf = format!(
        "(;GM[Othello]{}TY[8]RE[{}]BO[8 {}]",
        write_names(record, "PC", protect),
        record.ggf_result(),
        write_board(record.game.start()),
    );
    for (ply, (board, played)) in record.game.turns().enumerate() {
        let written = played.square().map_or("PA".to_owned(), |at| at.to_string().to_uppercase());
        let note = notes.get(ply);
        let value = note.map(|note| format!("/{:.2}", to_a_tenth(note.lead))).unwrap_or_default();
        ggf += &format!("{}[{written}{value}]", letter_of(board.to_move()));
        if let Some(note) = note.filter(|note| note.better.is_some()) {
            ggf += &format!("CO[{played}{} {}]", note.mark.map_or("", Mark::sign), note.words());
        }
    }
    ggf + ";)"
}

/// Other readers look for `(;` and `;)` even inside a value.
fn protect(name: &str) -> String {
    name.replace('[', "(").replace(']', ")").replace("(;", "( ;").replace(";)", "; )")
}

fn write_board(board: Board) -> String {
    let mut squares = board.to_string().replace('X', "*");
    for row in (1..8).rev() {
        squares.insert(8 * row, ' ');
    }
    squares
}

pub(super) fn read(properties: &Properties<'_>) -> Result<(Game, Option<Outcome>), Fault> {
    if let Some(kind) = properties.get("TY") {
        check_kind(kind)?;
    }
    let start = properties.get("BO").map_or(Ok(Start::Tournament.board()), read_board)?;
    let game = properties
        .replay(start, |value| value.split('/').next().unwrap_or(value).trim().parse())?;
    let komi = properties.get("KM").and_then(|komi| komi.trim().parse().ok()).unwrap_or(0.0);
    Ok((game, properties.get("RE").and_then(|result| read_result(result, komi))))
}

/// Refuses what `TY` may announce beyond 8x8 Reversi. Komi, synchro and random starts are fine.
fn check_kind(kind: &str) -> Result<(), Fault> {
    let mut numbers = kind.split(|symbol: char| !symbol.is_ascii_digit());
    match numbers.find(|number| !number.is_empty()) {
        Some(size) if size != "8" => Err(Fault::BoardSize(text::excerpt(size))),
        _ if kind.contains(['a', 'A']) => Err(Fault::AntiGame),
        _ => Ok(()),
    }
}

fn read_board(value: &str) -> Result<Board, Fault> {
    let value = value.trim_start();
    let squares = value.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    match &value[..value.len() - squares.len()] {
        "8" | "" => Ok(squares.parse()?),
        size => Err(Fault::BoardSize(text::excerpt(size))),
    }
}

fn read_result(value: &str, komi: f64) -> Option<Outcome> {
    let (number, ending) = value.split_once(':').unwrap_or((value, ""));
    let lead: f64 = number.trim().parse().ok()?;
    let winner = || Outcome::from_lead(lead.signum()).filter(|_| lead != 0.0)?.winner();
    match ending.trim() {
        "" | "s" | "S" => Outcome::from_lead(lead + komi),
        "r" | "R" => winner().map(Outcome::Win),
        "t" | "T" => winner().map(Outcome::WinOnTime),
        _ => None,
    }
}
