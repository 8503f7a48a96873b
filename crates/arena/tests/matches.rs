//! Players and the match runner.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use flipside_arena::{
    Baseline, Contestant, EarlyEnd, Match, MatchResult, PlayedGame, Player, PlayerError,
    SearchSettings, Sprt, SprtResult, generate_openings,
};
use flipside_mcts::{Evaluation, Evaluator, Limit};
use flipside_rules::{Game, Move, Position, Square, Start};
use flipside_solver::Solver;

static GO_ON: AtomicBool = AtomicBool::new(false);

fn baseline(spelling: &str) -> Contestant {
    spelling.parse::<Baseline>().unwrap().contestant()
}

fn openings(count: usize) -> Vec<Game> {
    generate_openings(Start::Standard, count, 1)
}

fn play(
    rules: Match,
    player: &Contestant,
    opponent: &Contestant,
) -> (MatchResult, Vec<PlayedGame>) {
    let mut games = Vec::new();
    let result = rules.play(player, opponent, &GO_ON, |game, _| games.push(game.clone()));
    (result, games)
}

fn transcript(text: &str) -> Game {
    Game::from_transcript(Start::Standard.board(), text).unwrap()
}

/// Likes to have moves, and counts how often it is asked.
#[derive(Clone, Default)]
struct Mobility(Arc<AtomicU32>);

impl Evaluator for Mobility {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (position, evaluation) in positions.iter().zip(evaluations) {
            self.0.fetch_add(1, Ordering::Relaxed);
            *evaluation = Evaluation::flat(position.legal_moves().len() as f32 / 40.0);
        }
    }
}

fn searcher(simulations: u32, solve_from: usize) -> Contestant {
    let mut settings = SearchSettings::new(Limit::Simulations(simulations));
    settings.effort.solve_from = solve_from;
    settings.contestant("searcher", Mobility::default)
}

/// Plays the first legal move, or a1 in games for which the test holds.
struct Cheat(fn(&Game) -> bool);

impl Player for Cheat {
    fn choose(&mut self, game: &Game, _: &AtomicBool) -> Result<Square, PlayerError> {
        let first = game.position().legal_moves().next().unwrap();
        Ok(if self.0(game) { "a1".parse().unwrap() } else { first })
    }
}

#[test]
fn each_baseline_beats_the_one_below() {
    let order = ["random", "positional", "minimax:2", "minimax:4"];
    let steps = order.windows(2).map(|pair| (pair[1], pair[0]));
    for (stronger, weaker) in steps.chain([("greedy", "random"), ("rollout:50", "positional")]) {
        let count = if stronger == "greedy" { 300 } else { 30 };
        let (result, _) =
            play(Match::new(&openings(count)), &baseline(stronger), &baseline(weaker));
        assert!(result.tally.score().unwrap().low > 0.5, "{stronger} {weaker}: {result:?}");
    }
}

#[test]
fn a_strong_player_wins_in_either_seat_with_either_colour() {
    let (strong, random, openings) = (baseline("minimax:4"), baseline("random"), openings(10));
    let (result, games) = play(Match::new(&openings), &strong, &random);
    assert!(result.tally.wins() >= 19, "{result:?}");
    for pair in games.chunks(2) {
        assert_eq!(pair[0].color, !pair[1].color);
        assert_eq!(pair[0].game.moves()[..8], pair[1].game.moves()[..8]);
    }
    assert!(play(Match::new(&openings), &random, &strong).0.tally.losses() >= 19);
}

#[test]
fn a_deterministic_player_scores_exactly_half_against_itself() {
    for player in [baseline("greedy"), baseline("minimax:2"), searcher(30, 6)] {
        let (result, _) = play(Match::new(&openings(20)), &player, &player);
        assert_eq!(result.tally.score().unwrap().value, 0.5);
        assert_eq!((result.tally.mean_margin(), result.distinct_games), (Some(0.0), 20));
    }
}

#[test]
fn two_deterministic_players_play_as_many_distinct_games_as_asked() {
    for start in Start::ALL {
        let openings = generate_openings(start, 200, 1);
        let (result, _) = play(Match::new(&openings), &baseline("greedy"), &baseline("positional"));
        assert_eq!((result.tally.games(), result.distinct_games), (400, 400));
    }
}

#[test]
fn repeated_games_are_no_new_evidence() {
    let (greedy, positional, openings) = (baseline("greedy"), baseline("positional"), openings(10));
    let mut rules = Match::new(&openings);
    let (once, _) = play(rules, &greedy, &positional);
    rules.pairs = 100;
    let (ten_times, _) = play(rules, &greedy, &positional);
    assert_eq!((ten_times.tally.games(), ten_times.distinct_games), (200, 20));
    let low = |result: MatchResult| result.tally.score().unwrap().low;
    assert!((low(ten_times) - low(once)).abs() < 1e-9);
}

#[test]
fn games_depend_on_the_seed_and_not_on_the_threads() {
    let openings = openings(10);
    for (player, opponent) in [(searcher(40, 8), "random"), (baseline("rollout:10"), "greedy")] {
        let games = |threads, seed| {
            let mut rules = Match::new(&openings);
            (rules.threads, rules.seed) = (threads, seed);
            play(rules, &player, &baseline(opponent))
        };
        assert_eq!(games(1, 7), games(3, 7));
        assert_ne!(games(1, 7), games(1, 8));
    }
}

#[test]
fn a_drawn_game_is_tallied_as_a_draw() {
    let random = baseline("random");
    let (result, games) = play(Match::new(&openings(100)), &random, &random);
    let level = |game: &Game| game.position().mover().len() == game.position().opponent().len();
    let draws = games.iter().filter(|played| level(&played.game)).count() as u64;
    assert!(draws > 0);
    assert_eq!(result.tally.draws(), draws);
    let points = result.tally.wins() as f64 + draws as f64 / 2.0;
    assert_eq!(result.tally.score().unwrap().value, points / 200.0);
}

#[test]
fn openings_that_end_the_game_or_hold_a_pass_are_played_correctly() {
    let before_a_pass = transcript("d3c3b3b2f5a3a1c1");
    assert!(before_a_pass.position().must_pass());
    let lines = [transcript("d3c3b3d2e1d6d7e3f4"), before_a_pass, transcript("d3c3b3b2f5a3a1c1e3")];
    let (result, games) = play(Match::new(&lines), &baseline("greedy"), &baseline("positional"));
    assert_eq!((result.tally.games(), result.forfeits), (6, 0));
    // The wipe-out is 13–0 on the board.
    assert_eq!([&games[0].margin, &games[1].margin], [&Ok(-64), &Ok(64)]);
    assert!(games[2..].iter().all(|g| g.game.moves()[8] == Move::Pass && g.game.is_over()));
}

#[test]
fn adjudication_gives_the_margins_that_perfect_players_reach() {
    let (player, opponent, openings) = (searcher(20, 10), searcher(2, 10), openings(20));
    let mut rules = Match::new(&openings);
    let (_, played_out) = play(rules, &player, &opponent);
    rules.adjudicate = 10;
    let (_, adjudicated) = play(rules, &player, &opponent);
    for (whole, cut) in played_out.iter().zip(&adjudicated) {
        assert_eq!(whole.margin, cut.margin);
        assert!(cut.game.position().empties() == 10 || cut.game.is_over());
    }
}

#[test]
fn the_solver_takes_over_exactly_where_it_is_told() {
    let (_, games) = play(Match::new(&openings(20)), &searcher(1, 8), &baseline("random"));
    let mut solver = Solver::new();
    let mut errs_at = |empties: usize| {
        games.iter().any(|played| {
            played.game.turns().any(|(board, chosen)| {
                let position = board.position();
                (board.to_move(), position.empties()) == (played.color, empties)
                    && solver.margin(position) != -solver.margin(position.play(chosen))
            })
        })
    };
    assert!(errs_at(9) && !(1..=8).any(errs_at));
}

#[test]
fn a_search_spends_its_budget_exactly_and_a_forced_move_needs_none() {
    let evaluations = |game: &Game, simulations| {
        let counter = Mobility::default();
        let settings = SearchSettings::new(Limit::Simulations(simulations));
        let copy = counter.clone();
        settings.contestant("counted", move || copy.clone()).player().choose(game, &GO_ON).unwrap();
        counter.0.load(Ordering::Relaxed)
    };
    for simulations in [0, 100, 4096, 5000] {
        assert_eq!(evaluations(&transcript("f5d6"), simulations), simulations + 1);
    }
    let (_, games) = play(Match::new(&openings(5)), &baseline("random"), &baseline("random"));
    let boards = games.iter().flat_map(|played| played.game.turns()).map(|(board, _)| board);
    let forced = { boards }.find(|board| board.position().legal_moves().len() == 1).unwrap();
    assert_eq!(evaluations(&Game::new(forced), 100), 0);
}

#[test]
fn endless_thinkers_heed_the_stop_flag() {
    let mut settings = SearchSettings::new(Limit::Time(Duration::MAX));
    let thinker = settings.contestant("thinker", Mobility::default);
    settings.effort.solve_from = 60;
    let solver = settings.contestant("solver", Mobility::default);
    let openings = openings(2);
    for (player, threads) in [(thinker, 1), (solver, 2), (baseline("minimax:20"), 2)] {
        let (stop, mut rules) = (AtomicBool::new(false), Match::new(&openings));
        rules.threads = threads;
        let result = std::thread::scope(|scope| {
            let running = scope.spawn(|| rules.play(&player, &player, &stop, |_, _| {}));
            std::thread::sleep(Duration::from_millis(30));
            stop.store(true, Ordering::Relaxed);
            running.join().unwrap()
        });
        assert_eq!(result.cut_short, Some(EarlyEnd::Stopped));
        assert_eq!((result.tally.games(), result.forfeits), (0, 0));
    }
}

#[test]
fn a_stopped_match_keeps_its_finished_games() {
    let (stop, random) = (AtomicBool::new(false), baseline("random"));
    let result = Match::new(&openings(10)).play(&random, &random, &stop, |played, _| {
        stop.store(played.index == 4, Ordering::Relaxed);
    });
    assert_eq!((result.tally.games(), result.cut_short), (5, Some(EarlyEnd::Stopped)));
}

#[test]
fn a_forfeit_is_named_and_counts_for_nobody() {
    let sometimes = Contestant::new("cheat", || Cheat(|game| game.moves().len() == 8));
    let (result, games) = play(Match::new(&openings(20)), &baseline("random"), &sometimes);
    assert_eq!((result.tally.games(), result.forfeits, result.cut_short), (20, 20, None));
    let forfeit = games[1].margin.clone().unwrap_err().to_string();
    assert!(forfeit.starts_with("cheat played an illegal move"), "{forfeit}");

    let always = Contestant::new("cheat", || Cheat(|_| true));
    let (result, _) = play(Match::new(&openings(20)), &always, &baseline("random"));
    assert_eq!((result.forfeits, result.cut_short), (10, Some(EarlyEnd::Abandoned)));
    assert_eq!(result.tally.score(), None);
}

#[test]
fn a_sequential_test_stops_at_the_same_game_on_any_threads() {
    let (strong, weak, openings) = (baseline("positional"), baseline("random"), openings(500));
    let mut rules = Match::new(&openings);
    rules.sprt = Sprt::new(-10.0, 10.0);
    let (result, _) = play(rules, &strong, &weak);
    assert_eq!(result.cut_short, Some(EarlyEnd::Decided(SprtResult::Stronger)));
    assert!(result.tally.games() < 300);
    rules.threads = 4;
    assert_eq!(play(rules, &strong, &weak).0, result);
    assert_eq!(
        play(rules, &weak, &strong).0.cut_short,
        Some(EarlyEnd::Decided(SprtResult::Weaker))
    );
}
