use flipside_rules::{Game, Move, Start};
use flipside_solver::Solver;
use serde_json::json;

use crate::common::{Sandbox, number};
use crate::fixtures::{NET, games_with_passes, with_net};

const QUICKLY: [&str; 6] = ["--net", NET, "--sims", "20", "--solve", "10"];

#[test]
fn gives_a_line_a_move_with_exact_losses_near_the_end() {
    let game = games_with_passes().next().unwrap();
    let arguments = [&["review", "-", "--json"], &QUICKLY[..]].concat();
    let lines = with_net().run_with_input(&arguments, game.transcript()).succeeds().json();
    assert_eq!(lines.len(), game.moves().len());
    let mut solver = Solver::new();
    for (index, ((board, played), line)) in game.turns().zip(&lines).enumerate() {
        assert_eq!([&line["game"], &line["ply"]], [1, index + 1]);
        assert_eq!(line["move"], played.to_string());
        let position = board.position();
        assert!(position.is_legal(line["best"].as_str().unwrap().parse::<Move>().unwrap()));
        if position.empties() <= 10 {
            let loss = solver.margin(position) + solver.margin(position.play(played));
            assert_eq!(line["loss"], f64::from(loss));
        }
    }
}

#[test]
fn a_bad_game_is_named_and_the_others_are_reviewed() {
    let sandbox = with_net();
    sandbox.write("games.txt", "f5d6\nf5a1\nd3c3b3d2e1d6d7e3f3\n");
    let review =
        |more: &[&str]| sandbox.run(&[&["review", "games.txt"], &QUICKLY[..], more].concat());
    let all = review(&["--json"]).fails(1, "game 2 (line 2): ply 2 (a1) is illegal").json();
    assert_eq!([&all[1]["game"], &all[2]["game"]], [1, 3]);
    let third = review(&["--game", "3"]).succeeds().stdout;
    assert!(third.starts_with("Game 3") && !third.contains("Game 1"), "{third}");
    review(&["--game", "4"]).fails(1, "has no game 4: its last is 3");
}

/// Ann misses a wipe-out with f4 in the first game, and has to pass in the second.
const GAMES: &str = "[Black \"Ann\"]\n[White \"Bo\"]\n1. d3 c3 b3 d2 e1 d6 d7 e3 f3 *\n\n\
                     [Black \"Ann\"]\n[White \"Cy\"]\n1. d3 c3 b3 b2 f5 a3 a1 c1 e3 *\n";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox
}

#[test]
fn a_summary_adds_up_each_players_lines_on_any_number_of_threads() {
    let sandbox = with_games();
    let review = |more: &[&str]| {
        let arguments = [&["review", "games.pgn", "--json", "--sims", "500"], more].concat();
        sandbox.run(&arguments).succeeds().json()
    };
    let (lines, summary) = (review(&["--threads", "1"]), review(&["--summary", "--threads", "2"]));
    assert_eq!(summary, review(&["--summary", "--threads", "1"]));
    assert_eq!(summary.len(), 3);
    for (total, (player, games)) in summary.iter().zip([("Ann", 2), ("Bo", 1), ("Cy", 1)]) {
        let own = || lines.iter().filter(|line| line["player"] == player && line["move"] != "pass");
        assert!(total["player"] == player && total["games"] == games, "{total}");
        assert_eq!(total["moves"], own().count());
        let mean = own().map(|line| number(line, "loss")).sum::<f64>() / own().count() as f64;
        assert!((number(total, "mean_loss") - mean).abs() < 1e-3);
        for (field, verdict) in
            [("inaccuracies", "inaccuracy"), ("mistakes", "mistake"), ("blunders", "blunder")]
        {
            assert_eq!(total[field], own().filter(|line| line["verdict"] == verdict).count());
        }
    }
}

#[test]
fn the_text_names_the_players_and_gives_a_pass_no_number() {
    let text = with_games().run(&["review", "games.pgn", "--game", "2"]).succeeds().stdout;
    assert!(text.starts_with("Game 2: Ann (dark) against Cy (light)"), "{text}");
    assert!(text.contains("\n     dark   pass") && text.contains("\n  9  light  e3"), "{text}");
}

#[test]
fn a_players_mistakes_are_set_until_a_good_move_is_found() {
    let sandbox = Sandbox::new();
    let practise = |player, input| {
        let arguments = ["review", "last.txt", "--practice", player, "--json"];
        sandbox.run_with_input(&arguments, input)
    };
    let start = Start::Tournament.board();
    let board = Game::from_transcript(start, "d3c3b3d2e1d6d7e3").unwrap().board();
    sandbox.write("last.txt", format!("{board} f3\n"));
    let found = practise("dark", "a1\nf3\nf2\nf4\n").succeeds();
    for reply in ["flip nothing", "the game's move", "f2 loses", "Yes: f4 is the best move"] {
        assert!(found.stderr.contains(reply), "no {reply:?} in {found:#?}");
    }
    assert_eq!(found.json(), [json!({ "mistakes": 1, "found": 1 })]);
    assert_eq!(practise("dark", "show\n").json(), [json!({ "mistakes": 1, "found": 0 })]);
    practise("nobody", "").fails(1, "no game has the player");
}

#[test]
fn one_player_is_reviewed_through_several_files() {
    let sandbox = with_games();
    sandbox.write("more.pgn", "[Black \"Bo\"]\n[White \"Cy\"]\n1. f5 d6 c3 *\n");
    let review = |player| {
        sandbox.run(&[
            "review",
            "games.pgn",
            "more.pgn",
            "--sims",
            "20",
            "--json",
            "--player",
            player,
        ])
    };
    let lines = review("bo").succeeds().json();
    let moves =
        lines.iter().map(|line| format!("{} {}", line["file"], line["move"]).replace('"', ""));
    let expected =
        "games.pgn c3, games.pgn d2, games.pgn d6, games.pgn e3, more.pgn f5, more.pgn c3";
    assert_eq!(Vec::from_iter(moves).join(", "), expected);
    review("Di").fails(1, "no game has the player \"Di\"");
}

#[test]
fn a_saved_review_has_its_marks_and_reads_back_as_the_same_games() {
    let sandbox = with_games();
    let save = |file| sandbox.run(&["review", "games.pgn", "--sims", "500", "--save", file]);
    let games = |file| sandbox.run(&["convert", file, "--to", "pgn"]).succeeds().stdout;
    for (file, blunder) in
        [("kept.pgn", "f3?? {"), ("kept.ggf", "CO[f3?? "), ("kept.sgf", "B[fc]BM[2]V[")]
    {
        save(file).succeeds();
        let text = std::fs::read_to_string(sandbox.path(file)).unwrap();
        let note = text.split_once(blunder).expect(&text).1;
        assert!(note.contains("f4 was better at +64"), "{text}");
        assert_eq!(games(file), games("games.pgn"));
    }
    save("kept.txt").fails(2, "a transcript has no room");
    save("games.pgn").fails(2, "games that are reviewed");
    assert_eq!(std::fs::read_to_string(sandbox.path("games.pgn")).unwrap(), GAMES);
}

#[test]
fn a_move_loses_nothing_to_its_mirror_image() {
    let call = ["review", "-", "--json", "--sims", "300"];
    let lines = Sandbox::new().run_with_input(&call, "d3\n\nc4\n\nf5\n\ne6\n").succeeds().json();
    assert_eq!(lines.len(), 4);
    assert!(
        lines.iter().all(|line| line["loss"] == 0.0 && line["best"] == line["move"]),
        "{lines:?}"
    );
}
