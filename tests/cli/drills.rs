use flipside_rules::{Game, Start};
use flipside_solver::Solver;
use serde_json::json;

use crate::common::{Sandbox, words};
use crate::fixtures::{ENDGAME, games_with_passes};

#[test]
fn a_line_sticks_after_two_clean_rounds_in_any_orientation() {
    let drill = |answers: &str| {
        let call = words("book drill Tiger --moves 5 --json");
        Sandbox::new().run_with_input(&call, answers.replace(' ', "\n")).succeeds()
    };
    // The second round begins with a mirror image, and the first has a slip.
    let finished = drill("f5 c7 c3 c4 c4 f6 f5 f5 c3 c4 ");
    assert!(finished.stderr.contains("c7 gives away"), "{}", finished.stderr);
    assert_eq!(
        finished.json(),
        [json!({ "line": "f5d6c3d3c4", "rounds": 3, "slips": 1, "learnt": true })]
    );
    let left = drill("f5 c3 c4 show f5 c3 c4 f5 c3 c4 quit ").json().remove(0);
    assert_eq!(json!([left["rounds"], left["learnt"]]), json!([3, false]));
}

#[test]
fn a_move_that_gives_discs_away_is_told_at_once_and_can_be_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.write("problems.obf", format!("{ENDGAME};\n{ENDGAME};\n"));
    let call = words("drill problems.obf --json");
    let finished = sandbox.run_with_input(&call, "a1\nh6\nundo\ng6\nnext\nhint\n").succeeds();
    for told in ["h6 gives away 16 discs, and leaves -10", "g6 gives away 8 discs", "h5 keeps +6"] {
        assert!(finished.stderr.contains(told), "{}", finished.stderr);
    }
    let marks = |line: &serde_json::Value| {
        json!([line["game"], line["margin"], line["lost"], line["hints"]])
    };
    assert_eq!(
        Vec::from_iter(finished.json().iter().map(marks)),
        [json!([1, 6, 24, 0]), json!([2, 6, 0, 1])]
    );
}

#[test]
fn against_perfect_defence_the_result_is_the_margin_less_what_was_given_away() {
    let (sandbox, mut solver) = (Sandbox::new(), Solver::new());
    // Trying every square in turn plays the first that is legal.
    let squares = String::from_iter(
        (0..64).map(|at| format!("{}\n", flipside_rules::Square::from_index(at).unwrap())),
    );
    for game in games_with_passes().take(5) {
        sandbox.write("game.txt", game.transcript());
        let call = words("drill game.txt --empties 8 --json");
        let line = sandbox.run_with_input(&call, squares.repeat(8)).succeeds().json().remove(0);
        let mut set =
            Game::from_transcript(Start::Tournament.board(), &game.transcript()[..104]).unwrap();
        set.pass_if_forced();
        assert_eq!(line["margin"], solver.margin(set.position()));
        let [margin, lost, result] =
            ["margin", "lost", "result"].map(|field| line[field].as_i64().unwrap());
        assert_eq!(result, margin - lost);
    }
    sandbox.write("short.txt", "f5d6");
    sandbox.run(&words("drill short.txt")).fails(1, "no game or problem there");
}
