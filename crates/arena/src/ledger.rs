//! Finished matches on disk, so that a ladder plays none twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flipside_store::{FileError, Format};
use sha2::{Digest, Sha256};

use crate::{Match, Tally};

const FORMAT: Format = Format::new("ladder results file", *b"FLIPLADR", 1).with_limit(256);

/// A file of tallies, each found by its match's conditions and its two players' identities.
///
/// An identity is any text that changes whenever the player's moves might, such as a hash of its
/// weights with its effort. Tallies for other conditions stay in the file, unused.
#[derive(Debug)]
pub struct Ledger {
    path: PathBuf,
    /// A hash that has taken in the conditions.
    conditions: Sha256,
    tallies: BTreeMap<[u8; 32], Tally>,
}

impl Ledger {
    /// Opens the file for matches under `rules`, and creates it if there is none.
    ///
    /// # Errors
    /// If it cannot be read or created, or is damaged or of another kind. It is then left as it is.
    pub fn open(path: &Path, rules: &Match) -> Result<Self, FileError> {
        let Match { openings, pairs, seed, threads: _, adjudicate, sprt } = rules;
        // Another release may search in another way.
        let release = env!("CARGO_PKG_VERSION");
        let mut conditions = Sha256::new();
        conditions.update(format!("{release} {pairs} {seed} {adjudicate} {sprt:?}"));
        for opening in *openings {
            conditions.update(format!("{} {}", opening.start(), opening.transcript()));
        }
        let mut ledger = Self { path: path.to_owned(), conditions, tallies: BTreeMap::new() };
        if path.exists() {
            ledger.tallies = FORMAT.load(path)?;
        } else {
            FORMAT.save(path, &ledger.tallies)?;
        }
        Ok(ledger)
    }

    /// The player's tally against the opponent, if it was recorded with the two in this order.
    pub fn get(&self, player: &str, opponent: &str) -> Option<Tally> {
        self.tallies.get(&self.key(player, opponent)).copied()
    }

    /// Adds a tally, and saves the file.
    ///
    /// # Errors
    /// If the file cannot be written. Its earlier contents then stay.
    pub fn record(&mut self, player: &str, opponent: &str, tally: Tally) -> Result<(), FileError> {
        self.tallies.insert(self.key(player, opponent), tally);
        FORMAT.save(&self.path, &self.tallies)
    }

    fn key(&self, player: &str, opponent: &str) -> [u8; 32] {
        self.conditions.clone().chain_update(format!("\0{player}\0{opponent}")).finalize().into()
    }
}
