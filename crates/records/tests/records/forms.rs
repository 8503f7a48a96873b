//! Writers for the forms that Flipside only reads, made from their descriptions.

use flipside_records::Outcome;
use flipside_rules::{Board, Color, Game, Move, Square, SquareSet};
use serde_json::{Value, json};

use crate::samples::spelled;

pub(crate) const DARK: &str = "Noël A1";
pub(crate) const LIGHT: &str = "Zoé";

/// A game, and dark's lead at its end or when it was given up.
pub(crate) struct Played {
    pub(crate) game: Game,
    pub(crate) lead: i32,
}

impl Played {
    pub(crate) fn discs(&self) -> (i32, i32) {
        (32 + self.lead / 2, 32 - self.lead / 2)
    }

    /// The result, to a form that names only the winner.
    pub(crate) fn winner(&self) -> Outcome {
        let margin = Outcome::Margin(self.lead);
        margin.winner().filter(|_| !self.game.is_over()).map_or(margin, Outcome::Win)
    }

    pub(crate) fn sensei(&self, notes: &str) -> String {
        let (moves, (dark, light)) = (self.game.transcript(), self.discs());
        format!(
            "{moves}\nRound: \nBlack: {DARK}\nWhite: {LIGHT}\nTournament: Open\nYear: 2025\n\
             Black disks: {dark}\nWhite disks: {light}\nNotes: {notes}\n"
        )
    }

    pub(crate) fn logistello(&self) -> String {
        let moves = spelled(&self.game, |_, side, played| match played {
            Move::Pass => String::new(),
            Move::Place(square) => format!("{}{square}", if side == 'B' { '+' } else { '-' }),
        });
        format!("{moves}: {:+03} 10\n", self.lead)
    }

    /// A game that is not over is lost by the side to move.
    pub(crate) fn quest(&self) -> Value {
        let spell = |played: &Move| played.square().map_or("-".to_owned(), |at| at.to_string());
        let moves = self.game.moves().iter().map(|played| json!({ "t": 700, "m": spell(played) }));
        let ending = match self.game.is_over() {
            true => format!("SCORE:{}", self.lead),
            false => "LOSE:RESIGN".to_owned(),
        };
        let moves: Vec<_> = moves.chain([json!({ "s": ending })]).collect();
        json!({ "players": [{ "name": DARK }, { "name": LIGHT }], "position": { "moves": moves } })
    }

    pub(crate) fn egaroucid(&self) -> Value {
        let (dark, light) = self.discs();
        let mut object = json!({
            "black_player": DARK, "white_player": LIGHT, "memo": "(;B[aa]) 1-0",
            "black_discs": dark, "white_discs": light,
        });
        let bits = |discs: SquareSet| discs.map(|at| 1_u64 << (63 - at.index())).sum::<u64>();
        let policy = |square: Option<Square>| square.map_or(-1, |at| 63 - at.index() as i32);
        let placed = self.game.turns().filter(|(_, played)| *played != Move::Pass);
        let mut last = None;
        for (board, next) in placed.chain([(self.game.board(), Move::Pass)]) {
            object[(64 - board.position().empties()).to_string()] = json!({
                "board_player": bits(board.position().mover()),
                "board_opponent": bits(board.position().opponent()),
                "player": u8::from(board.to_move() == Color::Light),
                "policy": policy(last), "next_policy": policy(next.square()),
            });
            last = next.square();
        }
        object
    }

    pub(crate) fn old_sgf(&self) -> String {
        let moves = spelled(&self.game, |_, side, played| {
            played.square().map_or(String::new(), |at| {
                let [column, row] = [at.column(), at.row()].map(|n| (b'a' + n as u8) as char);
                format!(";{}[{column}{row}]", if side == 'B' { "Black" } else { "White" })
            })
        });
        let result = match self.lead {
            0 => "0".to_owned(),
            lead => format!("{}+{}", if lead > 0 { 'B' } else { 'W' }, lead.abs()),
        };
        format!("(;GaMe[2]PlayerBlack[{DARK}]PlayerWhite[{LIGHT}]\nREsult[{result}]{moves})\n")
    }

    pub(crate) fn annotated_pgn(&self) -> String {
        let marks = ["", "$1", "", " $2$14", "!?", " {as in\n[Event \"Cup\"]\n1. a1}", ""];
        let moves = spelled(&self.game, |ply, _, played| format!("{played}{} ", marks[ply % 7]));
        let (dark, light) = self.discs();
        format!("[Black \"{DARK}\"]\n[White \"{LIGHT}\"]\n\n{moves}{dark}-{light}\n")
    }
}

pub(crate) fn full_width(text: &str) -> String {
    let widen = |symbol: char| match symbol {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(symbol as u32 + 0xfee0).unwrap(),
        _ => symbol,
    };
    text.chars().map(widen).collect()
}

/// Eight lines, each as `row` writes it given its number and its squares with `gap` between them.
pub(crate) fn rows(
    board: Board,
    dark: char,
    gap: &str,
    row: impl Fn(usize, String) -> String,
) -> String {
    let symbol = |at: Square| match board.color_at(at) {
        Some(Color::Dark) => dark.to_string(),
        Some(Color::Light) => "O".to_owned(),
        None => if board.position().legal_moves().contains(at) { "." } else { "-" }.to_owned(),
    };
    let squares: Vec<_> = SquareSet::ALL.map(symbol).collect();
    squares.chunks(8).zip(1..).map(|(eight, number)| row(number, eight.join(gap)) + "\n").collect()
}

/// The board in each form that holds just a position.
pub(crate) fn boards(board: Board) -> Vec<String> {
    let (side, disc) = if board.to_move() == Color::Dark { ("Black", '*') } else { ("White", 'O') };
    let (letters, squares) = ("  A B C D E F G H", &board.to_string()[..64]);
    let edax = rows(board, '*', " ", |number, row| match number {
        2 => format!("2 {row} 2 {disc} to move"),
        4 => format!("4 {row} 4 *: discs = 32    moves =  3"),
        5 => format!("5 {row} 5 O: discs = 26    moves =  4"),
        _ => format!("{number} {row} {number}"),
    });
    let ggs = rows(board, '*', " ", |number, row| format!("| {number} {row} {number}"));
    let grid = rows(board, 'X', " | ", |number, row| format!("{number} | {row} |\n  +---+---+"));
    let left = rows(board, 'X', " ", |number, row| format!("{number} {row}"));
    let bare = rows(board, 'X', "", |_, row| row);
    vec![
        format!("{board}\n"),
        format!("Problem 7: {}\n", board.to_string().replace('X', "*")),
        format!("{squares} {side} to move\n"),
        format!("{squares}\n{side} to move\nBlack: a made-up position\n"),
        format!("{letters}\n{edax}{letters}\n"),
        format!(
            "/os: update .12 8 K?\n|  1: F5/-1.00/0.5\n|d3  (1810.4 *) 03:12,27:0//02:00,27:0\n\
             |other  (1777.9 O) 02:48,27:0//02:00,27:0\n|\n| {letters}\n{ggs}| {letters}\n|\n\
             |{disc} to move\nREADY\n"
        ),
        format!("{}\n{left}\n{side} to move\n", letters.to_lowercase()),
        format!("Puzzle: {side} to play\n{letters}\n{left}"),
        format!("{grid}{side}'s turn\n"),
        format!("{bare}To move: {side}\n"),
        full_width(&format!("{letters}\n{edax}")),
    ]
}
