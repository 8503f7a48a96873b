//! Monte Carlo tree search as it was before nets: a leaf is worth one random game from it.

use std::sync::atomic::{AtomicBool, Ordering};

use flipside_mcts::{Evaluation, Evaluator, RootPolicy, Search, SearchConfig, margin_to_value};
use flipside_rules::{Game, Move, Position, Square, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::random_square;
use crate::{Player, PlayerError};

pub(super) struct Rollout {
    search: Search,
    playouts: Playouts,
    simulations: u32,
}

impl Rollout {
    pub(super) fn new(playouts: u32) -> Self {
        // One playout says little, so try every move once and explore more than with a net.
        let mut config = SearchConfig::default();
        config.exploration = 1.5;
        config.first_play_penalty = -2.0;
        config.minimax_weight = 0.0;
        Self {
            search: Search::new(config, Start::Standard.board().position()),
            playouts: Playouts(Xoshiro256PlusPlus::seed_from_u64(0)),
            simulations: playouts,
        }
    }
}

impl Player for Rollout {
    fn new_game(&mut self, seed: u64) {
        self.search.reset(self.search.position());
        self.playouts.0 = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let mut moves = game.position().legal_moves();
        if moves.len() <= 1 {
            return moves.next().ok_or_else(PlayerError::no_move);
        }
        self.search.set_position(game.position());
        self.search.begin(RootPolicy::Puct, self.simulations, 0);
        while let Some(leaf) = self.search.next_leaf() {
            self.search.apply(&self.playouts.evaluate_one(leaf));
            if stop.load(Ordering::Relaxed) {
                break;
            }
        }
        self.search.best_move().and_then(Move::square).ok_or_else(PlayerError::no_move)
    }
}

struct Playouts(Xoshiro256PlusPlus);

impl Playouts {
    /// The mover's margin at the end of a random game.
    fn margin(&mut self, mut position: Position) -> i32 {
        let (mut sign, mut passed) = (1, false);
        loop {
            let square = random_square(position.legal_moves(), &mut self.0);
            position = match square {
                Some(square) => position.play(square),
                None if passed => return sign * position.margin(),
                None => position.pass(),
            };
            (sign, passed) = (-sign, square.is_none());
        }
    }
}

impl Evaluator for Playouts {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            *evaluation = Evaluation::flat(margin_to_value(self.margin(position)));
        }
    }
}
