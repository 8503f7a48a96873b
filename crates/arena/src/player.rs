//! What it takes to sit at the board.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_player::Clock;
use flipside_rules::{Game, IllegalMove, Square};

/// Anything that chooses moves.
pub trait Player: Send {
    /// Forgets earlier games. If all of a player's chance comes from `seed`, its matches repeat
    /// exactly on any number of threads.
    fn new_game(&mut self, seed: u64) {
        let _ = seed;
    }

    /// Does whatever must come before the next move and is no thinking, such as starting a program.
    /// A match calls it before each [`choose`](Self::choose), which must also work without it.
    ///
    /// # Errors
    /// As [`choose`](Self::choose).
    fn prepare(&mut self, stop: &AtomicBool) -> Result<(), PlayerError> {
        let _ = stop;
        Ok(())
    }

    /// Asks for each move from now on to take at most this long. A player with a fixed effort, such
    /// as a baseline, ignores it.
    fn set_move_time(&mut self, time: Duration) {
        let _ = time;
    }

    /// A move for the side to move, which has at least one: the caller plays passes.
    ///
    /// Moves may have been added to `game` or taken back since the last call. Once `stop` is set,
    /// the answer no longer matters and should come soon.
    ///
    /// # Errors
    /// If the player [resigns](PlayerError::resignation), which loses the game, or cannot go on. That
    /// forfeits it, as an illegal move does.
    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError>;

    /// As [`choose`](Self::choose), with its own clock and then its opponent's. By default it pays
    /// them no heed, and may lose on time.
    ///
    /// # Errors
    /// As [`choose`](Self::choose).
    fn choose_on_clock(
        &mut self,
        game: &Game,
        clocks: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        let _ = clocks;
        self.choose(game, stop)
    }
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn new_game(&mut self, seed: u64) {
        (**self).new_game(seed);
    }

    fn prepare(&mut self, stop: &AtomicBool) -> Result<(), PlayerError> {
        (**self).prepare(stop)
    }

    fn set_move_time(&mut self, time: Duration) {
        (**self).set_move_time(time);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        (**self).choose(game, stop)
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        clocks: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        (**self).choose_on_clock(game, clocks, stop)
    }
}

/// Why a player gave no move. It reads on from the player's name, as in "gave no answer in 10s".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlayerError(String);

impl PlayerError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The player gives the game up.
    pub fn resignation() -> Self {
        Self::new("resigned")
    }

    pub(crate) fn out_of_time() -> Self {
        Self::new("ran out of time")
    }

    /// The player was asked for a move where it has none.
    pub fn no_move() -> Self {
        Self::new("was asked for a move where it has none")
    }

    pub(crate) fn illegal(cause: IllegalMove) -> Self {
        Self(format!("played an illegal move: {cause}"))
    }
}

/// A name, and a way to make a [`Player`] for each thread that needs one.
#[derive(Clone)]
pub struct Contestant {
    name: String,
    effort: Option<String>,
    make: Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>,
}

impl Contestant {
    /// The contestant whose players come from `make`.
    pub fn new<P: Player + 'static>(
        name: impl Into<String>,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), effort: None, make: Arc::new(move || Box::new(make())) }
    }

    /// The same contestant under another name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same contestant, which says how hard it thinks.
    #[must_use]
    pub fn with_effort(self, effort: impl fmt::Display) -> Self {
        Self { effort: Some(effort.to_string()), ..self }
    }

    /// For a net, its search and its solver in words.
    pub fn effort(&self) -> Option<&str> {
        self.effort.as_deref()
    }

    /// What results and errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A fresh player.
    pub fn player(&self) -> Box<dyn Player> {
        (self.make)()
    }
}

impl fmt::Debug for Contestant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Contestant").field(&self.name).finish()
    }
}
