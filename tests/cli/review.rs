use flipside_rules::Move;
use flipside_solver::Solver;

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
