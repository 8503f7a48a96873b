use crate::common::{Sandbox, number, words};
use crate::fixtures::{ENDGAME, NET, with_net};

#[test]
fn lists_every_legal_move_and_spends_the_simulations() {
    let arguments = ["analyze", "d3", "--net", NET, "--sims", "300", "--json"];
    let analysis = with_net().run(&arguments).succeeds().json().remove(0);
    let moves = analysis["moves"].as_array().unwrap();
    let mut squares: Vec<_> = moves.iter().map(|one| one["move"].as_str().unwrap()).collect();
    assert_eq!([&analysis["best"], &analysis["line"][0]], [squares[0]; 2]);
    squares.sort();
    assert_eq!(squares, ["c3", "c5", "e3"]);
    let total = |field: &str| moves.iter().map(|one| one[field].as_f64().unwrap()).sum::<f64>();
    assert_eq!(total("visits"), 300.0);
    assert!((total("prior") - 1.0).abs() < 1e-4);
    assert_eq!(analysis["value"], moves[0]["value"]);
    assert!(number(&analysis, "seconds") > 0.0);
}

#[test]
fn gives_the_published_scores_near_the_end() {
    let sandbox = with_net();
    let lines = sandbox.run(&["analyze", ENDGAME, "--net", NET, "--json"]).succeeds().json();
    let moves = lines[0]["moves"].as_array().unwrap();
    let scores: Vec<_> =
        moves.iter().map(|one| format!("{} {}", one["move"], one["margin"])).collect();
    assert_eq!(scores, [r#""h5" 6.0"#, r#""g6" -2.0"#, r#""f6" -4.0"#, r#""h6" -10.0"#]);
    let text = sandbox.run(&["analyze", ENDGAME, "--net", NET]).succeeds().stdout;
    assert!(text.contains("Best for dark: h5, +6 discs with perfect play."), "{text}");
}

#[test]
fn a_finished_game_and_an_illegal_one_are_explained() {
    let sandbox = with_net();
    let over = sandbox.run(&["analyze", "d3c3b3d2e1d6d7e3f4", "--net", NET]).succeeds();
    assert!(over.stdout.contains("dark wins 13-0"));
    sandbox.run(&["analyze", "f5f5", "--net", NET]).fails(2, "f5 already has a disc");
}

#[test]
fn the_four_first_moves_get_one_value() {
    let analysis =
        Sandbox::new().run(&words("analyze --threads 2 --json")).succeeds().json().remove(0);
    let moves = analysis["moves"].as_array().unwrap();
    assert_eq!(moves.iter().filter(|one| one["margin"] == analysis["margin"]).count(), 4);
}

#[test]
fn the_best_move_has_the_best_value_throughout_a_game() {
    let (sandbox, game) = (Sandbox::new(), "d3c5e6f3f5f7d6e7e8d2c6c7b6c4f6f8b5b4e3d8a3g5");
    for end in (2..=game.len()).step_by(2) {
        let arguments = ["analyze", &game[..end], "--sims", "2000", "--json"];
        let analysis = sandbox.run(&arguments).succeeds().json().remove(0);
        let moves = analysis["moves"].as_array().unwrap();
        let best = moves.iter().find(|one| one["move"] == analysis["best"]).unwrap();
        assert!(moves.iter().all(|one| number(one, "margin") <= number(best, "margin")));
    }
}

#[test]
fn a_full_memory_does_not_end_the_search() {
    let call = words("analyze f5d6c3d3c4 --sims 60000 --memory 1MB --json");
    assert_eq!(Sandbox::new().run(&call).succeeds().json()[0]["simulations"], 60_000);
}
