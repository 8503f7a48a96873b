//! Finished matches on disk, so that a ladder plays none twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flipside_store::{FileError, Format};
use sha2::{Digest, Sha256};

use crate::{Match, Tally};

/// Envelopes of tallies, end to end. Version 1 had only one.
const FORMAT: Format =
    Format::new("ladder results file", *b"FLIPLADR", 2).also_reading_from(1).with_limit(256);

type Tallies = BTreeMap<[u8; 32], Tally>;

/// A file of tallies, each found by its match's conditions and its two players' identities.
///
/// An identity is any text that changes whenever the player's moves might, such as a hash of its
/// weights with its effort. Tallies for other conditions stay in the file, unused.
#[derive(Debug)]
pub struct ResultsFile {
    path: PathBuf,
    /// A hash that has taken in the conditions.
    conditions: Sha256,
    tallies: Tallies,
    /// Whether the file has been written anew, without what a crash may have left at its end.
    is_tidy: bool,
}

impl ResultsFile {
    /// Opens the file for matches under `rules`, and creates it if there is none.
    ///
    /// # Errors
    /// If it cannot be read or created, or is damaged or of another kind. It is then left as it is.
    pub fn open(path: &Path, rules: &Match) -> Result<Self, FileError> {
        let Match { openings, pairs, seed, threads: _, adjudicate, sprt, clock } = rules;
        // Another release may search in another way.
        let release = env!("CARGO_PKG_VERSION");
        let mut conditions = Sha256::new();
        conditions.update(format!("{release} {pairs} {seed} {adjudicate} {sprt:?}"));
        clock.iter().for_each(|clock| conditions.update(format!("{clock:?}")));
        for opening in *openings {
            conditions.update(format!("{} {}", opening.start(), opening.transcript()));
        }
        let (is_new, mut tallies) = (!path.exists(), Tallies::new());
        if is_new {
            FORMAT.save(path, &tallies)?;
        } else {
            tallies.extend(FORMAT.load_all::<Tallies>(path)?.into_iter().flatten());
        }
        Ok(Self { path: path.to_owned(), conditions, tallies, is_tidy: is_new })
    }

    /// The player's tally against the opponent, if it was recorded with the two in this order.
    pub fn get(&self, player: &str, opponent: &str) -> Option<Tally> {
        self.tallies.get(&self.key(player, opponent)).copied()
    }

    /// Adds a tally to the file.
    ///
    /// # Errors
    /// If the file cannot be written. Its earlier contents then stay.
    pub fn record(&mut self, player: &str, opponent: &str, tally: Tally) -> Result<(), FileError> {
        let key = self.key(player, opponent);
        self.tallies.insert(key, tally);
        if self.is_tidy {
            return FORMAT.append(&self.path, &Tallies::from([(key, tally)]));
        }
        FORMAT.save(&self.path, &self.tallies).map(|()| self.is_tidy = true)
    }

    fn key(&self, player: &str, opponent: &str) -> [u8; 32] {
        self.conditions.clone().chain_update(format!("\0{player}\0{opponent}")).finalize().into()
    }
}
