//! Monte Carlo tree search as it was before nets: a leaf is worth one random game from it.

use std::sync::atomic::AtomicBool;

use flipside_mcts::{Evaluation, Evaluator, Limit, Search, SearchConfig, margin_to_value};
use flipside_rules::{Game, Position, Square, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::random_square;
use crate::search_player::search_move;
use crate::{Player, PlayerError};

pub(super) struct Rollout {
    search: Search,
    playouts: Playouts,
    limit: Limit,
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
            limit: Limit::Simulations(playouts),
        }
    }
}

impl Player for Rollout {
    fn new_game(&mut self, seed: u64) {
        self.search.reset(self.search.position());
        self.playouts.0 = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        search_move(&mut self.search, &mut self.playouts, game.position(), self.limit, stop)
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
