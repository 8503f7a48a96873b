//! A book as a file.

use std::collections::BTreeMap;
use std::path::Path;

use flipside_rules::{Position, SquareSet};
use flipside_store::{Fault, FileError, Format};
use serde::{Deserialize, Serialize};

use crate::book::PER_DISC;
use crate::{Book, Source};

const FORMAT: Format = Format::new("opening book", *b"FLIPBOOK", 1).with_limit(256);

#[derive(Serialize, Deserialize)]
struct Stored {
    source: Source,
    /// The mover's discs and the opponent's.
    positions: Vec<[u64; 2]>,
    /// Those of one position after another.
    margins: Vec<i16>,
    planned: Vec<[u64; 2]>,
}

impl Book {
    /// The most positions that a book may hold.
    pub const MAX_POSITIONS: usize = 4_000_000;

    /// Reads a book's file.
    ///
    /// # Errors
    /// If it cannot be read, or is foreign, too new, truncated or corrupt.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::restore(FORMAT.load(path)?).map_err(|fault| fault.at(path))
    }

    /// As [`load`](Self::load), from the file's bytes.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        Self::restore(FORMAT.decode(bytes)?)
    }

    /// Writes its file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        FORMAT.save(path, &self.stored())
    }

    /// The bytes of its file.
    ///
    /// # Errors
    /// If they would be too many to read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        FORMAT.encode(&self.stored())
    }

    fn stored(&self) -> Stored {
        let discs = |position: &Position| [position.mover().0, position.opponent().0];
        Stored {
            source: self.source.clone(),
            positions: self.margins.keys().map(discs).collect(),
            margins: self.margins.values().flatten().copied().collect(),
            planned: self.planned.iter().map(discs).collect(),
        }
    }

    fn restore(stored: Stored) -> Result<Self, Fault> {
        let corrupt = |reason: &str| Fault::Corrupt(reason.to_owned());
        let position = |[mover, opponent]: [u64; 2]| {
            Position::new(SquareSet(mover), SquareSet(opponent))
                .filter(|&it| it == it.canonical() && !it.legal_moves().is_empty())
                .ok_or_else(|| corrupt("it holds a position that no book can"))
        };
        if stored.margins.iter().any(|&margin| f32::from(margin).abs() > 64.0 * PER_DISC) {
            return Err(corrupt("it holds a margin of more than 64 discs"));
        }
        let misfit = || corrupt("its margins do not fit its positions");
        let mut rest = &stored.margins[..];
        let entries = stored.positions.into_iter().map(|discs| {
            let position = position(discs)?;
            let own = rest.split_off(..position.legal_moves().len()).ok_or_else(misfit)?;
            Ok((position, own.into()))
        });
        let margins = entries.collect::<Result<BTreeMap<_, _>, Fault>>()?;
        let planned = stored.planned.into_iter().map(position).collect::<Result<_, _>>()?;
        rest.is_empty()
            .then_some(Self { source: stored.source, margins, planned })
            .ok_or_else(misfit)
    }
}
