//! `flipside accuracy`

use crate::common::{Sandbox, number, words};
use crate::fixtures::{ENDGAME, games_with_passes, with_net};

const START: &str = "---------------------------OX------XO--------------------------- X";

#[test]
fn a_net_is_judged_by_its_policy_and_by_its_search() {
    let sandbox = with_net();
    sandbox.write("one.obf", format!("{ENDGAME}; H5:+6; G6:-2; F6:-4; H6:-10;"));
    let lines = sandbox.run(&words("accuracy one.obf --net net.flip --json")).succeeds().json();
    assert_eq!([&lines[0]["method"], &lines[1]["method"]], ["policy", "search"]);
    assert!([0.0, 8.0, 10.0, 16.0].contains(&number(&lines[0], "mean_loss")));
    // A thousand simulations prove six empty squares, whatever the net.
    assert_eq!([number(&lines[1], "accuracy"), number(&lines[1], "mean_loss")], [1.0, 0.0]);
}

#[test]
fn ties_count_as_best_and_missing_scores_are_solved_for_or_owned_up_to() {
    let sandbox = Sandbox::new();
    // `positional` plays h5.
    let problems = [
        format!("{ENDGAME}; G6:+6; H5:+6;"),
        format!("{ENDGAME}; G6:+6; H5:-4;"),
        // The solver finds that h5 gets 6.
        format!("{ENDGAME}; G6:+8;"),
        format!("{ENDGAME};"),
        // `positional` plays d3.
        format!("{START}; F5:+0;"),
        format!("{START};"),
    ];
    sandbox.write("set.obf", problems.join("\n"));
    let finished = sandbox.run(&words("accuracy set.obf positional --json")).succeeds();
    let fields = ["positions", "best_moves", "accuracy", "mean_loss", "unknown_losses", "skipped"];
    assert_eq!(
        fields.map(|field| number(&finished.json()[0], field)),
        [5.0, 2.0, 0.4, 3.0, 1.0, 1.0]
    );
    assert!(sandbox.run(&words("accuracy set.obf positional")).stdout.contains("2 of 5   40.0%"));
}

#[test]
fn a_file_with_nothing_to_judge_and_a_failing_player_are_errors() {
    let sandbox = Sandbox::new();
    sandbox.write("start.obf", START);
    sandbox.run(&words("accuracy start.obf greedy")).fails(1, "start.obf has no position");
    sandbox.write("one.obf", ENDGAME);
    sandbox.run(&words("accuracy one.obf gtp:./absent")).fails(1, "gtp:./absent cannot start");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let sandbox = with_net();
    let boards = games_with_passes().take(30).map(|game| game.turns().nth_back(13).unwrap().0);
    sandbox.write("set.obf", boards.map(|board| format!("{board};\n")).collect::<String>());
    let on = |threads| {
        let call = format!("accuracy set.obf net.flip@20 random --json --threads {threads}");
        sandbox.run(&words(&call)).succeeds().json()
    };
    let alone = on(1);
    assert!(number(&alone[2], "mean_loss") > 0.0);
    assert_eq!(on(5), alone);
}

#[test]
fn the_late_positions_of_games_are_solved_and_counted_by_their_empty_squares() {
    let (sandbox, games) = (Sandbox::new(), Vec::from_iter(games_with_passes().take(20)));
    sandbox.write(
        "games.txt",
        String::from_iter(games.iter().map(|game| flipside_records::write_transcript(game) + "\n")),
    );
    let lines = sandbox
        .run(&words("accuracy games.txt P=positional --empties 7-9 --json"))
        .succeeds()
        .json();
    assert!(lines.len() == 4 && lines[0]["empties"].is_null() && lines[0]["player"] == "P");
    let mut player = flipside_arena::Baseline::Positional.contestant().player();
    for (empties, line) in (7..).zip(&lines[1..]) {
        let boards = games.iter().flat_map(|game| game.turns()).map(|(board, _)| board);
        let open = boards.filter(|at| {
            at.position().empties() == empties && at.position().legal_moves().len() > 1
        });
        let loss = |board: flipside_rules::Board| {
            let chosen = player.choose(&flipside_rules::Game::new(board), &false.into()).unwrap();
            let mut solver = flipside_solver::Solver::new();
            f64::from(
                solver.margin(board.position()) + solver.margin(board.position().play(chosen)),
            )
        };
        let losses: Vec<_> = open.map(loss).collect();
        let (count, best) =
            (losses.len() as f64, losses.iter().filter(|loss| **loss == 0.0).count() as f64);
        let fields =
            ["empties", "positions", "best_moves", "mean_loss"].map(|field| number(line, field));
        assert_eq!(fields[..3], [empties as f64, count, best]);
        assert!((fields[3] - losses.iter().sum::<f64>() / count).abs() < 1e-9);
        assert!(
            number(line, "accuracy_low") < best / count
                && fields[3] < number(line, "mean_loss_high")
        );
    }
    assert!(
        sandbox.run(&words("accuracy games.txt greedy")).succeeds().stdout.contains("16 empty")
    );
    sandbox.run(&words("accuracy games.txt --empties 14-40")).fails(2, "from 2 to 22");
    sandbox.run(&words("accuracy games.txt greedy --svg a.svg")).fails(2, "a run folder");
}

#[test]
fn a_run_is_tested_on_its_own_games_and_drawn() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("train --config smoke --generations 3 --run run --no-eval")).succeeds();
    let lines = sandbox.run(&words("accuracy run --empties 8 --sims 2 --json")).succeeds().json();
    let untrained = lines.last().unwrap();
    assert!(lines[0]["player"] == "run" && untrained["training_seconds"] == 0.0);
    assert!(
        std::fs::read_to_string(sandbox.path("run/accuracy.svg")).unwrap().contains("run, policy")
    );
    sandbox.write("run/accuracy.svg", "mine");
    sandbox.run(&words("accuracy run/selfplay.ggf run")).fails(1, "--force");
}
