//! The board as text: coloured on a terminal, and plain in a pipe or with `NO_COLOR`.

use console::Style;
use flipside_analysis::Score;
use flipside_rules::{Color, Game, Square, SquareSet};

/// Colours of the 256 that terminals share.
const FELT: u8 = 29;
const SHADE: u8 = 22;
const LAST_MOVE: u8 = 136;
const WHITE: u8 = 231;
const BLACK: u8 = 16;
const LABEL: u8 = 226;

/// Draws a game's current board.
#[derive(Clone, Copy)]
pub(crate) struct Diagram {
    colored: bool,
}

impl Diagram {
    pub(crate) const PLAIN: Self = Self { colored: false };

    pub(crate) fn for_stdout() -> Self {
        Self { colored: console::colors_enabled() }
    }

    /// The board with its legal moves and last move marked, and the count beside it.
    pub(crate) fn board(self, game: &Game) -> String {
        let mark = if self.colored { "+" } else { "." };
        self.labelled_board(game, 3, |_| mark.to_owned())
    }

    /// As [`board`](Self::board), with squares `width` wide and a label on each legal move.
    pub(crate) fn labelled_board(
        self,
        game: &Game,
        width: usize,
        label: impl Fn(Square) -> String,
    ) -> String {
        let columns: String = ('a'..='h').map(|column| format!("{column:^width$}")).collect();
        let mut text = format!("   {}", columns.trim_end());
        for row in 0..8 {
            let squares = SquareSet::ALL.filter(|square| square.row() == row);
            let cells: String = squares.map(|at| self.cell(game, at, width, &label)).collect();
            let line = format!("\n {} {cells}   {}", row + 1, self.margin_note(game, row));
            text.push_str(line.trim_end());
        }
        text
    }

    fn cell(
        self,
        game: &Game,
        square: Square,
        width: usize,
        label: impl Fn(Square) -> String,
    ) -> String {
        let is_last = last_square(game) == Some(square);
        let (text, ink) = match game.board().color_at(square) {
            Some(Color::Light) if self.colored => ("●".to_owned(), WHITE),
            Some(Color::Dark) if self.colored => ("●".to_owned(), BLACK),
            Some(color) if is_last => (format!("({})", plain_disc(color)), LABEL),
            Some(color) => (plain_disc(color).to_owned(), LABEL),
            None if game.position().legal_moves().contains(square) => (label(square), LABEL),
            None => (if self.colored { "·" } else { "-" }.to_owned(), SHADE),
        };
        let felt = if is_last { LAST_MOVE } else { FELT };
        self.paint(&format!("{text:^width$}"), ink, felt)
    }

    fn margin_note(self, game: &Game, row: usize) -> String {
        let count = |color: Color, ink| {
            let disc = if self.colored { " ● " } else { plain_disc(color) };
            let to_move = game.board().to_move() == color && !game.is_over();
            let turn = if to_move { "  to move" } else { "" };
            let discs = game.board().discs(color).len();
            format!("{} {color:<5} {discs:>2}{turn}", self.paint(disc, ink, FELT))
        };
        match (row, last_square(game)) {
            (1, _) => count(Color::Light, WHITE),
            (2, _) => count(Color::Dark, BLACK),
            (4, Some(square)) => format!("last move {square}"),
            _ => String::new(),
        }
    }

    fn paint(self, text: &str, ink: u8, felt: u8) -> String {
        let style = Style::new().color256(ink).on_color256(felt).force_styling(self.colored);
        style.apply_to(text).to_string()
    }
}

fn plain_disc(color: Color) -> &'static str {
    match color {
        Color::Light => "o",
        Color::Dark => "*",
    }
}

fn last_square(game: &Game) -> Option<Square> {
    game.moves().iter().rev().find_map(|played| played.square())
}

/// How a finished game ended, as in "light wins 40-24".
pub(crate) fn outcome(game: &Game) -> String {
    let [light, dark] = [Color::Light, Color::Dark].map(|color| game.board().discs(color).len());
    match light.cmp(&dark) {
        std::cmp::Ordering::Greater => format!("light wins {light}-{dark}"),
        std::cmp::Ordering::Less => format!("dark wins {dark}-{light}"),
        std::cmp::Ordering::Equal => format!("a draw, {light}-{dark}"),
    }
}

/// A score that fits on a square.
pub(crate) fn label(score: Score) -> String {
    score.discs().map_or(score.to_string(), |lead| format!("{:+}", lead.round() as i32))
}

/// A score in words, as in "+6 discs with perfect play".
pub(crate) fn prospects(score: Score) -> String {
    let basis = if score.exact { "with perfect play" } else { "by the net's estimate" };
    let unit = if score.discs().is_some() { "discs" } else { "of the points" };
    format!("{score} {unit} {basis}")
}

/// Discs given away. Only an estimate has a decimal.
pub(crate) fn loss(discs: f32, exact: bool) -> String {
    format!("{discs:.decimals$}", decimals = usize::from(!exact))
}
