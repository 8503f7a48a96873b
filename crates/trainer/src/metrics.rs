//! What a run records of each generation.

use serde::{Deserialize, Serialize};

/// One generation's line in `metrics.jsonl`. Fields may be added, and none changes its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// The mean cross-entropy between the search's policy and the net's.
    pub policy_loss: f32,
    /// The mean squared error of the net's value.
    pub value_loss: f32,
    /// The dense layers' rate at the generation's last step.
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
    /// With gating, whether this generation's net took over self-play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promoted: Option<bool>,
}

/// An opening and how often it was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpeningShare {
    /// Its transcript, turned so that it begins with f5.
    pub moves: String,
    /// Its share of the games counted, from 0 to 1.
    pub share: f32,
}
