//! Checkpoints, and the files of a run folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use flipside_evaluator::Evaluator;
use flipside_net::{Architecture, Checkpoint, Net, NetConfig, Progress, Sample};
use flipside_rules::Start;
use flipside_trainer::{Config, Trainer, samples_of_batch};

use crate::{Target, payload};

const STATE: &str = "resume/state-000002.bin";
const GAMES: &str = "resume/games-000002.bin";
const RECORDED: &str = "resume/recorded.bin";
/// A tiny run of two generations, for which one batch waits.
const OLD_RUN: &str = "0.1.0/resnet";
/// One that is still reading recorded games.
const NEW_RUN: &str = "0.2.0/recorded";

/// A run, one of its files, and that file's magic and version.
const RUN_FILES: [(&str, &str, &[u8; 8], u32); 4] = [
    (OLD_RUN, STATE, b"FLIPRUN\n", 1),
    (OLD_RUN, GAMES, b"FLIPGMS\n", 1),
    (NEW_RUN, STATE, b"FLIPRUN\n", 2),
    (NEW_RUN, RECORDED, b"FLIPREC\n", 1),
];

fn stored(run: &str, name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored").join(run).join(name)
}

fn batch() -> PathBuf {
    let file = fs::read_dir(stored(OLD_RUN, "workers/inbox")).unwrap().next().unwrap().unwrap();
    Path::new("workers/inbox").join(file.file_name())
}

/// Whether an input is among the few that get the slow part of a check.
fn is_sampled(input: &[u8]) -> bool {
    payload::CRC_32.checksum(input).is_multiple_of(32)
}

pub(crate) const CHECKPOINTS: Target =
    Target { name: "checkpoints", check: checkpoints, seeds: checkpoint_seeds };

/// A net that is accepted can be run.
fn checkpoints(input: &[u8]) -> bool {
    let _ = Checkpoint::from_bytes(input);
    let Ok(checkpoint) = Checkpoint::from_bytes(&payload::file(b"FLIPNET\n", 2, input)) else {
        return false;
    };
    if is_sampled(input) {
        checkpoint.net.evaluator().evaluate_one(Start::Standard.board().position());
    }
    true
}

fn checkpoint_seeds() -> Vec<Vec<u8>> {
    let (mut config, folder) = (NetConfig::default(), tempfile::tempdir().unwrap());
    (config.embedding_width, config.hidden) = (4, vec![16, 16]);
    let seed = |path| payload::input(&payload::without_weights(fs::read(path).unwrap()));
    let mut seeds =
        Vec::from([OLD_RUN, NEW_RUN].map(|run| seed(stored(run, "generation-000002.flip"))));
    for architecture in [Architecture::Patterns, Architecture::Lookahead] {
        config.architecture = architecture;
        let (net, path) = (Net::random(&config, 1).unwrap(), folder.path().join("net.flip"));
        Checkpoint::new(net, Progress::default()).save(&path).unwrap();
        seeds.push(seed(path));
    }
    seeds
}

pub(crate) const EXPORTS: Target = Target { name: "exports", check: exports, seeds: export_seeds };

/// The input is a safetensors header, and zeros follow it as far as it asks for them.
fn exports(header: &[u8]) -> bool {
    let (text, mut file) = (String::from_utf8_lossy(header), Vec::new());
    let offset = |text: &str| text.split([',', ']']).nth(1)?.parse::<usize>().ok();
    let length = text.split(r#""data_offsets":["#).skip(1).filter_map(offset).max();
    file.extend((header.len() as u64).to_le_bytes().iter().chain(header));
    file.resize(file.len() + length.unwrap_or(0).min(1 << 20), 0);
    let read = Checkpoint::from_safetensors(&file);
    read.map(|it| it.net.evaluator().evaluate_one(Start::Standard.board().position())).is_ok()
}

fn export_seeds() -> Vec<Vec<u8>> {
    let file = flipside_net::to_safetensors(
        &Checkpoint::load(&stored(OLD_RUN, "generation-000002.flip")).unwrap(),
    );
    let (length, rest) = file.split_first_chunk().unwrap();
    let header = &rest[..u64::from_le_bytes(*length) as usize];
    let mut header: serde_json::Value = serde_json::from_slice(header).unwrap();
    let metadata = header["__metadata__"].as_object_mut().unwrap();
    metadata.retain(|_, text| text.as_str().unwrap().len() < 60);
    let described = header.to_string();
    header.as_object_mut().unwrap().remove("__metadata__");
    vec![described.into_bytes(), header.to_string().into_bytes()]
}

pub(crate) const BATCHES: Target = Target {
    name: "batches",
    check: batches,
    seeds: || vec![payload::input(&fs::read(stored(OLD_RUN, batch())).unwrap())],
};

/// What is accepted teaches only legal moves, and no batch keeps a run from going on.
fn batches(input: &[u8]) -> bool {
    let file = payload::file(b"FLIPBAT\n", 1, input);
    let Ok(samples) = samples_of_batch(&file, 256) else { return false };
    for Sample { position, policy, value, .. } in samples {
        let mut illegal = !position.legal_moves();
        assert!(value.abs() < 1.01 && illegal.all(|square| policy[square.index()] == 0.0));
    }
    assert!(!is_sampled(input) || resumes_with(OLD_RUN, &batch(), &file));
    true
}

/// The first byte chooses one of [`RUN_FILES`].
pub(crate) const RUNS: Target = Target {
    name: "runs",
    check: |input| {
        let Some((&choice, input)) = input.split_first() else { return false };
        let (run, name, magic, version) = RUN_FILES[usize::from(choice) % RUN_FILES.len()];
        resumes_with(run, Path::new(name), &payload::file(magic, version, input))
    },
    seeds: || {
        let seed = |choice: u8| {
            let (run, name, ..) = RUN_FILES[usize::from(choice)];
            let mut file = fs::read(stored(run, name)).unwrap();
            if name == STATE {
                file = payload::without_weights(without_comments(&file));
            }
            [vec![choice], payload::input(&file)].concat()
        };
        (0..).take(RUN_FILES.len()).map(seed).collect()
    },
};

/// A state begins with its config, most of which is comments that are not worth mutating.
fn without_comments(state: &[u8]) -> Vec<u8> {
    let (header, rest) = state.split_at(payload::HEADER_BYTES);
    let (length, rest) = rest.split_first_chunk().unwrap();
    let (config, rest) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let lines = config.split_inclusive(|&byte| byte == b'\n').filter(|line| line[0] != b'#');
    let config: Vec<u8> = lines.flatten().copied().collect();
    [header, &(config.len() as u64).to_le_bytes(), &config, rest].concat()
}

/// Whether a stored run goes on with one file replaced.
fn resumes_with(original: &str, replaced: &Path, bytes: &[u8]) -> bool {
    let run = tempfile::tempdir().unwrap();
    for name in [Path::new(STATE), Path::new(GAMES), Path::new(RECORDED), &batch()] {
        // `fs::copy` would fail on libFuzzer's alarm signal.
        let Ok(file) = fs::read(stored(original, name)) else { continue };
        fs::create_dir_all(run.path().join(name).parent().unwrap()).unwrap();
        fs::write(run.path().join(name), file).unwrap();
    }
    fs::write(run.path().join(replaced), bytes).unwrap();
    let Ok(Some(trainer)) = Trainer::resume(run.path()) else { return false };

    // With larger settings, a generation may take for ever.
    let is_small = |Config { selfplay, replay, gating, .. }: &Config| {
        selfplay.games * selfplay.simulations as usize + gating.games <= 20
            && selfplay.solve_from <= 6
            && replay.reuse <= 4.0
    };
    let trains = is_sampled(bytes) && is_small(trainer.config());
    let stop = AtomicBool::new(!trains);
    trainer.run(1, &stop, |_| stop.store(true, Ordering::Relaxed)).is_ok()
}
