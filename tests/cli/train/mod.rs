//! `train`, `selfplay` and `compare`.

mod architectures;
mod bad_input;
mod compare;
mod damage;
mod dataset;
mod lock;
mod ownership;
mod records;
mod resume;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod slurm;
mod threads;
mod workers;

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::{Value, json};

use crate::common::{Finished, Sandbox, number, words};

/// Generations of a few hundredths of a second.
const TINY: &str = "
generations = 4
net = { architecture = 'patterns', embedding_width = 4, hidden = [16] }
selfplay = { games = 40, growth_generations = 0, simulations = 4, solve_from = 6, search = 'gumbel' }
replay = { generations = 3, share_of_run = 1.0, batch_size = 256, reuse = 1.5 }
monitor = { self_games = 0 }
";

fn with_tiny_config() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    sandbox
}

fn tiny(arguments: &str) -> Vec<&str> {
    [words("train --config tiny.toml --no-eval --json"), words(arguments)].concat()
}

fn train(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.run(&tiny(arguments))
}

/// Starts a run, and returns once it has reported so many generations.
fn under_way(sandbox: &Sandbox, arguments: &str, generations: usize) -> Child {
    let mut child = sandbox.command(&tiny(arguments)).spawn().unwrap();
    let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert_eq!(lines.take(generations).count(), generations);
    child
}

fn info(sandbox: &Sandbox, net: &str) -> Value {
    sandbox.run(&["info", net, "--json"]).succeeds().json().remove(0)
}

fn event_file(sandbox: &Sandbox, run: &str) -> String {
    files(sandbox, run).into_iter().find(|name| name.starts_with("events.out.tfevents.")).unwrap()
}

fn files(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_seeded_run_learns() {
    let sandbox = Sandbox::new();
    let trained = sandbox.run(&words("train --config smoke --generations 25")).succeeds();
    assert!(trained.stdout.contains("minimax:4") && trained.stdout.contains("rollout:1000"));
    assert!(trained.stderr.contains("play checkpoints/smoke"), "{}", trained.stderr);
    assert!(!trained.stderr.contains(['\r', '\x1b']), "a log has plain lines");

    let score = |net: &str| {
        let call = format!("eval {net} --against minimax:2 --sims 50 --solve 0 --games 100 --json");
        number(&sandbox.run(&words(&call)).succeeds().json()[0], "score")
    };
    let (before, after) =
        (score("checkpoints/smoke/generation-000000.flip"), score("checkpoints/smoke"));
    assert!(before < 0.25 && after > 0.75, "from {before} to {after}");
}

#[test]
fn classic_self_play_learns_too() {
    let sandbox = Sandbox::new();
    let call =
        "train --config smoke --generations 20 --set selfplay.search=puct --no-eval --run run";
    sandbox.run(&words(call)).succeeds();
    let call =
        "eval run --against run/generation-000000.flip --sims 30 --solve 0 --games 100 --json";
    assert!(number(&sandbox.run(&words(call)).succeeds().json()[0], "score") > 0.85);
}

#[test]
fn each_generation_is_a_json_line_of_totals() {
    let sandbox = with_tiny_config();
    let printed = train(&sandbox, "--set monitor.games=2").succeeds();
    let lines = printed.json();
    assert_eq!(lines.len(), 4);
    for (generation, line) in (1..).zip(&lines) {
        assert_eq!(
            (&line["generation"], &line["games"]),
            (&generation.into(), &(40 * generation).into())
        );
        assert!((45.0..60.0).contains(&(number(line, "positions") / number(line, "games"))));
        assert!(number(line, "policy_loss") > 0.0 && number(line, "value_loss") > 0.0);
        let seconds = 40.0 / number(line, "games_per_second");
        assert!(number(line, "serial_seconds") > 0.0 && number(line, "serial_seconds") < seconds);
    }
    assert!(lines.is_sorted_by_key(|line| number(line, "seconds")));
    assert!(
        lines.iter().all(|line| line["rating"].is_number() == line["rating_error"].is_number())
    );
    assert!(number(&lines[3], "rating_error") > 100.0, "the last net is rated, by six games");
    let shown =
        printed.stderr.lines().filter(|line| line.trim_start().starts_with(char::is_numeric));
    let is_rated = |line: &Value| line["rating"].is_number();
    assert!(shown.map(|line| line.contains(" ±")).eq(lines.iter().map(is_rated)));
    assert!(printed.stderr.contains("The value loss may rise"));
    let stored = std::fs::read_to_string(sandbox.path("checkpoints/tiny/metrics.jsonl")).unwrap();
    assert_eq!(stored, printed.stdout);

    let games = sandbox.run(&words("convert checkpoints/tiny/selfplay.ggf --to transcript"));
    assert_eq!(games.succeeds().stdout.lines().count(), 40);
}

#[test]
fn the_folder_keeps_a_thinning_set_of_checkpoints_and_two_states() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run --generations 5").succeeds();
    train(&sandbox, "--run run --generations 15").succeeds();
    let generation =
        |name: &String| name.strip_prefix("generation-")?.strip_suffix(".flip")?.parse().ok();
    let kept: Vec<u32> = files(&sandbox, "run").iter().filter_map(generation).collect();
    assert!(kept.len() <= 13 && [0, 5, 14, 15].iter().all(|it| kept.contains(it)), "{kept:?}");
    assert!(kept.windows(2).all(|pair| pair[1] - pair[0] <= 3), "{kept:?}");
    let expected = "games-000012.bin games-000013.bin games-000014.bin games-000015.bin lock \
                    state-000014.bin state-000015.bin";
    assert_eq!(files(&sandbox, "run/resume"), words(expected));
}

#[test]
fn a_time_budget_ends_the_run() {
    let sandbox = with_tiny_config();
    assert!(!train(&sandbox, "--time 300ms").succeeds().json().is_empty());
    assert!(train(&sandbox, "--time 300ms").succeeds().stderr.contains("is finished"));
}

#[test]
fn a_monitor_match_that_would_take_ages_is_given_up() {
    let sandbox = with_tiny_config();
    let lines = train(&sandbox, "--set monitor.baselines=['minimax:20']").succeeds().json();
    assert!(lines.len() == 4 && lines.iter().all(|line| line["rating"].is_null()));
}

#[test]
fn weights_follow_the_seed_and_not_the_threads_or_the_monitor() {
    let sandbox = with_tiny_config();
    let hash = |run: &str, arguments: &str| {
        train(&sandbox, &format!("--run {run} {arguments}")).succeeds();
        info(&sandbox, run)["weights_hash"].clone()
    };
    let first = hash("a", "--threads 1");
    assert_eq!(hash("b", "--threads 3 --set monitor.time_share=0"), first);
    assert_ne!(hash("c", "--seed 2"), first);
}

#[test]
fn the_search_follows_its_keys_and_a_run_from_before_them_goes_on_as_it_did() {
    let sandbox = with_tiny_config();
    let games = |run: &str, setting: &str| {
        let call = format!("--run {run} --generations 1 --set selfplay.simulations=40 {setting}");
        train(&sandbox, &call).succeeds();
        std::fs::read(sandbox.path(run).join("selfplay.ggf")).unwrap()
    };
    let usual = games("usual", "");
    for key in ["first_play_penalty", "minimax_weight"] {
        assert!(games(key, &format!("--set selfplay.{key}=0")) != usual, "{key}");
    }

    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0/resnet");
    crate::stored::copy_folder(stored.as_ref(), &sandbox.path("old"));
    let old = flipside_trainer::Trainer::resume(&sandbox.path("old")).unwrap().unwrap();
    let selfplay = &old.config().selfplay.tree;
    assert_eq!((selfplay.first_play_penalty, selfplay.minimax_weight), (0.03, 0.3));
}

#[test]
fn a_net_that_fails_the_gate_does_not_play() {
    let sandbox = with_tiny_config();
    let run = |name: &str, arguments: &str| {
        let lines = train(&sandbox, &format!("--run {name} {arguments}")).succeeds().json();
        let promotions: Vec<_> = lines.iter().map(|line| line["promoted"].as_bool()).collect();
        (promotions, std::fs::read(sandbox.path(name).join("selfplay.ggf")).unwrap())
    };
    let (_, ungated) = run("a", "");
    let (_, by_the_untrained_net) =
        run("b", "--set optimizer.rate=0 --set optimizer.embedding_rate=0");
    assert!(ungated != by_the_untrained_net);
    assert!(
        run("c", "--set gating.games=40 --set gating.threshold=0")
            == (vec![Some(true); 4], ungated)
    );
    let closed = run("d", "--set gating.games=40 --set gating.threshold=1");
    assert!(closed == (vec![Some(false); 4], by_the_untrained_net));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_flat_once_the_buffer_is_full() {
    let sandbox = with_tiny_config();
    let arguments = tiny(
        "--generations 1000 --threads 2 --set selfplay.games=300 --set selfplay.simulations=1",
    );
    let mut child = sandbox.command(&arguments).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut peak_after = |generations: usize| {
        lines.nth(generations).unwrap().unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        words(peak)[0].parse::<u64>().unwrap() / 1024
    };
    let (early, late) = (peak_after(20), peak_after(60));
    child.kill().unwrap();
    child.wait().unwrap();
    // Keeping each generation's positions alone would add 40 MB.
    assert!(late < early + 25, "from {early} MB to {late} MB");
}

#[test]
fn info_describes_the_newest_checkpoint_and_the_default_net_points_to_runs() {
    let sandbox = with_tiny_config();
    train(&sandbox, "").succeeds();
    let info = info(&sandbox, "checkpoints/tiny");
    assert_eq!([&info["format_version"], &info["generation"], &info["games"]], [3, 4, 160]);
    assert_eq!(info["multiply_adds"], (48 * 4 + 128) * 16 + 16 * 65);
    assert_eq!(info["weights_hash"].as_str().unwrap().len(), 64);
    let unnamed = sandbox.run(&["info"]).succeeds();
    assert!(unnamed.stderr.contains("tiny") && unnamed.stderr.contains("the built-in net"));
}
