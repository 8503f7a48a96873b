//! Sharing a node's simulations among its moves.

use flipside_evaluator::MARGIN_SCALE;

use super::node::{Edge, Node, WHOLE_PRIOR};
use super::{Aim, fast_log2};

pub(super) const MAX_EDGES: usize = 64;

/// c_puct, at 2⁵ visits.
const EXPLORATION: f32 = 0.68;
/// On the scale of values.
const FPU_REDUCTION: f32 = 0.05;
/// Exploration grows by this share with each doubling. MuZero's
/// grows with the logarithm too (Schrittwieser et al. 2020, appendix B, eq. 2).
const EXPLORATION_GROWTH: f32 = 0.05;
/// Added to a move's visits, where AlphaZero adds 1. It makes a first visit less urgent.
const VISIT_OFFSET: f32 = 1.7;
/// A simulation that is under way counts as a result so many discs worse than the edge's.
const VIRTUAL_LOSS: f32 = 6.0;
/// Simulations are handed out in lumps of up to this part of an edge's visits.
const VISITS_PER_LUMP: u32 = 64;
/// The share of a survey's simulations that is spread evenly over the moves.
const EVEN_SHARE: f32 = 0.6;
/// Makes every score positive: it is more than any margin, with any penalty and virtual loss.
const SCORE_OFFSET: f32 = 256.0;
/// For each visit that a move lacks of its even share. It outweighs any score.
const SHORTFALL_BONUS: f32 = SCORE_OFFSET;

/// PUCT (Silver et al. 2017, Methods, "Search algorithm"): a move's score is its
/// margin + c · prior · √N / (offset + visits). [`MARGIN_SCALE`] turns the settings into discs.
pub(super) struct Puct {
    /// First-play urgency (FPU): a move that has no visits takes this margin, less the reduction.
    /// There is none if the evaluator has given each move a margin of its own.
    parent_margin: Option<f32>,
    fpu_reduction: f32,
    exploration: f32,
}

impl Puct {
    #[inline]
    pub(super) fn at(node: &Node, looks_ahead: bool) -> Self {
        let visits = node.visits.get().max(1) as f32;
        let weight = EXPLORATION * (1.0 + EXPLORATION_GROWTH * (fast_log2(visits) - 5.0));
        Self {
            parent_margin: (!looks_ahead || node.must_pass()).then(|| node.margin.get()),
            fpu_reduction: MARGIN_SCALE * FPU_REDUCTION,
            exploration: MARGIN_SCALE / WHOLE_PRIOR * weight * visits.sqrt(),
        }
    }

    /// The edge's margin while `in_flight` more simulations are under way. A virtual loss makes it
    /// look worse, so that the next ones go elsewhere.
    #[inline]
    pub(super) fn margin(&self, edge: &Edge, in_flight: u32) -> f32 {
        let (visits, margin) = (edge.visits.get(), edge.margin.get());
        let fpu_margin = self.parent_margin.unwrap_or(margin) - self.fpu_reduction;
        let margin = std::hint::select_unpredictable(visits == 0, fpu_margin, margin);
        match in_flight {
            0 => margin,
            _ => margin - VIRTUAL_LOSS * in_flight as f32 / (visits + in_flight) as f32,
        }
    }

    #[inline]
    fn score(&self, edge: &Edge, in_flight: u32) -> f32 {
        let visits = VISIT_OFFSET + (edge.visits.get() + in_flight) as f32;
        self.margin(edge, in_flight) + self.exploration * f32::from(edge.prior.get()) / visits
    }
}

/// How many simulations each edge gets. Iterating over it takes them out.
pub(super) struct Allocation {
    counts: [u16; MAX_EDGES],
    /// A bit for each edge that gets any.
    chosen: u64,
    scores: [u32; MAX_EDGES],
}

impl Allocation {
    pub(super) fn new() -> Self {
        Self { counts: [0; MAX_EDGES], chosen: 0, scores: [0; MAX_EDGES] }
    }

    /// MCTS-Solver (Winands et al. 2008) with score bounds (Cazenave and Saffidine 2010): a move
    /// that provably cannot beat what the mover already has is left alone.
    #[inline]
    pub(super) fn by_puct(&mut self, node: &Node, edges: &[Edge], puct: &Puct, simulations: u32) {
        let assured = node.bounds.get().lower();
        let is_open = |edge: &Edge| edge.bounds.get().upper() > assured;
        self.hand_out(edges, simulations, is_open, |edge, in_flight| puct.score(edge, in_flight));
    }

    /// At the root, where the aim may be more than the best move.
    pub(super) fn for_aim(
        &mut self,
        aim: Aim,
        root: &Node,
        edges: &[Edge],
        puct: &Puct,
        simulations: u32,
    ) {
        let visits = |edge: &Edge| edge.visits.get();
        match aim {
            Aim::BestMove => self.by_puct(root, edges, puct, simulations),
            Aim::EveryMove => {
                let total = edges.iter().map(visits).sum::<u32>() + simulations;
                let due = EVEN_SHARE * total as f32 / edges.len() as f32;
                let is_open = |edge: &Edge| edge.bounds.get().exact().is_none();
                self.hand_out(edges, simulations, is_open, |edge, in_flight| {
                    let shortfall = due - (visits(edge) + in_flight) as f32;
                    puct.score(edge, in_flight) + SHORTFALL_BONUS * shortfall.max(0.0)
                });
            }
            Aim::Glance => self.hand_out(edges, simulations, |edge| visits(edge) == 0, |_, _| 0.0),
        }
    }

    /// Hands out up to `simulations`, each to the open edge that then scores highest.
    #[inline]
    fn hand_out(
        &mut self,
        edges: &[Edge],
        simulations: u32,
        is_open: impl Fn(&Edge) -> bool,
        score: impl Fn(&Edge, u32) -> f32,
    ) {
        let scores = &mut self.scores[..edges.len()];
        let first_scores = scores.iter_mut().zip(edges).map(|(kept, edge)| {
            *kept = ordered(score(edge, 0)) * u32::from(is_open(edge));
            *kept
        });
        let (mut next, mut left) = (highest(first_scores), simulations);
        while let Some(best) = next {
            // Among many visits, one more hardly changes a score.
            let (edge, visits) = (&edges[best], edges[best].visits.get());
            let lump = (1 + visits / VISITS_PER_LUMP).min(left);
            left -= lump;
            self.counts[best] += lump as u16;
            self.chosen |= 1 << best;
            if left == 0 {
                return;
            }
            // Behind an unvisited edge there is one leaf, which takes one simulation.
            scores[best] = ordered(score(edge, self.counts[best].into())) * u32::from(visits > 0);
            next = highest(scores.iter().copied());
        }
    }
}

impl Iterator for Allocation {
    /// An edge's index, and its simulations.
    type Item = (usize, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.chosen.trailing_zeros() as usize;
        let count = std::mem::take(self.counts.get_mut(index)?);
        self.chosen &= self.chosen - 1;
        Some((index, count.into()))
    }
}

/// A score as a positive integer, since those compare faster than floats. 0 is for closed edges.
#[inline]
fn ordered(score: f32) -> u32 {
    // The bits of positive floats are in their order.
    let shifted = score + SCORE_OFFSET;
    if shifted > 1.0 { shifted } else { 1.0 }.to_bits()
}

/// The index of the highest score, unless all are 0.
#[inline]
fn highest(scores: impl Iterator<Item = u32>) -> Option<usize> {
    let key = |(index, score)| u64::from(score) << 8 | index as u64;
    let best = scores.enumerate().map(key).fold(0, u64::max);
    (best >> 8 > 0).then_some(usize::from(best as u8))
}
