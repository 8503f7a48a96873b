//! How fast self-play and learning run on this machine.

use std::time::{Duration, Instant};

use flipside_core::{Draws, Host, ReplayBuffer, SelfPlay};
use flipside_net::{Device, Learner, Net};
use flipside_rules::Position;

use crate::{Config, Error, pool};

/// Rates a second, and positions that suit further measurements.
#[derive(Clone, Debug, Default)]
pub struct Speed {
    /// Whole self-play games, on all threads.
    pub games: f64,
    /// Descents from the root in those games.
    pub simulations: f64,
    /// Net evaluations in those games.
    pub evaluations: f64,
    /// Samples drawn from the buffer and learnt from, on one thread.
    pub samples: f64,
    /// The same on all threads, with the shards that a timed run would have there.
    pub shared_samples: f64,
    /// Some of the games' positions, shuffled: thousands, unless the net is very slow.
    pub positions: Vec<Position>,
}

const POSITIONS: usize = 16_384;
/// About what burn does in a second on a core.
const BURN_MULTIPLY_ADDS: usize = 4_000_000_000;
/// About what a game takes.
const EVALUATIONS_PER_GAME: usize = 500;

impl Speed {
    /// Plays as `config` says for about `time`, and then learns for as long on one thread and on
    /// all.
    ///
    /// # Errors
    /// If the config is invalid, or no thread can start.
    pub fn measure(
        net: &Net,
        device: &Device,
        config: &Config,
        threads: usize,
        time: Duration,
    ) -> Result<Self, Error> {
        config.validate()?;
        // The CPU could take hours over a ResNet's whole generation.
        let is_slow = net.kernel().is_none() && device.is_cpu();
        let affordable =
            if is_slow { (BURN_MULTIPLY_ADDS / net.multiply_adds()).max(1) } else { usize::MAX };
        let (alone, all, mut config) = (pool::of(1)?, pool::of(threads)?, config.clone());
        config.selfplay.games =
            config.selfplay.games.min(threads.max(affordable / EVALUATIONS_PER_GAME).max(1));
        config.replay.batch_size = config.replay.batch_size.min(affordable);

        let (mut speed, mut buffer) = (Self::default(), ReplayBuffer::default());
        let (mut playing, mut generation) = (Duration::ZERO, config.selfplay.growth_generations);
        while playing <= time {
            generation += 1;
            let (started, selfplay) =
                (Instant::now(), SelfPlay::new(&config, net, device, generation));
            all.broadcast(|_| selfplay.work(threads, &Host::default(), || {}));
            let played = selfplay.finish();
            playing += started.elapsed();
            speed.games += played.games.len() as f64;
            speed.simulations += played.simulations as f64;
            speed.evaluations += played.evaluations as f64;
            all.install(|| buffer.push(&played.games, config.seed, generation));
        }
        for count in [&mut speed.games, &mut speed.simulations, &mut speed.evaluations] {
            *count /= playing.as_secs_f64();
        }

        let draws = buffer.draws(config.seed, 0);
        let positions = (0..POSITIONS.min(affordable)).map(|draw| draws.sample(draw).position);
        speed.positions = positions.collect();

        speed.samples = alone.install(|| samples_a_second(net, device, &config, &draws, time));
        config.fit_to(threads, |_| !device.is_cpu());
        config.replay.batch_size = config.replay.batch_size.min(affordable);
        speed.shared_samples = all.install(|| samples_a_second(net, device, &config, &draws, time));
        Ok(speed)
    }
}

fn samples_a_second(
    net: &Net,
    device: &Device,
    config: &Config,
    draws: &Draws<'_>,
    time: Duration,
) -> f64 {
    let (size, rate_factor) = (config.replay.batch_size, config.schedule.final_share);
    let (mut learner, mut samples) = (Learner::new(net, &config.optimizer, device), 0);
    let started = Instant::now();
    while started.elapsed() <= time {
        if learner.step(size, |at| draws.sample(samples + at), rate_factor, || false).is_ok() {
            samples += size;
        }
    }
    samples as f64 / started.elapsed().as_secs_f64()
}
