//! Nets, runs and games to test with.

use flipside_net::{Checkpoint, Net, NetConfig, Progress};
use flipside_rules::{Game, Move, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::common::Sandbox;

pub(crate) const NET: &str = "net.flip";
/// Position 20 of the French Othello Federation's test set: h5 wins by 6, g6 loses by 2, f6 by 4
/// and h6 by 10.
pub(crate) const ENDGAME: &str =
    "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X";

/// A sandbox that holds an untrained net as [`NET`].
pub(crate) fn with_net() -> Sandbox {
    let (sandbox, net) = (Sandbox::new(), Net::random(&NetConfig::default(), 1).unwrap());
    Checkpoint::new(net, Progress::default()).save(&sandbox.path(NET)).unwrap();
    sandbox
}

/// A sandbox whose folder `run` keeps three untrained nets.
pub(crate) fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("run")).unwrap();
    (0..3).for_each(|generation| save_net(&sandbox, generation, generation.into()));
    sandbox
}

pub(crate) fn save_net(sandbox: &Sandbox, generation: u32, seed: u64) {
    let (mut config, mut progress) = (NetConfig::default(), Progress::default());
    (config.embedding_width, config.hidden) = (4, vec![16]);
    (progress.generation, progress.seconds) = (generation, 10.0 * f64::from(generation));
    let path = sandbox.path(format!("run/generation-{generation:06}.flip"));
    Checkpoint::new(Net::random(&config, seed).unwrap(), progress).save(&path).unwrap();
}

/// Whole random games from the tournament start, each with a pass.
pub(crate) fn games_with_passes() -> impl Iterator<Item = Game> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let games = std::iter::repeat_with(move || {
        let mut game = Game::new(Start::Tournament.board());
        while !game.is_over() {
            let square = game.position().legal_moves().choose(&mut rng);
            game.play(square.map_or(Move::Pass, Move::Place)).unwrap();
        }
        game
    });
    games.filter(|game| game.moves().contains(&Move::Pass))
}
