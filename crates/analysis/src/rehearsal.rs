//! Rehearsing a line of a book.

use flipside_book::Book;
use flipside_rules::{Game, Move, Square, Symmetry};

use crate::Score;
use crate::review::loss_between;

/// The game, and then the book's best moves until `moves` discs have been placed or the book ends.
pub fn book_line(book: &Book, mut game: Game, moves: usize) -> Game {
    while game.start().position().empties() - game.position().empties() < moves {
        game.pass_if_forced();
        let Some(best) = book.moves(game.position()).first().map(|best| best.square) else { break };
        game.play(best).expect("a book has only legal moves");
    }
    game
}

/// How a move compares with that of a line.
#[derive(Clone, Debug, PartialEq)]
pub enum Recital {
    /// It is the line's move, or a mirror image of that. This is the line as it then goes on.
    Right(Game),
    /// The book finds it about equal to its best, but it leaves the line.
    AlsoGood,
    /// It leaves the line. If the book can say so, it is this many discs worse than its best.
    Wrong(Option<f32>),
}

/// Judges a legal move in place of the line's own after `ply` moves and passes. There is no verdict
/// if the line has no move there.
pub fn recite(book: &Book, line: &Game, ply: usize, tried: Square) -> Option<Recital> {
    let (board, own) = line.turns().nth(ply)?;
    let (position, own) = (board.position(), own.square()?);
    let mirrors = |symmetry: &Symmetry| {
        position.transformed(*symmetry) == position && symmetry.square(own) == tried
    };
    if let Some(symmetry) = Symmetry::ALL.into_iter().find(mirrors) {
        let mut turned = Game::new(line.start());
        for (index, &played) in line.moves().iter().enumerate() {
            let mirrored = played.square().map_or(Move::Pass, |at| symmetry.square(at).into());
            turned.play(if index < ply { played } else { mirrored }).ok()?;
        }
        return Some(Recital::Right(turned));
    }
    let moves = book.moves(position);
    let known = moves.first().zip(moves.iter().find(|one| one.square == tried));
    let scores = known.map(|(best, own)| (Score::in_book(best, book), Score::in_book(own, book)));
    Some(match scores {
        Some((best, own)) if loss_between(best, own) < Book::ABOUT_EQUAL => Recital::AlsoGood,
        Some((best, own)) => Recital::Wrong(best.discs().map(|_| loss_between(best, own))),
        None => Recital::Wrong(None),
    })
}
