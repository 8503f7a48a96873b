//! Analyses, reviews, exercises and levels, checked against plain minimax.

use std::cell::Cell;
use std::time::Duration;

use flipside_analysis::{
    Analyst, Effort, Level, LevelPlayer, Phase, Summary, Verdict, review_many,
};
use flipside_evaluator::{Evaluation, Evaluator, Limit, margin_to_value, value_to_margin};
use flipside_player::{DEFAULT_MEMORY, Thinker};
use flipside_records::opening_of;
use flipside_rules::{Color, Game, Move, Position, SquareSet, Start};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

/// Likes corners and mobility.
struct Heuristic;

impl Evaluator for Heuristic {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        let worth = |side: Position| {
            (10 * (side.mover() & SquareSet::CORNERS).len() + side.legal_moves().len()) as i32
        };
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            let lead = worth(position) - worth(position.pass());
            *evaluation = Evaluation::flat(margin_to_value(lead));
        }
    }
}

const QUICK: Effort = Effort::new(Limit::Simulations(50), 8);

fn random_game(seed: u64) -> Game {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut game = Game::new(Start::ALL[seed as usize % 4].board());
    while !game.is_over() {
        let square = game.position().legal_moves().choose(&mut rng);
        game.play(square.map_or(Move::Pass, Move::Place)).unwrap();
    }
    game
}

fn minimax(position: Position) -> i32 {
    let best = position.legal_moves().map(|square| -minimax(position.play(square))).max();
    best.unwrap_or_else(|| {
        if position.is_over() { position.margin() } else { -minimax(position.pass()) }
    })
}

#[test]
fn every_move_gets_its_exact_margin_and_the_line_reaches_it() {
    let mut analyst = Analyst::new(Heuristic);
    for game in (0..30).map(random_game) {
        let positions = game.turns().map(|(board, _)| board.position());
        for position in positions.filter(|position| position.empties() <= 8) {
            let analysis = analyst.analyze(position, QUICK, || false);
            assert_eq!(analysis.score.margin, minimax(position) as f32);
            for one in &analysis.moves {
                assert!(one.score.exact);
                assert_eq!(one.score.margin, -minimax(position.play(one.played)) as f32);
            }
            let end = analysis.line.iter().fold(position, |at, &next| at.play(next));
            let sign = if analysis.line.len().is_multiple_of(2) { 1 } else { -1 };
            assert!(end.is_over());
            assert_eq!(sign * end.margin(), minimax(position));
        }
    }
}

#[test]
fn the_budget_is_spent_exactly_and_unvisited_moves_have_values() {
    let position = random_game(0).turns().nth(20).unwrap().0.position();
    for simulations in [1, 63, 64, 65, 500] {
        let effort = Effort::new(Limit::Simulations(simulations), 0);
        let analysis = Analyst::new(Heuristic).analyze(position, effort, || false);
        assert_eq!(analysis.moves.len(), position.legal_moves().len());
        assert_eq!(analysis.moves.iter().map(|one| one.visits).sum::<u32>(), simulations);
        assert!((analysis.moves.iter().map(|one| one.prior).sum::<f32>() - 1.0).abs() < 1e-4);
        for one in analysis.moves.iter().filter(|one| one.visits <= 1) {
            let reply = Heuristic.evaluate_one(position.play(one.played));
            assert_eq!(one.score.margin, -value_to_margin(reply.value));
        }
    }
}

#[test]
fn a_finished_game_has_its_margin_and_no_move() {
    let wipe_out = Game::from_transcript(Start::Standard.board(), "d3c3b3d2e1d6d7e3f4").unwrap();
    let analysis = Analyst::new(Heuristic).analyze(wipe_out.position(), QUICK, || false);
    assert_eq!((analysis.best, analysis.score.to_string()), (None, "-64".to_owned()));
}

#[test]
fn a_stop_ends_hopeless_work_with_a_legal_move() {
    let hopeless = Effort::new(Limit::Simulations(u32::MAX), 60);
    let (game, calls) = (random_game(0), Cell::new(0));
    let stop = || calls.replace(calls.get() + 1) > 3;
    let (mut analyst, start) = (Analyst::new(Heuristic), game.start().position());
    let analysis = analyst.analyze(start, hopeless, stop);
    assert!(start.is_legal(analysis.best.unwrap()) && !analysis.score.exact);
    assert!(start.is_legal(
        Thinker::new(Heuristic, DEFAULT_MEMORY).judge(start, hopeless, stop).best.unwrap()
    ));
    assert_eq!(analyst.review(&game, hopeless, stop), None);
}

#[test]
fn losses_near_the_end_are_exact_across_passes() {
    let (mut analyst, mut passes) = (Analyst::new(Heuristic), 0);
    for game in (0..30).map(random_game) {
        let review = analyst.review(&game, QUICK, || false).unwrap();
        assert_eq!(review.moves.len(), game.moves().len());
        let last = review.moves.last().unwrap().light_score();
        assert_eq!(last.margin, game.board().margin_for(Color::Light) as f32);
        for ((board, played), one) in game.turns().zip(&review.moves) {
            let position = board.position();
            assert_eq!(one.loss > 0.0, one.best != played);
            if position.empties() <= 8 {
                passes += usize::from(played == Move::Pass);
                assert!(one.exact);
                assert_eq!(one.loss, (minimax(position) + minimax(position.play(played))) as f32);
                assert_eq!(-minimax(position.play(one.best)), minimax(position));
            }
        }
    }
    assert!(passes > 0);
}

#[test]
fn missing_a_wipe_out_is_a_blunder() {
    let mut game = Game::from_transcript(Start::Standard.board(), "d3c3b3d2e1d6d7e3").unwrap();
    game.play("f3".parse::<Move>().unwrap()).unwrap();
    let effort = Effort::new(Limit::Simulations(300), 0);
    let review = Analyst::new(Heuristic).review(&game, effort, || false).unwrap();
    let worst = review.moves[8];
    assert_eq!((worst.best.to_string(), worst.verdict), ("f4".to_owned(), Some(Verdict::Blunder)));
}

#[test]
fn the_low_levels_beat_the_one_below() {
    for pair in Level::ALL[..5].windows(2) {
        let mut players = [pair[0], pair[1]]
            .map(|level| LevelPlayer::with_thinker(Thinker::new(Heuristic, DEFAULT_MEMORY), level));
        let mut lead = 0;
        for seed in 0..200 {
            let stronger = [Color::Light, Color::Dark][seed as usize % 2];
            players[0].restart(seed);
            players[1].restart(!seed);
            let mut game = Game::new(Start::Standard.board());
            while !game.is_over() {
                let player = &mut players[usize::from(game.board().to_move() == stronger)];
                game.play(player.play(game.position(), None, || false).unwrap()).unwrap();
                game.pass_if_forced();
            }
            lead += game.board().margin_for(stronger).signum();
        }
        assert!(lead > 20, "level {} leads by {lead} games", pair[1]);
    }
}

#[test]
fn the_top_level_plays_endgames_perfectly() {
    let (mut analyst, top) = (Analyst::new(Heuristic), *Level::ALL.last().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for game in (0..40).map(random_game) {
        let position = game.turns().nth_back(7).unwrap().0.position();
        match analyst.play_at(position, top, None, rng.random(), || false) {
            Some(square) => assert_eq!(-minimax(position.play(square)), minimax(position)),
            None => assert!(position.must_pass()),
        }
    }
}

#[test]
fn a_top_level_varies_its_openings_beyond_their_symmetries() {
    let (mut analyst, level) = (Analyst::new(Heuristic), "6.7".parse().unwrap());
    let opening = |seed: u64| {
        let next = |position: Position, ply| {
            position
                .play(analyst.play_at(position, level, None, 10 * seed + ply, || false).unwrap())
        };
        (0..8).fold(Start::Standard.board().position(), next).canonical()
    };
    let openings: std::collections::HashSet<_> = (0..12).map(opening).collect();
    assert!(openings.len() >= 4, "{}", openings.len());
}

#[test]
fn levels_are_read_by_number_or_name() {
    assert_eq!("club".parse::<Level>(), "4".parse());
    assert!("0".parse::<Level>().unwrap_err().to_string().contains("1 (weakest) to 8"));
}

#[test]
fn a_level_follows_results_through_every_step_and_stops_at_the_ends() {
    let climb = std::iter::successors(Some(Level::ALL[0]), |level| Some(level.after_result(2)));
    let climb: Vec<_> = climb.take(23).map(|level| level.to_string()).collect();
    assert_eq!(climb[..4], ["1", "1.3", "1.7", "2"]);
    assert_eq!(climb[20..], ["7.7", "8", "8"]);
    for (step, text) in Level::STEPS.iter().zip(&climb) {
        assert_eq!((text.parse(), step.after_result(0)), (Ok(*step), *step));
    }
    assert_eq!(Level::ALL[2].after_result(-64).to_string(), "2.7");
    assert_eq!(Level::ALL[0].after_result(-2), Level::ALL[0]);
    assert!("3.5".parse::<Level>().is_err());
}

#[test]
fn a_level_strays_from_its_own_opinion_least_in_the_opening() {
    let (mut analyst, level) = (Analyst::new(Heuristic), Level::ALL[2]);
    let mut given_away = |ply: usize| -> f32 {
        let games = (0..300).map(random_game);
        let positions = games.filter_map(|game| Some(game.turns().nth(ply)?.0.position()));
        let loss = |(position, seed): (Position, u64)| {
            let worth =
                |square| -value_to_margin(Heuristic.evaluate_one(position.play(square)).value);
            let chosen = worth(analyst.play_at(position, level, None, seed, || false)?);
            Some(position.legal_moves().map(worth).fold(chosen, f32::max) - chosen)
        };
        positions.zip(0..).filter_map(loss).sum()
    };
    let (early, later) = (given_away(8), given_away(30));
    assert!(early > 0.0 && later > 2.0 * early, "{early} and {later}");
}

#[test]
fn moves_are_numbered_without_passes() {
    let game = Game::from_transcript(Start::Standard.board(), "d3c3b3b2f5a3a1c1e3").unwrap();
    let review = Analyst::new(Heuristic).review(&game, QUICK, || false).unwrap();
    let places: Vec<_> = review.moves[7..].iter().map(|one| (one.ply, one.number)).collect();
    assert_eq!(places, [(8, Some(8)), (9, None), (10, Some(9))]);
}

#[test]
fn a_summary_on_many_threads_adds_up_the_single_reviews() {
    let games: Vec<_> = (0..9).map(random_game).collect();
    let mut summary = Summary::default();
    // Ann is dark in every game, and her opponents have no names.
    let labelled = games.iter().map(|game| ("Ann", game.clone()));
    review_many(
        3,
        || Analyst::new(Heuristic),
        labelled,
        QUICK,
        || false,
        |name, review| {
            summary.add(&review, Some(name), None);
        },
    );
    let reviews =
        games.iter().map(|game| Analyst::new(Heuristic).review(game, QUICK, || false).unwrap());
    let mut hers: Vec<_> = reviews.flat_map(|review| review.moves).collect();
    hers.retain(|one| one.color == Color::Dark && one.played != Move::Pass);
    let lost = |phase| hers.iter().filter(|one| one.phase == phase).map(|one| one.loss).sum();
    let lost: [f32; 3] = Phase::ALL.map(lost);
    let blunders = hers.iter().filter(|one| one.verdict == Some(Verdict::Blunder)).count();

    let [ann, others] = &summary.players()[..] else { panic!("{summary:?}") };
    assert_eq!((&*ann.player, &*others.player, ann.games), ("Ann", "light", 9));
    assert_eq!((ann.moves, ann.blunders), (hers.len() as u64, blunders as u64));
    assert!((ann.mean_loss as f32 - lost.iter().sum::<f32>() / hers.len() as f32).abs() < 1e-3);
    assert!(lost.iter().all(|&other| other <= lost[ann.worst_phase.unwrap() as usize]));
}

#[test]
fn an_attempt_near_the_end_loses_what_minimax_says() {
    let mut analyst = Analyst::new(Heuristic);
    for game in (0..10).map(random_game) {
        let position = game.turns().nth_back(6).unwrap().0.position();
        let best =
            Thinker::new(Heuristic, DEFAULT_MEMORY).judge(position, QUICK, || false).best.unwrap();
        for tried in position.legal_moves() {
            let attempt = analyst.attempt(position, best, tried.into(), QUICK, || false).unwrap();
            assert_eq!(attempt.loss, (minimax(position) + minimax(position.play(tried))) as f32);
        }
        assert_eq!(analyst.attempt(position, best, "d4".parse().unwrap(), QUICK, || false), None);
    }
}

#[test]
fn a_deep_analysis_ends_when_it_is_solved_stopped_or_out_of_time() {
    let (game, for_ever) = (random_game(0), Duration::MAX);
    let run = |position, time, most_reports| {
        let (count, mut reports) = (Cell::new(0), Vec::new());
        Analyst::new(Heuristic).deepen(
            position,
            time,
            || count.get() >= most_reports,
            |so_far| {
                count.set(count.get() + 1);
                reports.push(so_far);
            },
        );
        reports
    };
    let (start, late) = (game.start().position(), game.turns().nth_back(7).unwrap().0.position());
    assert_eq!(run(late, for_ever, usize::MAX).pop().unwrap().score.margin, minimax(late) as f32);
    assert_eq!(run(start, Duration::ZERO, usize::MAX).len(), 1);
    let stopped = run(start, for_ever, 3);
    assert!(stopped.len() == 3 && stopped[0].simulations < stopped[2].simulations);
}

#[test]
fn an_opening_keeps_its_name_in_every_orientation_until_the_next() {
    let name = |moves| opening_of(&Game::from_transcript(Start::Standard.board(), moves).unwrap());
    for tiger in ["f5d6c3d3c4", "e6f4c3c4d3", "d3c5f6f5e6", "c4e3f6e6f5", "f5d6c3d3c4b5"] {
        assert_eq!(name(tiger), Some("Tiger"));
    }
    assert_eq!([name("f5"), name("f5f6e6f4e3")], [None, Some("Cow")]);
}
