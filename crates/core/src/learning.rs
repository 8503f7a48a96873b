//! A generation's gradient steps on the replay buffer.

use flipside_mcts::Evaluation;
use flipside_net::{Device, Diverged, LearnerState, Net};
use flipside_rules::Symmetry;

use crate::threads::Threads;
use crate::{Draws, Training};

const SAMPLES_FOR_CROSS_ENTROPY: usize = 512;

/// What those steps led to.
pub(crate) struct Update {
    pub(crate) learner: LearnerState,
    pub(crate) steps: u64,
    pub(crate) policy_loss: f32,
    pub(crate) value_loss: f32,
    /// At the last step.
    pub(crate) rate_factor: f32,
}

impl Training {
    /// Takes enough steps to learn from each new position `replay.reuse` times.
    pub(crate) fn learn(&mut self, threads: &Threads<'_>) -> Result<Update, Diverged> {
        let Self { config, device, state, learner, buffer, .. } = self;
        let (size, host) = (config.replay.batch_size, threads.host);
        learner.take_parallel_time(host.clock);
        let steps =
            (buffer.newest_len() as f32 * config.replay.reuse / size as f32).ceil() as usize;
        let mut draws = buffer.draws(config.seed, state.next_generation());
        if !config.replay.symmetries {
            draws.symmetries = &Symmetry::ALL[..1];
        }
        let (mut policy_loss, mut value_loss, mut rate_factor) = (0.0, 0.0, 0.0);
        for step in 0..steps {
            let part = step as f64 / steps as f64;
            threads.set_share_learnt(part as f32);
            let budget_used = config.budget.share_used(
                f64::from(state.progress.generation) + part,
                state.progress.seconds + part * state.generation_seconds,
            );
            rate_factor = config.schedule.rate_factor(state.steps + step as u64, budget_used);
            let sample = |index| draws.sample(step * size + index);
            let Some(losses) = learner.step(size, sample, rate_factor, || host.is_stopped())?
            else {
                break;
            };
            policy_loss += losses.policy / steps as f32;
            value_loss += losses.value / steps as f32;
        }
        threads.count_parallel(learner.take_parallel_time(host.clock));
        let learner = learner.state()?;
        // Quantise now, or every thread would wait for it at the next generation's start.
        drop(device.evaluator(&learner.net));
        if config.net.layout().looks_ahead() && !config.net.policy && steps > 0 {
            policy_loss = logged_policy_loss(&learner.net, device, &draws);
        }
        buffer.advance(steps * size);
        Ok(Update { learner, steps: steps as u64, policy_loss, value_loss, rate_factor })
    }
}

/// The cross-entropy of the priors, for a net that does not learn them. Only the metrics use it.
fn logged_policy_loss(net: &Net, device: &Device, draws: &Draws<'_>) -> f32 {
    let samples: Vec<_> = (0..SAMPLES_FOR_CROSS_ENTROPY).map(|draw| draws.sample(draw)).collect();
    let positions: Vec<_> = samples.iter().map(|sample| sample.position).collect();
    let (mut found, mut total) = (vec![Evaluation::flat(0.0); samples.len()], 0.0);
    device.evaluator(net).evaluate(&positions, &mut found);
    for (sample, found) in samples.iter().zip(found) {
        let (legal, mut room) = (sample.position.legal_moves(), [0.0; 64]);
        for (square, prior) in legal.zip(found.priors(legal, 1.0, &mut room)) {
            total -= sample.policy[square.index()] * prior.max(f32::MIN_POSITIVE).ln();
        }
    }
    total / samples.len() as f32
}
