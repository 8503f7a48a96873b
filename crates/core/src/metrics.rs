//! What a run records of each generation.

use std::collections::BTreeMap;

use flipside_net::Progress;
use flipside_rules::{Square, Start, Symmetry};
use serde::{Deserialize, Serialize};

use crate::selfplay::{GameRecord, Played};

const FORMAT_VERSION: u32 = 1;
const OPENING_PLIES: usize = 4;
const OPENINGS_LISTED: usize = 5;

/// One generation's line in `metrics.jsonl`. Fields may be added, and none changes its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// The version of this line's format.
    #[serde(default)]
    pub format_version: u32,
    /// The generation, from 1.
    pub generation: u32,
    /// Self-play games so far.
    pub games: u64,
    /// Positions to learn from so far.
    pub positions: u64,
    /// Wall time so far.
    pub seconds: f64,
    /// This generation's time in work that only one thread can do.
    #[serde(default)]
    pub serial_seconds: f64,
    /// When the generation ended, in seconds since 1970.
    #[serde(default)]
    pub unix_time: f64,
    /// The mean cross-entropy between the search's policy and the net's.
    pub policy_loss: f32,
    /// The mean squared error of the net's value.
    pub value_loss: f32,
    /// AdamW's rate at the generation's last step.
    #[serde(default)]
    pub learning_rate: f32,
    /// This generation's games over its wall time.
    #[serde(default)]
    pub games_per_second: f64,
    /// This generation's simulations over its wall time.
    #[serde(default)]
    pub simulations_per_second: f64,
    /// The mean number of discs placed in a game.
    #[serde(default)]
    pub mean_game_length: f32,
    /// The first mover's score, from 0 to 1, with a draw as half a win.
    #[serde(default)]
    pub first_mover_score: f32,
    /// The lines that the search chose most often in games without random opening moves.
    #[serde(default)]
    pub openings: Vec<OpeningShare>,
    /// Elo above the monitor's baselines, in the generations that played them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// Half of its 95% interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_error: Option<f64>,
    /// Elo on the same scale, from matches against the run's own earlier nets. It goes on rising
    /// once the baselines are beaten.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub self_rating: Option<f64>,
    /// Half of its 95% interval, with the errors of the earlier nets' ratings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub self_rating_error: Option<f64>,
    /// With gating, whether this generation's net took over self-play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promoted: Option<bool>,
    /// The recorded games that this generation read in place of self-play, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded_games: Option<u64>,
    /// The games that each worker gave this generation. The trainer played the rest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub games_by_worker: BTreeMap<String, u64>,
    /// What became of all that workers have handed in so far, once they have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker_games: Option<WorkerGames>,
}

/// What became of the games that workers have handed in. Each is counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkerGames {
    /// Added to the replay buffer.
    pub taken_in: u64,
    /// Played by too old a net, or still waiting when the run ended.
    pub stale: u64,
    /// In batches that were damaged or foreign.
    pub set_aside: u64,
}

/// An opening and how often it was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpeningShare {
    /// Its transcript, turned so that it begins with f5.
    pub moves: String,
    /// Its share of the games counted, from 0 to 1.
    pub share: f32,
}

impl Metrics {
    /// All that follows from a generation's games.
    pub(crate) fn of_games(progress: Progress, played: &Played) -> Self {
        let games = &played.games;
        let mean = |measure: fn(&GameRecord) -> f32| {
            games.iter().map(measure).sum::<f32>() / games.len() as f32
        };
        Self {
            format_version: FORMAT_VERSION,
            generation: progress.generation,
            games: progress.games,
            positions: progress.positions,
            seconds: progress.seconds,
            mean_game_length: mean(|game| game.squares.len() as f32),
            first_mover_score: mean(|game| f32::from(game.margin.signum() + 1) / 2.0),
            openings: favourite_openings(games),
            recorded_games: played.are_recorded.then_some(games.len() as u64),
            ..Self::default()
        }
    }
}

fn favourite_openings(games: &[GameRecord]) -> Vec<OpeningShare> {
    let chosen =
        games.iter().filter(|game| game.start == Start::Standard && game.random_plies() == 0);
    let mut counts = BTreeMap::<String, u32>::new();
    chosen.filter_map(opening).for_each(|moves| *counts.entry(moves).or_default() += 1);
    let total: u32 = counts.values().sum();
    let share = |(moves, count)| OpeningShare { moves, share: count as f32 / total as f32 };
    let mut openings: Vec<_> = counts.into_iter().map(share).collect();
    openings.sort_by(|a, b| b.share.total_cmp(&a.share));
    openings.truncate(OPENINGS_LISTED);
    openings
}

/// The first moves, under the symmetry of the start that makes the first of them f5.
fn opening(game: &GameRecord) -> Option<String> {
    let start = game.start.board().position();
    let squares = game.squares.iter().filter_map(|&index| Square::from_index(index.into()));
    let turned = |symmetry: Symmetry| -> String {
        squares
            .clone()
            .take(OPENING_PLIES)
            .map(|square| symmetry.square(square).to_string())
            .collect()
    };
    let symmetries = Symmetry::ALL.into_iter().filter(|&turn| start.transformed(turn) == start);
    symmetries.map(turned).find(|moves| moves.starts_with("f5"))
}
