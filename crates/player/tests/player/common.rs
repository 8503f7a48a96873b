//! Evaluators and positions to test with.

use flipside_evaluator::{Evaluation, Evaluator, Limit};
use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
use flipside_rules::{Game, Move, Position, Start};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type AnyThinker = Thinker<Box<dyn Evaluator + Send>>;

#[derive(Clone)]
pub(crate) struct Oracle<F>(pub(crate) F);

impl<F: FnMut(Position) -> Evaluation> Evaluator for Oracle<F> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            assert!(!position.legal_moves().is_empty(), "a pass or an ending needs no opinion");
            *evaluation = (self.0)(position);
        }
    }
}

/// Arbitrary opinions that are always the same for one position.
pub(crate) fn opinion(position: Position) -> Evaluation {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(position.mover().0);
    Evaluation::new(std::array::from_fn(|_| rng.random()), rng.random_range(-0.2..0.2))
}

pub(crate) fn thinker(threads: usize) -> AnyThinker {
    Thinker::on_threads(threads, || Box::new(Oracle(opinion)), DEFAULT_MEMORY)
}

/// So many simulations, with no solve of the root.
pub(crate) fn search(simulations: u32) -> Effort {
    Effort::new(Limit::Simulations(simulations), 0)
}

pub(crate) fn never() -> bool {
    false
}

pub(crate) fn after(transcript: &str) -> Position {
    Game::from_transcript(Start::Standard.board(), transcript).unwrap().position()
}

pub(crate) fn moves(position: Position) -> Vec<Move> {
    let passes = position.must_pass().then_some(Move::Pass);
    position.legal_moves().map(Move::from).chain(passes).collect()
}

pub(crate) fn minimax(position: Position) -> i32 {
    let replies = moves(position).into_iter().map(|played| -minimax(position.play(played)));
    replies.max().unwrap_or(position.margin())
}

pub(crate) fn random_positions(empties: usize) -> impl Iterator<Item = Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    std::iter::repeat_with(move || {
        let mut position = Start::Standard.board().position();
        while position.empties() > empties && !position.is_over() {
            let moves = moves(position);
            position = position.play(moves[rng.random_range(0..moves.len())]);
        }
        position
    })
    .filter(|position| !position.is_over())
}
