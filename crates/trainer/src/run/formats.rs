//! The files in `resume/`, in this release and in earlier ones.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use flipside_core::{GameRecord, Reading, Snapshot};
use flipside_net::{Checkpoint, LearnerState, Net, OptimizerState, Progress};
use flipside_store::{Fault, FileError, Format, list_of_at_most};
use serde::{Deserialize, Serialize};

use super::names::{GAMES, STATES};
use super::state::Logbook;
use super::{State, checkpoint_path};
use crate::RecordedGame;
use crate::monitor::Monitor;
use crate::workers::Receipts;

/// Version 3 has the fields of 2, and its nets may have a policy.
const STATE_FORMAT: Format = Format::new("training state", *b"FLIPRUN\n", 3).also_reading_from(2);
const STATE_FORMAT_1: Format = Format::new("training state", *b"FLIPRUN\n", 1);
pub(super) const GAMES_FORMAT: Format =
    Format::new("file of self-play games", *b"FLIPGMS\n", 1).with_limit(256);

pub(super) const RECORDED_FORMAT: Format =
    Format::new("file of recorded games", *b"FLIPREC\n", 1).with_limit(256);

#[derive(Deserialize)]
pub(super) struct Recorded(
    #[serde(deserialize_with = "list_of_at_most::<{ RecordedGame::MAX_COUNT }, _, _>")]
    pub(super)  Vec<RecordedGame>,
);

pub(super) fn load_games(run: &Path, generation: u32) -> Result<Vec<GameRecord>, FileError> {
    GAMES_FORMAT.load(&GAMES.path(run, generation)).map(|Games(games)| games)
}

pub(crate) fn is_missing(fault: &Fault) -> bool {
    matches!(fault, Fault::Read(cause) if cause.kind() == ErrorKind::NotFound)
}

pub(crate) fn may_be_sound(fault: &Fault) -> bool {
    matches!(fault, Fault::Read(_) | Fault::TooNew { .. }) && !is_missing(fault)
}

/// Games whose file is lost or damaged give a warning, and are done without.
pub(crate) fn or_none<T>(
    games: Result<Vec<T>, FileError>,
    consequence: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<T>, FileError> {
    match games {
        Err(error) if !may_be_sound(&error.fault) => {
            warnings.push(format!("{error}. {consequence}."));
            Ok(Vec::new())
        }
        games => games,
    }
}

/// A generation's games. A worker's batch may take it past `selfplay.games`.
#[derive(Deserialize)]
struct Games(#[serde(deserialize_with = "list_of_at_most::<1_000_000, _, _>")] Vec<GameRecord>);

/// Where a state's newest net is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NetPlace {
    /// The state needs no other file.
    InTheState,
    /// The generation's checkpoint has it, and writing it twice would slow every generation.
    InTheCheckpoint,
}

/// How every version of a state begins.
#[derive(Serialize, Deserialize)]
struct Head {
    config: String,
    run_id: u64,
    initial_weights: Option<String>,
    progress: Progress,
    steps: u64,
    generation_seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Version2<'a> {
    head: Head,
    cursors: Vec<usize>,
    logbook: Logbook,
    reading: Reading,
    optimizer: Cow<'a, OptimizerState>,
    newest: Option<Net>,
    champion: Option<Net>,
}

pub(super) fn encode_state(state: &State, place: NetPlace) -> Result<Vec<u8>, Fault> {
    let State { config, run_id, initial_weights, training, logbook } = state.clone();
    let Snapshot { progress, steps, generation_seconds, cursors, reading, learner, champion } =
        training;
    let head = Head { config, run_id, initial_weights, progress, steps, generation_seconds };
    let optimizer = Cow::Borrowed(&learner.optimizer);
    let newest = (place == NetPlace::InTheState).then(|| learner.net.clone());
    STATE_FORMAT.encode(&Version2 { head, cursors, logbook, reading, optimizer, newest, champion })
}

pub(super) fn load_state(run: &Path, generation: u32) -> Result<State, FileError> {
    let path = STATES.path(run, generation);
    let stored = match STATE_FORMAT.load(&path) {
        Err(FileError { fault: Fault::Older { .. }, .. }) => {
            STATE_FORMAT_1.load(&path).map(Version1::upgraded)
        }
        loaded => loaded,
    };
    let Version2 { head, cursors, mut logbook, reading, optimizer, newest, champion } = stored?;
    let Head { config, run_id, initial_weights, progress, steps, generation_seconds } = head;
    let net = newest.map_or_else(|| checkpointed(run, progress), Ok)?;
    let learner = Arc::new(LearnerState { net, optimizer: optimizer.into_owned() });
    let anchor = logbook.chain.anchor_generation().map(|at| checkpoint_path(run, at));
    logbook.chain.anchor_net = anchor.and_then(|path| Some(Checkpoint::load(&path).ok()?.net));
    let training =
        Snapshot { progress, steps, generation_seconds, cursors, reading, learner, champion };
    Ok(State { config, run_id, initial_weights, training, logbook })
}

fn checkpointed(run: &Path, progress: Progress) -> Result<Net, FileError> {
    let path = checkpoint_path(run, progress.generation);
    let checkpoint = Checkpoint::load(&path)?;
    let foreign = || Fault::Foreign("checkpoint of this run").at(&path);
    (checkpoint.progress == progress).then_some(checkpoint.net).ok_or_else(foreign)
}

/// As release 0.1.0 stored a state.
#[derive(Deserialize)]
struct Version1 {
    head: Head,
    learner: LearnerState,
    champion: Option<Net>,
    cursors: Vec<usize>,
    monitor: Monitor,
    kept_for_good: Vec<u32>,
    receipts: Receipts,
}

impl Version1 {
    fn upgraded(self) -> Version2<'static> {
        // It kept generations 1, 2, 3, 4, 6, 8, 12, 16 and so on, and those stay.
        let milestones = (0..31).flat_map(|power| [1 << power, 3 << power]);
        let milestones =
            milestones.filter(|&generation| generation <= self.head.progress.generation);
        let kept_for_good = self.kept_for_good.into_iter().chain(milestones).collect();
        let (monitor, receipts) = (self.monitor, self.receipts);
        Version2 {
            head: self.head,
            cursors: self.cursors,
            logbook: Logbook { monitor, kept_for_good, receipts, ..Logbook::default() },
            reading: Reading::default(),
            optimizer: Cow::Owned(self.learner.optimizer),
            newest: Some(self.learner.net),
            champion: self.champion,
        }
    }
}
