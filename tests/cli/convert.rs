use serde_json::json;

use crate::common::{Finished, Sandbox};

const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

#[test]
fn every_start_survives_a_chain_of_all_formats() {
    let sandbox = Sandbox::new();
    for (start, moves) in
        [("standard", WIPE_OUT), ("tournament", WIPE_OUT), ("parallel", "d3"), ("open", "d4e4d5e5")]
    {
        let convert = |text: &str, to: &str, start: &str| {
            sandbox.write("games", text);
            sandbox.run(&["convert", "games", "--to", to, "--start", start]).succeeds().stdout
        };
        let ggf = convert(moves, "ggf", start);
        let sgf = convert(&convert(&ggf, "pgn", "standard"), "sgf", "standard");
        assert_eq!(convert(&sgf, "ggf", "standard"), ggf);
        let transcript = convert(&sgf, "transcript", "standard");
        let label = if start == "tournament" { String::new() } else { format!("{start} start: ") };
        assert_eq!(transcript, format!("{label}{moves}\n"));
        assert_eq!(convert(&transcript, "ggf", "tournament"), ggf);
    }
}

#[test]
fn json_gives_the_winner_of_a_game_from_standard_input() {
    let finished =
        Sandbox::new().run_with_input(&["convert", "-", "--to", "transcript", "--json"], WIPE_OUT);
    let expected = json!({
        "game": 1, "dark": null, "light": null, "winner": "dark", "dark_margin": 64, "text": WIPE_OUT
    });
    assert_eq!(finished.succeeds().json(), [expected]);
}

#[test]
fn bad_games_are_named_and_the_rest_are_printed() {
    let sandbox = Sandbox::new();
    let set_up = format!("BO[8 *O{} *]B[c1]", "-".repeat(62));
    let games = ["B[f5]", "B[f5]W[a1]", "TY[4]", &set_up, "B[d3]"];
    sandbox.write("games.ggf", games.map(|game| format!("(;GM[Othello]{game};)\n")).concat());
    let finished = sandbox
        .run(&["convert", "games.ggf", "--to", "transcript"])
        .fails(1, "games.ggf: skipped game 2 (line 2): ply 2 (a1) is illegal")
        .fails(1, "game 3 (line 3): the board size is 4")
        .fails(1, "2 of 5 games");
    assert_eq!(finished.stdout, format!("f5\nXO{} X c1\nd3\n", "-".repeat(62)));
}

#[test]
fn a_wrong_file_or_format_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "Nothing to see here.");
    sandbox.run(&["convert", "notes.txt", "--to", "ggf"]).fails(1, "notes.txt: holds no games");
    sandbox.run(&["convert", "missing", "--to", "ggf"]).fails(1, "missing: cannot be read");
    sandbox.run(&["convert", "notes.txt", "--to", "wthor"]).fails(2, "transcript, ggf, pgn or sgf");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("games", format!("{WIPE_OUT}\n").repeat(20_000));
    let mut child = sandbox.command(&["convert", "games", "--to", "pgn"]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Finished::from(child.wait_with_output().unwrap()).succeeds().stderr, "");
}
