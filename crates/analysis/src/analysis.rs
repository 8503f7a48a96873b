//! Every move of one position.

use flipside_mcts::{Evaluator, Limit, MoveReport};
use flipside_rules::{Move, Position};
use flipside_solver::Cancelled;
use serde::Serialize;

use crate::analyst::watch;
use crate::{Analyst, Effort, Score, text};

/// What is known of a position. Scores are for the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The best move found, which may be a pass. There is none once the game is over.
    #[serde(serialize_with = "text::optional")]
    pub best: Option<Move>,
    /// The position's worth.
    #[serde(flatten)]
    pub score: Score,
    /// How many simulations the search ran.
    pub simulations: u32,
    /// The main line. It runs to the end of the game if the position was solved.
    #[serde(serialize_with = "text::each")]
    pub line: Vec<Move>,
    /// The legal moves, best first: by margin if the position was solved, and else by visits.
    pub moves: Vec<MoveAnalysis>,
}

/// What is known of one legal move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// The move.
    #[serde(rename = "move", serialize_with = "text::one")]
    pub played: Move,
    /// The simulations that went through it. An estimate from few is rough.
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

impl<E: Evaluator> Analyst<E> {
    /// Searches a position, and near the end solves each of its moves. If it is stopped, it gives
    /// what it has so far.
    pub fn analyze(
        &mut self,
        position: Position,
        effort: Effort,
        stop: impl Fn() -> bool,
    ) -> Analysis {
        let stop: &dyn Fn() -> bool = &stop;
        let simulations = self.think(position, effort.limit, stop);
        let searched = Score::searched(self.search.value(), self.search.bounds());
        let mut moves = self.searched_moves(position);
        if effort.solves(position)
            && let Ok(solved) = self.solved_moves(position, &moves, stop)
        {
            moves = solved;
        }
        let first = moves.first();
        Analysis {
            best: first.map(|best| best.played),
            score: first.map_or(searched, |best| best.score),
            simulations,
            line: first.map(|best| best.line.clone()).unwrap_or_default(),
            moves,
        }
    }

    /// Reads the root's moves from the tree, and takes one look at those that it never visited.
    fn searched_moves(&mut self, position: Position) -> Vec<MoveAnalysis> {
        let (best, mut reports) = (self.search.best_move(), self.search.moves());
        let rank = |report: &MoveReport| (Some(report.played) == best, report.visits);
        reports.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.prior.total_cmp(&a.prior)));
        let lines: Vec<_> = reports.iter().map(|one| self.search.line_after(one.played)).collect();
        let glance = Effort::new(Limit::Simulations(0), 0);
        let analyze = |(report, line): (MoveReport, _)| {
            let score = match report.value {
                Some(value) => Score::searched(value, report.bounds),
                None => -self.judge(position.play(report.played), glance, || false).score,
            };
            let MoveReport { played, visits, prior, .. } = report;
            MoveAnalysis { played, visits, prior, score, line }
        };
        reports.into_iter().zip(lines).map(analyze).collect()
    }

    fn solved_moves(
        &mut self,
        position: Position,
        searched: &[MoveAnalysis],
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<MoveAnalysis>, Cancelled> {
        let mut moves = searched.to_vec();
        for (played, margin) in self.solver.score_moves_with_progress(position, watch(stop))? {
            if let Some(solved) = moves.iter_mut().find(|one| one.played == played) {
                (solved.score, solved.line) = (Score::exactly(margin), vec![played]);
            }
        }
        moves.sort_by(|a, b| b.score.margin.total_cmp(&a.score.margin));
        if let Some(best) = moves.first_mut() {
            let mut position = position.play(best.played);
            while let Some(next) = self.solver.solve_with_progress(position, watch(stop))?.best {
                best.line.push(next);
                position = position.play(next);
            }
        }
        Ok(moves)
    }
}
