//! Positions with their targets as plain arrays, for other programs to learn from.

use std::collections::TryReserveError;
use std::sync::atomic::AtomicBool;

use flipside_mcts::Evaluator;

use crate::selfplay::{GameRecord, PROBABILITY_ONE, SelfPlay};
use crate::{Config, Host};

/// The arrays for this many positions cannot be allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the arrays for {0} positions, at 282 bytes each, do not fit in memory")]
pub struct DatasetTooLarge(usize);

/// Positions in the order of their games, with what a net should say of them. Each array has an
/// entry for each position, and the mover has a move in all of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// The discs of the side to move. Bit 0 is a1, and bit 63 is h8.
    pub mover: Vec<u64>,
    /// The discs of the other side.
    pub opponent: Vec<u64>,
    /// The policy target: a probability for each square.
    pub policy: Vec<[f32; 64]>,
    /// The value target, for the mover.
    pub value: Vec<f32>,
    /// The number of its game, from 0.
    pub game: Vec<u32>,
    /// How many discs had been placed in that game. Passes do not count.
    pub ply: Vec<u8>,
    /// The mover's final lead in discs.
    pub outcome: Vec<i8>,
}

impl Dataset {
    /// Plays `selfplay.games` games on the calling thread, with any evaluator in the net's place.
    /// The config must be [valid](Config::validate). Each batch has a leaf from each of `selfplay.games_at_once` games.
    ///
    /// `watch` is told the share of the games that are over. Setting `stop` gives those alone.
    ///
    /// # Errors
    /// If the arrays do not fit in memory.
    pub fn by_self_play<E: Evaluator>(
        config: &Config,
        evaluator: impl Fn() -> E + Sync,
        stop: &AtomicBool,
        watch: impl Fn(f32),
    ) -> Result<Self, DatasetTooLarge> {
        let selfplay = SelfPlay::with_evaluator(config, evaluator);
        selfplay.work(1, &Host { stop, ..Host::default() }, || watch(selfplay.share_played()));
        Self::of(&selfplay.finish().games)
    }

    /// The positions of these games.
    ///
    /// # Errors
    /// If they do not fit in memory.
    pub fn of(records: &[GameRecord]) -> Result<Self, DatasetTooLarge> {
        let positions = records.iter().map(|record| record.values.len()).sum();
        let mut dataset = Self::with_capacity(positions).map_err(|_| DatasetTooLarge(positions))?;
        for (game, record) in (0..).zip(records) {
            for (ply, example) in
                (record.random_plies() as u8..).zip(record.examples(&record.game()))
            {
                let mut policy = [0.0; 64];
                for (square, &probability) in example.position.legal_moves().zip(example.policy) {
                    policy[square.index()] = f32::from(probability) / PROBABILITY_ONE;
                }
                dataset.mover.push(example.position.mover().0);
                dataset.opponent.push(example.position.opponent().0);
                dataset.policy.push(policy);
                dataset.value.push(example.value);
                dataset.game.push(game);
                dataset.ply.push(ply);
                dataset.outcome.push(example.outcome);
            }
        }
        Ok(dataset)
    }

    fn with_capacity(positions: usize) -> Result<Self, TryReserveError> {
        let mut dataset = Self::default();
        dataset.policy.try_reserve_exact(positions)?;
        dataset.mover.try_reserve_exact(positions)?;
        dataset.opponent.try_reserve_exact(positions)?;
        dataset.value.try_reserve_exact(positions)?;
        dataset.game.try_reserve_exact(positions)?;
        dataset.ply.try_reserve_exact(positions)?;
        dataset.outcome.try_reserve_exact(positions)?;
        Ok(dataset)
    }
}
