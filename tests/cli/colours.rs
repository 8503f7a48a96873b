//! Moves that name no colours are dark's first, and a new game is light's.

use crate::common::{Sandbox, words};

const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

fn winner(sandbox: &Sandbox, text: &str) -> String {
    let read = sandbox.run_with_input(&words("convert - --to ggf --json"), text).succeeds();
    read.json()[0]["winner"].as_str().unwrap().to_owned()
}

#[test]
fn every_command_gives_a_bare_transcript_to_dark() {
    let sandbox = Sandbox::new();
    assert_eq!(winner(&sandbox, WIPE_OUT), "dark");
    let review = sandbox.run_with_input(&words("review - --sims 1 --json"), WIPE_OUT).succeeds();
    assert_eq!(review.json()[0]["color"], "dark");
    let best = |call: &str| sandbox.run(&words(call)).succeeds().stdout;
    assert!(best("analyze f5d6 --sims 1").contains("Best for dark"));
    assert!(best("analyze --sims 1").contains("Best for light"));
    assert!(best("analyze f5d6 --sims 1 --start standard").contains("Best for light"));
}

#[test]
fn what_play_prints_comes_back_with_its_winner() {
    let sandbox = Sandbox::new();
    let play = |flags: &str| {
        let call = format!("play random --start standard --position {} {flags}", &WIPE_OUT[..16]);
        sandbox.run_with_input(&words(&call), "f4\n").succeeds().stdout
    };
    assert_eq!(winner(&sandbox, play("").lines().last().unwrap()), "light");
    assert_eq!(winner(&sandbox, &play("--json")), "light");
}

#[test]
fn convert_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    let said = |to: &str, text: &str| {
        sandbox.run_with_input(&["convert", "-", "--to", to], text).succeeds().stderr
    };
    let pgn = "[Black \"Ann\"]\n1. f5 {best} d6 (f6) *";
    assert_eq!(said("ggf", pgn), "Left out: comments, variations.\n");
    assert_eq!(said("transcript", pgn), "Left out: comments, players' names, variations.\n");
    assert_eq!(
        said("pgn", "(;GM[2];B[fe]C[best](;W[df])(;W[ff]))"),
        "Left out: comments, variations.\n"
    );
    assert_eq!(said("sgf", WIPE_OUT), "");
}

#[test]
fn a_loss_on_time_is_saved_and_reviewed_as_one() {
    let sandbox = Sandbox::new();
    for (name, mark) in [("a.ggf", ":t]"), ("a.sgf", "+T]"), ("a.pgn", "time forfeit")] {
        let call = format!("play random --position f5d6 --clock 50ms --save {name}");
        let mut child = sandbox.command(&words(&call)).spawn().unwrap();
        let _open = child.stdin.take();
        assert!(child.wait().unwrap().success());
        assert!(std::fs::read_to_string(sandbox.path(name)).unwrap().contains(mark), "{name}");
        let review = sandbox.run(&["review", name, "--sims", "1"]).succeeds();
        assert!(review.stdout.contains("light wins on time"), "{}", review.stdout);
    }
}
