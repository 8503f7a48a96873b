//! Where a run's chance comes from.
//!
//! Each use gets a generator of its own, made from the run's seed and the generation. So a game does
//! not depend on which thread plays it, and a resumed run has no generator to restore.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Generator = Xoshiro256PlusPlus;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Game(usize),
    Shuffle,
    Batches,
    Gating,
}

pub(crate) fn generator(seed: u64, generation: u32, purpose: Purpose) -> Generator {
    let purpose = match purpose {
        Purpose::Shuffle => 0,
        Purpose::Batches => 1,
        Purpose::Gating => 2,
        Purpose::Game(index) => 1 << 31 | index as u64,
    };
    let run: u64 = Generator::seed_from_u64(seed).random();
    Generator::seed_from_u64(run ^ (u64::from(generation) << 32 | purpose))
}
