//! The eight rotations and reflections of the board.

use crate::{Square, SquareSet};

/// A rotation or reflection. The rules are the same under each.
///
/// ```
/// use flipside_rules::{Square, SquareSet, Symmetry};
///
/// let b1: Square = "b1".parse()?;
/// let images: SquareSet = Symmetry::ALL.into_iter().map(|s| s.square(b1)).collect();
/// assert_eq!(images.to_string(), "b1 g1 a2 h2 a7 h7 b8 g8");
/// # Ok::<(), flipside_rules::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

const MIRROR_COLUMNS: u8 = 1;
const MIRROR_ROWS: u8 = 2;
/// Applied after the mirrors.
const TRANSPOSE: u8 = 4;

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Where a square goes.
    #[inline]
    pub fn square(self, square: Square) -> Square {
        let column = square.column() as u8 ^ if self.has(MIRROR_COLUMNS) { 7 } else { 0 };
        let row = square.row() as u8 ^ if self.has(MIRROR_ROWS) { 7 } else { 0 };
        Square(if self.has(TRANSPOSE) { column * 8 + row } else { row * 8 + column })
    }

    /// Where a set of squares goes.
    #[inline]
    pub fn set(self, SquareSet(mut bits): SquareSet) -> SquareSet {
        if self.has(MIRROR_COLUMNS) {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.has(MIRROR_ROWS) {
            bits = bits.swap_bytes();
        }
        if self.has(TRANSPOSE) {
            // Exchange the off-diagonal halves of 2×2, then 4×4, then 8×8 blocks.
            for (upper_right, distance) in
                [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0xf0f0_f0f0, 28)]
            {
                let differing = (bits ^ bits >> distance) & upper_right;
                bits ^= differing | differing << distance;
            }
        }
        SquareSet(bits)
    }

    #[inline]
    fn has(self, part: u8) -> bool {
        self.0 & part != 0
    }
}
