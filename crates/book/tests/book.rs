//! A book against a naive negamax, and against its own promises.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;

use flipside_book::{Book, Source};
use flipside_evaluator::{Evaluation, Evaluator, Limit, ValueTarget};
use flipside_player::{Effort, MIN_MEMORY, Thinker};
use flipside_rules::{Position, Start, Symmetry};

const SIMULATIONS: u32 = 40;

/// Likes to have moves.
struct Mobility;

impl Evaluator for Mobility {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (position, evaluation) in positions.iter().zip(evaluations) {
            let [own, other] = position.moves_of_both().map(|moves| moves.len() as f32);
            *evaluation = Evaluation::flat((own - other) / 60.0);
        }
    }
}

fn thinker() -> Thinker<Mobility> {
    Thinker::new(Mobility, MIN_MEMORY)
}

fn empty() -> Book {
    let (start, value_target) = (Start::Standard, ValueTarget::Margin);
    Book::new(Source { net: "mobility".into(), value_target, simulations: SIMULATIONS, start })
}

fn grown(mut book: Book, size: usize, threads: usize) -> Book {
    book.grow(thinker, threads, &AtomicBool::new(false), |book| book.len() < size);
    book
}

/// Every position of the book, in each orientation that moves from the start lead to.
fn positions(book: &Book) -> HashSet<Position> {
    let (mut seen, mut open) = (HashSet::new(), vec![Start::Standard.board().position()]);
    while let Some(position) = open.pop() {
        if position.must_pass() {
            open.push(position.pass());
        } else if !book.moves(position).is_empty() && seen.insert(position) {
            open.extend(position.legal_moves().map(|square| position.play(square)));
        }
    }
    seen
}

#[test]
fn a_move_is_worth_the_best_reply_in_the_book_or_else_its_own_search() {
    let book = grown(empty(), 200, 2);
    let canonical = HashSet::<_>::from_iter(positions(&book).into_iter().map(Position::canonical));
    assert_eq!(canonical.len(), 200);
    let effort = Effort::new(Limit::Simulations(SIMULATIONS), 0);
    for position in canonical {
        let searched = thinker().survey(position, effort, || false).moves;
        for one in book.moves(position) {
            let next = position.play(one.square);
            let (next, sign) = if next.must_pass() { (next.pass(), 1.0) } else { (next, -1.0) };
            let reply = book.moves(next).iter().map(|reply| reply.margin).reduce(f32::max);
            let own = searched.iter().find(|it| it.played == one.square.into()).unwrap().margin;
            assert!((one.margin - reply.map_or(own, |reply| sign * reply)).abs() < 0.006);
            assert_eq!(one.goes_on, reply.is_some());
        }
    }
}

#[test]
fn mirror_images_are_one_position() {
    let book = grown(empty(), 100, 1);
    for position in positions(&book) {
        for symmetry in Symmetry::ALL {
            let moves = book.moves(position);
            let turned = book.moves(position.transformed(symmetry));
            assert_eq!(moves.len(), position.legal_moves().len());
            for one in moves.iter().filter(|one| one.goes_on) {
                let image = turned.iter().find(|it| it.square == symmetry.square(one.square));
                assert_eq!(image.unwrap().margin, one.margin);
            }
        }
    }
}

#[test]
fn neither_threads_nor_stops_change_a_book() {
    let reopened = |book: Book| Book::from_bytes(&book.to_bytes().unwrap()).unwrap();
    let in_steps =
        [1, 7, 50, 51, 150].into_iter().fold(empty(), |book, size| reopened(grown(book, size, 3)));
    assert_eq!(in_steps, grown(empty(), 150, 1));
}

#[test]
fn it_varies_among_moves_that_are_about_equal_and_plays_no_other() {
    let (book, mut varied) = (grown(empty(), 300, 2), 0);
    for position in positions(&book) {
        let (best, mut chosen) = (book.moves(position)[0], HashMap::new());
        for one in (0..40).filter_map(|seed| book.choose(position, seed)) {
            let leeway = if position.empties() > 56 { 2.0 } else { 1.0 };
            assert!(one.goes_on && best.margin - one.margin < leeway);
            chosen.insert(position.play(one.square).canonical(), one.margin);
        }
        assert_eq!(chosen.is_empty(), !best.goes_on);
        varied += usize::from(chosen.values().any(|&margin| margin < best.margin));
    }
    assert!(varied > 0);
}

#[test]
fn a_damaged_file_is_refused() {
    let bytes = grown(empty(), 10, 1).to_bytes().unwrap();
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        assert!(Book::from_bytes(&changed).is_err() && Book::from_bytes(&bytes[..place]).is_err());
    }
}
