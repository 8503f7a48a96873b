//! Checkpoints, and the files of a run folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use flipside_mcts::Evaluator;
use flipside_net::{Checkpoint, Net, NetConfig, Progress};
use flipside_rules::Start;
use flipside_trainer::{Config, Event, Trainer};

use crate::{Target, payload};

const STATE: &str = "resume/state-000002.bin";
const GAMES: &str = "resume/games-000002.bin";

/// A tiny run of two generations, for which one batch waits.
fn stored(name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored/0.1.0/resnet").join(name)
}

fn batch() -> PathBuf {
    let file = fs::read_dir(stored("workers/inbox")).unwrap().next().unwrap().unwrap();
    Path::new("workers/inbox").join(file.file_name())
}

pub(crate) const CHECKPOINTS: Target =
    Target { name: "checkpoints", check: checkpoints, seeds: checkpoint_seeds };

/// A net that is accepted can be run.
fn checkpoints(input: &[u8]) -> bool {
    let _ = Checkpoint::from_bytes(input);
    let Ok(checkpoint) = Checkpoint::from_bytes(&payload::file(b"FLIPNET\n", input)) else {
        return false;
    };
    checkpoint.net.evaluator().evaluate_one(Start::Standard.board().position());
    true
}

fn checkpoint_seeds() -> Vec<Vec<u8>> {
    let (mut config, folder) = (NetConfig::default(), tempfile::tempdir().unwrap());
    (config.embedding_width, config.hidden) = (4, vec![16, 16]);
    let (net, patterns) = (Net::random(&config, 1).unwrap(), folder.path().join("net.flip"));
    Checkpoint::new(net, Progress::default()).save(&patterns).unwrap();
    let seed = |path| payload::input(&payload::without_weights(fs::read(path).unwrap()));
    vec![seed(patterns), seed(stored("generation-000002.flip"))]
}

pub(crate) const BATCHES: Target = Target {
    name: "batches",
    check: |input| {
        let taken_in = resume_with(&batch(), &payload::file(b"FLIPBAT\n", input));
        taken_in.expect("no batch keeps a run from going on")
    },
    seeds: || vec![payload::input(&fs::read(stored(batch())).unwrap())],
};

/// The first byte chooses between the state and the games.
pub(crate) const RUNS: Target = Target {
    name: "runs",
    check: |input| {
        let Some((choice, input)) = input.split_first() else { return false };
        let (name, magic) =
            if choice % 2 == 0 { (STATE, b"FLIPRUN\n") } else { (GAMES, b"FLIPGMS\n") };
        resume_with(Path::new(name), &payload::file(magic, input)).is_some()
    },
    seeds: || {
        let [state, games] = [STATE, GAMES].map(|name| fs::read(stored(name)).unwrap());
        let inputs = [payload::without_weights(state), games].map(|file| payload::input(&file));
        (0..).zip(inputs).map(|(choice, input)| [vec![choice], input].concat()).collect()
    },
};

/// Resumes the stored run with one file replaced. If that works, says whether the batch was sound.
fn resume_with(replaced: &Path, bytes: &[u8]) -> Option<bool> {
    let run = tempfile::tempdir().unwrap();
    for name in [Path::new(STATE), Path::new(GAMES), &batch()] {
        fs::create_dir_all(run.path().join(name).parent().unwrap()).unwrap();
        fs::copy(stored(name), run.path().join(name)).unwrap();
    }
    fs::write(run.path().join(replaced), bytes).unwrap();
    let trainer = Trainer::open(run.path(), &Config::default()).ok()?;

    // A whole generation is slow, and with other settings it may take for ever.
    let is_small = |Config { selfplay, replay, gating, .. }: &Config| {
        selfplay.games * selfplay.simulations as usize + gating.games <= 20
            && selfplay.solve_from <= 6
            && replay.reuse <= 4.0
    };
    let trains = crc32fast::hash(bytes).is_multiple_of(8) && is_small(trainer.config());
    let (stop, mut is_sound) = (AtomicBool::new(!trains), true);
    let report = |event: Event<'_>| match event {
        Event::SetAside(_) => is_sound = false,
        _ => stop.store(true, Ordering::Relaxed),
    };
    trainer.run(1, &stop, report).ok()?;
    Some(is_sound)
}
