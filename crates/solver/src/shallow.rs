//! Probes of positions near the end. Each takes microseconds, so nothing interrupts or shares one.

use flipside_rules::{Position, SquareSet};

use crate::cache::Cache;
use crate::children::Children;
use crate::instructions::Instructions;
use crate::last_squares::{self, NO_MOVE};
use crate::{ordering, stability};

/// The deepest position that is shallow.
pub(crate) const MAX_EMPTIES: usize = 8;
/// From this many empty squares, a node uses the cache and ranks its moves.
const RANKED_EMPTIES: usize = 6;

pub(crate) struct Shallow<'a> {
    pub(crate) cache: &'a mut Cache,
    /// How many positions the thread has visited.
    pub(crate) nodes: u64,
}

impl Shallow<'_> {
    /// As [`Search::probe`](crate::search::Search::probe), given the legal moves.
    #[inline(always)]
    pub(crate) fn probe(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        moves: SquareSet,
        gamma: i32,
    ) -> i32 {
        self.nodes += 1;
        if let Some(ceiling) = stability::ceiling_below(position, gamma) {
            return ceiling;
        }
        if moves.is_empty() {
            return self.pass(cpu, position, gamma);
        }
        match position.empties() {
            4 => self.four(cpu, position, moves, gamma),
            ..RANKED_EMPTIES => self.by_parity(cpu, position, moves, gamma),
            _ => self.ranked(cpu, position, moves, gamma),
        }
    }

    fn pass(&mut self, cpu: impl Instructions, position: Position, gamma: i32) -> i32 {
        cpu.run(
            #[inline(always)]
            move || match position.pass().legal_moves() {
                SquareSet::EMPTY => position.margin(),
                moves => -self.probe(cpu, position.pass(), moves, -gamma),
            },
        )
    }

    fn four(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        moves: SquareSet,
        gamma: i32,
    ) -> i32 {
        cpu.run(
            #[inline(always)]
            move || {
                // A local count stays in a register.
                let mut nodes = 0;
                let found = last_squares::four(cpu, position, moves, gamma, &mut nodes);
                self.nodes += nodes;
                found
            },
        )
    }

    /// A node that is too small to repay ranking its moves.
    fn by_parity(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        mut moves: SquareSet,
        gamma: i32,
    ) -> i32 {
        cpu.run(
            #[inline(always)]
            move || {
                let odd = ordering::odd_quadrants(position);
                let mut best = NO_MOVE;
                while best < gamma
                    && let Some(square) = ordering::by_parity(moves, odd)
                {
                    moves = moves ^ square.into();
                    let next = position.place(square, cpu.flips(position, square));
                    best = best.max(-self.probe(cpu, next, next.legal_moves(), -gamma));
                }
                best
            },
        )
    }

    fn ranked(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        moves: SquareSet,
        gamma: i32,
    ) -> i32 {
        cpu.run(
            #[inline(always)]
            move || {
                let known = self.cache.get(position);
                if let Some(found) = known.settles(gamma) {
                    return found;
                }
                let mut children = Children::<MAX_EMPTIES>::new(position);
                children.play(cpu.lanes(), moves);
                if let Some(square) = known.best {
                    children.put_first(square);
                }
                let (mut best, mut last) = (NO_MOVE, None);
                while best < gamma
                    && let Some(child) = children.pop()
                {
                    best = best.max(-self.probe(cpu, child.position, child.moves, -gamma));
                    last = Some(child.square);
                }
                self.cache.put(position, known.with(gamma, best, last));
                best
            },
        )
    }
}
