//! Settings that suit a machine with many threads, or a net that has already been trained.

use super::{Config, Difference};

/// The presets are tuned on this many.
const PRESET_THREADS: usize = 2;
/// With fewer samples, a shard's copy of the layers' gradient costs more than its arithmetic.
const MIN_SHARD: usize = 128;
const MIN_SHARD_OF_A_SLOW_NET: usize = 8;
/// A thread's batches run empty during its last round of games, so it should play many.
const ROUNDS_PER_THREAD: usize = 16;
/// About 600 MB.
const MAX_GAMES_IN_BUFFER: usize = 250_000;

/// A preset's rates are made to learn from nothing, and would undo what a net has learnt.
const RATE_SHARE_WHEN_TRAINED: f32 = 0.025;
/// The optimisers' first steps are large, as they have yet to see how much gradients vary.
const WARMUP_WHEN_TRAINED: u32 = 400;

const SHARDS: &str = "optimizer.shards";
const BATCH_SIZE: &str = "replay.batch_size";
const GAMES: &str = "selfplay.games";
const GENERATIONS: &str = "replay.generations";

impl Config {
    /// The keys that [`fit_to`](Self::fit_to) may change.
    pub const FITTED_KEYS: [&str; 4] = [SHARDS, BATCH_SIZE, GAMES, GENERATIONS];

    /// The keys that [`fit_to_trained_net`](Self::fit_to_trained_net) may change.
    pub const FINE_TUNING_KEYS: [&str; 3] =
        ["optimizer.rate", "optimizer.embedding_rate", "schedule.warmup_steps"];

    /// Lowers the rates and lengthens the warm-up, except for the keys that `is_fixed` names.
    pub fn fit_to_trained_net(&mut self, is_fixed: impl Fn(&str) -> bool) {
        let [rate, embedding_rate, warmup] = Self::FINE_TUNING_KEYS.map(|key| !is_fixed(key));
        for (rate, is_free) in
            [(&mut self.optimizer.rate, rate), (&mut self.optimizer.embedding_rate, embedding_rate)]
        {
            *rate *= if is_free { RATE_SHARE_WHEN_TRAINED } else { 1.0 };
        }
        if warmup {
            self.schedule.warmup_steps = self.schedule.warmup_steps.max(WARMUP_WHEN_TRAINED);
        }
    }

    /// Gives a run on so many of a CPU's threads enough games and shards to fill them, and returns
    /// what it changed, with the new values as `ours`. It keeps the keys that `is_fixed` names.
    ///
    /// A budget of generations is left alone, so that its weights do not depend on the threads.
    pub fn fit_to(&mut self, threads: usize, is_fixed: impl Fn(&str) -> bool) -> Vec<Difference> {
        if threads <= PRESET_THREADS || self.budget.generations > 0 {
            return Vec::new();
        }
        let original = self.clone();
        self.fit_learner(threads, &is_fixed);
        self.fit_games(threads, &is_fixed);
        if self.validate().is_err() {
            *self = original.clone();
        }
        self.differences(&original)
    }

    fn fit_learner(&mut self, threads: usize, is_fixed: impl Fn(&str) -> bool) {
        let min_shard =
            if self.net.layout().has_kernel() { MIN_SHARD } else { MIN_SHARD_OF_A_SLOW_NET };
        let (shards, batch_size) = (&mut self.optimizer.shards, &mut self.replay.batch_size);
        if !is_fixed(SHARDS) {
            // Learning is under half of the work, so a batch need not grow to fill every thread.
            let least = if is_fixed(BATCH_SIZE) { 0 } else { threads.div_ceil(2) };
            *shards = (*batch_size / min_shard).clamp(least, threads).max(*shards);
        }
        if !is_fixed(BATCH_SIZE) && !is_fixed(SHARDS) {
            *batch_size = (*batch_size).max(shards.saturating_mul(min_shard));
        }
    }

    fn fit_games(&mut self, threads: usize, is_fixed: impl Fn(&str) -> bool) {
        let (games, generations) = (self.selfplay.games, self.replay.generations as usize);
        let room = MAX_GAMES_IN_BUFFER.max(games.saturating_mul(generations));
        if is_fixed(GAMES) || games == 0 {
            return;
        }
        let to_fill =
            threads.saturating_mul(self.selfplay.games_at_once).saturating_mul(ROUNDS_PER_THREAD);
        // A generation never takes longer than it would on the presets' threads.
        let in_proportion = games.saturating_mul(threads) / PRESET_THREADS;
        let most =
            room / if is_fixed(GENERATIONS) { generations.max(1) } else { generations.clamp(1, 8) };
        self.selfplay.games = to_fill.min(in_proportion).min(most).max(games);
        self.replay.generations = generations.min(room / self.selfplay.games) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(settings: &str, threads: usize, fixed: &[&str]) -> [usize; 4] {
        let mut config = Config::default();
        let base = "selfplay = { games = 1600, games_at_once = 16 }
            replay = { generations = 30, batch_size = 512 }";
        [base, settings].iter().for_each(|text| config.apply_toml(text).unwrap());
        config.fit_to(threads, |key| fixed.contains(&key));
        let Config { optimizer, replay, selfplay, .. } = config;
        [optimizer.shards, replay.batch_size, selfplay.games, replay.generations as usize]
    }

    #[test]
    fn many_threads_get_more_shards_and_games_within_the_same_memory() {
        assert_eq!(fitted("", 2, &[]), [2, 512, 1600, 30]);
        assert_eq!(fitted("", 4, &[]), [4, 512, 1600, 30]);
        assert_eq!(fitted("", 16, &[]), [8, 1024, 4096, 30]);
        assert_eq!(fitted("", 64, &[]), [32, 4096, 16_384, 15]);
        assert_eq!(fitted("", 1024, &[]), [512, 65_536, 31_250, 8]);
    }

    #[test]
    fn fixed_keys_and_a_budget_of_generations_are_kept() {
        assert_eq!(fitted("generations = 5", 64, &[]), [2, 512, 1600, 30]);
        assert_eq!(fitted("", 64, &[BATCH_SIZE, GAMES]), [4, 512, 1600, 30]);
        assert_eq!(fitted("", 64, &[SHARDS, GENERATIONS]), [2, 512, 8333, 30]);
    }
}
