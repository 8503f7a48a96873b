//! Asking an engine for moves over the NBoard protocol, version 2.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_player::Clock;
use flipside_records::Record;
use flipside_rules::{Color, Game};

use super::process::{Failure, Process};
use crate::nboard::OWN_NAME;
use crate::times::written;

/// Says whether the engine reads fractions of a second. Only Flipside is known to: NTest would take
/// 1.250 for a minute and 250 seconds.
pub(super) fn greet(process: &mut Process, depth: u32, stop: &AtomicBool) -> Result<bool, Failure> {
    process.send("nboard 2");
    process.send(&format!("set depth {depth}"));
    process.send("ping 1");
    let mut has_fractions = false;
    loop {
        match &*process.read_line(stop)? {
            "pong 1" => return Ok(has_fractions),
            line => has_fractions |= line == OWN_NAME,
        }
    }
}

/// The mover's clock and its opponent's, as properties of GGF.
fn clock_properties(mover: Color, clocks: [Clock; 2], has_fractions: bool) -> String {
    // Zero would stand for no clock.
    let least = if has_fractions { Duration::from_millis(1) } else { Duration::from_secs(1) };
    let property = |(side, clock): (Color, Clock)| {
        let [left, increment] =
            [clock.left.max(least), clock.increment].map(|time| written(time, has_fractions));
        format!("T{}[{left}/{increment}]", if side == Color::Dark { 'B' } else { 'W' })
    };
    [mover, !mover].into_iter().zip(clocks).map(property).collect()
}

/// The engine's answer for the game's current position.
pub(super) fn choose(
    process: &mut Process,
    game: &Game,
    clocks: Option<[Clock; 2]>,
    has_fractions: bool,
    stop: &AtomicBool,
) -> Result<String, Failure> {
    // A bare board each time leaves no room to disagree about passes.
    let times =
        clocks.map(|clocks| clock_properties(game.board().to_move(), clocks, has_fractions));
    let ggf = Record::new(Game::new(game.board())).to_ggf();
    process.send(&format!(
        "set game {}",
        ggf.replacen("TY[", &(times.unwrap_or_default() + "TY["), 1)
    ));
    // Any further input would cut the search short.
    process.send("go");
    loop {
        if let Some(answer) = process.read_line(stop)?.strip_prefix("===") {
            // NTest puts slashes between the move, its value and its time, and Edax spaces.
            return Ok(answer.trim().split(['/', ' ', '\t']).take(1).collect());
        }
    }
}
