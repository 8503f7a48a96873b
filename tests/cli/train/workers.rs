//! `selfplay` processes beside a trainer.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Child;

use super::*;

const SETTINGS: &str = "--run run --threads 1 --set workers.batch_games=4";

fn spawn_worker(sandbox: &Sandbox, name: &str) -> Child {
    // The time limit ends those that a failed test leaves behind.
    let call = format!("selfplay --run run --threads 1 --time 5m --json --name {name}");
    sandbox.command(&words(&call)).spawn().unwrap()
}

fn metrics(sandbox: &Sandbox) -> Vec<Value> {
    let text = std::fs::read_to_string(sandbox.path("run/metrics.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The games that the finished run has accounted for, and those taken in from each worker.
fn books(sandbox: &Sandbox) -> (u64, BTreeMap<String, u64>) {
    let (lines, mut by_worker) = (metrics(sandbox), BTreeMap::new());
    for (name, games) in lines.iter().filter_map(|l| l["games_by_worker"].as_object()).flatten() {
        *by_worker.entry(name.clone()).or_default() += games.as_u64().unwrap();
    }
    let totals = &lines.last().unwrap()["worker_games"];
    println!("{totals}");
    let [taken_in, stale, set_aside] =
        ["taken_in", "stale", "set_aside"].map(|kind| totals[kind].as_u64().unwrap());
    assert_eq!(taken_in, by_worker.values().sum::<u64>());
    (taken_in + stale + set_aside, by_worker)
}

/// Trains for so many generations, and is then killed.
fn train_and_die(sandbox: &Sandbox, budget: &str, generations: usize) {
    let mut trainer = under_way(sandbox, &format!("{SETTINGS} {budget}"), generations);
    trainer.kill().unwrap();
    trainer.wait().unwrap();
}

fn finish(sandbox: &Sandbox) {
    let last = metrics(sandbox).len() + 5;
    sandbox.run(&words(&format!("train {SETTINGS} --no-eval --generations {last}"))).succeeds();
}

#[test]
fn workers_wait_for_the_trainer_outlive_its_death_and_leave_at_the_end() {
    let sandbox = with_tiny_config();
    let workers = ["first", "second"].map(|name| {
        let mut worker = spawn_worker(&sandbox, name);
        let mut lines = BufReader::new(worker.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Waiting for a trainer")));
        worker
    });
    let has_given_games =
        |name: &str| metrics(&sandbox).iter().any(|line| line["games_by_worker"][name].is_number());
    train_and_die(&sandbox, "--generations 100000", 20);
    assert!((0..100).any(|_| {
        train_and_die(&sandbox, "", 20);
        has_given_games("first") && has_given_games("second")
    }));
    finish(&sandbox);

    let handed_in = workers.map(|worker| {
        let finished = Finished::from(worker.wait_with_output().unwrap()).succeeds();
        assert!(finished.stderr.contains("The run has ended"));
        finished.json()[0]["games"].as_u64().unwrap()
    });
    assert_eq!(books(&sandbox).0, handed_in[0] + handed_in[1]);
    let late = sandbox.run(&words("selfplay --run run --json")).succeeds();
    assert_eq!(late.json()[0]["games"], 0);
}

#[test]
fn a_worker_leaves_when_its_time_is_up_and_names_a_folder_that_it_cannot_read() {
    let sandbox = with_tiny_config();
    let waited = sandbox.run(&words("selfplay --run run --time 50ms --json")).succeeds();
    assert!(waited.json()[0]["games"] == 0 && !sandbox.path("run").exists());
    std::fs::create_dir_all(sandbox.path("run/workers")).unwrap();
    sandbox.write("run/workers/bulletin.bin", "nonsense");
    sandbox.run(&words("selfplay --run run")).fails(1, "bulletin.bin is not a Flipside bulletin");
}

#[test]
fn slurm_without_slurm_says_so_and_makes_no_run() {
    let sandbox = Sandbox::new();
    let output = sandbox.command(&["slurm"]).env("PATH", sandbox.path("")).output().unwrap();
    Finished::from(output).fails(1, "cannot run sbatch");
    assert!(!sandbox.path("checkpoints").exists());
}

/// The kernel says what was handed in, since a killed worker cannot.
#[test]
#[ignore = "needs inotifywait"]
fn the_books_balance_with_32_workers_and_random_kills() {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    let sandbox = with_tiny_config();
    let inbox = sandbox.path("run/workers/inbox");
    std::fs::create_dir_all(&inbox).unwrap();
    let mut watch = Command::new("inotifywait");
    watch.args(words("--monitor --event moved_to,delete_self --format %e/%f"));
    let mut watch =
        watch.arg(&inbox).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(watch.stderr.as_mut().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().contains("established")));
    let events = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let arrivals = std::thread::spawn(move || {
        let events = events.take_while(|event| !event.starts_with("DELETE_SELF"));
        let name = |event: String| Some(event.strip_prefix("MOVED_TO/")?.to_owned());
        // A restarted trainer puts batches back, so a name may arrive twice.
        events.filter_map(name).collect::<std::collections::BTreeSet<_>>()
    });

    let settings = format!("{SETTINGS} --time 5m --set selfplay.games=100 --set workers.max_age=3");
    let spawn_trainer = || {
        let mut trainer = sandbox.command(&tiny(&settings));
        trainer.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut processes: Vec<_> = (0..32).map(|n| spawn_worker(&sandbox, &n.to_string())).collect();
    processes.push(spawn_trainer());
    let (mut rng, mut kills) = (Xoshiro256PlusPlus::seed_from_u64(1), [0, 0]);
    for _ in 0..200 {
        assert!(processes[32].try_wait().unwrap().is_none(), "the trainer has failed");
        std::thread::sleep(Duration::from_millis(rng.random_range(0..100)));
        let victim = if rng.random_bool(0.05) { 32 } else { rng.random_range(0..32) };
        processes[victim].kill().unwrap();
        processes[victim].wait().unwrap();
        kills[victim / 32] += 1;
        processes[victim] = if victim == 32 {
            spawn_trainer()
        } else {
            spawn_worker(&sandbox, &victim.to_string())
        };
        if rng.random_bool(0.1) {
            let name = format!("000000-{:016x}-4.batch", rng.random::<u64>());
            flipside_store::write_atomically(&inbox.join(name), b"FLIPBAT\n").unwrap();
        }
    }
    let mut trainer = processes.pop().unwrap();
    trainer.kill().unwrap();
    trainer.wait().unwrap();
    finish(&sandbox);
    for mut process in processes {
        assert!(process.wait().unwrap().success());
    }
    let arrivals = arrivals.join().unwrap();
    let _ = watch.kill();
    watch.wait().unwrap();

    let games =
        |name: &String| name.strip_suffix(".batch")?.rsplit('-').next()?.parse::<u64>().ok();
    let handed_in: u64 = arrivals.iter().filter_map(games).sum();
    println!("{handed_in} games handed in; kills of workers and of the trainer: {kills:?}");
    let (accounted_for, by_worker) = books(&sandbox);
    assert_eq!(accounted_for, handed_in);
    assert!(by_worker.len() > 16);
}
