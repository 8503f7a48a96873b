//! What the pattern net sees of a position.

use std::sync::{Arc, LazyLock};

use flipside_rules::{Position, SquareSet};

use crate::LookupConfig;
use crate::lanes::Lanes;
use crate::lookups::Lookups;

pub(super) static PATTERNS: LazyLock<Arc<Lookups>> =
    LazyLock::new(|| LookupConfig::default().compiled());

/// Embeddings looked up for a position: its 46 patterns, its empty squares and its mobility.
pub(crate) const LOOKUPS: usize = 48;
/// Sets of squares that enter as 64 zeros and ones each.
pub(crate) const PLANES: usize = 2;

/// Runs code with the embedding width as a constant, which turns a row's copy into one instruction.
#[doc(hidden)]
#[macro_export]
macro_rules! with_width {
    ($width:expr, $name:ident => $code:expr) => {
        $crate::with_width!($width, $name => $code, 4 8 16 32 64)
    };
    ($width:expr, $name:ident => $code:expr, $($known:literal)*) => {
        match $width {
            $($known => {
                const $name: usize = $known;
                $code
            })*
            _ => unreachable!("the width was validated"),
        }
    };
}

#[derive(Clone)]
pub(crate) struct Inputs {
    pub(crate) rows: [u32; LOOKUPS],
    /// The legal moves of the mover and of the opponent.
    pub(crate) planes: [SquareSet; PLANES],
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(cpu: impl Lanes, position: Position) -> Self {
        let mut rows = [0; LOOKUPS];
        let planes = PATTERNS.read(cpu, position, &mut rows, &mut []);
        Self { rows, planes }
    }

    /// Copies this position's rows of `table`, `WIDTH` numbers each, side by side into `found`.
    #[inline(always)]
    pub(crate) fn look_up<T: Copy, const WIDTH: usize>(&self, table: &[T], found: &mut [T]) {
        let table = table.as_chunks::<WIDTH>().0;
        let found = &mut found.as_chunks_mut().0[..LOOKUPS];
        for (found, &row) in found.iter_mut().zip(&self.rows) {
            *found = table[row as usize];
        }
    }
}

/// The numbers that enter the first dense layer: the embeddings side by side, then the planes.
pub const fn input_count(embedding_width: usize) -> usize {
    LOOKUPS * embedding_width + PLANES * 64
}
