//! Exact margins from a series of probes, on the calling thread.

use flipside_rules::{Move, Position, Square};

use crate::search::Search;
use crate::sharing::SharedProbe;
use crate::{Cancelled, Solution, SolveProgress, shallow};

/// One question about one position.
pub(crate) struct Root<'a> {
    pub(crate) position: Position,
    pub(crate) search: Search<'a>,
    pub(crate) shared: Option<&'a SharedProbe>,
}

impl Root<'_> {
    /// The exact margin.
    pub(crate) fn margin(&mut self, guess: Option<i32>) -> Result<i32, Cancelled> {
        let guess = match guess {
            Some(guess) => guess,
            None => self.ask_guide(self.position)?.unwrap_or(0),
        };
        close_in(guess, |gamma| {
            let found = self.probe(self.position, gamma)?;
            let SolveProgress { at_least, at_most, .. } = &mut self.search.poller.progress;
            *(if found > gamma { at_least } else { at_most }) = found;
            Ok(found)
        })
    }

    /// The exact margin and a move that reaches it.
    pub(crate) fn solve(&mut self, guess: Option<i32>) -> Result<Solution, Cancelled> {
        let margin = self.margin(guess)?;
        let known = match self.position.empties() {
            ..=shallow::MAX_EMPTIES => self.search.shallow.cache.get(self.position),
            _ => self.search.table.get(self.position),
        };
        let mut best = self.position.must_pass().then_some(Move::Pass);
        for square in known.best.into_iter().chain(self.position.legal_moves()) {
            if self.reaches(square, margin)? {
                best = Some(square.into());
                break;
            }
        }
        let nodes = self.search.poller.total_nodes(self.search.shallow.nodes);
        Ok(Solution { best, margin, nodes })
    }

    /// The mover's exact margin after each legal move.
    pub(crate) fn score_moves(&mut self) -> Result<Vec<(Move, i32)>, Cancelled> {
        let pass = self.position.must_pass().then_some(Move::Pass);
        let (mut scores, mut margin) = (Vec::new(), 0);
        for legal in self.position.legal_moves().map(Move::Place).chain(pass) {
            let next = self.position.play(legal);
            let guess = self.ask_guide(next)?.map_or(margin, |reply| -reply);
            margin = close_in(guess, |gamma| Ok(-self.probe(next, -gamma)?))?;
            let at_least = &mut self.search.poller.progress.at_least;
            *at_least = margin.max(*at_least);
            scores.push((legal, margin));
        }
        Ok(scores)
    }

    /// Whether taking `square` gives the mover at least `margin`.
    pub(crate) fn reaches(&mut self, square: Square, margin: i32) -> Result<bool, Cancelled> {
        Ok(-self.probe(self.position.play(square), 1 - margin)? >= margin)
    }

    fn ask_guide(&mut self, position: Position) -> Result<Option<i32>, Cancelled> {
        let Search { guide, poller, .. } = &mut self.search;
        let guess = guide
            .as_mut()
            .filter(|_| position.empties() > shallow::MAX_EMPTIES)
            .map(|guide| guide.guess(position, poller));
        guess.transpose().map_err(|_| Cancelled)
    }

    fn probe(&mut self, position: Position, gamma: i32) -> Result<i32, Cancelled> {
        if let Some(shared) = self.shared {
            shared.announce(position, gamma);
        }
        // Only a cancellation gets past the top node.
        self.search.probe(position, gamma).map_err(|_| Cancelled)
    }
}

/// Moves gamma away from `guess` until the probes enclose one margin. Small steps are best: a
/// probe far from the margin is cheap, and one that overshoots is wasted.
fn close_in(
    guess: i32,
    mut probe: impl FnMut(i32) -> Result<i32, Cancelled>,
) -> Result<i32, Cancelled> {
    let (mut lower, mut upper, mut aim) = (-64, 64, guess);
    while lower < upper {
        let gamma = (aim | 1).clamp(lower + 1, upper - 1);
        let found = probe(gamma)?;
        if found > gamma {
            (lower, aim) = (found, found);
        } else {
            (upper, aim) = (found, found - 1);
        }
    }
    Ok(lower)
}
