use std::collections::BTreeSet;

use flipside_records::{Outcome, Records};
use flipside_rules::{Color, Game, Move, SquareSet, Start};

use crate::common::{Conversation, Sandbox, number, words};
use crate::fixtures::{ENDGAME, NET, games_with_passes, with_net};

/// Offers every square in turn, often enough to finish any game.
fn every_square() -> String {
    SquareSet::ALL.map(|square| format!("{square}\n")).collect::<String>().repeat(64)
}

fn transcript(stdout: &str) -> &str {
    stdout.lines().last().unwrap().strip_prefix("Transcript: ").unwrap().rsplit(' ').next().unwrap()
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
    assert!(stdout.contains("\n 3  -  -  . (*) .  -  -  -"), "{stdout}");
    assert!(stdout.contains("\n 5  -  -  .  *  o  -  -  -"), "{stdout}");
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
    for (file, message) in [
        (NET, "holds no games"),
        ("misnamed.ggf", "no games in the format ggf"),
        ("wide.txt", "UTF-8"),
    ] {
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
    sandbox.run_with_input(&set_up, "h5\n").succeeds();
    assert!(std::fs::read_to_string(sandbox.path("set-up.txt")).unwrap().contains(" X h5"));
}

/// The first player wins at once with f4.
const BEFORE_WIPE_OUT: &str = "d3c3b3d2e1d6d7e3";

#[test]
fn the_built_in_net_advises_against_a_weak_one() {
    let sandbox = with_net();
    let hint = |opponent: &[&str]| {
        let arguments = [&["play", "--position", "f5d6c3", "--seed", "1"], opponent].concat();
        let stdout = sandbox.run_with_input(&arguments, "hint\n").succeeds().stdout;
        stdout.lines().find(|line| line.starts_with("Hint")).unwrap().to_owned()
    };
    assert_eq!(hint(&[NET, "--level", "1"]), hint(&["builtin"]));
    assert!(hint(&[NET]).ends_with("Adviser: the built-in net."));
    assert!(hint(&["--adviser", NET]).ends_with(&format!("Adviser: {NET}.")));
}

#[test]
fn a_game_begins_at_any_opening_of_a_list_and_names_it() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "f5d6c3d3c4\nf5f6e6f4e3\n");
    let begin = |seed: u32| {
        let arguments = format!("play greedy --openings mine.txt --seed {seed}");
        let stdout = sandbox.run(&words(&arguments)).succeeds().stdout;
        let name = stdout.lines().find_map(|line| line.strip_prefix("Opening: ")).unwrap();
        format!("{} {name}", transcript(&stdout))
    };
    let begun = Vec::from_iter((0..12).map(begin).collect::<BTreeSet<_>>());
    assert_eq!(begun, ["f5d6c3d3c4 Tiger.", "f5f6e6f4e3 Cow."]);
    sandbox.run(&words("play --openings missing.txt")).fails(1, "missing.txt");
}

#[test]
fn balanced_openings_differ_and_are_even() {
    let sandbox = Sandbox::new();
    let begin = |seed: u32| {
        let stdout = sandbox.run(&words(&format!("play --balanced --seed {seed}"))).stdout;
        transcript(&stdout).to_owned()
    };
    let openings: BTreeSet<_> = (0..5).map(begin).collect();
    assert_eq!(openings.len(), 5);
    for opening in openings {
        let analysis = sandbox.run(&["analyze", &opening, "--sims", "20000", "--json"]).json();
        assert!(opening.len() == 16 && number(&analysis[0], "margin").abs() < 4.0, "{opening}");
    }
}

#[test]
fn whoever_runs_out_of_time_loses() {
    let sandbox = Sandbox::new();
    // Its input stays open and silent.
    let arguments = words("play --position f5d6 --clock 50ms --save late.ggf --json");
    let line = Conversation::start(&sandbox, &arguments).receive();
    assert!(line.contains(r#""out_of_time":"dark""#), "{line}");
    let saved = Records::open(&sandbox.path("late.ggf"), Start::Standard).unwrap().next();
    assert_eq!(saved.unwrap().unwrap().result, Some(Outcome::WinOnTime(Color::Light)));

    let slow = sandbox.run(&words("play rollout:50000 --as dark --clock 1ms")).succeeds();
    assert!(slow.stdout.contains("rollout:50000 lost on time"), "{slow:#?}");
    let ample = sandbox.run_with_input(&words("play --clock 1h"), every_square()).succeeds().stdout;
    assert!(ample.contains("opponent 60:00]") && !ample.contains("time"), "{ample}");
}

#[test]
fn the_level_follows_the_saved_results() {
    let sandbox = Sandbox::new();
    let play = |position: &str, side: &str| {
        let call = format!(
            "play --start standard --level auto --save mine.pgn --position {position} --as {side}"
        );
        sandbox.run_with_input(&words(&call), "f4\n").succeeds().stdout
    };
    let won = format!("{BEFORE_WIPE_OUT}f4");
    assert!(play(BEFORE_WIPE_OUT, "light").contains("against Flipside level 3."));
    assert!(play(BEFORE_WIPE_OUT, "light").contains("against Flipside level 3.3."));
    assert!(play(&won, "dark").contains("against Flipside level 3.7."));
    assert!(play(&won, "dark").contains("against Flipside level 3.3."));
    let saved = std::fs::read_to_string(sandbox.path("mine.pgn")).unwrap();
    assert!(
        saved.contains("Flipside level 3.7 (builtin)") && saved.contains("[Date \"2"),
        "{saved}"
    );
    sandbox.run(&words("play --level auto")).fails(2, "add --save");
}

#[test]
fn a_games_mistakes_are_practised_after_it() {
    let arguments = ["play", "greedy", "--position", ENDGAME, "--practice"];
    let input = format!("h6\n{}", every_square());
    let stdout = Sandbox::new().run_with_input(&arguments, input).succeeds().stdout;
    assert!(
        stdout.contains("Move 1: dark's h6 lost 16 discs") && stdout.contains("Yes: h5"),
        "{stdout}"
    );
}
