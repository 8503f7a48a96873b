use std::fs;
use std::io::Read;

use super::*;

fn assert_same_as_unbroken(sandbox: &Sandbox, settings: &str) {
    train(sandbox, &format!("--run unbroken {settings}")).succeeds();
    assert_eq!(info(sandbox, "run")["weights_hash"], info(sandbox, "unbroken")["weights_hash"]);
    let losses = |run: &str| -> Vec<Value> {
        let text = fs::read_to_string(sandbox.path(run).join("metrics.jsonl")).unwrap();
        text.lines()
            .map(|l| serde_json::from_str::<Value>(l).unwrap()["value_loss"].take())
            .collect()
    };
    assert_eq!(losses("run"), losses("unbroken"));
    // After the config comes the event file, whose name has the time.
    assert_eq!(files(sandbox, "run")[2..], files(sandbox, "unbroken")[2..]);
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one() {
    let sandbox = with_tiny_config();
    let settings = "--generations 40 --set gating.games=4";
    for pause in [0, 1, 3, 6, 10, 15] {
        let mut child = under_way(&sandbox, &format!("--run run {settings}"), 2);
        std::thread::sleep(std::time::Duration::from_millis(pause));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let last = train(&sandbox, &format!("--run run {settings}")).succeeds();
    assert!(last.stderr.contains("Resuming run after generation"), "{}", last.stderr);
    assert_same_as_unbroken(&sandbox, settings);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_the_same_command_goes_on() {
    let sandbox = with_tiny_config();
    for name in ["INT", "TERM"] {
        let child = under_way(&sandbox, "--run run --generations 60", 2);
        crate::common::signal(&child, name);
        Finished::from(child.wait_with_output().unwrap()).fails(130, "the same command goes on");
    }
    train(&sandbox, "--run run --generations 60").succeeds();
    assert_same_as_unbroken(&sandbox, "--generations 60");
}

#[test]
fn a_damaged_state_falls_back_to_the_one_before() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run moved --generations 6").succeeds();
    fs::rename(sandbox.path("moved"), sandbox.path("run")).unwrap();
    sandbox.write("run/resume/state-000006.bin", "FLIPRUN\n");
    sandbox.write("run/generation-000006.flip", "");
    let resumed = train(&sandbox, "--run run --generations 6").succeeds();
    assert!(resumed.stderr.contains("state-000006.bin is cut short"), "{}", resumed.stderr);
    assert_eq!(resumed.json().len(), 1);
    assert_same_as_unbroken(&sandbox, "--generations 6");

    for state in ["5", "6"] {
        sandbox.write(&format!("run/resume/state-00000{state}.bin"), "nonsense");
    }
    train(&sandbox, "--run run --generations 9").fails(1, "cannot be resumed");
    assert_eq!(info(&sandbox, "run")["generation"], 6);
}

#[test]
fn a_state_that_cannot_be_read_is_not_taken_for_damaged() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run").succeeds();
    fs::create_dir(sandbox.path("run/resume/state-000005.bin")).unwrap();
    train(&sandbox, "--run run --generations 9").fails(1, "state-000005.bin cannot be read");
    assert_eq!(info(&sandbox, "run")["generation"], 4);
}

#[test]
fn a_copy_of_a_run_goes_on_by_itself_and_ends_like_the_original() {
    let sandbox = with_tiny_config();
    let mut child = under_way(&sandbox, "--run original --generations 30", 3);
    child.kill().unwrap();
    child.wait().unwrap();
    crate::stored::copy_folder(&sandbox.path("original"), &sandbox.path("run"));
    let before = files(&sandbox, "original/resume");
    train(&sandbox, "--run run").succeeds();
    assert_eq!(files(&sandbox, "original/resume"), before);
    assert_same_as_unbroken(&sandbox, "--generations 30");
}

#[test]
fn a_finished_run_is_left_alone_until_it_gets_a_larger_total() {
    let sandbox = with_tiny_config();
    train(&sandbox, "").succeeds();
    let (finished, again) = (info(&sandbox, "checkpoints/tiny"), train(&sandbox, "").succeeds());
    assert!(again.stdout.is_empty() && again.stderr.contains("larger --time or --generations"));
    assert_eq!(info(&sandbox, "checkpoints/tiny"), finished);

    for (wish, refusal) in [
        ("--seed 9", "a run with seed = 1, and not 9"),
        ("--set selfplay.games=7", "a run with selfplay.games = 40, and not 7"),
        ("--init checkpoints/tiny", "a run with other first weights"),
    ] {
        train(&sandbox, &format!("--generations 6 {wish}")).fails(2, refusal).fails(2, "--run");
    }
    let other = sandbox.run(&words("train --config patterns --run checkpoints/tiny"));
    other.fails(2, "holds a run with");
    assert_eq!(info(&sandbox, "checkpoints/tiny"), finished);
    let extended = train(&sandbox, "--generations 5 --set selfplay.games=40 --seed 1").succeeds();
    assert_eq!(extended.json()[0]["games"], 200);
    sandbox.write("tiny.toml", TINY.replace("generations = 4", "generations = 6"));
    assert_eq!(train(&sandbox, "").succeeds().json()[0]["generation"], 6);

    sandbox.write("checkpoints/tiny/generation-000006.flip", "");
    let bare = sandbox.run(&words("train --run checkpoints/tiny")).succeeds();
    assert!(bare.stderr.contains("is finished") && !bare.stderr.contains("warning"));
    assert_eq!(info(&sandbox, "checkpoints/tiny")["generation"], 6);
}

#[test]
fn what_a_killed_trainer_was_writing_is_cleared_away() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run").succeeds();
    let leftovers =
        ["run", "run/resume", "run/workers"].map(|at| format!("{at}/.flipside-unfinished-x"));
    for finished_or_not in ["--run run", "--run run --generations 5"] {
        leftovers.iter().for_each(|file| sandbox.write(file, "half"));
        train(&sandbox, finished_or_not).succeeds();
        assert!(leftovers.iter().all(|file| !sandbox.path(file).exists()));
    }
}

#[test]
fn a_reader_that_keeps_the_event_file_open_sees_the_resumed_run() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run").succeeds();
    let path = sandbox.path("run").join(event_file(&sandbox, "run"));
    let (mut reader, mut seen) = (fs::File::open(&path).unwrap(), Vec::new());
    reader.read_to_end(&mut seen).unwrap();
    train(&sandbox, "--run run --generations 6").succeeds();
    assert!(reader.read_to_end(&mut seen).unwrap() > 0);
    assert!(seen == fs::read(&path).unwrap());

    fs::remove_dir_all(sandbox.path("run")).unwrap();
    train(&sandbox, "--run run").succeeds();
    assert!(
        sandbox.path("run").join(event_file(&sandbox, "run")) > path,
        "a new run's sorts later"
    );
}

#[test]
fn a_closed_pipe_does_not_lose_the_run() {
    let sandbox = with_tiny_config();
    let mut child = under_way(&sandbox, "--run run --generations 10", 1);
    drop((child.stdout.take(), child.stderr.take()));
    assert!(child.wait().unwrap().success());
    assert_eq!(info(&sandbox, "run")["generation"], 10);
}
