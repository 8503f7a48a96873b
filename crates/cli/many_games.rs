//! The games of several files, one file at a time.

use std::iter::Zip;
use std::ops::RangeFrom;
use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use flipside_records::Record;

use crate::args::StartArg;
use crate::exit::wrong_call;
use crate::sources::Games;

/// A game, and where it was found.
pub(crate) struct FoundGame {
    /// What messages call its file.
    pub(crate) file: String,
    /// The place of that among the files.
    pub(crate) place: usize,
    /// From 1 in each file.
    pub(crate) number: usize,
    pub(crate) record: Record,
}

/// A game or a file that cannot be read is named and skipped, and [`finish`](Self::finish) then fails.
pub(crate) struct ManyGames {
    start: StartArg,
    files: Vec<PathBuf>,
    /// The one game that is wanted, if not all are.
    only: Option<usize>,
    /// The file that is being read.
    place: usize,
    name: String,
    games: Zip<RangeFrom<usize>, Games>,
    last_number: usize,
    skipped: usize,
    faults: Vec<String>,
}

impl ManyGames {
    /// There is at least one file. A mistyped name shows here, before any work.
    pub(crate) fn open(
        start: StartArg,
        files: &[PathBuf],
        only: Option<u32>,
    ) -> anyhow::Result<Self> {
        if only.is_some() && files.len() > 1 {
            return Err(wrong_call("--game counts the games of one file: name only that"));
        }
        let (name, games) = start.records(&files[0])?;
        for file in files.iter().filter(|file| *file != "-") {
            file.metadata()
                .map_err(|cause| anyhow!("{} cannot be read: {cause}", file.display()))?;
        }
        let (files, games) = (files.to_vec(), (1..).zip(games.ignoring_scores()));
        let only = only.map(|number| number as usize);
        Ok(Self {
            start,
            files,
            only,
            place: 0,
            name,
            games,
            last_number: 0,
            skipped: 0,
            faults: Vec::new(),
        })
    }

    /// Fails if anything was skipped, or the game that was asked for is not there.
    pub(crate) fn finish(mut self) -> anyhow::Result<()> {
        self.close_file();
        if let Some(wanted) = self.only.filter(|&wanted| wanted > self.last_number) {
            bail!("{} has no game {wanted}: its last is {}", self.name, self.last_number);
        }
        ensure!(self.faults.is_empty(), "{}", self.faults.join("; "));
        Ok(())
    }

    fn close_file(&mut self) {
        if let skipped @ 1.. = std::mem::take(&mut self.skipped) {
            self.faults.push(format!("{}: {skipped} of its games could not be read", self.name));
        }
    }

    fn open_next_file(&mut self) -> Option<()> {
        self.close_file();
        loop {
            self.place += 1;
            match self.start.records(self.files.get(self.place)?) {
                Ok((name, games)) => {
                    (self.name, self.games) = (name, (1..).zip(games.ignoring_scores()));
                    return Some(());
                }
                Err(cause) => self.faults.push(format!("{cause:#}")),
            }
        }
    }
}

impl Iterator for ManyGames {
    type Item = FoundGame;

    fn next(&mut self) -> Option<FoundGame> {
        while self.only.is_none_or(|wanted| self.last_number < wanted) {
            let Some((number, record)) = self.games.next() else {
                self.open_next_file()?;
                continue;
            };
            self.last_number = number;
            match record {
                _ if self.only.is_some_and(|wanted| wanted != number) => {}
                Ok(record) => {
                    return Some(FoundGame {
                        file: self.name.clone(),
                        place: self.place,
                        number,
                        record,
                    });
                }
                Err(bad) => {
                    note!("warning: {}: skipped {bad}", self.name);
                    self.skipped += 1;
                }
            }
        }
        None
    }
}
