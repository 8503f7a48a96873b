//! `--save`: a file of games, which is checked before they are played and added to as each ends.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flipside_records::{Note, Record, RecordFormat, Records};
use flipside_rules::{Game, Start};

use crate::args::Force;
use crate::exit::wrong_call;

pub(crate) struct GameFile {
    path: PathBuf,
    file: File,
    format: RecordFormat,
    /// What to do before the first game is saved, and no sooner.
    preparation: Preparation,
}

#[derive(Clone, Copy)]
enum Preparation {
    Nothing,
    EndTheLine,
    Empty,
}

impl GameFile {
    /// Refuses to save into one of the `inputs`, whatever name it goes by.
    pub(crate) fn check_is_none_of(
        path: &Path,
        inputs: &[PathBuf],
        what: &str,
    ) -> anyhow::Result<()> {
        match inputs.iter().any(|input| same_file::is_same_file(path, input).unwrap_or(false)) {
            true => Err(wrong_call(format!("--save would change the {what}; choose another file"))),
            false => Ok(()),
        }
    }

    /// Refuses a file that holds anything but games in the format that its name asks for.
    pub(crate) fn open(path: &Path, Force { force }: Force) -> anyhow::Result<Self> {
        let (format, name) = (RecordFormat::for_path(path), path.display());
        let preparation = match inspect(path, format) {
            Ok(preparation) => preparation,
            Err(_) if force => Preparation::Empty,
            Err(fault) => {
                return Err(wrong_call(format!(
                    "--save cannot add to {name}, which {fault}; choose another file, or replace it \
                     with --force"
                )));
            }
        };
        let file = File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("{name} cannot be written"))?;
        Ok(Self { path: path.to_owned(), file, format, preparation })
    }

    /// Text that tells it from other files.
    pub(crate) fn identity(&self) -> String {
        format!("{:?}", self.path.canonicalize().as_ref().unwrap_or(&self.path))
    }

    /// Whether it holds games that will stay.
    pub(crate) fn has_games(&self) -> bool {
        !matches!(self.preparation, Preparation::Empty)
            && self.file.metadata().is_ok_and(|file| file.len() > 2)
    }

    pub(crate) fn add(&mut self, record: &Record) -> anyhow::Result<()> {
        self.add_with_notes(record, &[])
    }

    pub(crate) fn add_with_notes(&mut self, record: &Record, notes: &[Note]) -> anyhow::Result<()> {
        let text = self.format.write_with_notes(record, notes);
        self.write(text).with_context(|| format!("cannot save to {}", self.path.display()))
    }

    fn write(&mut self, mut text: String) -> std::io::Result<()> {
        match std::mem::replace(&mut self.preparation, Preparation::Nothing) {
            Preparation::Nothing => {}
            Preparation::EndTheLine => text.insert(0, '\n'),
            // On Windows, a file that is open for appending cannot be cut.
            Preparation::Empty => drop(File::create(&self.path)?),
        }
        self.file.write_all(text.as_bytes())
    }
}

/// The error says what keeps a game from being added.
fn inspect(path: &Path, format: RecordFormat) -> Result<Preparation, String> {
    // An editor leaves a line ending in a file that it saves empty.
    let is_blank = || fs::read(path).is_ok_and(|bytes| bytes.trim_ascii().is_empty());
    if !path.metadata().is_ok_and(|file| file.is_file() && (file.len() > 2 || !is_blank())) {
        return Ok(Preparation::Nothing);
    }
    let other_kind = || format!("holds no games in the format {format}");
    let mut records = Records::open(path, Start::OF_BARE_MOVES).map_err(|_| other_kind())?;
    // A board alone may be somebody's problem.
    let is_game = |record: &Record| !record.game.moves().is_empty() || record.dark.is_some();
    let games = records.by_ref().flatten().filter(is_game).count();
    if records.format() != Some(format) || games == 0 {
        return Err(other_kind());
    }
    let mut bytes = fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let has_prose = records.left_out().any(|kind| kind == "other text");
    if format == RecordFormat::Transcript && has_prose && lines.count() >= 2 * games {
        return Err("holds more notes than transcripts".to_owned());
    }
    let preparation =
        if bytes.ends_with(b"\n") { Preparation::Nothing } else { Preparation::EndTheLine };

    // Its text may be UTF-16, or end in the middle of a game. A trial shows both.
    let trial = Game::from_transcript(Start::Standard.board(), "f5d6").expect("these are legal");
    bytes.extend(format!("\n{}", format.write(&Record::new(trial.clone()))).bytes());
    let last =
        Records::from_bytes(bytes, Start::OF_BARE_MOVES).ok().and_then(|all| all.last()?.ok());
    let is_found = last.is_some_and(|record| record.game == trial);
    is_found.then_some(preparation).ok_or_else(|| format!("is not {format} in UTF-8"))
}
