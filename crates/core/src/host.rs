//! What the method may ask of the program around it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::SelfPlay;

/// The program around a [generation](crate::Training::generation). The default never stops it, has
/// no clock and brings no games.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Ends the generation soon after it is set.
    pub stop: &'a AtomicBool,
    /// The time since any fixed moment. Only the metrics use it.
    pub clock: fn() -> Duration,
    /// Called before a game begins. It may [hand in](SelfPlay::take_in) games that were played elsewhere.
    pub before_game: &'a (dyn Fn(&SelfPlay<'_>) + Sync),
}

impl Default for Host<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { stop: &NEVER, clock: Duration::default, before_game: &|_| {} }
    }
}

impl Host<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
