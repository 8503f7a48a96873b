//! What the search proves is true.

use flipside_evaluator::{Evaluation, margin_to_value};
use flipside_player::{DEFAULT_MEMORY, MIN_MEMORY, Thinker};
use flipside_rules::Move;
use flipside_solver::Solver;

use crate::common::*;

#[test]
fn the_search_alone_finds_exact_results_across_passes_and_draws() {
    let (mut thinker, mut passes, mut draws) = (thinker(1), 0, 0);
    for mut position in random_positions(9).take(150) {
        // Each root after the first is a node that the search has already solved.
        let mut margin = minimax(position);
        draws += usize::from(margin == 0);
        while let finding = thinker.judge(position, search(1_000_000), never)
            && let Some(best) = finding.best
        {
            assert_eq!((finding.bounds.exact(), finding.margin), (Some(margin), margin as f32));
            assert!(position.is_legal(best));
            passes += usize::from(best == Move::Pass);
            (position, margin) = (position.play(best), -margin);
        }
        assert_eq!(position.margin(), margin);
    }
    assert!(passes > 20 && draws > 1, "{passes} passes, {draws} draws");
}

#[test]
fn threads_on_a_table_that_fills_up_prove_what_the_solver_does() {
    let settings = MIN_MEMORY;
    let mut thinker = Thinker::on_threads(3, || Box::new(Oracle(opinion)), settings);
    for position in random_positions(14).take(8) {
        let (finding, margin) =
            (thinker.judge(position, search(u32::MAX), never), Solver::new().margin(position));
        assert_eq!(finding.bounds.exact(), Some(margin));
        assert_eq!(-Solver::new().margin(position.play(finding.best.unwrap())), margin);
    }
}

#[test]
fn a_proof_never_contradicts_minimax_before_it_is_complete() {
    let mut partial = 0;
    for (position, budget) in random_positions(9).zip(1..120) {
        let bounds = thinker(1).judge(position, search(budget), never).bounds;
        assert!((bounds.lower()..=bounds.upper()).contains(&minimax(position)));
        partial += usize::from(bounds.exact().is_none() && bounds.lower() > -64);
    }
    assert!(partial > 5, "{partial}");
}

#[test]
fn an_estimate_changes_sign_across_a_pass() {
    let position = random_positions(14).find(|position| position.must_pass()).unwrap();
    let mut thinker =
        Thinker::new(Oracle(|_| Evaluation::flat(margin_to_value(10))), DEFAULT_MEMORY);
    let finding = thinker.judge(position, search(0), never);
    assert_eq!((finding.best, finding.margin.round()), (Some(Move::Pass), -10.0));
}

#[test]
fn a_finished_game_has_its_margin_and_no_move() {
    let (wipe_out, mut thinker) = (after("d3c3b3d2e1d6d7e3f4"), thinker(1));
    let finding = thinker.choose(wipe_out, search(10), never);
    assert_eq!((finding.best, finding.bounds.exact()), (None, Some(-64)));
    assert!(thinker.survey(wipe_out, search(10), never).moves.is_empty());
}
