//! No guide and no number of threads changes a margin.

mod common;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use common::{FFO_1, lopsided_endgame, minimax, position, random_endgame};
use flipside_evaluator::{Evaluation, Evaluator, margin_to_value};
use flipside_rules::{Position, Start};
use flipside_solver::{Cancelled, Guided, SolveProgress, Solver};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone)]
struct Guide<F>(F);

impl<F: FnMut(Position) -> Evaluation> Evaluator for Guide<F> {
    fn is_cheap(&self) -> bool {
        true
    }

    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            assert!(!position.legal_moves().is_empty(), "{position:?}");
            *evaluation = self.0(position);
        }
    }
}

fn nonsense(position: Position) -> Evaluation {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(position.mover().0);
    let mut number = || match rng.random_range(0..8) {
        0 => *[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX].choose(&mut rng).unwrap(),
        _ => rng.random_range(-1.0..1.0),
    };
    Evaluation::new(std::array::from_fn(|_| number()), number())
}

fn with_guides<T>(
    solver: &mut Solver,
    threads: usize,
    opinion: impl FnMut(Position) -> Evaluation + Clone + Send,
    question: impl FnOnce(Guided) -> T,
) -> T {
    let mut helpers = vec![Guide(opinion.clone()); threads - 1];
    let helpers = helpers.iter_mut().map(|helper| helper as _).collect();
    question(solver.guided(&mut Guide(opinion), helpers))
}

fn carry_on(_: SolveProgress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[test]
fn shallow_answers_agree_with_minimax() {
    let (mut rng, mut solver) = (Xoshiro256PlusPlus::seed_from_u64(1), Solver::new());
    for empties in 0..=10 {
        for position in [random_endgame(empties, &mut rng), lopsided_endgame(empties, &mut rng)] {
            let solution = with_guides(&mut solver, 2, nonsense, |mut guided| {
                guided.solve(position, None, carry_on)
            });
            assert_eq!(solution.unwrap().margin, minimax(position), "{position:?}");
        }
    }
}

#[test]
fn threads_with_a_nonsensical_guide_and_any_memory_agree_with_the_plain_solver() {
    let (mut rng, mut solver) = (Xoshiro256PlusPlus::seed_from_u64(2), Solver::new());
    for (threads, bytes) in [(1, 1 << 20), (2, 1 << 20), (3, 1 << 12), (8, 1 << 20)] {
        solver.set_memory(bytes);
        for position in [random_endgame(15, &mut rng), lopsided_endgame(17, &mut rng)] {
            let scores = Solver::new().score_moves(position);
            with_guides(&mut solver, threads, nonsense, |mut guided| {
                assert_eq!(guided.score_moves(position, carry_on).unwrap(), scores, "{position:?}");
                let solution = guided.solve(position, None, carry_on).unwrap();
                assert_eq!(solution.margin, Solver::new().margin(position), "{position:?}");
                assert!(solution.best.is_none_or(|best| scores.contains(&(best, solution.margin))));
            });
        }
    }
}

#[test]
fn a_guide_that_knows_the_margins_saves_work() {
    let mut oracle = Solver::new();
    let mut truth = Guide(|position| Evaluation::flat(margin_to_value(oracle.margin(position))));
    let nodes = |guide: &mut dyn Evaluator| {
        let solution =
            Solver::new().guided(guide, Vec::new()).solve(position(FFO_1), None, carry_on);
        assert_eq!(solution.unwrap().margin, 18);
        solution.unwrap().nodes
    };
    assert!(nodes(&mut truth) < nodes(&mut Guide(|_| Evaluation::flat(0.0))));
}

#[test]
fn one_thread_repeats_itself_whatever_came_before() {
    let (mut rng, mut used) = (Xoshiro256PlusPlus::seed_from_u64(3), Solver::new());
    for empties in [16, 13, 15] {
        let position = random_endgame(empties, &mut rng);
        let solve = |solver: &mut Solver, threads| {
            with_guides(solver, threads, nonsense, |mut guided| {
                guided.solve(position, None, carry_on)
            })
        };
        solve(&mut used, 2).unwrap();
        assert_eq!(solve(&mut used, 1), solve(&mut Solver::new(), 1));
    }
}

#[test]
fn helpers_join_in_and_a_cancellation_ends_them() {
    let (caller, helped) = (std::thread::current().id(), AtomicUsize::new(0));
    let opinion = |_| {
        helped.fetch_add(usize::from(std::thread::current().id() != caller), Ordering::Relaxed);
        Evaluation::flat(0.0)
    };
    let watcher = |_| match helped.load(Ordering::Relaxed) {
        ..100 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let hopeless = Start::Standard.board().position();
    let outcome = with_guides(&mut Solver::new(), 3, opinion, |mut guided| {
        guided.solve(hopeless, None, watcher)
    });
    assert_eq!(outcome, Err(Cancelled));
}

#[test]
fn only_a_cheap_net_is_asked() {
    struct Counted(bool, usize);

    impl Evaluator for Counted {
        fn is_cheap(&self) -> bool {
            self.0
        }

        fn evaluate(&mut self, positions: &[Position], _: &mut [Evaluation]) {
            self.1 += positions.len();
        }
    }

    let position = random_endgame(16, &mut Xoshiro256PlusPlus::seed_from_u64(4));
    for is_cheap in [false, true] {
        let (mut solver, mut net) = (Solver::new(), Counted(is_cheap, 0));
        let carry_on = |_| ControlFlow::Continue(());
        let solution = solver.guided(&mut net, Vec::new()).solve(position, None, carry_on);
        assert_eq!((solution.unwrap().margin, net.1 > 0), (solver.margin(position), is_cheap));
    }
}
