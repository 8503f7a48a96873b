//! The search against plain minimax, and the faults that self-play trainers are known for.

use flipside_mcts::{
    DirichletConfig, Evaluation, Evaluator, GumbelConfig, Limit, RootPolicy, Search, SearchConfig,
    margin_to_value,
};
use flipside_rules::{Game, Move, Position, Start};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const GUMBEL: RootPolicy =
    RootPolicy::Gumbel(GumbelConfig { considered_moves: 16, value_scale: 1.0, prior_damping: 1.0 });
const DIRICHLET: RootPolicy =
    RootPolicy::Dirichlet(DirichletConfig { alpha: 0.5, noise_share: 0.25, temperature: 1.0 });

struct Oracle<F>(F);

impl<F: FnMut(Position) -> Evaluation> Evaluator for Oracle<F> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            assert!(!position.legal_moves().is_empty(), "a pass or an ending needs no opinion");
            *evaluation = (self.0)(position);
        }
    }
}

fn flat() -> impl Evaluator {
    Oracle(|_| Evaluation::flat(0.0))
}

/// Arbitrary opinions that are always the same for one position.
fn opinionated() -> impl Evaluator {
    Oracle(|position: Position| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(position.mover().0);
        Evaluation::new(std::array::from_fn(|_| rng.random()), rng.random_range(-0.2..0.2))
    })
}

fn run(
    search: &mut Search,
    evaluator: &mut impl Evaluator,
    policy: RootPolicy,
    budget: u32,
    seed: u64,
) {
    search.begin(policy, budget, seed);
    while let Some(leaf) = search.next_leaf() {
        search.apply(&evaluator.evaluate_one(leaf));
    }
}

fn new_search(position: Position) -> Search {
    Search::new(SearchConfig::default(), position)
}

fn moves(position: Position) -> Vec<Move> {
    let passes = position.must_pass().then_some(Move::Pass);
    position.legal_moves().map(Move::from).chain(passes).collect()
}

/// The exact margin, and whether some line holds a pass.
fn minimax(position: Position) -> (i32, bool) {
    let replies = moves(position).into_iter().map(|played| minimax(position.play(played)));
    let best =
        replies.map(|(margin, pass)| (-margin, pass)).reduce(|a, b| (a.0.max(b.0), a.1 | b.1));
    best.map_or((position.margin(), false), |(margin, pass)| (margin, pass | position.must_pass()))
}

fn random_positions(empties: usize) -> impl Iterator<Item = Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    std::iter::repeat_with(move || {
        let mut position = Start::Standard.board().position();
        while position.empties() > empties && !position.is_over() {
            let moves = moves(position);
            position = position.play(moves[rng.random_range(0..moves.len())]);
        }
        position
    })
    .filter(|position| !position.is_over())
}

#[test]
fn endgames_with_passes_and_draws_are_solved_exactly() {
    let (mut passes, mut draws) = (0, 0);
    for position in random_positions(7).take(400) {
        let (margin, has_pass) = minimax(position);
        let mut search = new_search(position);
        search.think(&mut flat(), Limit::Simulations(1_000_000)).unwrap();
        assert_eq!(search.bounds().exact(), Some(margin));
        assert_eq!(search.value(), margin_to_value(margin));
        assert_eq!(-minimax(position.play(search.best_move().unwrap())).0, margin);
        passes += usize::from(has_pass);
        draws += usize::from(margin == 0);
    }
    assert!(passes > 100 && draws > 5, "{passes} with passes, {draws} draws");
}

#[test]
fn a_proof_never_contradicts_minimax_before_it_is_complete() {
    for (position, budget) in random_positions(7).zip(1..300) {
        let mut search = new_search(position);
        run(&mut search, &mut opinionated(), [GUMBEL, DIRICHLET][budget as usize % 2], budget, 1);
        let bounds = search.bounds();
        assert!((bounds.lower()..=bounds.upper()).contains(&minimax(position).0));
    }
}

#[test]
fn an_estimate_changes_sign_across_a_pass() {
    let position = random_positions(14).find(|position| position.must_pass()).unwrap();
    let mut search = new_search(position);
    search.think(&mut Oracle(|_| Evaluation::flat(0.5)), Limit::Simulations(0)).unwrap();
    assert_eq!((search.best_move(), search.value()), (Some(Move::Pass), -0.5));
}

#[test]
fn priors_and_targets_sum_to_one_for_extreme_logits() {
    let position = random_positions(40).next().unwrap();
    for extreme in [1e30, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        for every in [1, 2, 3] {
            let logits =
                std::array::from_fn(|square| if square % every == 0 { extreme } else { 0.0 });
            let mut evaluator = Oracle(|_| Evaluation::new(logits, extreme));
            for policy in [RootPolicy::Puct, GUMBEL, DIRICHLET] {
                let (mut search, mut target) = (new_search(position), Vec::new());
                run(&mut search, &mut evaluator, policy, 20, 1);
                let decision = search.decide(&mut target).unwrap();
                let reports = search.moves();
                assert!(reports.iter().map(|report| report.played).eq(moves(position)));
                assert!(
                    (reports.iter().map(|report| report.prior).sum::<f32>() - 1.0).abs() < 1e-5
                );
                assert!((target.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{target:?}");
                assert!(position.is_legal(decision.played) && decision.value.abs() <= 1.001);
            }
        }
    }
}

#[test]
fn a_reused_root_gets_the_same_noise_as_a_fresh_one() {
    let position = random_positions(40).next().unwrap();
    let mut reused = new_search(position);
    run(&mut reused, &mut opinionated(), DIRICHLET, 300, 1);
    let next = position.play(reused.best_move().unwrap());
    reused.set_position(next);
    let priors = |search: &Search| search.moves().iter().map(|m| m.prior).collect::<Vec<_>>();
    let clean = priors(&reused);
    assert!(reused.moves().iter().map(|report| report.visits).sum::<u32>() > 10);

    let mut fresh = new_search(next);
    run(&mut fresh, &mut opinionated(), DIRICHLET, 10, 7);
    // A second search of the same root must not add noise to noise.
    for _ in 0..2 {
        run(&mut reused, &mut opinionated(), DIRICHLET, 10, 7);
        assert_eq!(priors(&reused), priors(&fresh));
    }
    assert_ne!(priors(&fresh), clean);
}

#[test]
fn any_budget_is_spent_exactly() {
    for (position, budget) in random_positions(40).zip(1..=100) {
        for policy in [RootPolicy::Puct, GUMBEL, DIRICHLET] {
            let mut search = new_search(position);
            run(&mut search, &mut opinionated(), policy, budget, 3);
            let visits: u32 = search.moves().iter().map(|report| report.visits).sum();
            assert_eq!(search.simulations(), budget);
            // The root's first evaluation lies behind a forced pass.
            assert_eq!(visits, budget + u32::from(position.must_pass()));
        }
    }
}

#[test]
fn gumbel_search_improves_on_a_misleading_prior() {
    for position in random_positions(8).filter(|p| p.legal_moves().len() > 2).take(20) {
        let mut perfect = Oracle(|leaf| {
            Evaluation::new(
                std::array::from_fn(|square| (square % 3) as f32 / 4.0),
                margin_to_value(minimax(leaf).0),
            )
        });
        let (mut search, mut target) = (new_search(position), Vec::new());
        run(&mut search, &mut perfect, GUMBEL, position.legal_moves().len() as u32, 1);
        let played = search.decide(&mut target).unwrap().played;
        let reports = search.moves();
        let worth =
            |index: usize| margin_to_value(-minimax(position.play(reports[index].played)).0);
        let improved: f32 = (0..reports.len()).map(|index| target[index] * worth(index)).sum();
        let best = margin_to_value(minimax(position).0);
        assert!(improved > best - 0.03);
        assert!(margin_to_value(-minimax(position.play(played)).0) > best - 0.06);
    }
}

#[test]
fn a_full_tree_still_gives_a_good_move() {
    // Only the values say that f4 is good.
    let game = Game::from_transcript(Start::Standard.board(), "f5d6c3d3c4").unwrap();
    let (position, good) = (game.position(), "f4".parse().unwrap());
    let mut evaluator = Oracle(|leaf: Position| {
        let mover_is_root = (position.empties() - leaf.empties()).is_multiple_of(2);
        let worth = if leaf.empty_squares().contains(good) { -0.5 } else { 0.5 };
        Evaluation::flat(if mover_is_root { worth } else { -worth })
    });
    let mut search = new_search(position);
    search.think(&mut evaluator, Limit::Simulations(u32::MAX)).unwrap();
    assert!((400_000..4_000_000).contains(&search.simulations()));
    assert_eq!(search.best_move(), Some(good.into()));
}

#[test]
fn a_time_is_refused() {
    let mut search = new_search(Start::Standard.board().position());
    assert!(search.think(&mut flat(), Limit::Time(std::time::Duration::ZERO)).is_err());
}
