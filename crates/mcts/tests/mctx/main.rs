//! Gumbel search against DeepMind's mctx, with the same noise. `record.py` describes the toy game
//! and wrote `results.json`.
//!
//! Both visit the remaining moves in sweeps, once each. Moves are ranked once a round here, and
//! before every visit in mctx. That changes the order within a sweep, so sweeps are compared as
//! sets. It can also change which moves get a last sweep that the budget cuts short, though in none
//! of these cases.

use std::collections::BTreeSet;

use flipside_mcts::{Evaluation, GumbelConfig, RootPolicy, Search, SearchConfig};
use flipside_rules::{Position, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use serde::Deserialize;

#[derive(Deserialize)]
struct Results {
    game: ToyGame,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct ToyGame {
    root_value: f32,
    logits: Vec<f32>,
    /// For each move, what its visits find in turn, for the player at the root.
    lines: Vec<Vec<f32>>,
}

/// A search's settings, and what mctx did with them.
#[derive(Deserialize)]
struct Case {
    seed: u64,
    moves: usize,
    considered: usize,
    value_scale: f32,
    /// The root's move in each simulation.
    visited: Vec<usize>,
    chosen: usize,
    policy: Vec<f32>,
}

/// What our search did.
struct Outcome {
    visited: Vec<usize>,
    chosen: usize,
    policy: Vec<f32>,
}

/// A position to stand for the toy game's root. It is too early for a search to end the game.
fn position_with(moves: usize) -> Position {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let random_opening = || {
        (0..20).try_fold(Start::Standard.board().position(), |position, _| {
            position.legal_moves().choose(&mut rng).map(|square| position.play(square))
        })
    };
    let mut positions = std::iter::repeat_with(random_opening).flatten();
    positions.find(|position| position.legal_moves().len() == moves).unwrap()
}

/// The root's move that leads to the waiting leaf, and the sign that the leaf's value has there.
fn path_to_leaf(search: &Search) -> (usize, f32) {
    let [lost, won] = [-1.0, 1.0].map(|value| {
        let mut ahead = search.clone();
        ahead.apply(&Evaluation::flat(value));
        ahead.moves()
    });
    let index = lost.iter().zip(&won).position(|(lost, won)| lost.value != won.value).unwrap();
    (index, if won[index].value > lost[index].value { 1.0 } else { -1.0 })
}

fn search(game: &ToyGame, case: &Case) -> Outcome {
    // mctx has no temperature, minimax or damping. Wide exploration keeps the tree shallow.
    let mut config = SearchConfig::default();
    (config.prior_temperature, config.minimax_weight, config.exploration) = (1.0, 0.0, 100.0);
    let gumbel = GumbelConfig {
        considered_moves: case.considered,
        value_scale: case.value_scale,
        prior_damping: 1.0,
    };
    let root = position_with(case.moves);
    let mut search = Search::new(config, root);
    search.begin(RootPolicy::Gumbel(gumbel), case.visited.len() as u32, case.seed);

    let mut logits = [0.0; 64];
    for (square, &logit) in root.legal_moves().zip(&game.logits) {
        logits[square.index()] = logit;
    }
    assert_eq!(search.next_leaf(), Some(root));
    search.apply(&Evaluation::new(logits, game.root_value));

    let mut visited = Vec::new();
    while search.next_leaf().is_some() {
        let (index, sign) = path_to_leaf(&search);
        let (line, visits) = (&game.lines[index], search.moves()[index].visits as usize);
        search.apply(&Evaluation::flat(sign * line[visits % line.len()]));
        visited.push(index);
    }
    let mut policy = Vec::new();
    let played = search.decide(&mut policy).unwrap().played;
    let chosen = search.moves().iter().position(|report| report.played == played).unwrap();
    Outcome { visited, chosen, policy }
}

fn all_searches() -> impl Iterator<Item = (Outcome, Case)> {
    let Results { game, cases } = serde_json::from_str(include_str!("results.json")).unwrap();
    assert_eq!(cases.len(), 48);
    cases.into_iter().map(move |case| (search(&game, &case), case))
}

/// The visits, cut wherever a move comes up again.
fn sweeps(visited: &[usize]) -> Vec<BTreeSet<usize>> {
    let mut sweeps = vec![BTreeSet::new()];
    for &index in visited {
        if !sweeps.last_mut().unwrap().insert(index) {
            sweeps.push(BTreeSet::from([index]));
        }
    }
    sweeps
}

/// The tolerance is relative, so that unlikely moves count too.
fn are_close(ours: &[f32], theirs: &[f32]) -> bool {
    let close = |(ours, theirs): (&f32, &f32)| (ours - theirs).abs() < 1e-3 * theirs + 1e-12;
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(close)
}

#[test]
fn the_same_moves_are_considered_in_the_same_order() {
    for (ours, mctx) in all_searches() {
        let count = sweeps(&mctx.visited)[0].len();
        assert_eq!(ours.visited[..count], mctx.visited[..count], "seed {}", mctx.seed);
    }
}

#[test]
fn each_sweep_visits_the_same_moves() {
    for (ours, mctx) in all_searches() {
        assert_eq!(sweeps(&ours.visited), sweeps(&mctx.visited), "seed {}", mctx.seed);
    }
}

#[test]
fn the_same_move_is_chosen() {
    for (ours, mctx) in all_searches() {
        assert_eq!(ours.chosen, mctx.chosen, "seed {}", mctx.seed);
    }
}

#[test]
fn the_policy_is_the_same() {
    for (ours, mctx) in all_searches() {
        let (ours, theirs) = (ours.policy, mctx.policy);
        assert!(are_close(&ours, &theirs), "seed {}: {ours:?} against {theirs:?}", mctx.seed);
    }
}
