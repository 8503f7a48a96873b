//! Many games in little memory, and finding a position in them.

use std::collections::HashSet;
use std::sync::Arc;

use flipside_records::{Outcome, Record};
use flipside_rules::{Board, Game, Move, Position, Square, SquareSet, Symmetry};

/// The games of a file, at about 200 bytes each.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    games: Vec<CollectedGame>,
    /// Each name, event and date is kept once.
    texts: HashSet<Arc<str>>,
}

/// One game of a [`Collection`].
#[derive(Clone, Debug)]
pub struct CollectedGame {
    /// Its place in its file, from 1.
    pub number: usize,
    pub(crate) result: Option<Outcome>,
    pub(crate) dark: Option<Arc<str>>,
    pub(crate) light: Option<Arc<str>>,
    event: Option<Arc<str>>,
    date: Option<Arc<str>>,
    start: Board,
    squares: Box<[Square]>,
}

impl Collection {
    /// Adds the game that has this number in its file.
    pub fn add(&mut self, number: usize, record: Record) {
        let Record { game, dark, light, result, event, date } = record;
        let [dark, light, event, date] = [dark, light, event, date].map(|text| {
            let text = Arc::<str>::from(text?);
            self.texts
                .get(&text)
                .cloned()
                .or_else(|| self.texts.insert(text.clone()).then_some(text))
        });
        let (start, squares) =
            (game.start(), game.moves().iter().filter_map(|one| one.square()).collect());
        self.games.push(CollectedGame { number, result, dark, light, event, date, start, squares });
    }

    /// Its games, in their file's order.
    pub fn games(&self) -> &[CollectedGame] {
        &self.games
    }

    /// Each spelling of a player's name, once.
    pub fn players(&self) -> HashSet<&str> {
        self.games
            .iter()
            .flat_map(|game| [&game.dark, &game.light])
            .flatten()
            .map(|name| &**name)
            .collect()
    }

    /// The spellings of one name, among the few texts and not the many games.
    pub(crate) fn spellings_of(&self, name: &str) -> Vec<&Arc<str>> {
        self.texts.iter().filter(|text| is_same_name(text, name)).collect()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let of_games = self.games.iter().map(|game| size_of_val(game) + game.squares.len());
        of_games.chain(self.texts.iter().map(|text| 48 + text.len())).sum()
    }
}

/// Whether two names differ only in case and in the spaces around them.
pub fn is_same_name(first: &str, second: &str) -> bool {
    let letters = |name| str::trim(name).chars().flat_map(char::to_lowercase);
    letters(first).eq(letters(second))
}

/// A position in all eight orientations.
pub(crate) struct Images {
    positions: [Position; 8],
    empty_squares: [SquareSet; 8],
}

impl Images {
    pub(crate) fn of(position: Position) -> Self {
        let positions = Symmetry::ALL.map(|symmetry| position.transformed(symmetry));
        Self { positions, empty_squares: positions.map(Position::empty_squares) }
    }
}

impl CollectedGame {
    /// The game as it was read.
    pub fn record(&self) -> Record {
        let mut game = Game::new(self.start);
        for &square in &self.squares {
            game.play_inferring_pass(square).expect("it was legal when it was added");
        }
        let text = |text: &Option<Arc<str>>| text.as_deref().map(str::to_owned);
        let (dark, light) = (text(&self.dark), text(&self.light));
        Record {
            game,
            dark,
            light,
            result: self.result,
            event: text(&self.event),
            date: text(&self.date),
        }
    }

    /// The board on which it reached one of the images and played on, and the square that it took.
    pub(crate) fn move_in(&self, images: &Images) -> Option<(Board, Square)> {
        let placed = self.start.position().empties().checked_sub(images.empty_squares[0].len())?;
        let (&next, before) = self.squares.get(..=placed)?.split_last()?;
        // The squares alone rule out most games, and need no flips.
        let empty =
            self.start.position().empty_squares() & !SquareSet::from_iter(before.iter().copied());
        if !images.empty_squares.contains(&empty) {
            return None;
        }
        let board =
            before.iter().fold(self.start, |board, &square| with_mover(board, square).play(square));
        let board = with_mover(board, next);
        images.positions.contains(&board.position()).then_some((board, next))
    }
}

/// The board after the pass, if there was one before this legal move.
fn with_mover(board: Board, square: Square) -> Board {
    let position = board.position();
    let has_passed = position.flips(square).is_empty() && position.must_pass();
    if has_passed { board.play(Move::Pass) } else { board }
}
