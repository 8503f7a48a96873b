//! No command destroys a file that holds something else.

use std::fs;

use crate::common::{Sandbox, words};
use crate::fixtures::{NET, with_net};

const MATCH: &str = "eval random --against greedy --games 2";

#[test]
fn every_save_adds_to_a_file_of_its_format() {
    for name in ["games.ggf", "games.pgn", "games.sgf", "games.txt"] {
        let sandbox = Sandbox::new();
        sandbox.run_with_input(&["play", "random", "--save", name], "d3\nquit\n").succeeds();
        for _ in 0..2 {
            sandbox.run(&words(&format!("{MATCH} --save {name}"))).succeeds();
        }
        let games = sandbox.run(&["convert", name, "--to", "transcript"]).succeeds().stdout;
        assert!(games.starts_with("standard start: d3") && games.lines().count() == 5, "{games}");
    }
}

#[test]
fn any_other_file_is_refused_unless_it_is_forced() {
    let sandbox = Sandbox::new();
    for (name, contents) in [
        ("a.csv", "moves,black\nf5d6c3,Ann\n"),
        ("a.txt", "moves,black\nf5d6c3,Ann\n"),
        ("notes.txt", "Things to try\nTiger: f5d6c3d3c4\n"),
        ("a.ggf", "(;GM[2]FF[4];B[fe])"),
        ("a.pgn", "f5d6c3\n"),
    ] {
        sandbox.write(name, contents);
        let call = format!("{MATCH} --save {name}");
        sandbox.run(&words(&call)).fails(2, "--force");
        assert_eq!(fs::read_to_string(sandbox.path(name)).unwrap(), contents);
        sandbox.run(&words(&format!("{call} --force"))).succeeds();
        assert_eq!(sandbox.run(&["convert", name, "--to", "ggf"]).stdout.lines().count(), 2);
    }
}

#[test]
fn nets_arrays_and_charts_replace_only_their_own_like() {
    let sandbox = with_net();
    sandbox.run(&words("train --config smoke --generations 1 --run run --no-eval")).succeeds();
    let ladder = format!("ladder {NET} random --games 2 --sims 1");
    for (name, call, repeats) in [
        ("a.safetensors", "export run --to a.safetensors", true),
        ("a.flip", "export run --to a.flip", true),
        ("a.npz", "dataset run --to a.npz", false),
        ("ladder.svg", &ladder, true),
        ("ladder.results", &ladder, true),
    ] {
        sandbox.write(name, "<svg width=\"1\">mine</svg>");
        sandbox.run(&words(call)).fails(1, name);
        assert!(fs::read_to_string(sandbox.path(name)).unwrap().contains("mine"));
        sandbox.run(&words(&format!("{call} --force"))).succeeds();
        sandbox.run(&words(call)).fails(i32::from(!repeats), "");
    }
    sandbox.run(&["export", NET, "--to", "a.safetensors"]).fails(1, "--force");
}
