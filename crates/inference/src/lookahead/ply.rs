//! Priors and a value from looking one ply ahead.
//!
//! A move's logit follows from the value of the position that it leads to. The position's own value
//! leans on the best of those, so every leaf of a search has already seen one move further. A move that
//! the [policy](super::policy) finds hopeless is not judged, and trails the best by what its logit says.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, MARGIN_SCALE};
use flipside_rules::{Position, Square, SquareSet};

use super::policy::{MovePolicy, plausible};
use crate::kernel::tanh;
use crate::lanes::{Lanes, Numbers, Portable};
use crate::lookups::Lookups;
use crate::weights::Weights;

/// A lead is the net's output before tanh: the mover's expected margin over [`MARGIN_SCALE`].
pub(super) const LOGITS_PER_LEAD: f32 = 13.0;
/// See [`Evaluator::logits_per_disc`](flipside_evaluator::Evaluator::logits_per_disc).
pub const LOGITS_PER_DISC: f32 = LOGITS_PER_LEAD / MARGIN_SCALE;
/// The share of a position's value that is the net's opinion of the position itself.
pub(super) const OWN_SHARE: f32 = 0.125;
/// A move that is not judged trails the best by this lead for each logit of the policy.
pub(super) const LEAD_PER_DOUBT: f32 = 0.11;

/// A position and its children: it has at most a move for each empty square.
pub(crate) const MAX_FAMILY: usize = 65;

/// Some positions, and those that are one plausible move on from them.
#[derive(Clone)]
pub struct OnePlySearch {
    pub(crate) lookups: Arc<Lookups>,
    policy: Option<Arc<MovePolicy>>,
    parents: Vec<Parent>,
    /// For each position that the net must judge: each parent, and then its children.
    links: Vec<Link>,
    /// For each move that is not judged, how far its lead is below the best.
    gaps: Vec<f32>,
    /// What [`Lookups::read`] has said of each parent.
    rows: Vec<u32>,
    turned: Vec<Numbers>,
}

#[derive(Clone)]
struct Parent {
    position: Position,
    judged: SquareSet,
    skipped: SquareSet,
}

/// For the parent's mover, a position's lead is `factor` · the net's + `exact`.
#[derive(Clone)]
struct Link {
    factor: f32,
    exact: f32,
}

impl OnePlySearch {
    pub fn new(weights: &Weights) -> Self {
        let (lookups, policy) =
            (weights.config.lookups.compiled(), MovePolicy::of(weights).map(Arc::new));
        let (parents, links, gaps, rows, turned) = <_>::default();
        Self { lookups, policy, parents, links, gaps, rows, turned }
    }

    /// Gives the positions whose leads [`back_up`](Self::back_up) needs.
    pub fn expand(&mut self, parents: &[Position]) -> Vec<Position> {
        let (mut positions, mut rows) = (Vec::new(), vec![0; MAX_FAMILY * self.lookups.stride()]);
        self.begin(Portable, parents);
        for parent in 0..parents.len() {
            self.expand_one(Portable, parent, &mut rows, |position, _| positions.push(position));
        }
        positions
    }

    /// Reads all parents first, so that their waits for memory overlap.
    #[inline(always)]
    pub(crate) fn begin(&mut self, cpu: impl Lanes, positions: &[Position]) {
        let Self { lookups, policy, parents, links, gaps, rows, turned } = self;
        parents.clear();
        links.clear();
        gaps.clear();
        rows.resize(rows.len().max(positions.len() * lookups.stride()), 0);
        turned.resize(turned.len().max(positions.len() * lookups.groups()), Numbers::default());
        let rooms =
            rows.chunks_exact_mut(lookups.stride()).zip(turned.chunks_exact_mut(lookups.groups()));
        for (&position, (rows, turned)) in positions.iter().zip(rooms) {
            let [moves, _] = lookups.read(cpu, position, rows, turned);
            parents.push(Parent { position, judged: moves, skipped: SquareSet::EMPTY });
        }
        let (Some(policy), mut logits) = (policy, [0.0; 64]) else { return };
        for (parent, rows) in parents.iter_mut().zip(rows.chunks_exact(lookups.stride())) {
            policy.write_logits(parent.judged, rows, &mut logits);
            let (plausible, top) = plausible(parent.position, parent.judged, &logits);
            (parent.judged, parent.skipped) = (plausible, parent.judged ^ plausible);
            let gap = |square: Square| LEAD_PER_DOUBT * (top - logits[square.index()]);
            gaps.extend(parent.skipped.map(gap));
        }
    }

    /// Writes the rows of the next parent and of its children, a [stride](Lookups::stride) apart, and
    /// returns how many positions that makes. `foresee` hears of each at once.
    #[inline(always)]
    pub(crate) fn expand_one(
        &mut self,
        cpu: impl Lanes,
        parent: usize,
        rows: &mut [u32],
        mut foresee: impl FnMut(Position, &[u32]),
    ) -> usize {
        let (lookups, Parent { position, judged, .. }) =
            (&*self.lookups, self.parents[parent].clone());
        let (stride, turned) = (lookups.stride(), &self.turned[parent * lookups.groups()..]);
        let (own, children) = rows.split_at_mut(stride);
        own.copy_from_slice(&self.rows[parent * stride..][..stride]);
        self.links.push(Link { factor: 1.0, exact: 0.0 });
        foresee(position, &self.rows[parent * stride..]);
        for (at, square) in judged.enumerate() {
            let (rows, flips) = (&mut children[at * stride..][..stride], position.flips(square));
            let mut child = position.place(square, flips);
            let [replies, _] = lookups.read_child(cpu, child, (square, flips), turned, rows);
            if replies.is_empty() {
                self.links.push(after_pass(child, lookups, rows));
                child = child.pass();
            } else {
                self.links.push(Link { factor: -1.0, exact: 0.0 });
            }
            foresee(child, rows);
        }
        1 + judged.len()
    }

    /// Writes the parents' evaluations.
    #[inline(always)]
    pub fn back_up(&self, leads: &[f32], evaluations: &mut [Evaluation]) {
        let lead = |(link, lead): (&Link, &f32)| link.factor * lead + link.exact;
        let (mut leads, mut gaps) = (self.links.iter().zip(leads).map(lead), self.gaps.iter());
        for (parent, evaluation) in self.parents.iter().zip(evaluations) {
            let (own, mut best) = (leads.next().unwrap_or_default(), f32::MIN);
            evaluation.logits = [0.0; 64];
            for (square, lead) in parent.judged.zip(&mut leads) {
                evaluation.logits[square.index()] = LOGITS_PER_LEAD * lead;
                best = best.max(lead);
            }
            for (square, gap) in parent.skipped.zip(&mut gaps) {
                evaluation.logits[square.index()] = LOGITS_PER_LEAD * (best - gap);
            }
            let best = if parent.judged.is_empty() { own } else { best };
            evaluation.value = tanh(best + OWN_SHARE * (own - best));
        }
    }
}

/// The net knows only positions with a move, and a finished game needs no opinion.
#[cold]
fn after_pass(child: Position, lookups: &Lookups, rows: &mut [u32]) -> Link {
    lookups.read(Portable, child.pass(), rows, &mut []);
    match child.is_over() {
        true => Link { factor: 0.0, exact: -child.margin() as f32 / MARGIN_SCALE },
        false => Link { factor: 1.0, exact: 0.0 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::positions::varied_positions;

    /// An opinion that tells positions apart, and is not the negative of that after a pass.
    fn opinion(position: Position) -> f32 {
        position.legal_moves().len() as f32 / 20.0 - position.mover().len() as f32 / 99.0
    }

    #[test]
    fn it_is_a_minimax_of_one_ply_through_passes_and_endings() {
        let (mut passes, mut endings) = (0, 0);
        let mut after = |child: Position| match child {
            _ if child.is_over() => {
                endings += 1;
                -child.margin() as f32 / 20.0
            }
            _ if child.must_pass() => {
                passes += 1;
                opinion(child.pass())
            }
            _ => -opinion(child),
        };
        let parents: Vec<_> =
            varied_positions(30).filter(|at| !at.legal_moves().is_empty()).collect();
        let config = crate::NetConfig::default();
        let (mut ply, mut found) = (
            OnePlySearch::new(&Weights::random(&config, 1)),
            vec![Evaluation::flat(0.0); parents.len()],
        );
        let leads: Vec<f32> = ply.expand(&parents).iter().copied().map(opinion).collect();
        ply.back_up(&leads, &mut found);
        for (&parent, found) in parents.iter().zip(found) {
            let mut best = f32::MIN;
            for square in parent.legal_moves() {
                let lead = after(parent.play(square));
                assert_eq!(found.logits[square.index()], LOGITS_PER_LEAD * lead);
                best = best.max(lead);
            }
            let expected = (OWN_SHARE * opinion(parent) + (1.0 - OWN_SHARE) * best).tanh();
            assert!((found.value - expected).abs() < 1e-3);
        }
        assert!(passes > 5 && endings > 5, "{passes} {endings}");
    }
}
