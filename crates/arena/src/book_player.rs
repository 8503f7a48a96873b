//! Any player with an opening book.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_book::{Book, Repertoire};
use flipside_player::Clock;
use flipside_rules::{Game, Square};

use crate::{Contestant, Player, PlayerError};

impl Contestant {
    /// The same contestant, which plays from `book` wherever that has a move.
    #[must_use]
    pub fn with_book(self, book: Arc<Book>) -> Self {
        let words = format!("a book of {} positions", book.len());
        let effort = self.effort().map_or(words.clone(), |effort| format!("{effort}, {words}"));
        Self::new(self.name().to_owned(), move || BookPlayer {
            repertoire: Repertoire::new(Arc::clone(&book), 0),
            player: self.player(),
        })
        .with_effort(effort)
    }
}

struct BookPlayer {
    repertoire: Repertoire,
    player: Box<dyn Player>,
}

impl Player for BookPlayer {
    fn new_game(&mut self, seed: u64) {
        self.repertoire = Repertoire::new(Arc::clone(self.repertoire.book()), seed);
        self.player.new_game(seed);
    }

    fn prepare(&mut self, stop: &AtomicBool) -> Result<(), PlayerError> {
        self.player.prepare(stop)
    }

    fn set_move_time(&mut self, time: Duration) {
        self.player.set_move_time(time);
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        let known = self.repertoire.choose(game.position());
        known.map_or_else(|| self.player.choose(game, stop), |known| Ok(known.square))
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        clocks: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        let known = self.repertoire.choose(game.position());
        known.map_or_else(
            || self.player.choose_on_clock(game, clocks, stop),
            |known| Ok(known.square),
        )
    }
}
