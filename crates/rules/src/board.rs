//! Positions with colours, and board strings.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use crate::{Move, Position, Square, SquareSet};

/// A side. Files and engine protocols call dark Black and light White.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// `o` on a drawn board, and `O` in a board string.
    Light,
    /// `*` on a drawn board, and `X` in a board string.
    Dark,
}

impl Color {
    fn symbol(self) -> char {
        match self {
            Self::Light => 'O',
            Self::Dark => 'X',
        }
    }

    fn from_symbol(symbol: char) -> Option<Self> {
        match symbol.to_ascii_uppercase() {
            'O' | 'W' => Some(Self::Light),
            'X' | '*' | 'B' => Some(Self::Dark),
            _ => None,
        }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Light => Self::Dark,
            Self::Dark => Self::Light,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Light => "light",
            Self::Dark => "dark",
        })
    }
}

/// A [`Position`] and the colour of its mover.
///
/// As text it is a *board string*: the 64 squares from a1 to h8, then the side to move. `X` is dark,
/// `O` light and `-` empty. Reading also takes `*` or `B`, `W` and `.`, in either case, with white
/// space anywhere.
///
/// ```
/// use flipside_rules::{Board, Start};
///
/// let text = "---------------------------OX------XO--------------------------- X";
/// assert_eq!(text.parse::<Board>()?, Start::Tournament.board());
/// # Ok::<(), flipside_rules::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    position: Position,
    to_move: Color,
}

impl Board {
    /// The board on which the position's mover has this colour.
    pub const fn new(position: Position, to_move: Color) -> Self {
        Self { position, to_move }
    }

    /// The discs, as the side to move sees them.
    pub const fn position(self) -> Position {
        self.position
    }

    /// The side to move.
    pub const fn to_move(self) -> Color {
        self.to_move
    }

    /// The discs of one colour.
    pub fn discs(self, color: Color) -> SquareSet {
        self.seen_by(color).mover()
    }

    /// The colour of the disc on a square, if it has one.
    pub fn color_at(self, square: Square) -> Option<Color> {
        [Color::Light, Color::Dark].into_iter().find(|&color| self.discs(color).contains(square))
    }

    /// A colour's lead in discs if the game ends here. Empty squares go to the winner.
    pub fn margin_for(self, color: Color) -> i32 {
        self.seen_by(color).margin()
    }

    /// The board after a move, which must be legal. [`Game::play`](crate::Game::play) checks.
    #[must_use]
    pub fn play(self, legal: impl Into<Move>) -> Self {
        Self::new(self.position.play(legal), !self.to_move)
    }

    fn seen_by(self, color: Color) -> Position {
        if color == self.to_move { self.position } else { self.position.pass() }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares: String =
            SquareSet::ALL.map(|square| self.color_at(square).map_or('-', Color::symbol)).collect();
        write!(f, "{squares} {}", self.to_move.symbol())
    }
}

impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let symbols: Vec<char> = text.chars().filter(|symbol| !symbol.is_whitespace()).collect();
        if symbols.len() != 65 {
            return Err(ParseBoardError::Length(symbols.len()));
        }
        let to_move = Color::from_symbol(symbols[64]).ok_or(ParseBoardError::Side(symbols[64]))?;
        let mut position = Position { mover: SquareSet::EMPTY, opponent: SquareSet::EMPTY };
        for (square, symbol) in SquareSet::ALL.zip(symbols) {
            let discs = match Color::from_symbol(symbol) {
                Some(color) if color == to_move => &mut position.mover,
                Some(_) => &mut position.opponent,
                None if matches!(symbol, '-' | '.') => continue,
                None => return Err(ParseBoardError::Symbol(square, symbol)),
            };
            *discs = *discs | square.into();
        }
        Ok(Self::new(position, to_move))
    }
}

/// Why text is not a board string.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseBoardError {
    /// It has this many symbols instead of 65.
    #[error("a board is 64 squares and the side to move, but this has {0} symbols in all")]
    Length(usize),
    /// A square has an unknown symbol.
    #[error("square {0} holds {1:?}: use X for dark, O for light and - for empty")]
    Symbol(Square, char),
    /// The last symbol names no side.
    #[error("the side to move is {0:?}: use X for dark or O for light")]
    Side(char),
}
