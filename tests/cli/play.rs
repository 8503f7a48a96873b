use flipside_records::Records;
use flipside_rules::{Game, Move, SquareSet, Start};

use crate::common::Sandbox;
use crate::fixtures::{ENDGAME, NET, games_with_passes, with_net};

/// Offers every square in turn, often enough to finish any game.
fn every_square() -> String {
    SquareSet::ALL.map(|square| format!("{square}\n")).collect::<String>().repeat(64)
}

fn transcript(stdout: &str) -> &str {
    stdout.lines().last().unwrap().strip_prefix("Transcript: ").unwrap()
}

#[test]
fn plays_whole_games_through_a_pipe_from_every_start_and_saves_them() {
    let (sandbox, mut played) = (with_net(), Vec::new());
    for (start, side) in Start::ALL.into_iter().zip(["light", "light", "dark", "dark"]) {
        let arguments = ["play", NET, "--start", start.name(), "--as", side, "--save", "all.ggf"];
        let stdout = sandbox.run_with_input(&arguments, every_square()).succeeds().stdout;
        let game = Game::from_transcript(start.board(), transcript(&stdout)).unwrap();
        assert!(game.is_over() && stdout.contains("Game over") && !stdout.contains('\x1b'));
        played.push(game);
    }
    let saved = Records::open(&sandbox.path("all.ggf"), Start::Standard).unwrap();
    assert_eq!(saved.map(|record| record.unwrap().game).collect::<Vec<_>>(), played);
}

#[test]
fn mistakes_are_explained_and_asked_again() {
    let input =
        [b"z9\nd4\na1\npass\nundo\n\xff\xfe\n", &[b'x'; 100_000][..], b"\n D3 \r\n"].concat();
    let stdout = Sandbox::new().run_with_input(&["play", "greedy"], input).succeeds().stdout;
    let causes = [
        "not a square",
        "already has",
        "flip nothing",
        "may not pass",
        "no move to take",
        "too long",
    ];
    for cause in causes {
        assert!(stdout.contains(cause), "no {cause:?} in {stdout}");
    }
    assert!(transcript(&stdout).starts_with("d3"));
}

#[test]
fn the_board_marks_legal_moves_and_the_last_move() {
    let stdout = Sandbox::new().run(&["play", "random", "--position", "d3"]).succeeds().stdout;
    assert!(stdout.contains("\n 3  -  -  . (o) .  -  -  -"), "{stdout}");
    assert!(stdout.contains("\n 5  -  -  .  o  *  -  -  -"), "{stdout}");
}

#[test]
fn undo_takes_back_both_moves() {
    let arguments = ["play", "greedy", "--json"];
    let lines = Sandbox::new().run_with_input(&arguments, "d3\nundo\nf5\n").succeeds().json();
    let moves = lines[0]["transcript"].as_str().unwrap();
    assert!(moves.starts_with("f5") && moves.len() == 4, "{moves}");
}

#[test]
fn a_hint_is_exact_near_the_end() {
    let finished = with_net().run_with_input(&["play", NET, "--position", ENDGAME], "hint\n");
    assert!(finished.succeeds().stdout.contains("Hint: h5, for +6 discs with perfect play."));
}

#[test]
fn passes_are_announced_for_either_side() {
    let game = games_with_passes().next().unwrap();
    let (board, _) = game.turns().find(|&(_, played)| played == Move::Pass).unwrap();
    let passer = board.to_move();
    for (side, words) in [(passer, "You have no move"), (!passer, "greedy has no move")] {
        let arguments =
            ["play", "greedy", "--position", &board.to_string(), "--as", &side.to_string()];
        assert!(Sandbox::new().run(&arguments).succeeds().stdout.contains(words));
    }
}

#[test]
fn a_seed_repeats_a_game() {
    let sandbox = with_net();
    let game = |seed| {
        let arguments = ["play", NET, "--level", "1", "--seed", seed, "--json"];
        sandbox.run_with_input(&arguments, every_square()).succeeds().stdout
    };
    assert_eq!(game("1"), game("1"));
    assert_ne!(game("1"), game("2"));
}

#[test]
fn wrong_calls_are_refused_before_the_game() {
    let sandbox = with_net();
    sandbox.run(&["play", NET, "--level", "99"]).fails(2, "choose from 1");
    sandbox.run(&["play", "greedy", "--level", "2"]).fails(2, "leave out --level");
    sandbox.run(&["play", NET, "--save", "missing/game.ggf"]).fails(1, "missing/game.ggf");
}

#[test]
fn levels_play_in_matches() {
    let [high, low] = [5, 1].map(|level| format!("level:{level}:{NET}"));
    let arguments = ["eval", &high, "--against", &low, "--games", "4", "--json"];
    assert_eq!(with_net().run(&arguments).succeeds().json()[0]["games"], 4);
}

#[test]
fn saving_never_harms_a_file_and_never_loses_the_game() {
    let sandbox = with_net();
    let play = |file| sandbox.run_with_input(&["play", "greedy", "--save", file], "f5\n");
    sandbox.write("misnamed.ggf", "[Black \"a\"]\n1. f5 d6 *\n");
    sandbox.write("wide.txt", b"\xff\xfef\x005\x00");
    for (file, message) in
        [(NET, "holds no games"), ("misnamed.ggf", "is not ggf"), ("wide.txt", "UTF-8")]
    {
        let before = std::fs::read(sandbox.path(file)).unwrap();
        play(file).fails(2, message);
        assert!(std::fs::read(sandbox.path(file)).unwrap() == before);
    }
    sandbox.write("first is bad.ggf", "(;GM[Othello]B[A1];)(;GM[Othello]B[F5];)");
    play("first is bad.ggf").succeeds();
    sandbox.write("g.ggf", "\r\n");
    for file in ["g.txt", "g.pgn", "g.sgf", "g.ggf"] {
        play(file).succeeds();
        play(file).succeeds();
        assert_eq!(sandbox.run(&["convert", file, "--to", "ggf", "--json"]).json().len(), 2);
    }
    let set_up = ["play", "--position", ENDGAME, "--save", "set-up.txt"];
    sandbox.run(&set_up).fails(2, "a transcript cannot hold");
    assert!(!sandbox.path("set-up.txt").exists());
}
