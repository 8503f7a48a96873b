//! One self-play game, played a leaf at a time so that many games can share an evaluation batch.

use flipside_mcts::{DirichletConfig, Evaluation, RootPolicy, Search};
use flipside_rules::{Move, Position, Square, SquareSet, Start};
use flipside_solver::Solver;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::record::{GameRecord, PROBABILITY_ONE};
use super::targets::{Ply, value_targets};
use crate::seeds::Generator;
use crate::{Config, RootSearch, SelfPlayConfig};

pub(super) struct GameInPlay<'a> {
    config: &'a Config,
    /// The simulations for each move.
    effort: u32,
    rng: Generator,
    position: Position,
    search: Search,
    is_searching: bool,
    /// If one side plays greedily, whether its plies are the even ones (0) or the odd.
    greedy_side: Option<usize>,
    record: GameRecord,
    plies: Vec<Ply>,
    policy: Vec<f32>,
    /// Of all the games that this has played.
    pub(super) simulations: u64,
}

impl<'a> GameInPlay<'a> {
    pub(super) fn new(config: &'a Config, effort: u32, rng: Generator) -> Self {
        let position = Start::Standard.board().position();
        let mut game = Self {
            config,
            effort,
            rng: rng.clone(),
            position,
            search: Search::new(config.selfplay.tree, position),
            is_searching: false,
            greedy_side: None,
            record: GameRecord::default(),
            plies: Vec::new(),
            policy: Vec::new(),
            simulations: 0,
        };
        game.restart(rng);
        game
    }

    /// Begins a new game, and plays its random opening.
    pub(super) fn restart(&mut self, rng: Generator) {
        let selfplay = &self.config.selfplay;
        self.rng = rng;
        self.record.start = match self.rng.random::<f32>() {
            draw if draw < selfplay.parallel_share => Start::Parallel,
            draw if draw < selfplay.parallel_share + selfplay.open_share => Start::Open,
            _ => Start::Standard,
        };
        self.position = self.record.start.board().position();
        for _ in 0..self.rng.random_range(0..=selfplay.random_plies) {
            let Some(square) = self.pick(self.position.legal_moves()) else { break };
            // A game that ended here would teach nothing.
            if !self.position.play(square).is_over() {
                self.place(square);
            }
        }
        let has_greedy_side = self.rng.random::<f32>() < selfplay.greedy_share;
        self.greedy_side = has_greedy_side.then(|| self.rng.random_range(0..2));
        self.search.reset(self.position);
    }

    /// Plays on until the net is needed, and returns the position to evaluate. `None` means that
    /// the game is over.
    pub(super) fn next_leaf(&mut self, solver: &mut Solver) -> Option<Position> {
        loop {
            if self.is_searching {
                if let Some(leaf) = self.search.next_leaf() {
                    return Some(leaf);
                }
                self.play_searched_move();
            }
            let mut legal = self.position.legal_moves();
            match legal.len() {
                0 if self.position.is_over() => return None,
                0 => {
                    self.plies.push(Ply::Pass);
                    self.position = self.position.pass();
                }
                1 => self.play_example(Ply::Forced, [1.0], legal.next()?),
                _ if self.position.empties() <= self.config.selfplay.solve_from => {
                    self.play_solved_move(solver);
                }
                _ => self.begin_search(),
            }
        }
    }

    pub(super) fn apply(&mut self, evaluation: &Evaluation) {
        self.search.apply(evaluation);
    }

    /// The record of a game that is over.
    pub(super) fn finish(&mut self) -> GameRecord {
        let (margin, lambda) = (self.position.margin(), self.config.selfplay.lambda);
        self.record.values = value_targets(&self.plies, self.worth(margin), lambda);
        let first_mover_is_next = (self.record.random_plies() + self.plies.len()).is_multiple_of(2);
        self.record.margin = if first_mover_is_next { margin } else { -margin } as i8;
        self.plies.clear();
        std::mem::take(&mut self.record)
    }

    fn worth(&self, margin: i32) -> f32 {
        self.config.selfplay.tree.value_target.value(margin)
    }

    fn begin_search(&mut self) {
        let Config { selfplay, gumbel, puct, .. } = self.config;
        let policy = match selfplay.search {
            RootSearch::Gumbel => RootPolicy::Gumbel(*gumbel),
            // The config's "puct" is AlphaZero's self-play, with noise at the root.
            RootSearch::Puct => {
                let is_early = self.record.squares.len() < puct.temperature_plies;
                let temperature = if is_early { puct.noise.temperature } else { 0.0 };
                RootPolicy::Dirichlet(DirichletConfig { temperature, ..puct.noise })
            }
        };
        self.search.set_position(self.position);
        self.search.begin(policy, self.effort, self.rng.random());
        self.is_searching = true;
    }

    fn play_searched_move(&mut self) {
        self.is_searching = false;
        self.simulations += u64::from(self.search.simulations());
        let mut policy = std::mem::take(&mut self.policy);
        let decision = self.search.decide(&mut policy).expect("the root was evaluated");
        let played = self.greedy_move().or_else(|| self.detour()).unwrap_or(decision.played);
        let ply = if played == decision.played { Ply::Searched } else { Ply::Detour };
        let Move::Place(square) = played else { unreachable!("a pass is not searched") };
        self.play_example(ply(decision.value), policy.iter().copied(), square);
        self.policy = policy;
    }

    fn greedy_move(&self) -> Option<Move> {
        self.greedy_side.filter(|&side| side == self.plies.len() % 2)?;
        let flips = |square: &Square| self.position.flips(*square).len();
        self.position.legal_moves().max_by_key(flips).map(Move::Place)
    }

    /// Now and then, a move drawn by its value. A search spends most of its time on moves that are
    /// a little worse than the best, so the net must know where they lead.
    fn detour(&mut self) -> Option<Move> {
        let SelfPlayConfig { detour_share, detour_temperature, .. } = self.config.selfplay;
        if self.rng.random::<f32>() >= detour_share {
            return None;
        }
        let (moves, best) = (self.search.moves(), self.search.value());
        let weight = |value: f32| ((value - best) / detour_temperature).min(50.0).exp();
        let drawn = moves.choose_weighted(&mut self.rng, |report| report.value.map_or(0.0, weight));
        drawn.ok().map(|report| report.played)
    }

    fn play_solved_move(&mut self, solver: &mut Solver) {
        let (margin, best) = solver.best_moves(self.position);
        let probability =
            |square| if best.contains(square) { 1.0 / best.len() as f32 } else { 0.0 };
        let square = self.pick(best).expect("one of the legal moves is best");
        self.play_example(
            Ply::Solved(self.worth(margin)),
            self.position.legal_moves().map(probability),
            square,
        );
    }

    /// Records the position's targets, and plays `square`.
    fn play_example(&mut self, ply: Ply, policy: impl IntoIterator<Item = f32>, square: Square) {
        self.plies.push(ply);
        self.record.policies.extend(
            policy.into_iter().map(|probability| (probability * PROBABILITY_ONE + 0.5) as u16),
        );
        self.place(square);
    }

    fn place(&mut self, square: Square) {
        self.record.squares.push(square.index() as u8);
        self.position = self.position.play(square);
    }

    fn pick(&mut self, mut squares: SquareSet) -> Option<Square> {
        squares.nth(self.rng.random_range(0..squares.len().max(1)))
    }
}
