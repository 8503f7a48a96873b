//! `--save`: games go to the file as they end, so that even a killed match leaves them there.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use flipside_arena::PlayedGame;
use flipside_records::{Outcome, Record, RecordFormat, Records};
use flipside_rules::{Color, Start};

use crate::exit::wrong_call;

pub(super) struct GameFile {
    path: PathBuf,
    file: File,
    has_games: bool,
    failure: Option<anyhow::Error>,
}

impl GameFile {
    /// Makes sure that the file can be written, and holds nothing but games. What it holds stays until there is a game to save.
    pub(super) fn open(path: PathBuf) -> anyhow::Result<Self> {
        let holds_games = || {
            let first = Records::open(&path, Start::Standard).map(|mut records| records.next());
            matches!(first, Ok(Some(Ok(_))))
        };
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !holds_games() {
            let path = path.display();
            return Err(wrong_call(format!("--save would overwrite {path}, which holds no games")));
        }
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| format!("{} cannot be written", path.display()))?;
        Ok(Self { path, file, has_games: false, failure: None })
    }

    /// Saves a game, unless it was forfeited. A failure waits for [`check`](Self::check), since the
    /// match is still worth finishing.
    pub(super) fn add(&mut self, played: &PlayedGame, player: &str, opponent: &str) {
        let (Ok(margin), None) = (played.margin.as_ref(), &self.failure) else { return };
        let (dark, light, dark_lead) = match played.color {
            Color::Dark => (player, opponent, *margin),
            Color::Light => (opponent, player, -margin),
        };
        let mut record = Record::new(played.game.clone()).with_players(dark, light);
        record.result = Some(Outcome::Margin(dark_lead));
        self.failure = self.write(&record).err();
    }

    pub(super) fn check(&mut self) -> anyhow::Result<()> {
        let outcome = self.failure.take().map_or(Ok(()), Err);
        outcome.with_context(|| format!("not all games were saved to {}", self.path.display()))
    }

    fn write(&mut self, record: &Record) -> anyhow::Result<()> {
        let text = RecordFormat::for_path(&self.path).write(record)?;
        if !std::mem::replace(&mut self.has_games, true) && self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        Ok(self.file.write_all(text.as_bytes())?)
    }
}
