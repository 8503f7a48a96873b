//! How fast self-play and learning run on this machine.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use flipside_net::{DeviceName, Learner, Net};
use flipside_rules::Position;

use crate::replay::ReplayBuffer;
use crate::seeds::{Purpose, generator};
use crate::selfplay::SelfPlay;
use crate::{Config, ConfigError};

/// Rates a second, and positions that suit further measurements.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Speed {
    /// Whole self-play games, on all threads.
    pub games: f64,
    /// Descents from the root in those games.
    pub simulations: f64,
    /// Net evaluations in those games.
    pub evaluations: f64,
    /// Samples drawn from the buffer and learnt from, on one thread.
    pub samples: f64,
    /// Some of the games' positions, shuffled: thousands, unless the net is very slow.
    pub positions: Vec<Position>,
}

const POSITIONS: usize = 16_384;
/// About what burn does in a second on a core.
const BURN_MULTIPLY_ADDS: usize = 4_000_000_000;
/// About what a game takes.
const EVALUATIONS_A_GAME: usize = 500;

impl Speed {
    /// Plays as `config` says for about `time`, and then learns for as long.
    ///
    /// # Errors
    /// If the config is invalid.
    pub fn measure(
        net: &Net,
        config: &Config,
        threads: usize,
        time: Duration,
    ) -> Result<Self, ConfigError> {
        config.validate()?;
        // On the CPU, burn could take hours over a ResNet's whole generation.
        let is_slow = net.kernel().is_none() && net.device().name() == DeviceName::Cpu;
        let affordable =
            if is_slow { (BURN_MULTIPLY_ADDS / net.multiply_adds()).max(1) } else { usize::MAX };
        let mut config = config.clone();
        config.selfplay.games =
            config.selfplay.games.min(threads.max(affordable / EVALUATIONS_A_GAME).max(1));
        config.replay.batch_size = config.replay.batch_size.min(affordable);

        let (mut speed, mut buffer) = (Self::default(), ReplayBuffer::default());
        let (mut playing, mut generation) = (Duration::ZERO, config.selfplay.growth_generations);
        while playing <= time {
            generation += 1;
            let (started, selfplay) = (Instant::now(), SelfPlay::new(&config, net, generation));
            selfplay.play_beside(threads, &AtomicBool::new(false), || ());
            let played = selfplay.finish();
            playing += started.elapsed();
            speed.games += played.games.len() as f64;
            speed.simulations += played.simulations as f64;
            speed.evaluations += played.evaluations as f64;
            buffer.push(config.seed, generation, &played.games, 0);
        }
        for count in [&mut speed.games, &mut speed.simulations, &mut speed.evaluations] {
            *count /= playing.as_secs_f64();
        }

        let (mut batch, mut rng) = (Vec::new(), generator(config.seed, 0, Purpose::Batches));
        buffer.fill(&mut batch, POSITIONS.min(affordable), &mut rng);
        speed.positions = batch.iter().map(|sample| sample.position).collect();

        let (mut learner, started) = (Learner::new(net, &config.optimizer), Instant::now());
        while started.elapsed() <= time {
            buffer.fill(&mut batch, config.replay.batch_size, &mut rng);
            if learner.step(&batch, config.schedule.final_share).is_ok() {
                speed.samples += batch.len() as f64;
            }
        }
        speed.samples /= started.elapsed().as_secs_f64();
        Ok(speed)
    }
}
