//! Refusing a run that will not fit in memory. A failed allocation would abort the process, or the
//! system would kill it, without a word of why.
//!
//! The sizes are rough. Those of a ResNet are fitted to measured peaks.

use flipside_net::{Architecture, DeviceName, Learner, Net, NetConfig};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::selfplay::games_at_once;
use crate::{Config, Error};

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
/// What a learning step holds for each sample and channel: in each block, and outside them.
const BLOCK_BYTES: usize = 1100;
const STEM_BYTES: usize = 1800;
/// … and for each sample and hidden unit: its sum, its output and a gradient.
const UNIT_BYTES: usize = 12;

pub(crate) fn check_start(net: &NetConfig) -> Result<(), Error> {
    require(COPIES_AT_THE_START * WEIGHT_BYTES * net.layer_weights() as u64)
}

pub(crate) fn check_resume(state_bytes: u64) -> Result<(), Error> {
    require(COPIES_OF_A_STATE.saturating_mul(state_bytes))
}

/// Counts the buffer as it is after `generation`, since a timed run may never fill it.
pub(crate) fn check_training(
    config: &Config,
    net: &Net,
    generation: u32,
    threads: usize,
) -> Result<(), Error> {
    let (sizes, games) = (net.config(), config.selfplay.games_in(generation));
    let boards = threads.saturating_mul(games_at_once(config, net));
    let buffer = GAME_BYTES * games as u64 * u64::from(config.replay.window(generation));
    let trees =
        SIMULATION_BYTES * boards.min(games) as u64 * u64::from(config.selfplay.simulations);
    let shards = config.optimizer.shards.min(config.replay.batch_size);
    let weights = WEIGHT_BYTES * net.parameters() as u64;

    let (shards, sample) = match sizes.architecture {
        _ if net.device().name() != DeviceName::Cpu => (1, 0),
        Architecture::ResNet => {
            (shards, sizes.channels * (STEM_BYTES + BLOCK_BYTES * sizes.blocks))
        }
        _ => (shards, UNIT_BYTES * sizes.hidden.iter().sum::<usize>()),
    };
    let pass = config.replay.batch_size.div_ceil(shards).min(Learner::largest_pass(net));
    let passes = shards.min(threads.max(1)) as u64;
    let layers = WEIGHT_BYTES * sizes.layer_weights() as u64;
    let step =
        passes * (sample as u64 * pass as u64 + COPIES_IN_A_PASS * layers) + shards as u64 * layers;
    require(buffer + trees + step + weights * COPIES_IN_TRAINING)
}

fn require(needed: u64) -> Result<(), Error> {
    match [physical_limit(), address_limit()].into_iter().flatten().min() {
        Some(available) if needed > available => Err(Error::Memory { needed, available }),
        _ => Ok(()),
    }
}

/// The machine's memory and swap, or the share of a container or a Slurm job.
fn physical_limit() -> Option<u64> {
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, details);
    let group = system.process(own).and_then(sysinfo::Process::cgroup_limits);
    let memory = group.map_or(system.total_memory(), |group| group.total_memory);
    (memory > 0).then(|| memory + system.total_swap())
}

/// Half of `ulimit -v` or `-d`, since code, stacks and the allocator's gaps count against them too.
#[cfg(target_os = "linux")]
#[allow(clippy::unnecessary_cast, reason = "limits have 32 bits on some machines")]
fn address_limit() -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};

    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter().flat_map(getrlimit);
    limits.map(|(soft, _)| soft as u64 / 2).min()
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}
