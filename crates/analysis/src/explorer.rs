//! The opening explorer: each move of a position, in a book and in people's games.

use std::cmp::Reverse;
use std::sync::Arc;

use flipside_book::Book;
use flipside_records::opening_name;
use flipside_rules::{Color, Position, Square};
use serde::{Deserialize, Serialize};

use crate::collection::Images;
use crate::{CollectedGame, Collection, Score, text};

/// Whose moves count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Whose {
    /// Everybody's.
    #[default]
    All,
    /// Those that this player made.
    By(String),
    /// Those that were made against this player.
    Against(String),
}

/// One legal move. Moves that are mirror images of each other have the same figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExploredMove {
    /// The move.
    #[serde(rename = "move", serialize_with = "text::one")]
    pub square: Square,
    /// The name of the opening that it leads to.
    pub opening: Option<&'static str>,
    /// The book's margin for the mover, if the book has the position and counts discs.
    pub margin: Option<f32>,
    /// The book's opinion on both scales, if it has the position.
    #[serde(skip)]
    pub book: Option<Score>,
    /// The games in which it was played here.
    pub games: u64,
    /// Those that the mover won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that the mover lost. Any others have no result.
    pub losses: u64,
    /// The mover's share of the points in the games with a result, if there is any.
    pub score: Option<f64>,
}

/// A game that played on from the position.
#[derive(Clone, Copy, Debug)]
pub struct Sighting<'a> {
    /// The place of its collection among those that were explored.
    pub collection: usize,
    /// The game.
    pub game: &'a CollectedGame,
    /// The canonical position after its move.
    reached: Position,
    mover: Color,
}

/// What a book and some games say of one position.
#[derive(Clone, Debug)]
pub struct Exploration<'a> {
    position: Position,
    /// The legal moves, the book's best first, or outside it the most played.
    pub moves: Vec<ExploredMove>,
    sightings: Vec<Sighting<'a>>,
}

impl<'a> Exploration<'a> {
    /// Games count if they reach the position in any orientation, by any order of moves.
    pub fn of(
        position: Position,
        book: Option<&Book>,
        collections: impl IntoIterator<Item = &'a Collection>,
        whose: &Whose,
    ) -> Self {
        let images = Images::of(position);
        let each = collections.into_iter().enumerate();
        let sightings =
            each.flat_map(|(place, one)| sightings(place, one, &images, whose)).collect();
        let mut exploration = Self { position, moves: Vec::new(), sightings };
        let known = book.map(|book| book.moves(position)).unwrap_or_default();
        let describe = |square| {
            let known = known.iter().find(|one| one.square == square);
            exploration
                .describe(square, known.zip(book).map(|(one, book)| Score::in_book(one, book)))
        };
        let mut moves = Vec::from_iter(position.legal_moves().map(describe));
        moves.sort_by_key(|one| Reverse(one.games));
        let worth = |one: &ExploredMove| one.book.map_or(0.0, |score| score.margin);
        moves.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        exploration.moves = moves;
        exploration
    }

    /// The games in which this move was played here, or else any move, in their collections' order.
    pub fn games(&self, square: Option<Square>) -> impl DoubleEndedIterator<Item = &Sighting<'a>> {
        let reached = square.map(|square| self.position.play(square).canonical());
        self.sightings
            .iter()
            .filter(move |one| reached.is_none_or(|reached| one.reached == reached))
    }

    fn describe(&self, square: Square, book: Option<Score>) -> ExploredMove {
        let [mut games, mut wins, mut draws, mut losses] = [0; 4];
        for Sighting { game, mover, .. } in self.games(Some(square)) {
            games += 1;
            match game.result.map(|result| result.winner()) {
                Some(Some(winner)) if winner == *mover => wins += 1,
                Some(Some(_)) => losses += 1,
                Some(None) => draws += 1,
                None => {}
            }
        }
        let decided = wins + draws + losses;
        let score = (decided > 0).then(|| (2 * wins + draws) as f64 / (2 * decided) as f64);
        let (opening, margin) =
            (opening_name(self.position.play(square)), book.and_then(Score::discs));
        ExploredMove { square, opening, margin, book, games, wins, draws, losses, score }
    }
}

fn sightings<'a>(
    place: usize,
    collection: &'a Collection,
    images: &Images,
    whose: &Whose,
) -> Vec<Sighting<'a>> {
    let spellings = match whose {
        Whose::All => Vec::new(),
        Whose::By(name) | Whose::Against(name) => collection.spellings_of(name),
    };
    let sighting = |game: &'a CollectedGame| {
        let (board, square) = game.move_in(images)?;
        let is_named = |side| {
            let name = if side == Color::Dark { &game.dark } else { &game.light };
            name.as_ref().is_some_and(|name| spellings.iter().any(|one| Arc::ptr_eq(one, name)))
        };
        let mover = board.to_move();
        let counts = match whose {
            Whose::All => true,
            Whose::By(_) => is_named(mover),
            Whose::Against(_) => is_named(!mover),
        };
        let reached = counts.then(|| board.position().play(square).canonical())?;
        Some(Sighting { collection: place, game, reached, mover })
    };
    collection.games().iter().filter_map(sighting).collect()
}
