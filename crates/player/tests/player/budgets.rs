//! Spending a budget, and stopping.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flipside_evaluator::{Evaluation, Evaluator, Limit};
use flipside_player::{Clock, DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::Position;

use crate::common::*;

#[test]
fn any_budget_is_spent_exactly() {
    for (position, budget) in random_positions(40).zip((0..=80).chain([999, 2001, 4567, 9999])) {
        for threads in [1, 3] {
            assert_eq!(thinker(threads).judge(position, search(budget), never).simulations, budget);
        }
    }
}

#[test]
fn every_thread_takes_part() {
    let seen = Arc::new(Mutex::new(HashSet::new()));
    let noting = Arc::clone(&seen);
    let evaluator = Oracle(move |position| {
        noting.lock().unwrap().insert(std::thread::current().id());
        opinion(position)
    });
    let mut thinker = Thinker::on_threads(3, || Box::new(evaluator.clone()), DEFAULT_MEMORY);
    let finding = thinker.judge(after("f5"), search(3_000_000), || seen.lock().unwrap().len() >= 3);
    assert!(finding.simulations < 3_000_000);
}

#[test]
fn a_stop_comes_before_the_search_has_grown_by_much() {
    for wanted in [1, 10, 1000] {
        let evaluations = Cell::new(0);
        let counting = Oracle(|position| {
            evaluations.set(evaluations.get() + 1);
            opinion(position)
        });
        let mut thinker = Thinker::new(counting, DEFAULT_MEMORY);
        thinker.judge(after("f5"), search(u32::MAX), || evaluations.get() >= wanted);
        assert!(evaluations.get() <= wanted + 1 + wanted / 20, "{}", evaluations.get());
    }
}

#[test]
fn a_solve_that_cannot_finish_gives_way_to_the_search() {
    /// Holds the solver up at its start.
    struct Dawdler(Arc<AtomicBool>);

    impl Evaluator for Dawdler {
        fn is_cheap(&self) -> bool {
            self.0.store(true, Ordering::Relaxed);
            std::thread::sleep(Duration::from_millis(400));
            false
        }

        fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
            Oracle(opinion).evaluate(positions, evaluations);
        }
    }

    // Either way the move may take half a second, and the solver has used its part when it begins.
    let position = random_positions(20).find(|position| position.legal_moves().len() > 5).unwrap();
    let timed = Effort::new(Limit::Time(Duration::from_millis(500)), 20);
    let mut clocked = Effort::new(Limit::Simulations(u32::MAX), 20);
    clocked.clock = Some(Clock::new(Duration::from_millis(1100)));
    for budget in [timed, clocked] {
        let was_tried = Arc::new(AtomicBool::new(false));
        let mut thinker = Thinker::new(Dawdler(Arc::clone(&was_tried)), DEFAULT_MEMORY);
        let finding = thinker.choose(position, budget, never);
        assert!(was_tried.load(Ordering::Relaxed) && finding.bounds.exact().is_none());
        assert!(position.is_legal(finding.best.unwrap()));
    }
}

#[test]
fn a_short_ending_is_solved_with_no_time_left() {
    let mut budget = Effort::new(Limit::Simulations(1), 20);
    budget.clock = Some(Clock::new(Duration::ZERO));
    for position in random_positions(8).take(20) {
        assert_eq!(
            thinker(1).judge(position, budget, never).bounds.exact(),
            Some(minimax(position))
        );
    }
}

#[test]
fn a_solve_that_has_time_is_used() {
    let budget = Effort::new(Limit::Time(Duration::from_secs(3600)), 60);
    for position in random_positions(9).take(10) {
        let finding = thinker(1).judge(position, budget, never);
        assert_eq!((finding.bounds.exact(), finding.simulations), (Some(minimax(position)), 0));
    }
}

#[test]
fn extreme_opinions_still_give_legal_moves_and_priors_that_sum_to_one() {
    let position = random_positions(40).next().unwrap();
    for extreme in [1e30, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        for every in [1, 2, 3] {
            let logits =
                std::array::from_fn(|square| if square % every == 0 { extreme } else { 0.0 });
            let evaluator = Oracle(|_| Evaluation::new(logits, extreme));
            let survey =
                Thinker::new(evaluator, DEFAULT_MEMORY).survey(position, search(500), never);
            assert_eq!((survey.moves.len(), survey.simulations), (moves(position).len(), 500));
            assert!((survey.moves.iter().map(|one| one.prior).sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(
                survey
                    .moves
                    .iter()
                    .all(|one| position.is_legal(one.played) && one.margin.abs() <= 64.0)
            );
        }
    }
}
