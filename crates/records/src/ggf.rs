//! The Generic Game Format, of the GGS server and the NBoard protocol.

use flipside_rules::{Board, Color, Move, Start};

use crate::tree::{self, Properties};
use crate::{Fault, Outcome, Record, text};

impl Record {
    /// Reads the first game of a GGF text, such as the argument of NBoard's `set game`.
    ///
    /// ```
    /// use flipside_records::Record;
    ///
    /// let record = Record::from_ggf("(;GM[Othello]PB[first]B[F5//0.4]W[d6/-1.00];)")?;
    /// assert_eq!(record.game.transcript(), "f5d6");
    /// assert_eq!(Record::from_ggf(&record.to_ggf())?, record);
    /// # Ok::<(), flipside_records::Fault>(())
    /// ```
    ///
    /// # Errors
    /// If there is no game, or it is malformed, illegal or on another board size.
    pub fn from_ggf(text: &str) -> Result<Self, Fault> {
        let none = || Fault::invalid("there is no GGF game here, such as (;GM[Othello]B[F5];)");
        tree::next_game(text.as_bytes()).ok_or_else(none)?.record
    }

    /// The game as one line of GGF, with its board and every pass, and without a newline.
    ///
    /// GGF has no escapes, so square brackets in a name become round ones.
    pub fn to_ggf(&self) -> String {
        let mut ggf = format!(
            "(;GM[Othello]{}TY[8]RE[{}]BO[8 {}]",
            tree::write_names(self, "PC", protect),
            self.ggf_result(),
            write_board(self.game.start()),
        );
        for (board, played) in self.game.turns() {
            let written = if played == Move::Pass { "PA".to_owned() } else { played.to_string() };
            ggf.extend([tree::letter_of(board.to_move()), '[']);
            ggf.extend(written.chars().map(|symbol| symbol.to_ascii_uppercase()).chain([']']));
        }
        ggf + ";)"
    }

    fn ggf_result(&self) -> String {
        match self.result {
            None => "?".to_owned(),
            Some(Outcome::Margin(lead)) if self.game.is_over() => format!("{lead:+}.000"),
            Some(Outcome::Margin(lead)) => format!("{lead:+}.000:s"),
            Some(Outcome::Win(Color::Dark)) => "+64.000:r".to_owned(),
            Some(Outcome::Win(Color::Light)) => "-64.000:r".to_owned(),
        }
    }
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

pub(crate) fn read(properties: &Properties<'_>) -> Result<Record, Fault> {
    if let Some(kind) = properties.get("TY") {
        check_kind(kind)?;
    }
    let start = properties.get("BO").map_or(Ok(Start::Tournament.board()), read_board)?;
    let game = properties
        .replay(start, |value| value.split('/').next().unwrap_or(value).trim().parse())?;
    let komi = properties.get("KM").and_then(|komi| komi.trim().parse().ok()).unwrap_or(0.0);
    Ok(Record::stating(game, properties.get("RE").and_then(|result| read_result(result, komi))))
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
    match ending.trim() {
        "" | "s" | "S" => Outcome::from_lead(lead + komi),
        "r" | "R" | "t" | "T" if lead > 0.0 => Some(Outcome::Win(Color::Dark)),
        "r" | "R" | "t" | "T" if lead < 0.0 => Some(Outcome::Win(Color::Light)),
        _ => None,
    }
}
