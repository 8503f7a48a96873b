//! Recorded games, which a run may learn from before it plays its own.
//!
//! They stand in for self-play in the first generations, and so go through the same replay buffer.

use flipside_records::{Outcome, Record};
use flipside_rules::{Move, Square, SquareSet, Start, Symmetry};
use flipside_solver::Solver;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::seeds::{Purpose, generator};
use crate::selfplay::{GameRecord, PROBABILITY_ONE, Played};
use crate::threads::Threads;
use crate::{SelfPlayConfig, Training};

/// A game that can be learnt from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedGame {
    start: Start,
    /// By index, without passes.
    squares: Vec<u8>,
    /// The first mover's final lead in discs.
    margin: i8,
}

/// Why a game cannot be learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnusableGame {
    /// It stops early, and its record has no count of the discs.
    #[error("no result in discs")]
    NoResult,
    /// It has no moves.
    #[error("no moves")]
    NoMoves,
    /// It begins from none of the four starts.
    #[error("a set-up board")]
    SetUp,
}

/// How far a run has come through its recorded games.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// How many it began with.
    pub games: usize,
    /// Over all passes.
    read: usize,
    /// Whether self-play has begun.
    pub has_ended: bool,
}

impl RecordedGame {
    /// The most games that one run takes.
    pub const MAX_COUNT: usize = 3_000_000;

    /// The moves and the result of a record.
    ///
    /// # Errors
    /// If it has none, or begins from a board that was set up.
    pub fn of(Record { game, result, .. }: &Record) -> Result<Self, UnusableGame> {
        let first = game.start();
        let margin = match result {
            _ if game.is_over() => game.board().margin_for(first.to_move()),
            Some(outcome @ Outcome::Margin(lead)) if outcome.winner() == Some(first.to_move()) => {
                lead.saturating_abs()
            }
            Some(Outcome::Margin(lead)) => -lead.saturating_abs(),
            _ => return Err(UnusableGame::NoResult),
        };
        let turned_to = |start: Start| {
            let fits =
                |turn: &Symmetry| first.position().transformed(*turn) == start.board().position();
            Some((start, Symmetry::ALL.into_iter().find(fits)?))
        };
        let (start, turn) =
            Start::ALL.into_iter().find_map(turned_to).ok_or(UnusableGame::SetUp)?;
        let squares = game.moves().iter().filter_map(|played| played.square());
        let squares: Vec<_> = squares.map(|square| turn.square(square).index() as u8).collect();
        if squares.is_empty() {
            return Err(UnusableGame::NoMoves);
        }
        Ok(Self { start, squares, margin: margin.clamp(-64, 64) as i8 })
    }

    /// From `solve_from` empty squares on, the targets are exact. Earlier positions get the move
    /// that was played and the first exact value, so that no late blunder is blamed on them.
    fn with_targets(&self, config: &SelfPlayConfig, solver: &mut Solver) -> GameRecord {
        let Self { start, squares, margin } = self.clone();
        let mut record = GameRecord { start, squares, margin, ..GameRecord::default() };
        let (game, mut first_movers_lead) = (record.game(), i32::from(margin));
        let mut policies = Vec::new();
        for (board, played) in game.turns().rev() {
            let (position, Move::Place(square)) = (board.position(), played) else { continue };
            let sign = if board.to_move() == start.board().to_move() { 1 } else { -1 };
            let mut best = SquareSet::from(square);
            if position.empties() <= config.solve_from {
                let exact;
                (exact, best) = solver.best_moves(position);
                first_movers_lead = sign * exact;
            }
            record.values.push(config.tree.value_target.value(sign * first_movers_lead));
            let probability = move |square: Square| match best.contains(square) {
                true => (PROBABILITY_ONE / best.len() as f32) as u16,
                false => 0,
            };
            policies.push(position.legal_moves().map(probability));
        }
        record.values.reverse();
        record.policies = policies.into_iter().rev().flatten().collect();
        record
    }
}

impl Training {
    /// Has a training that has yet to begin learn from `games` before it plays its own, in their
    /// order. They should be [shuffled](Self::shuffle).
    pub fn begin_with(&mut self, games: Vec<RecordedGame>) {
        self.state.reading = Reading { games: games.len(), ..Reading::default() };
        self.recorded = games;
    }

    /// Puts recorded games in the order that the seed gives.
    pub fn shuffle(&self, games: &mut [RecordedGame]) {
        games.shuffle(&mut generator(self.config.seed, 0, Purpose::Shuffle));
    }

    /// Whether the next generation reads its games, and plays none.
    pub(crate) fn reads_recorded_games(&mut self) -> bool {
        let (records, progress) = (&self.config.records, self.state.progress);
        let budget_used =
            self.config.budget.share_used(progress.generation.into(), progress.seconds);
        if self.recorded_games_left() == 0 || budget_used >= records.budget_share.into() {
            (self.state.reading.has_ended, self.recorded) = (true, Vec::new());
        }
        !self.recorded.is_empty()
    }

    fn recorded_games_left(&self) -> usize {
        (self.recorded.len() * self.config.records.passes).saturating_sub(self.state.reading.read)
    }

    /// The next generation's, with their targets, unless none is left.
    pub(crate) fn read_recorded_games(&mut self, threads: &Threads<'_>) -> Option<Played> {
        let left = Some(self.recorded_games_left()).filter(|&left| left > 0)?;
        let (config, generation) = (&self.config, self.state.next_generation());
        let (games, reading) = (&self.recorded, &mut self.state.reading);
        let first = reading.read;
        reading.read += left.min(config.selfplay.games_in(generation));
        let first_pass = reading.read.min(games.len()).saturating_sub(first);
        self.learner.count_recorded_games(first_pass as u64);

        let with_targets = |solver: &mut Solver, index: usize| {
            let game = (!threads.host.is_stopped()).then(|| &games[index % games.len()])?;
            Some(game.with_targets(&config.selfplay, solver))
        };
        let games = (first..reading.read).into_par_iter().map_init(Solver::new, with_targets);
        Some(Played {
            games: threads.in_parallel(|| games.flatten().collect()),
            are_recorded: true,
            ..Played::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use flipside_mcts::margin_to_value;
    use flipside_rules::{Color, Game, Position};
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::Dataset;

    fn minimax(position: Position) -> i32 {
        let best = position.legal_moves().map(|square| -minimax(position.play(square))).max();
        let without_a_move =
            || if position.is_over() { position.margin() } else { -minimax(position.pass()) };
        best.unwrap_or_else(without_a_move)
    }

    #[test]
    fn targets_are_exact_near_the_end_and_the_first_exact_value_before() {
        let mut rng = generator(1, 1, Purpose::Shuffle);
        for start in Start::ALL.into_iter().cycle().take(40) {
            let mut game = Game::new(start.board());
            while let Some(square) = game.position().legal_moves().choose(&mut rng) {
                game.play(square).unwrap();
                game.pass_if_forced();
            }
            let recorded = RecordedGame::of(&Record::new(game.clone())).unwrap();
            let config = SelfPlayConfig { solve_from: 6, ..crate::Config::default().selfplay };
            let found = Dataset::of(&[recorded.with_targets(&config, &mut Solver::new())]).unwrap();
            let turns = game.turns().filter_map(|(board, played)| Some((board, played.square()?)));
            let turns: Vec<_> = turns.collect();
            let late = turns.iter().map(|turn| turn.0).find(|at| at.position().empties() <= 6);
            assert_eq!(found.value.len(), turns.len());
            for (at, (board, square)) in turns.into_iter().enumerate() {
                let position = board.position();
                let judged =
                    if position.empties() <= 6 { board } else { late.unwrap_or(game.board()) };
                let sign = if judged.to_move() == board.to_move() { 1 } else { -1 };
                let lead = sign * minimax(judged.position());
                assert_eq!(found.value[at], margin_to_value(lead));
                for legal in position.legal_moves() {
                    let is_target = match position.empties() {
                        ..=6 => -minimax(position.play(legal)) == lead,
                        _ => legal == square,
                    };
                    assert_eq!(found.policy[at][legal.index()] > 0.0, is_target);
                }
            }
        }
    }

    #[test]
    fn a_game_that_stops_early_needs_a_count_and_keeps_its_winner() {
        let of = |start: Start, result| {
            let mut record = Record::new(Game::from_transcript(start.board(), "f5d6").unwrap());
            record.result = result;
            RecordedGame::of(&record).map(|game| game.margin)
        };
        assert_eq!(of(Start::Tournament, Some(Outcome::Margin(8))), Ok(8));
        assert_eq!(of(Start::Standard, Some(Outcome::Margin(8))), Ok(-8));
        assert_eq!(of(Start::Standard, Some(Outcome::Margin(-2))), Ok(2));
        assert_eq!(of(Start::Standard, None), Err(UnusableGame::NoResult));
        let resigned = Some(Outcome::Win(Color::Dark));
        assert_eq!(of(Start::Standard, resigned), Err(UnusableGame::NoResult));
    }
}
