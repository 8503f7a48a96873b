//! Opening books.

use std::sync::atomic::AtomicBool;

use flipside_book::{Book, Source};
use flipside_evaluator::{Evaluation, Evaluator, ValueTarget};
use flipside_player::{MIN_MEMORY, Thinker};
use flipside_rules::{Game, Position, Start};

use crate::{Target, payload};

const SIMULATIONS: u32 = 8;

pub(crate) const BOOKS: Target = Target { name: "books", check, seeds };

struct NoOpinion;

impl Evaluator for NoOpinion {
    fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
        evaluations.fill(Evaluation::flat(0.0));
    }
}

fn grow(book: &mut Book, by: usize) {
    let (thinker, size) = (|| Thinker::new(NoOpinion, MIN_MEMORY), book.len() + by);
    book.grow(thinker, 1, &AtomicBool::new(false), |book| book.len() < size);
}

/// A book that is accepted plays only legal moves, goes on growing, and is then read back the same.
fn check(input: &[u8]) -> bool {
    let _ = Book::from_bytes(input);
    let Ok(mut book) = Book::from_bytes(&payload::file(b"FLIPBOOK", 1, input)) else {
        return false;
    };
    let mut game = Game::new(book.source().start.board());
    while let Some(known) = book.choose(game.position(), 1) {
        assert!(known.margin.abs() <= 64.0);
        game.play(known.square).unwrap();
    }
    if book.source().simulations <= SIMULATIONS {
        grow(&mut book, 1);
    }
    assert_eq!(Book::from_bytes(&book.to_bytes().unwrap()).unwrap(), book);
    true
}

fn seeds() -> Vec<Vec<u8>> {
    let seed = |(start, value_target, size)| {
        let net = "a net whose name is long enough for some mutations to spare the rest".into();
        let mut book = Book::new(Source { net, value_target, simulations: SIMULATIONS, start });
        grow(&mut book, size);
        payload::input(&book.to_bytes().unwrap())
    };
    [(Start::Standard, ValueTarget::Margin, 7), (Start::Open, ValueTarget::Outcome, 2)]
        .map(seed)
        .into()
}
