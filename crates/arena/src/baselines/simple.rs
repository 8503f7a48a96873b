//! Players that do not look ahead.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use flipside_rules::{Game, Square, SquareSet};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::squares;
use crate::{Player, PlayerError};

/// Any square of the set, each as likely as the next.
#[inline]
pub(crate) fn random_square(mut set: SquareSet, rng: &mut Xoshiro256PlusPlus) -> Option<Square> {
    if set.is_empty() {
        return None;
    }
    set.nth(rng.random_range(0..set.len() as u32) as usize)
}

pub(super) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(super) fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(0))
    }
}

impl Player for Random {
    fn new_game(&mut self, seed: u64) {
        self.0 = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    fn choose(&mut self, game: &Game, _: &AtomicBool) -> Result<Square, PlayerError> {
        random_square(game.position().legal_moves(), &mut self.0).ok_or_else(PlayerError::no_move)
    }
}

pub(super) struct Greedy;

impl Player for Greedy {
    fn choose(&mut self, game: &Game, _: &AtomicBool) -> Result<Square, PlayerError> {
        let position = game.position();
        let best = position.legal_moves().min_by_key(|&to| Reverse(position.flips(to).len()));
        best.ok_or_else(PlayerError::no_move)
    }
}

pub(super) struct Positional;

impl Player for Positional {
    fn choose(&mut self, game: &Game, _: &AtomicBool) -> Result<Square, PlayerError> {
        squares::best_first(game.position().legal_moves()).next().ok_or_else(PlayerError::no_move)
    }
}
