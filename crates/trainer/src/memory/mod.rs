//! Refusing a run that will not fit in memory. A failed allocation would abort the process, or the
//! system would kill it, without a word of why.
//!
//! The sizes are rough.

mod limits;

use flipside_core::{SelfPlay, Training};
use flipside_net::{Learner, NetConfig};

use crate::Error;

const WEIGHT_BYTES: u64 = 4;
/// The weights and two moments, in the learner, in two states and on their way to the disk.
const COPIES_IN_TRAINING: u64 = 15;
/// The layers as tensors, and their gradient before it is added to the shard's.
const COPIES_IN_A_PASS: u64 = 2;
const COPIES_AT_THE_START: u64 = 4;
/// The file, the state and the learner.
const COPIES_OF_A_STATE: u64 = 3;
const GAME_BYTES: u64 = 3000;
const SIMULATION_BYTES: u64 = 1500;

pub(crate) fn check_start(net: &NetConfig) -> Result<(), Error> {
    require(COPIES_AT_THE_START * WEIGHT_BYTES * net.layer_weights() as u64, 1)
}

pub(crate) fn check_resume(state_bytes: u64) -> Result<(), Error> {
    require(COPIES_OF_A_STATE.saturating_mul(state_bytes), 1)
}

/// Counts the buffer as it is after the next generation, since a timed run may never fill it.
pub(crate) fn check_training(training: &Training, threads: usize) -> Result<(), Error> {
    let (config, device) = (training.config(), training.device());
    let (net, generation) = (training.state().net(), training.state().next_generation());
    let (sizes, games) = (net.config(), config.selfplay.games_in(generation));
    let boards = threads.saturating_mul(SelfPlay::games_at_once(config, net, device));
    let buffer = GAME_BYTES * games as u64 * u64::from(config.replay.window(generation));
    let trees =
        SIMULATION_BYTES * boards.min(games) as u64 * u64::from(config.selfplay.simulations);
    let shards = config.optimizer.shards.min(config.replay.batch_size);
    let weights = WEIGHT_BYTES * net.parameters() as u64;

    let (shards, sample) =
        if device.is_cpu() { (shards, sizes.layout().bytes_a_sample(sizes)) } else { (1, 0) };
    let pass = config.replay.batch_size.div_ceil(shards).min(Learner::largest_pass(net, device));
    let passes = shards.min(threads.max(1)) as u64;
    let layers = WEIGHT_BYTES * sizes.layer_weights() as u64;
    let step =
        passes * (sample as u64 * pass as u64 + COPIES_IN_A_PASS * layers) + shards as u64 * layers;
    require(buffer + trees + step + weights * COPIES_IN_TRAINING, threads)
}

fn require(needed: u64, threads: usize) -> Result<(), Error> {
    match [limits::physical(), limits::addressable(threads)].into_iter().flatten().min() {
        Some(available) if needed > available => Err(Error::Memory { needed, available }),
        _ => Ok(()),
    }
}
