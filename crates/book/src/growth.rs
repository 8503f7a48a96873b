//! Growing a book by drop-out expansion (Lincke 2000).
//!
//! A line costs 1 for each move, and more for each disc that its moves give away. Each round adds
//! the positions at the ends of the cheapest lines that leave the book, so good lines grow deep and
//! poor ones drop out early.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use flipside_evaluator::{Evaluator, Limit};
use flipside_parallel::map_in_order;
use flipside_player::{Effort, Thinker};
use flipside_rules::Position;

use crate::Book;
use crate::book::{EARLY_EMPTIES, PER_DISC, successor};

/// A disc given away costs as much as so many moves …
const DISC_COST: f32 = 5.0;
/// … but less in the first four, since people and matches begin in all ways.
const EARLY_DISC_COST: f32 = 0.5;

/// With fewer empty squares than this, the solver is near enough.
const MIN_EMPTIES: usize = 24;
/// A round adds this share of the book, or at least so many positions.
const ROUND_SHARE: usize = 64;
const MIN_ROUND: usize = 32;

impl Book {
    /// Adds positions until `wants_more` says no, or `stop` is set. It is asked before the first and
    /// after each, when the book may be saved. Each of the `threads` gets a thinker from `thinker`.
    ///
    /// A book of a given size is the same on any number of threads, and however often it was
    /// stopped on the way.
    pub fn grow<E: Evaluator>(
        &mut self,
        thinker: impl Fn() -> Thinker<E> + Sync,
        threads: usize,
        stop: &AtomicBool,
        mut wants_more: impl FnMut(&mut Self) -> bool,
    ) {
        let effort = Effort::new(Limit::Simulations(self.source.simulations), 0);
        let worker = |_| {
            let mut thinker = thinker();
            move |position, halt: &AtomicBool| {
                let margins = search(&mut thinker, position, effort, halt);
                (!halt.load(Relaxed)).then_some((position, margins))
            }
        };
        let mut goes_on = self.len() < Self::MAX_POSITIONS && wants_more(self);
        while goes_on && !stop.load(Relaxed) {
            if self.planned.is_empty() {
                self.planned = self.plan();
            }
            goes_on = !self.planned.is_empty();
            let round = self.planned.clone().into_iter();
            map_in_order(round, threads, stop, worker, |(position, margins)| {
                self.margins.insert(position, margins);
                self.planned.retain(|&other| other != position);
                goes_on = self.len() < Self::MAX_POSITIONS && wants_more(self);
                goes_on
            });
            self.back_up();
        }
    }

    /// Gives each move that stays in the book the margin of the best move after it. Growing ends
    /// with this, so only a book that is saved on the way needs it.
    pub fn back_up(&mut self) {
        for position in self.shallowest_first().into_iter().rev() {
            let backed_up = |(square, &searched)| {
                let (next, sign) = successor(position, square);
                self.margins.get(&next).map_or(searched, |replies| sign * best(replies))
            };
            let margins = position.legal_moves().zip(&self.margins[&position]).map(backed_up);
            self.margins.insert(position, margins.collect());
        }
    }

    /// The next round's positions, the cheapest first.
    fn plan(&mut self) -> Vec<Position> {
        self.back_up();
        let mut costs = HashMap::from([(self.source.start.board().position().canonical(), 0.0)]);
        for position in self.shallowest_first() {
            let Some(cost) = costs.remove(&position) else { continue };
            let margins = &self.margins[&position];
            let is_early = position.empties() >= EARLY_EMPTIES;
            let disc_cost = if is_early { EARLY_DISC_COST } else { DISC_COST };
            for (square, margin) in position.legal_moves().zip(margins) {
                let cost = cost + 1.0 + disc_cost * f32::from(best(margins) - margin) / PER_DISC;
                let cheapest = costs.entry(successor(position, square).0).or_insert(cost);
                *cheapest = cost.min(*cheapest);
            }
        }
        let mut leaves = Vec::from_iter(costs);
        leaves.retain(|(leaf, _)| leaf.empties() >= MIN_EMPTIES && !leaf.is_over());
        leaves.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        let round = (self.len() / ROUND_SHARE).max(MIN_ROUND);
        leaves.into_iter().take(round).map(|(leaf, _)| leaf).collect()
    }

    /// Every position comes before those that its moves lead to.
    fn shallowest_first(&self) -> Vec<Position> {
        let mut positions = Vec::from_iter(self.margins.keys().copied());
        positions.sort_by_cached_key(|position| std::cmp::Reverse(position.empties()));
        positions
    }
}

fn best(margins: &[i16]) -> i16 {
    margins.iter().copied().max().unwrap_or(0)
}

/// The margins of a position's moves, in the order of their squares.
fn search<E: Evaluator>(
    thinker: &mut Thinker<E>,
    position: Position,
    effort: Effort,
    halt: &AtomicBool,
) -> Box<[i16]> {
    // No margin may depend on what this thread searched before.
    thinker.forget();
    let mut moves = thinker.survey(position, effort, || halt.load(Relaxed)).moves;
    moves.sort_by_key(|one| one.played.square().map(|square| square.index()));
    moves.iter().map(|one| (one.margin * PER_DISC).round() as i16).collect()
}
