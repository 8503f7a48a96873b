//! Which checkpoints to keep, so that a ladder can draw the run's strength over time.

use serde::{Deserialize, Serialize};

const MAX_MILESTONES: usize = 10;

/// Generations that are spread over the run, the oldest first. Each has the run's positions so far,
/// which grow as training time does, and are the same whenever a run is repeated.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Milestones(Vec<(u32, u64)>);

impl Milestones {
    /// Adds the newest, and drops the one that leaves the smallest gap. Gaps are measured on the
    /// square root of time, since strength rises fastest at first.
    pub(crate) fn add(&mut self, generation: u32, positions: u64) {
        self.0.push((generation, positions));
        if self.0.len() <= MAX_MILESTONES {
            return;
        }
        let place = |index: usize| (self.0[index].1 as f64).sqrt();
        let gap = |&index: &usize| place(index + 1) - index.checked_sub(1).map_or(0.0, place);
        let crowded = (0..self.0.len() - 1).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        self.0.remove(crowded.unwrap_or(0));
    }

    pub(crate) fn generations(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|&(generation, _)| generation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_spread_over_a_run_of_any_length() {
        let (mut milestones, mut positions) = (Milestones::default(), 0);
        for generation in 1..20_000 {
            positions += u64::from(20 + generation.min(200));
            milestones.add(generation, positions);
            let shares = milestones.0.iter().map(|&(_, at)| at as f64 / positions as f64);
            let shares: Vec<_> = std::iter::once(0.0).chain(shares).collect();
            if generation > 30 {
                assert_eq!(shares.len(), MAX_MILESTONES + 1);
                assert!(shares[3] > 0.03, "{generation}: {shares:?}");
                assert!(shares.windows(2).all(|pair| pair[1] - pair[0] < 0.35), "{shares:?}");
            }
        }
    }
}
