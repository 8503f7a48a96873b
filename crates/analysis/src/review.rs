//! What each move of a game cost.

use std::fmt;

use flipside_evaluator::Evaluator;
use flipside_records::{Mark, Note};
use flipside_rules::{Board, Color, Game, Move};
use serde::{Deserialize, Serialize};

use crate::{Analyst, Effort, Phase, Score, text};

/// How bad a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// About 3 discs given away in an even game.
    Inaccuracy,
    /// About 6 discs in an even game, or a proven win or draw let slip.
    Mistake,
    /// About 12 discs in an even game.
    Blunder,
}

impl Verdict {
    /// Judges by value and not by discs, since a few discs matter little once a game is decided.
    pub(crate) fn of(best: Score, played: Score) -> Option<Self> {
        let outcome = |score: Score| (score.margin as i32).signum();
        let slipped = best.exact && played.exact && outcome(played) < outcome(best);
        match best.value - played.value {
            0.53.. => Some(Self::Blunder),
            0.29.. => Some(Self::Mistake),
            _ if slipped => Some(Self::Mistake),
            0.14.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Inaccuracy => Self::Dubious,
            Verdict::Mistake => Self::Bad,
            Verdict::Blunder => Self::VeryBad,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        })
    }
}

/// What a move gives away. Less than a tenth of a disc is noise.
pub(crate) fn loss_between(best: Score, played: Score) -> f32 {
    ((best.margin - played.margin).max(0.0) * 10.0).round() / 10.0
}

/// One move or pass, beside the best that there was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ReviewedMove {
    /// Its place in the game, from 1. Passes count.
    pub ply: usize,
    /// Its number as players count, without passes. A pass has none.
    pub number: Option<usize>,
    /// The part of the game in which it was played.
    pub phase: Phase,
    /// Who played it.
    #[serde(serialize_with = "text::one")]
    pub color: Color,
    /// The move.
    #[serde(rename = "move", serialize_with = "text::one")]
    pub played: Move,
    /// The best move found, which is the move itself unless another is better.
    #[serde(serialize_with = "text::one")]
    pub best: Move,
    /// The discs that it gave away, from 0 up, to a tenth.
    pub loss: f32,
    /// Whether `best` and `loss` are proven.
    pub exact: bool,
    /// How bad that is, if it is worth a mark.
    pub verdict: Option<Verdict>,
    /// The mover's prospects after it.
    pub after: Score,
}

impl ReviewedMove {
    /// What a saved game says of it.
    pub fn note(&self) -> Note {
        let lead = self.after.margin;
        let better = (self.best != self.played).then_some((self.best, lead + self.loss));
        Note { lead, exact: self.exact, mark: self.verdict.map(Mark::from), better }
    }

    /// Light's prospects after the move.
    pub fn light_score(&self) -> Score {
        if self.color == Color::Light { self.after } else { -self.after }
    }
}

/// A game's moves with what each cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// Light's prospects before the first move.
    pub light_start: Score,
    /// One entry for each of the game's moves, passes included.
    pub moves: Vec<ReviewedMove>,
}

impl Review {
    /// The moves that have a verdict, worst first.
    pub fn mistakes(&self) -> Vec<&ReviewedMove> {
        let mut marked: Vec<_> = self.moves.iter().filter(|one| one.verdict.is_some()).collect();
        marked.sort_by(|a, b| b.verdict.cmp(&a.verdict).then(b.loss.total_cmp(&a.loss)));
        marked
    }

    /// The discs that one side gave away in all.
    pub fn total_loss(&self, color: Color) -> f32 {
        self.moves.iter().filter(|one| one.color == color).fold(0.0, |sum, one| sum + one.loss)
    }
}

impl<E: Evaluator> Analyst<E> {
    /// Compares each move with the best one, and keeps its search from each position to the next.
    /// It returns `None` if it is stopped.
    pub fn review(
        &mut self,
        game: &Game,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Option<Review> {
        let thinker = self.thinker();
        thinker.forget();
        let mut judge = |board: Board| thinker.judge(board.position(), effort, &stop);
        let mut before = judge(game.start());
        let light_begins = game.start().to_move() == Color::Light;
        let light_start = if light_begins { Score::of(before) } else { -Score::of(before) };
        let mut moves = Vec::new();
        for (ply, (board, played)) in (1..).zip(game.turns()) {
            let favorite = before.best.unwrap_or(played);
            let reached = |one| board.play(one).position().canonical();
            let rival =
                (reached(favorite) != reached(played)).then(|| match Score::of(before).exact {
                    true => Score::of(before),
                    // Searching both moves alike keeps a difference in depth from counting as a loss.
                    false => -Score::of(judge(board.play(favorite))),
                });
            // The game's own line comes last, so that its search is the one that is kept.
            let next = judge(board.play(played));
            let (rival, after) = (rival.unwrap_or(-Score::of(next)), -Score::of(next));
            if stop() {
                return None;
            }
            let loss = loss_between(rival, after);
            let placed_before = game.start().position().empties() - board.position().empties();
            moves.push(ReviewedMove {
                ply,
                number: played.square().map(|_| placed_before + 1),
                phase: Phase::of(board.position()),
                color: board.to_move(),
                played,
                best: if loss > 0.0 { favorite } else { played },
                loss,
                exact: Score::of(before).exact && after.exact,
                verdict: Verdict::of(rival, after),
                after,
            });
            before = next;
        }
        Some(Review { light_start, moves })
    }
}
