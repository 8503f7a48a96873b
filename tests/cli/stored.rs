//! What users stored with a release opens in every later one.
//!
//! `tests/stored/VERSION` holds files that the release of that version wrote. They are never written
//! again: a change that breaks these tests needs a migration. `.zst` marks a file that is compressed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use flipside_arena::Tally;
use flipside_evaluator::Evaluator;
use flipside_net::Checkpoint;
use flipside_rules::{Game, Start};
use flipside_store::Format;
use flipside_trainer::{RunFolder, Trainer, Worker, WorkerEvent};
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value;

use crate::common::{Sandbox, number, words};

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else if from.extension().is_some_and(|ending| ending == "zst") {
            let mut bytes = StreamingDecoder::new(File::open(from).unwrap()).unwrap();
            std::io::copy(&mut bytes, &mut File::create(to.with_extension("")).unwrap()).unwrap();
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

fn with_files_of(release: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    copy_folder(&stored.join(release), &sandbox.path(""));
    sandbox
}

fn json(sandbox: &Sandbox, call: &str) -> Vec<Value> {
    sandbox.run(&words(&format!("{call} --json"))).succeeds().json()
}

#[test]
#[rustfmt::skip]
fn checkpoints_keep_their_weights_and_their_opinions() {
    let position = Game::from_transcript(Start::Standard.board(), "f5d6c3d3c4").unwrap().position();
    for (release, file, totals, hash, value, logit) in [
        ("0.1.0", "patterns/generation-000002.flip", [1, 2, 8], "e75711a3822136a3", 0.02106, -0.05975),
        ("0.1.0", "compact.flip", [1, 2, 8], "259146d215e6517d", 0.01935, -0.06143),
        ("0.1.0", "resnet/generation-000002.flip", [1, 2, 8], "242210f3e3d82fe9", 0.00855, -0.10913),
        ("0.2.0", "lookahead/generation-000002.flip", [2, 2, 8], "076427ff197275b1", -0.00286, -0.05418),
        ("0.2.0", "compact.flip", [2, 3, 12], "97376a5ff4f03773", -0.00384, -0.06825),
        ("0.2.0", "recorded/generation-000002.flip", [2, 2, 0], "9d660fc9a09a5b6a", -0.08911, -0.02218),
        ("0.3.0", "lookahead/generation-000002.flip", [3, 2, 8], "25cd95a696727a1b", -0.00197, -0.04668),
        ("0.3.0", "compact.flip", [3, 2, 8], "6e2debebff42ece3", -0.00167, -0.04044),
    ] {
        let sandbox = with_files_of(release);
        let info = json(&sandbox, &format!("info {file}")).remove(0);
        assert_eq!([&info["format_version"], &info["generation"], &info["games"]], totals);
        assert!(info["weights_hash"].as_str().unwrap().starts_with(hash), "{file}");
        let net = Checkpoint::load(&sandbox.path(file)).unwrap().net;
        let found = flipside_net::Device::default().burn_evaluator(&net).evaluate_one(position);
        assert!((found.value - value).abs() < 1e-4, "{file}: {found:?}");
        assert!((found.logits[29] - logit).abs() < 1e-4, "{file}: {found:?}");
    }
}

#[test]
fn exports_open_as_the_nets_that_they_were_made_from() {
    for (release, run) in [("0.1.0", "resnet"), ("0.2.0", "recorded"), ("0.3.0", "lookahead")] {
        let sandbox = with_files_of(release);
        let [exported, original] =
            ["export.safetensors", run].map(|net| json(&sandbox, &format!("info {net}")).remove(0));
        for field in ["weights_hash", "generation", "games", "recorded_games"] {
            assert!(!original[field].is_null() && exported[field] == original[field], "{field}");
        }
    }
}

#[test]
fn a_state_whose_weights_are_in_its_checkpoint_goes_on() {
    // This run has lost its third state, but not that generation's metrics.
    let sandbox = with_files_of("0.2.0");
    let history = || RunFolder::open(&sandbox.path("lookahead")).unwrap().metrics().unwrap();
    let before = history();
    json(&sandbox, "train --run lookahead --no-eval");
    let after = history();
    assert_eq!((after.len(), &after[..2]), (3, &before[..2]));
    assert!((after[2].value_loss / before[2].value_loss - 1.0).abs() < 0.05, "{:?}", after[2]);
}

#[test]
fn a_run_with_a_policy_goes_on() {
    let line =
        json(&with_files_of("0.3.0"), "train --run lookahead --generations 3 --no-eval").remove(0);
    assert_eq!([&line["generation"], &line["games"]], [3, 12]);
    assert!((number(&line, "value_loss") / 0.0119 - 1.0).abs() < 0.2, "{line}");
}

#[test]
fn a_book_keeps_its_margins() {
    let lines = json(&with_files_of("0.3.0"), "book show f5 --book small.book");
    let margins = Vec::from_iter(lines.iter().map(|line| number(line, "margin")));
    assert_eq!(margins, [0.18, -0.82, -4.29]);
}

#[test]
fn a_run_reads_the_rest_of_its_recorded_games() {
    let sandbox = with_files_of("0.2.0");
    json(&sandbox, "train --run recorded --generations 5 --no-eval");
    let history = RunFolder::open(&sandbox.path("recorded")).unwrap().metrics().unwrap();
    // Its eight games are read twice, four in a generation.
    assert_eq!(history.iter().map(|line| line.games).collect::<Vec<_>>(), [0, 0, 0, 0, 4]);
    assert_eq!(json(&sandbox, "info recorded")[0]["recorded_games"], 8);
}

#[test]
fn runs_go_on_with_their_settings_and_history_and_take_in_the_batch_that_waits() {
    let sandbox = with_files_of("0.1.0");
    for (run, loss) in [("patterns", 0.0133), ("resnet", 0.0523)] {
        let written = fs::read_to_string(sandbox.path(run).join("config.toml")).unwrap();
        let kept = Trainer::resume(&sandbox.path(run)).unwrap().unwrap().config().to_toml();
        for setting in written.lines().filter(|line| !line.starts_with('#')) {
            assert!(kept.lines().any(|line| line == setting), "{setting}");
        }

        let resumed =
            sandbox.run(&words(&format!("train --run {run} --no-eval --json"))).succeeds();
        assert!(!resumed.stderr.contains("warning"), "{}", resumed.stderr);
        let lines = resumed.json();
        assert_eq!([&lines[0]["generation"], &lines[0]["games_by_worker"]["stored"]], [3, 4]);
        // This generation learns from the stored buffer, with the stored weights.
        assert!((number(&lines[0], "value_loss") / loss - 1.0).abs() < 0.2, "{}", lines[0]);
        let history = RunFolder::open(&sandbox.path(run)).unwrap().metrics().unwrap();
        sandbox.run(&words(&format!("train --run {run} --generations 30 --no-eval"))).succeeds();
        assert!(sandbox.path(run).join("generation-000002.flip").exists());
        assert_eq!(history.iter().map(|line| line.games).collect::<Vec<_>>(), [4, 8, 12, 16]);
    }
}

#[test]
fn a_worker_plays_for_a_stored_run() {
    let sandbox = with_files_of("0.1.0");
    for run in ["patterns", "resnet"] {
        // The batch that waits would make it pause.
        fs::remove_dir_all(sandbox.path(run).join("workers/inbox")).unwrap();
        fs::create_dir(sandbox.path(run).join("workers/inbox")).unwrap();
        let stop = AtomicBool::new(false);
        let mut players = Vec::new();
        let report = |event| {
            if let WorkerEvent::HandedIn { generation, .. } = event {
                players.push(generation);
                stop.store(true, Ordering::Relaxed);
            }
        };
        Worker::new(sandbox.path(run), "new").run(1, &stop, report).unwrap();
        assert_eq!(players[0], 2);
    }
}

#[test]
fn ladder_results_stay_whole_when_more_are_added() {
    for (release, results) in [("0.1.0", [0, 0, 20]), ("0.2.0", [1, 0, 19]), ("0.3.0", [7, 1, 12])]
    {
        let sandbox = with_files_of(release);
        json(&sandbox, "ladder random greedy --games 2");
        let format = Format::new("ladder results file", *b"FLIPLADR", 2);
        let tallies: BTreeMap<[u8; 32], Tally> =
            format.load(&sandbox.path("ladder.results")).unwrap();
        let stored: Vec<_> = tallies.values().filter(|tally| tally.games() == 20).collect();
        assert_eq!((tallies.len(), stored.len()), (2, 1));
        assert_eq!([stored[0].wins(), stored[0].draws(), stored[0].losses()], results);
    }
}

#[test]
fn saved_games_open() {
    let games = json(&with_files_of("0.1.0"), "convert patterns/selfplay.ggf --to transcript");
    assert!(games.len() == 4 && games.iter().all(|game| game["dark_margin"].is_number()));
}

#[test]
fn the_command_that_began_a_run_of_an_earlier_preset_goes_on_with_it() {
    let sandbox = Sandbox::new();
    let shapes = flipside_net::LookupConfig::default().shapes;
    let quick_then = format!(
        "net = {{ shapes = {shapes:?}, move_shapes = [], counts = ['empties', 'mobility'], policy = false }}
        selfplay = {{ games = 20, simulations = 5, first_simulations = 0 }}"
    );
    sandbox.write("then.toml", &quick_then);
    let train = |more: &str| sandbox.run(&words(&format!("train --run run --no-eval {more}")));
    train("--config then.toml --generations 1").succeeds();
    train("--config standard --generations 2").fails(2, "net.");
    train("--config quick --generations 2").succeeds();
    assert_eq!(json(&sandbox, "info run")[0]["generation"], 2);
}
