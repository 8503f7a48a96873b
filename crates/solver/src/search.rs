//! One thread's probe of a deep position: alpha-beta with a null window.

use flipside_rules::{Position, Square, SquareSet};

use crate::cache::Cache;
use crate::children::Children;
use crate::guide::{Guide, POLICY_EMPTIES};
use crate::instructions::{self, Instructions};
use crate::last_squares::NO_MOVE;
use crate::polling::{Interruption, Poller, Watcher};
use crate::presearch::{FORESIGHT_EMPTIES, presearch};
use crate::shallow::{self, Shallow};
use crate::sharing::{SHARED_EMPTIES, SharedProbe};
use crate::stability;
use crate::table::Table;

/// Few positions have more moves, and less room for them is quicker to clear and to scan.
const FEW_MOVES: usize = 16;

pub(crate) struct Search<'a> {
    pub(crate) table: &'a Table,
    pub(crate) shallow: Shallow<'a>,
    pub(crate) guide: Option<Guide<'a>>,
    pub(crate) poller: Poller<'a>,
}

/// The best result so far, and the last move that was tried.
type Outcome = (i32, Option<Square>);

impl<'a> Search<'a> {
    pub(crate) fn new(
        table: &'a Table,
        cache: &'a mut Cache,
        guide: Option<Guide<'a>>,
        shared: Option<&'a SharedProbe>,
        watcher: Watcher<'a>,
    ) -> Self {
        Self {
            table,
            shallow: Shallow { cache, nodes: 0 },
            guide,
            poller: Poller::new(table, shared, watcher),
        }
    }

    /// A null-window search: finds on which side of `gamma` the margin lies, as in MTD(f). Margins are
    /// even, and gamma is odd.
    ///
    /// A result above gamma is a lower bound on the margin, and one below it an upper bound.
    pub(crate) fn probe(&mut self, position: Position, gamma: i32) -> Result<i32, Interruption> {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = instructions::Avx512::detect() {
            return self.probe_with(cpu, position, gamma);
        } else if let Some(cpu) = instructions::Avx2::detect() {
            return self.probe_with(cpu, position, gamma);
        }
        self.probe_with(instructions::Baseline, position, gamma)
    }

    pub(crate) fn probe_with(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        gamma: i32,
    ) -> Result<i32, Interruption> {
        cpu.run(
            #[inline(always)]
            move || match position.empties() {
                ..=shallow::MAX_EMPTIES => {
                    Ok(self.shallow.probe(cpu, position, position.legal_moves(), gamma))
                }
                _ => self.node(cpu, position, gamma),
            },
        )
    }

    #[inline(always)]
    fn node(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        gamma: i32,
    ) -> Result<i32, Interruption> {
        self.shallow.nodes += 1;
        self.poller.tick(self.shallow.nodes)?;
        if let Some(ceiling) = stability::ceiling_below(position, gamma) {
            return Ok(ceiling);
        }
        let moves = position.legal_moves();
        if moves.is_empty() {
            return match position.is_over() {
                true => Ok(position.margin()),
                false => Ok(-self.probe_with(cpu, position.pass(), -gamma)?),
            };
        }
        let known = self.table.get(position);
        if let Some(found) = known.settles(gamma) {
            return Ok(found);
        }

        let is_shared = position.empties() >= SHARED_EMPTIES && self.poller.enter(position, gamma);
        let outcome = match moves.len() {
            ..=FEW_MOVES => self.try_moves::<FEW_MOVES>(cpu, position, moves, known.best, gamma),
            _ => cpu.run(
                #[inline(always)]
                || self.try_moves::<64>(cpu, position, moves, known.best, gamma),
            ),
        };
        if let Ok((found, last)) = outcome {
            self.table.put(position, known.with(gamma, found, last));
        }
        let found = outcome.map(|(found, _)| found);
        if is_shared { self.poller.leave(found) } else { found }
    }

    #[inline(always)]
    fn try_moves<const ROOM: usize>(
        &mut self,
        cpu: impl Instructions,
        position: Position,
        mut moves: SquareSet,
        remembered: Option<Square>,
        gamma: i32,
    ) -> Result<Outcome, Interruption> {
        let mut best = NO_MOVE;
        if let Some(square) = remembered {
            best = -self.probe_with(cpu, position.play(square), -gamma)?;
            moves = moves ^ square.into();
            if best > gamma {
                return Ok((best, remembered));
            }
        }
        let mut children = Children::<ROOM>::new(position);
        children.play(cpu.lanes(), moves);
        if let Some(proven) = self.consult_table(&children, position, gamma) {
            return Ok(proven);
        }
        self.refine_order(cpu, &mut children, position, gamma)?;

        // All threads join in the first move, which usually settles the node. Each later move is
        // left to the thread that took it, until there is nothing else to do.
        let may_postpone = position.empties() > SHARED_EMPTIES;
        let mut postponed = SquareSet::EMPTY;
        while let Some(child) = children.pop() {
            if may_postpone && best != NO_MOVE && self.poller.is_taken(child.position) {
                postponed = postponed | child.square.into();
                continue;
            }
            best = best.max(-match child.position.empties() {
                ..=shallow::MAX_EMPTIES => {
                    self.shallow.probe(cpu, child.position, child.moves, -gamma)
                }
                _ => self.probe_with(cpu, child.position, -gamma)?,
            });
            if best > gamma {
                return Ok((best, Some(child.square)));
            }
        }
        for square in postponed {
            best = best.max(-self.probe_with(cpu, position.play(square), -gamma)?);
            if best > gamma {
                return Ok((best, Some(square)));
            }
        }
        Ok((best, None))
    }

    /// A move that the table already proves good enough (an enhanced transposition cut-off).
    #[inline(always)]
    fn consult_table<const ROOM: usize>(
        &self,
        children: &Children<ROOM>,
        position: Position,
        gamma: i32,
    ) -> Option<Outcome> {
        if position.empties() <= shallow::MAX_EMPTIES + 1 {
            return None;
        }
        for index in 0..children.len() {
            self.table.prefetch(children.get(index).position);
        }
        for index in 0..children.len() {
            let child = children.get(index);
            let at_least = -i32::from(self.table.get(child.position).upper);
            if at_least > gamma {
                return Some((at_least, Some(child.square)));
            }
        }
        None
    }

    #[inline(always)]
    fn refine_order<const ROOM: usize>(
        &mut self,
        cpu: impl Instructions,
        children: &mut Children<ROOM>,
        position: Position,
        gamma: i32,
    ) -> Result<(), Interruption> {
        match &mut self.guide {
            _ if children.len() < 2 => {}
            Some(guide) if position.empties() >= POLICY_EMPTIES => {
                guide.rank(children, position, gamma, &mut self.poller)?;
            }
            None if position.empties() >= FORESIGHT_EMPTIES => {
                for index in 0..children.len() {
                    children.promote(index, presearch(cpu, children.get(index).position));
                    // Roughly its cost in nodes, which doubles with each empty square.
                    self.poller.spend(1 << (position.empties().min(22) - 11))?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::ops::ControlFlow;

    use flipside_rules::Board;

    use super::*;
    use crate::Solver;

    fn tree(cpu: impl Instructions, gamma: i32) -> (Result<i32, Interruption>, u64) {
        let board = "-XXXXXX---XOOOO--XOXXOOX-OOOOOOOOOOOXXOOOOOXXOOX--XXOO-----XXXX- X";
        let position = board.parse::<Board>().unwrap().position();
        let (mut solver, mut watcher) = (Solver::new(), |_| ControlFlow::Continue(()));
        let (table, cache, _) = solver.prepare(position.empties(), 1, &mut watcher).unwrap();
        let mut search = Search::new(table, cache, None, None, &mut watcher);
        (search.probe_with(cpu, position, gamma), search.shallow.nodes)
    }

    #[test]
    fn all_instructions_search_the_same_tree() {
        for gamma in [-41, -1, 9, 41] {
            let expected = tree(instructions::Baseline, gamma);
            if let Some(cpu) = instructions::Avx2::detect() {
                assert_eq!(tree(cpu, gamma), expected);
            }
            if let Some(cpu) = instructions::Avx512::detect() {
                assert_eq!(tree(cpu, gamma), expected);
            }
        }
    }
}
