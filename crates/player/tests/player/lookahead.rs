//! Evaluators whose logits say what each move is worth.

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_player::{DEFAULT_MEMORY, Thinker};
use flipside_rules::{Position, Square};

use crate::common::*;

/// An evaluator, and the logits a disc that it claims.
struct Claiming<E>(E, Option<f32>);

impl<E: Evaluator> Evaluator for Claiming<E> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        self.0.evaluate(positions, evaluations);
    }

    fn logits_per_disc(&self) -> Option<f32> {
        self.1
    }
}

#[test]
fn a_move_that_is_foreseen_to_lose_much_gets_no_simulation() {
    let root = after("f5d6c3d3c4");
    let good = ["b3", "f4"].map(|name| name.parse::<Square>().unwrap());
    // The priors are almost equal, so only the claim can tell that the others lose 30 discs.
    let logits = std::array::from_fn(|at| match good.iter().any(|square| square.index() == at) {
        true => 0.0,
        false => -0.03,
    });
    let moves_tried = |logits_per_disc| {
        let mut tried = Vec::new();
        let evaluator = Oracle(|position: Position| {
            tried.extend(root.legal_moves().find(|&square| root.play(square) == position));
            Evaluation::new(logits, 0.0)
        });
        // Boxed and borrowed, as a wrapper must pass the claim on.
        let mut boxed = Box::new(Claiming(evaluator, logits_per_disc));
        Thinker::new(&mut boxed, DEFAULT_MEMORY).judge(root, search(50), never);
        tried.sort_by_key(|square| square.index());
        tried
    };
    assert_eq!(moves_tried(Some(0.001)), good);
    assert_eq!(moves_tried(None), root.legal_moves().collect::<Vec<_>>());
}

#[test]
fn proofs_are_right_whatever_is_foreseen() {
    for (position, claim) in random_positions(8).zip([0.01, -1.0, 0.0, f32::NAN, f32::INFINITY]) {
        let mut thinker = Thinker::new(Claiming(Oracle(opinion), Some(claim)), DEFAULT_MEMORY);
        let finding = thinker.judge(position, search(100_000), never);
        assert_eq!(finding.bounds.exact(), Some(minimax(position)), "{claim}");
    }
}

#[test]
fn extreme_logits_still_give_possible_margins() {
    let position = random_positions(40).next().unwrap();
    for extreme in [1e30, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        let logits = std::array::from_fn(|square| if square % 2 == 0 { extreme } else { 0.0 });
        let evaluator = Claiming(Oracle(|_| Evaluation::new(logits, 0.0)), Some(1.0));
        let survey = Thinker::new(evaluator, DEFAULT_MEMORY).survey(position, search(500), never);
        assert_eq!(survey.simulations, 500);
        assert!(survey.moves.iter().all(|one| one.margin.abs() <= 64.0), "{extreme}");
    }
}
