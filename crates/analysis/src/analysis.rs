//! Every move of one position.

use flipside_player::{MoveFinding, Survey};
use flipside_rules::{Move, Position};
use serde::Serialize;

use crate::{Score, text};

/// What is known of a position. Scores are for the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    /// The best move found, which may be a pass. There is none once the game is over.
    #[serde(serialize_with = "text::optional")]
    pub best: Option<Move>,
    /// The position's worth.
    #[serde(flatten)]
    pub score: Score,
    /// How many simulations the search ran.
    pub simulations: u32,
    /// The principal variation. It runs to the end of the game if the position was solved.
    #[serde(serialize_with = "text::each")]
    pub line: Vec<Move>,
    /// The legal moves, the one with the best value first.
    pub moves: Vec<MoveAnalysis>,
}

/// What is known of one legal move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveAnalysis {
    /// The move.
    #[serde(rename = "move", serialize_with = "text::one")]
    pub played: Move,
    /// The simulations that went through it, those of earlier searches that were kept included.
    pub visits: u32,
    /// The evaluator's probability for it.
    pub prior: f32,
    /// Its worth for the side that plays it.
    #[serde(flatten)]
    pub score: Score,
    /// The move and the play that is expected to follow.
    #[serde(serialize_with = "text::each")]
    pub line: Vec<Move>,
}

impl Analysis {
    /// A thinker's survey of `position`, on both scales.
    pub fn of(position: Position, survey: Survey) -> Self {
        let describe = |MoveFinding { played, visits, prior, margin, bounds, line, .. }| {
            let score = Score::searched(margin, bounds).under(survey.value_target);
            MoveAnalysis { played, visits, prior, score, line }
        };
        let moves: Vec<_> = survey.moves.into_iter().map(describe).collect();
        let first = moves.first();
        Self {
            best: first.map(|best| best.played),
            score: first
                .map_or(Score::exactly(position.margin()).under(survey.value_target), |best| {
                    best.score
                }),
            simulations: survey.simulations,
            line: first.map(|best| best.line.clone()).unwrap_or_default(),
            moves,
        }
    }
}
