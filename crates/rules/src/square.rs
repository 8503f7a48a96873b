//! Squares and moves, and their notation.

use std::fmt;
use std::str::FromStr;

/// One of the 64 squares. Columns run a–h from the left, and rows 1–8 from the top.
///
/// ```
/// use flipside_rules::Square;
///
/// let square: Square = "C2".parse()?;
/// assert_eq!((square.column(), square.row(), square.index()), (2, 1, 10));
/// # Ok::<(), flipside_rules::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The square at a zero-based column and row, if that is on the board.
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < 8 && row < 8 { Self::from_index(row * 8 + column) } else { None }
    }

    /// The square with this [index](Self::index), if it is below 64.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < 64 { Some(Self(index as u8)) } else { None }
    }

    /// The square's place in the order a1, b1, … h1, a2, … h8.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on 64-entry tables.
        (self.0 & 63) as usize
    }

    /// The column, from 0 for a to 7 for h.
    #[inline]
    pub const fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0 at the top to 7 at the bottom.
    #[inline]
    pub const fn row(self) -> usize {
        self.index() / 8
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.column() as u8), self.row() + 1))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let square = match *text.as_bytes() {
            [column, row] => Self::new(
                column.to_ascii_lowercase().wrapping_sub(b'a').into(),
                row.wrapping_sub(b'1').into(),
            ),
            _ => None,
        };
        square.ok_or_else(|| ParseMoveError(text.chars().take(20).collect()))
    }
}

/// What a player does in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Put a disc on this square.
    Place(Square),
    /// Hand over the turn, which is legal only when no disc can be placed.
    Pass,
}

impl Move {
    /// The ways in which records and protocols spell a pass. A prefix follows the longer word.
    pub(crate) const PASS_SPELLINGS: [&str; 4] = ["pass", "pa", "ps", "--"];

    /// The square played, unless this is a pass.
    #[inline]
    pub const fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }
}

impl From<Square> for Move {
    #[inline]
    fn from(square: Square) -> Self {
        Self::Place(square)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    /// Reads a square, or `pass`, `pa`, `ps` or `--`, in either case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if Self::PASS_SPELLINGS.iter().any(|pass| pass.eq_ignore_ascii_case(text)) {
            return Ok(Self::Pass);
        }
        text.parse().map(Self::Place)
    }
}

/// Text that names no square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a square: write a column a-h and a row 1-8, such as d3")]
pub struct ParseMoveError(pub(crate) String);
