use flipside_mcts::margin_to_value;
use flipside_rules::{Color, Move, Start};

use super::*;

fn pattern_config() -> Config {
    let mut config = Config::default();
    config.apply_toml(include_str!("../../../../configs/patterns.toml")).unwrap();
    config
}

fn play(settings: &str, threads: usize) -> Played {
    let mut config = pattern_config();
    config.apply_toml("net = { embedding_width = 4, hidden = [16] }").unwrap();
    config.apply_toml(&format!("[selfplay]\ngrowth_generations = 0\n{settings}")).unwrap();
    let net = Net::random(&config.net, 1).unwrap();
    let device = Device::default();
    let selfplay = SelfPlay::new(&config, &net, &device, 1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.broadcast(|_| selfplay.work(threads, &Host::default(), || {}));
    selfplay.finish()
}

#[test]
fn final_results_reach_every_ply_with_the_movers_sign() {
    let played = play(
        "games = 400\nsimulations = 2\nlambda = 1\ndetour_share = 0\ngreedy_share = 0\nsolve_from = 0",
        1,
    );
    let (mut passes, mut draws) = (0, 0);
    for record in &played.games {
        let game = record.game();
        assert!(game.is_over());
        assert_eq!(game.board().margin_for(game.start().to_move()), i32::from(record.margin));
        let placements = game.turns().filter(|(_, played)| *played != Move::Pass);
        let results = placements.map(|(board, _)| game.board().margin_for(board.to_move()));
        let expected: Vec<_> = results.skip(record.random_plies()).map(margin_to_value).collect();
        assert_eq!(record.values, expected);
        passes += usize::from(game.moves().contains(&Move::Pass));
        draws += usize::from(record.margin == 0);
    }
    assert!(passes > 20 && draws > 2, "{passes} with passes, {draws} draws");
}

#[test]
fn solved_positions_teach_the_exact_value_and_all_best_moves() {
    let mut solver = Solver::new();
    for record in play("games = 50\nsimulations = 2\nsolve_from = 8", 1).games {
        let game = record.game();
        for example in record.examples(&game).filter(|example| example.position.empties() <= 8) {
            let scores = solver.score_moves(example.position);
            let best = scores.iter().map(|(_, margin)| *margin).max().unwrap();
            assert_eq!(example.value, margin_to_value(best));
            let in_target = example.policy.iter().map(|&probability| probability > 0);
            assert!(in_target.eq(scores.iter().map(|(_, margin)| *margin == best)));
        }
    }
}

#[test]
fn a_greedy_game_has_one_side_that_always_flips_the_most() {
    for (share, greedy_sides) in [(0, 0), (1, 1)] {
        let settings = format!(
            "games = 20\nsimulations = 2\nsolve_from = 0\nrandom_plies = 0\ngreedy_share = {share}"
        );
        for game in play(&settings, 1).games.iter().map(GameRecord::game) {
            let is_greedy = |color: &Color| {
                game.turns().filter(|(board, _)| board.to_move() == *color).all(
                    |(board, played)| {
                        let flips = |square| board.position().flips(square).len();
                        played.square().map(flips)
                            == board.position().legal_moves().map(flips).max()
                    },
                )
            };
            assert_eq!(
                [Color::Light, Color::Dark].into_iter().filter(is_greedy).count(),
                greedy_sides
            );
        }
    }
}

#[test]
fn only_real_choices_are_searched() {
    let played = play("games = 100\nsimulations = 1\nsolve_from = 0", 1);
    let choices = |record: &GameRecord| {
        record.examples(&record.game()).filter(|example| example.policy.len() > 1).count() as u64
    };
    let choices: u64 = played.games.iter().map(choices).sum();
    let positions: usize = played.games.iter().map(|record| record.values.len()).sum();
    assert!(choices + 100 < positions as u64, "some moves were forced");
    // A root that an earlier search has proven takes no simulation.
    assert!((choices - 20..=choices).contains(&played.simulations));
}

#[test]
fn games_are_varied_and_do_not_depend_on_the_threads() {
    for search in ["gumbel", "puct"] {
        let settings =
            format!("games = 100\nsimulations = 4\nsearch = '{search}'\nopen_share = 0.2");
        let games = play(&settings, 1).games;
        assert!(games == play(&settings, 3).games);
        let distinct: std::collections::HashSet<_> = games.iter().map(GameRecord::game).collect();
        assert_eq!(distinct.len(), 100);
        for start in [Start::Standard, Start::Parallel, Start::Open] {
            assert!(games.iter().any(|game| game.start == start));
        }
    }
}

#[test]
fn a_stop_waits_for_only_one_evaluation_of_a_resnet_on_the_cpu() {
    for (architecture, evaluations) in [("resnet", 1), ("patterns", 16)] {
        let mut config = pattern_config();
        config.set("net.architecture", architecture).unwrap();
        let net = Net::random(&config.net, 1).unwrap();
        let device = Device::default();
        let selfplay = SelfPlay::new(&config, &net, &device, 1);
        selfplay.work(1, &Host { stop: &true.into(), ..Host::default() }, || {});
        // Each game that has begun has a leaf in every batch.
        assert_eq!(selfplay.next_game.into_inner(), evaluations);
    }
}

#[test]
fn a_record_with_an_absurd_target_is_unsound() {
    let mut record = play("games = 1", 1).games.remove(0);
    assert!(record.is_sound());
    record.values[0] = f32::NAN;
    assert!(!record.is_sound());
}

#[test]
fn the_papers_method_teaches_outcomes_and_visit_counts_from_the_standard_start() {
    let mut config = Config::default();
    config.apply_toml(include_str!("../../../../configs/alphazero.toml")).unwrap();
    config.apply_toml("net.architecture = 'patterns'\nselfplay.games = 60").unwrap();
    let (net, device) = (Net::random(&config.net, 1).unwrap(), Device::default());
    // The positions with a choice whose whole target is on one move.
    let one_hot_targets = |config: &Config| {
        let (selfplay, mut count) = (SelfPlay::new(config, &net, &device, 1), 0);
        selfplay.work(1, &Host::default(), || {});
        for record in selfplay.finish().games {
            assert_eq!((record.start, record.random_plies()), (Start::Standard, 0));
            let game = record.game();
            let placements = game.turns().filter(|(_, played)| *played != Move::Pass);
            let outcomes = placements
                .map(|(board, _)| game.board().margin_for(board.to_move()).signum() as f32);
            assert_eq!(record.values, Vec::from_iter(outcomes));
            count += record
                .examples(&game)
                .filter(|one| one.policy.len() > 1 && one.policy.contains(&u16::MAX))
                .count();
        }
        count
    };
    let without_proofs = one_hot_targets(&config);
    config.selfplay.tree.proofs = true;
    // Without proofs, it takes a move that wins at the first try and gets every visit.
    assert!(2 * without_proofs < one_hot_targets(&config), "{without_proofs}");
}
