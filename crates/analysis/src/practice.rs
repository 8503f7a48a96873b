//! Exercises: another try at a mistake, and an even opening to start from.

use flipside_evaluator::{Evaluator, Limit};
use flipside_rules::{Board, Game, Move, Position};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use serde::Serialize;

use crate::review::loss_between;
use crate::{Analyst, Effort, Score, Verdict};

/// An opening ends at this many empty squares: eight moves after the centre is full.
const OPENING_EMPTIES: usize = 52;
const OPENING_EFFORT: Effort = Effort::new(Limit::Simulations(4_000), 0);
/// The largest lead, in discs, that counts as even.
const EVEN: f32 = 2.0;
/// An evaluator that finds nothing even gets the nearest of this many.
const OPENING_TRIES: usize = 100;

/// How a move compares with the best one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Attempt {
    /// The discs that it gives away, from 0 up, to a tenth.
    pub loss: f32,
    /// Whether that is proven.
    pub exact: bool,
    /// The mark that a review would give it. A good move has none.
    pub verdict: Option<Verdict>,
}

impl<E: Evaluator> Analyst<E> {
    /// Judges `tried` against `best` as a review does, unless one of them is illegal.
    pub fn attempt(
        &mut self,
        position: Position,
        best: Move,
        tried: Move,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Option<Attempt> {
        let mut worth = |candidate| {
            let next = position.is_legal(candidate).then(|| position.play(candidate))?;
            // What was searched for one of the two must not favour it.
            self.forget();
            Some(-Score::of(self.thinker().judge(next, effort, &stop)))
        };
        let rival = worth(best)?;
        let own = if tried == best { rival } else { worth(tried)? };
        Some(Attempt {
            loss: loss_between(rival, own),
            exact: rival.exact && own.exact,
            verdict: Verdict::of(rival, own),
        })
    }

    /// Random moves from `start` until there are twelve discs, after which neither side leads by
    /// more than two. All of its chance comes from `seed`.
    pub fn balanced_opening(&mut self, start: Board, seed: u64, stop: impl Fn() -> bool) -> Game {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut nearest = (f32::INFINITY, Game::new(start));
        for _ in 0..OPENING_TRIES {
            let mut game = Game::new(start);
            while game.position().empties() > OPENING_EMPTIES
                && let Some(square) = game.position().legal_moves().choose(&mut rng)
                && game.play(square).is_ok()
            {}
            self.forget();
            let lead = self.thinker().judge(game.position(), OPENING_EFFORT, &stop).margin.abs();
            if lead < nearest.0 {
                nearest = (lead, game);
            }
            if nearest.0 <= EVEN || stop() {
                break;
            }
        }
        nearest.1
    }
}
