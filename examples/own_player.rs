//! Matches a player of your own against a checkpoint.
//!
//! `cargo run --release --example own_player -- checkpoints/builtin.flip`

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use flipside_arena::{Contestant, Match, Player, PlayerError, SearchSettings, generate_openings};
use flipside_mcts::Limit;
use flipside_net::Checkpoint;
use flipside_rules::{Game, Square, SquareSet, Start};

/// Takes a corner if it can, and else flips as little as it can.
struct Miser;

impl Player for Miser {
    fn choose(&mut self, game: &Game, _stop: &AtomicBool) -> Result<Square, PlayerError> {
        let position = game.position();
        let cost =
            |&square: &Square| (!SquareSet::CORNERS.contains(square), position.flips(square).len());
        position.legal_moves().min_by_key(cost).ok_or_else(|| PlayerError::new("has no move"))
    }
}

fn main() -> anyhow::Result<()> {
    let file = std::env::args().nth(1).context("name a checkpoint file")?;
    let net = Checkpoint::load(Path::new(&file))?.net;
    let opponent =
        SearchSettings::new(Limit::Simulations(50)).contestant(&file, move || net.evaluator());

    let openings = generate_openings(Start::Standard, 50, 1);
    let (player, stop) = (Contestant::new("miser", || Miser), AtomicBool::new(false));
    let tally = Match::new(&openings).play(&player, &opponent, &stop, |_, _| {}).tally;
    println!(
        "Against {file}: {} won, {} drawn, {} lost",
        tally.wins(),
        tally.draws(),
        tally.losses()
    );
    Ok(())
}
