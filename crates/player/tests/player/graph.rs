//! Sharing, keeping and dropping nodes.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use flipside_evaluator::{Evaluation, Evaluator, value_to_margin};
use flipside_player::{DEFAULT_MEMORY, MIN_MEMORY, Thinker};
use flipside_rules::{Position, Square};

use crate::common::*;

/// Notes every position that it is asked about, and its largest batch.
#[derive(Clone, Default)]
struct Recorder {
    asked: Arc<Mutex<Vec<Position>>>,
    largest_batch: Arc<AtomicUsize>,
}

impl Evaluator for Recorder {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        self.asked.lock().unwrap().extend(positions);
        self.largest_batch.fetch_max(positions.len(), Ordering::Relaxed);
        Oracle(opinion).evaluate(positions, evaluations);
    }
}

/// The visits that a search of this position would start with.
fn visits_kept(thinker: &mut AnyThinker, position: Position) -> u32 {
    thinker.survey(position, search(0), never).moves.iter().map(|one| one.visits).sum()
}

#[test]
fn no_position_is_evaluated_twice_in_a_game_and_leaves_come_in_batches() {
    for threads in [1, 4] {
        let recorder = Recorder::default();
        let mut thinker =
            Thinker::on_threads(threads, || Box::new(recorder.clone()), DEFAULT_MEMORY);
        let mut position = after("f5d6c3d3c4");
        for _ in 0..4 {
            position = position.play(thinker.judge(position, search(10_000), never).best.unwrap());
        }
        let asked = recorder.asked.lock().unwrap();
        assert!(asked.len() > 39_000);
        assert_eq!(asked.iter().collect::<HashSet<_>>().len(), asked.len());
        assert!(recorder.largest_batch.load(Ordering::Relaxed) >= 32);
    }
}

#[test]
fn visits_are_kept_for_the_next_move_and_forgotten_on_request() {
    let (mut thinker, position) = (thinker(1), after("f5d6c3d3c4"));
    let first = thinker.survey(position, search(3000), never).moves.remove(0);
    let next = position.play(first.played);
    assert_eq!(visits_kept(&mut thinker, next), first.visits - 1);
    thinker.forget();
    assert_eq!(visits_kept(&mut thinker, next), 0);
}

#[test]
fn one_thread_repeats_exactly_whatever_came_before() {
    let game = |thinker: &mut AnyThinker| {
        let first = thinker.judge(after("f5d6"), search(5000), never);
        (first, thinker.survey(after("f5d6").play(first.best.unwrap()), search(5000), never))
    };
    let mut used = thinker(1);
    used.judge(after("f5d6c3d3c4"), search(50_000), never);
    assert_eq!(game(&mut used), game(&mut thinker(1)));
}

#[test]
fn a_forced_move_leaves_the_graph_as_it_was() {
    let forced = random_positions(16).find(|position| position.legal_moves().len() == 1).unwrap();
    let mut thinker = thinker(1);
    assert_eq!(thinker.choose(forced, search(1000), never).best, Some(moves(forced)[0]));
    assert_eq!(visits_kept(&mut thinker, forced), 0);
}

#[test]
fn a_full_table_goes_on_searching_and_gives_a_good_move() {
    // Only the values say that a1 is good. It cannot be flipped, and the opponent takes it after any
    // other move, so the answer is the same at every depth.
    let good: Square = "a1".parse().unwrap();
    let is_open = |position: Position| position.legal_moves().contains(good);
    let is_contested = |position: &Position| {
        let mut others = position.legal_moves().filter(|&square| square != good);
        is_open(*position) && others.all(|square| is_open(position.play(square)))
    };
    let position = random_positions(40).find(is_contested).unwrap();
    assert!(position.legal_moves().len() > 5);
    let evaluator = Oracle(move |leaf: Position| {
        let mover_is_root = (position.empties() - leaf.empties()).is_multiple_of(2);
        let has_it = if mover_is_root { leaf.mover() } else { leaf.opponent() }.contains(good);
        let worth = if has_it { 0.3 } else { -0.3 };
        Evaluation::flat(if mover_is_root { worth } else { -worth })
    });
    for threads in [1, 2] {
        // That is room for about 3,000 nodes.
        let settings = MIN_MEMORY;
        let mut thinker = Thinker::on_threads(threads, || Box::new(evaluator.clone()), settings);
        let finding = thinker.judge(position, search(100_000), never);
        assert_eq!((finding.best, finding.simulations), (Some(good.into()), 100_000));
        assert!((finding.margin - value_to_margin(0.3)).abs() < 0.5, "{}", finding.margin);
    }
}

#[test]
fn a_position_of_an_earlier_game_starts_afresh() {
    let (mut thinker, first) = (thinker(1), after("f5d6"));
    let best = thinker.judge(first, search(200), never).best.unwrap();
    assert!(visits_kept(&mut thinker, first.play(best)) > 0);
    assert_eq!(visits_kept(&mut thinker, first), 0);
}
