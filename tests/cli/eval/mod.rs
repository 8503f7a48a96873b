//! `flipside eval`

mod engines;
// It is a program of its own, and a module only so that it is formatted and linted.
#[allow(dead_code)]
mod mock_engine;

use std::fs;

use flipside_records::{Outcome, Record, Records};
use flipside_rules::Start;
use serde_json::Value;

use crate::common::{Sandbox, number, words};
use crate::fixtures::with_run;

fn eval(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.run(&words(&format!("eval --json {arguments}"))).succeeds().json()
}

#[test]
fn each_opponent_gets_a_line_whose_figures_agree() {
    let lines =
        eval(&Sandbox::new(), "minimax:2 --against positional --against minimax:3 --games 39");
    assert_eq!([&lines[0]["opponent"], &lines[1]["opponent"]], ["positional", "minimax:3"]);
    for line in &lines {
        let field = |name| number(line, name);
        assert_eq!([field("games"), field("distinct_games"), field("forfeits")], [40.0, 40.0, 0.0]);
        assert_eq!(field("wins") + field("draws") + field("losses"), 40.0);
        assert_eq!(field("score"), (field("wins") + field("draws") / 2.0) / 40.0);
        assert!(field("score_low") < field("score") && field("score") < field("score_high"));
        assert!((field("elo") + 400.0 * (1.0 / field("score") - 1.0).log10()).abs() < 1e-6);
        assert_eq!(field("mean_margin") > 0.0, field("score") > 0.5);
        assert!(field("mean_margin_error") > 0.0);
    }
    assert!(number(&lines[0], "score") > 0.5 && number(&lines[1], "score") < 0.5);
}

#[test]
fn a_clean_sweep_has_a_finite_elo_and_an_open_interval() {
    let (sandbox, arguments) = (Sandbox::new(), "minimax:4 --against random --games 10");
    let line = &eval(&sandbox, arguments)[0];
    assert_eq!((number(line, "score"), &line["elo_high"]), (1.0, &Value::Null));
    assert!(number(line, "elo") > number(line, "elo_low"));
    let table = sandbox.run(&words(&format!("eval {arguments}"))).succeeds().stdout;
    assert!(table.contains("10-0-0 100.0%") && table.contains("to +inf"), "{table}");
}

#[test]
fn each_net_takes_its_own_effort_before_the_flags() {
    let sandbox = with_run();
    let margin =
        |arguments| number(&eval(&sandbox, &format!("{arguments} --games 20"))[0], "mean_margin");
    assert_eq!(margin("run@7 --against run --sims 7 --solve 0"), 0.0);
    assert!(margin("run@400 --against run --sims 1 --solve 0") > 5.0);
    let timed = &eval(&sandbox, "run@1ms --against run --sims 0 --solve 0 --games 4")[0];
    assert_eq!(number(timed, "distinct_games"), 4.0);
    let with_solver = margin("run@1 --against greedy --solve 10");
    assert!(with_solver > margin("run@1 --against greedy --solve 0") + 5.0);
}

#[test]
fn saved_games_follow_the_openings_and_carry_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.txt", "f5d6c3\r\nF5 F6 E6\r\nf5f4\r\n");
    for file in ["games.ggf", "games.pgn", "games.sgf"] {
        let flags = "--openings openings.txt --games 4 --adjudicate 8";
        let line = &eval(&sandbox, &format!("minimax:2 --against greedy {flags} --save {file}"))[0];
        let bytes = fs::read(sandbox.path(file)).unwrap();
        let records: Vec<Record> =
            Records::from_bytes(bytes, Start::Tournament).unwrap().map(Result::unwrap).collect();
        let openings: Vec<_> =
            records.iter().map(|r| r.game.transcript()[..6].to_owned()).collect();
        assert_eq!(openings, ["f5d6c3", "f5d6c3", "f5f6e6", "f5f6e6"]);
        assert!(records.iter().all(|record| record.game.start() == Start::Tournament.board()));
        let lead = |record: &Record| match (record.result, record.dark.as_deref()) {
            (Some(Outcome::Margin(dark_lead)), Some("minimax:2")) => f64::from(dark_lead),
            (Some(Outcome::Margin(dark_lead)), Some("greedy")) => f64::from(-dark_lead),
            _ => panic!("{record:?}"),
        };
        assert_eq!(records.iter().map(lead).sum::<f64>() / 4.0, number(line, "mean_margin"));
    }
}

#[test]
fn a_short_list_sets_the_games_or_is_used_again_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("two.txt", "f5d6\nf5f6\n");
    let arguments = "greedy --against positional --openings two.txt";
    assert_eq!(number(&eval(&sandbox, arguments)[0], "games"), 4.0);
    let again = sandbox.run(&words(&format!("eval {arguments} --games 12"))).succeeds();
    assert!(again.stderr.contains("4 games only") && again.stdout.contains("4 distinct"));
}

#[test]
fn the_sequential_test_names_the_stronger_player_or_says_that_it_cannot() {
    let sandbox = Sandbox::new();
    let against = "--against random --against minimax:3 --against minimax:1";
    let lines =
        eval(&sandbox, &format!("minimax:1 {against} --sprt --sprt-bounds -30,30 --games 200"));
    let verdicts: Vec<_> = lines.iter().map(|line| &line["sprt"]).collect();
    assert_eq!(verdicts, ["stronger", "weaker", "undecided"]);
    assert!(number(&lines[0], "games") < 100.0 && number(&lines[2], "games") == 200.0);
}

#[test]
fn bad_input_is_refused_before_any_game_and_harms_no_file() {
    let sandbox = with_run();
    sandbox.write("bad.txt", "f5d6\n\nf5a1\n");
    sandbox.write("over.txt", "f5\nd3c3b3d2e1d6d7e3f4\n");
    sandbox.write("good.txt", "f5\n");
    for (arguments, status, message) in [
        ("--against gredy", 2, "\"gredy\" is no player"),
        ("--against minimax:0", 2, "from 1 to 20"),
        ("--against nboard:./ntest", 2, "nboard:8:COMMAND"),
        ("--against gtp:", 2, "the command is missing"),
        ("--against gtp:'open", 2, "open quote"),
        ("--against run@lots", 2, "after the @"),
        ("--against run@99999999999", 2, "after the @"),
        ("--against nets/none.flip", 1, "nets/none.flip does not exist"),
        ("--games 0", 2, "--games"),
        ("--adjudicate 60", 2, "--adjudicate"),
        ("--sims 5 --move-time 1s", 2, "cannot be used with"),
        ("--sprt --sprt-bounds 5,NaN", 2, "the lower first"),
        ("--openings bad.txt", 1, "line 3"),
        ("--openings over.txt", 1, "line 2"),
        ("--save void/games.ggf", 1, "void/games.ggf cannot be written"),
        ("--openings good.txt --save ./good.txt", 2, "would change the openings"),
        ("--against gredy --save good.txt", 2, "no player"),
    ] {
        let finished =
            sandbox.run(&words(&format!("eval greedy {arguments}"))).fails(status, message);
        assert_eq!(finished.stdout, "");
    }
    assert_eq!(fs::read_to_string(sandbox.path("good.txt")).unwrap(), "f5\n");
}

#[test]
fn the_built_in_net_is_strong() {
    let call = "eval --against minimax:6 --sims 50 --solve 0 --games 40 --json";
    assert!(number(&Sandbox::new().run(&words(call)).succeeds().json()[0], "score") > 0.9);
}

#[test]
fn equal_time_replaces_the_first_players_effort() {
    let sandbox = Sandbox::new();
    let play = |flag| {
        let call =
            format!("builtin --against builtin@500 --sims 0 --games 2 --save games.txt {flag}");
        (eval(&sandbox, &call).remove(0), fs::read_to_string(sandbox.path("games.txt")).unwrap())
    };
    let ((line, games), (_, raw_games)) = (play("--equal-time"), play(""));
    assert_ne!(games, raw_games);
    assert!(number(&line, "move_seconds") > 0.0 && number(&line, "opponent_move_seconds") > 0.0);
    assert!(number(&line, "slowest_move_seconds") > number(&line, "move_seconds"));
    for player in ["greedy", "builtin@100", "level:3"] {
        sandbox.run(&["eval", player, "--equal-time"]).fails(2, "has an effort of its own");
    }
}

#[test]
fn a_raw_policy_has_no_solver_unless_it_is_asked_for() {
    let sandbox = Sandbox::new();
    let efforts = |flags: &[&str]| {
        let call =
            [&["eval", "builtin@0", "--against", "builtin@1", "--games", "2", "--json"], flags];
        let finished = sandbox.run(&call.concat()).fails(0, "Effort of builtin@0: raw policy");
        ["effort", "opponent_effort"].map(|key| finished.json()[0][key].clone())
    };
    let searching = "1 simulation a move, solver from 14 empty squares";
    assert_eq!(efforts(&[]), ["raw policy, no solver", searching]);
    assert_eq!(efforts(&["--solve", "6"])[0], "raw policy, solver from 6 empty squares");
}
