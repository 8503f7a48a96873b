//! Asking an engine for moves over the NBoard protocol, version 2.

use std::sync::atomic::AtomicBool;

use flipside_records::Record;
use flipside_rules::Game;

use super::process::{Failure, Process};

pub(super) fn greet(process: &mut Process, depth: u32, stop: &AtomicBool) -> Result<(), Failure> {
    process.send("nboard 2");
    process.send(&format!("set depth {depth}"));
    process.send("ping 1");
    while process.read_line(stop)? != "pong 1" {}
    Ok(())
}

/// The engine's answer for the game's current position.
pub(super) fn choose(
    process: &mut Process,
    game: &Game,
    stop: &AtomicBool,
) -> Result<String, Failure> {
    // A bare board each time leaves no room to disagree about passes.
    process.send(&format!("set game {}", Record::new(Game::new(game.board())).to_ggf()));
    // Any further input would cut the search short.
    process.send("go");
    loop {
        if let Some(answer) = process.read_line(stop)?.strip_prefix("===") {
            // NTest puts slashes between the move, its value and its time, and Edax spaces.
            return Ok(answer.trim().split(['/', ' ', '\t']).take(1).collect());
        }
    }
}
