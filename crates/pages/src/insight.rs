//! What a net in training has to show: a game against itself, and what it thinks of each square.

use flipside_core::{Config, Host, SelfPlay};
use flipside_evaluator::{ValueTarget, value_to_margin};
use flipside_inference::positions::varied_positions;
use flipside_net::{Device, Net};
use flipside_rules::{Square, Symmetry};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{CallError, GameSpec};

/// The squares are judged in the middle of so many aimless games, in which every one gets its turn.
const GAMES: usize = 16;
const EMPTIES: std::ops::Range<usize> = 16..52;

/// One of the host's nets.
#[derive(Debug, Deserialize)]
pub struct NetRequest {
    /// Its id.
    pub net: String,
}

/// A self-play `game`, and for each of the `squares` the discs by which a move there beats the mean move.
/// A net that counts no discs has none.
///
/// # Errors
/// If it is stopped.
pub fn insight(net: &Net, seed: u64, stop: &dyn Fn() -> bool) -> Result<Value, CallError> {
    let (mut evaluator, mut totals) = (net.evaluator(), [(0.0, 0.0_f32); 64]);
    for position in varied_positions(GAMES).filter(|at| EMPTIES.contains(&at.empties())) {
        if stop() {
            return Err(CallError::failure("the request was abandoned"));
        }
        let after = position.legal_moves().map(|square| (square, position.play(square)));
        let answerable = after.filter(|(_, next)| !next.legal_moves().is_empty());
        let worth = |(square, next)| {
            (square, -value_to_margin(evaluator.evaluate_one(next).bounded_value()))
        };
        let margins: Vec<(Square, f32)> = answerable.map(worth).collect();
        let mean = margins.iter().map(|(_, margin)| margin).sum::<f32>() / margins.len() as f32;
        for (square, margin) in margins {
            for symmetry in Symmetry::ALL {
                let (sum, count) = &mut totals[symmetry.square(square).index()];
                (*sum, *count) = (*sum + margin - mean, *count + 1.0);
            }
        }
    }
    let squares = totals.map(|(sum, count)| (count > 0.0).then(|| sum / count));
    let squares = (net.value_target() == ValueTarget::Margin).then_some(&squares[..]);

    let (mut config, device) = (Config::default(), Device::default());
    let plain =
        "selfplay = { random_plies = 0, greedy_share = 0, parallel_share = 0, open_share = 0 }
        workers.batch_games = 1";
    config.apply_toml(plain).map_err(CallError::failure)?;
    config.selfplay.tree.value_target = net.value_target();
    let selfplay = SelfPlay::batch(&config, net, &device, u32::MAX, seed);
    selfplay.work(1, &Host::default(), || {});
    Ok(json!({ "game": GameSpec::of(&selfplay.finish().games[0].game()), "squares": squares }))
}
