//! Nets, games and conversations for the tests of the commands that people and GUIs use.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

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

/// A running command, which is ended when this is dropped.
pub(crate) struct Conversation {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Conversation {
    pub(crate) fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut child = sandbox.command(arguments).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub(crate) fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    pub(crate) fn receive(&mut self) -> String {
        let mut line = String::new();
        assert!(self.stdout.read_line(&mut line).unwrap() > 0, "the command has ended");
        line.trim_end().to_owned()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
