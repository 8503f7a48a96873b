//! A classical player: alpha-beta on squares and mobility.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_rules::{Game, Position, Square};

use super::squares;
use crate::{Player, PlayerError};

/// The worth of one more legal move than the opponent has, in the units of the square table.
const MOBILITY: i32 = 5;
/// The worth of a disc in a finished game, so that any win is above every guess.
const FINAL_DISC: i32 = 10_000;
const INFINITY: i32 = 65 * FINAL_DISC;

pub(crate) struct Minimax {
    pub(crate) depth: u32,
}

impl Minimax {
    /// Whether the search finds neither side more than `moves` legal moves ahead, or their worth.
    pub(crate) fn finds_even(&self, position: Position, moves: i32) -> bool {
        let bound = moves * MOBILITY + 1;
        alpha_beta(position, self.depth, -bound, bound, &AtomicBool::new(false)).abs() < bound
    }
}

impl Player for Minimax {
    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let position = game.position();
        let (mut best, mut alpha) = (None, -INFINITY);
        for square in squares::best_first(position.legal_moves()) {
            let depth = self.depth.saturating_sub(1);
            let score = -alpha_beta(position.play(square), depth, -INFINITY, -alpha, stop);
            if score > alpha {
                (best, alpha) = (Some(square), score);
            }
        }
        best.ok_or_else(PlayerError::no_move)
    }
}

/// The mover's score, exact if it lies between the bounds. A pass uses no depth.
fn alpha_beta(position: Position, depth: u32, mut alpha: i32, beta: i32, stop: &AtomicBool) -> i32 {
    let moves = position.legal_moves();
    if moves.is_empty() {
        if position.is_over() {
            return position.margin() * FINAL_DISC;
        }
        return -alpha_beta(position.pass(), depth, -beta, -alpha, stop);
    }
    if depth == 0 || stop.load(Ordering::Relaxed) {
        let mobility = moves.len() as i32 - position.pass().legal_moves().len() as i32;
        return squares::lead(position) + MOBILITY * mobility;
    }
    for square in squares::best_first(moves) {
        alpha = alpha.max(-alpha_beta(position.play(square), depth - 1, -beta, -alpha, stop));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

#[cfg(test)]
mod tests {
    use flipside_rules::Start;
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::baselines::random_square;

    static GO_ON: AtomicBool = AtomicBool::new(false);

    fn unpruned(position: Position, depth: u32) -> i32 {
        if position.must_pass() {
            return -unpruned(position.pass(), depth);
        }
        let children = position.legal_moves().filter(|_| depth > 0);
        let best = children.map(|square| -unpruned(position.play(square), depth - 1)).max();
        best.unwrap_or_else(|| alpha_beta(position, 0, -INFINITY, INFINITY, &GO_ON))
    }

    #[test]
    fn pruning_never_costs_the_best_move() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..10 {
            let mut game = Game::new(Start::Standard.board());
            while let Some(square) = random_square(game.position().legal_moves(), &mut rng) {
                let position = game.position();
                let chosen = Minimax { depth: 3 }.choose(&game, &GO_ON).unwrap();
                assert_eq!(-unpruned(position.play(chosen), 2), unpruned(position, 3));
                game.play(square).unwrap();
                game.pass_if_forced();
            }
        }
    }
}
