//! `train --records`

use super::*;
use crate::fixtures::games_with_passes;

/// `games.txt` has 50 whole games, and one that stops early.
fn with_records() -> Sandbox {
    let sandbox = with_tiny_config();
    let games = games_with_passes().take(50).map(|game| game.transcript() + "\n");
    sandbox.write("games.txt", games.collect::<String>() + "f5d6c3\n");
    sandbox
}

fn read_and_played(lines: &[Value]) -> Vec<(u64, u64)> {
    let count = |line: &Value, field| line[field].as_u64().unwrap_or(0);
    lines.iter().map(|line| (count(line, "recorded_games"), count(line, "games"))).collect()
}

#[test]
fn recorded_games_come_first_and_the_checkpoint_says_so() {
    let sandbox = with_records();
    let board = "BO[8 ---------------------------O*------*O--------------------------- *]";
    let ggf = |kind, board| format!("(;GM[Othello]TY[{kind}]RE[+2.000]{board}B[f5];)\n");
    sandbox.write("odd.ggf", ggf("8a", board) + &ggf("8", &board.replacen('-', "*", 1)));
    let trained =
        train(&sandbox, "--run run --generations 8 --records games.txt --records odd.ggf");
    let skipped =
        "Recorded games: 50. Skipped: 1 with a set-up board, 1 with anti rules, 1 with no result";
    let lines = trained.fails(0, skipped).json();
    assert_eq!(read_and_played(&lines[..5]), [(40, 0), (40, 0), (20, 0), (0, 40), (0, 80)]);

    for call in ["export run --to a.safetensors", "export a.safetensors --to b.flip"] {
        sandbox.run(&words(call)).succeeds();
    }
    let said = info(&sandbox, "b.flip");
    assert_eq!([&said["recorded_games"], &said["games"], &said["format_version"]], [50, 200, 3]);
    assert_eq!(info(&sandbox, "run/generation-000000.flip")["recorded_games"], 0);

    let short = train(&sandbox, "--run short --generations 2 --records games.txt").succeeds();
    assert_eq!(read_and_played(&short.json()), [(40, 0), (0, 40)]);
}

#[test]
fn a_run_that_is_killed_among_them_goes_on_exactly_without_the_files() {
    let sandbox = with_records();
    let flags = "--generations 60 --set records.passes=40 --set records.budget_share=1";
    train(&sandbox, &format!("--run whole {flags} --records games.txt --threads 1")).succeeds();
    let mut child = under_way(&sandbox, &format!("--run cut {flags} --records games.txt"), 3);
    child.kill().unwrap();
    child.wait().unwrap();
    crate::stored::copy_folder(&sandbox.path("cut"), &sandbox.path("lost"));
    std::fs::remove_file(sandbox.path("games.txt")).unwrap();

    let resumed = train(&sandbox, &format!("--run cut {flags}")).succeeds().json();
    assert_eq!(resumed[0]["recorded_games"], 40);
    assert_eq!(info(&sandbox, "cut")["weights_hash"], info(&sandbox, "whole")["weights_hash"]);
    std::fs::remove_file(sandbox.path("lost/resume/recorded.bin")).unwrap();
    let lines =
        train(&sandbox, &format!("--run lost {flags}")).fails(0, "Self-play begins now").json();
    assert_eq!(read_and_played(&lines[..1]), [(0, 40)]);
}

#[test]
fn a_strong_players_games_teach_a_net() {
    let sandbox = with_tiny_config();
    let json =
        |call: &str| sandbox.run(&words(&format!("{call} --json"))).succeeds().json().remove(0);
    json("eval builtin@0 --against builtin@2 --solve 0 --games 600 --save games.ggf");
    let flags = "--set records.passes=4 --set records.budget_share=1 --set selfplay.games=200";
    train(&sandbox, &format!("--run run --generations 12 {flags} --records games.ggf")).succeeds();
    assert_eq!(info(&sandbox, "run")["games"], 0);
    let result =
        json("eval run --against run/generation-000000.flip --sims 10 --solve 0 --games 100");
    assert!(number(&result, "score") > 0.8, "{result}");
}

#[test]
fn files_that_cannot_serve_begin_no_run_and_a_begun_run_refuses_them() {
    let sandbox = with_records();
    sandbox.write("short.txt", "f5d6c3");
    train(&sandbox, "--run run --records short.txt").fails(1, "none of the recorded games");
    train(&sandbox, "--run run --records absent.wtb").fails(1, "absent.wtb");
    assert!(!sandbox.path("run").exists());
    train(&sandbox, "--run run --generations 1").succeeds();
    train(&sandbox, "--run run --generations 2 --records games.txt")
        .fails(2, "0 recorded games, and not these 50");
    train(&sandbox, "--run other --set records.passes=3").fails(2, "no effect without --records");
    assert_eq!(info(&sandbox, "run")["recorded_games"], 0);
}
