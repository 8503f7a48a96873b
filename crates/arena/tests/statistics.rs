//! Intervals, tests and ratings, checked against simulated matches whose truth is known.

use flipside_arena::{Pairing, Sprt, SprtResult, Tally, elo_over_seeds, fit_ratings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const TRIALS: u32 = 2000;
const DRAW_RATE: f64 = 0.08;

/// Pairs of games in which each game has the true score `score`.
#[derive(Clone, Copy, Debug)]
struct Pairs {
    score: f64,
    /// The chance that both games hang on the same luck. Below zero, one's good luck is the other's
    /// bad luck, as in a lopsided opening.
    coupling: f64,
}

impl Pairs {
    fn margins(self, rng: &mut Xoshiro256PlusPlus) -> [i32; 2] {
        let first: f64 = rng.random();
        let second = match rng.random_bool(self.coupling.abs()) {
            true if self.coupling > 0.0 => first,
            true => 1.0 - first,
            false => rng.random(),
        };
        [first, second].map(|luck| match self.score - luck {
            lead if lead.abs() < DRAW_RATE / 2.0 => 0,
            lead => 10 * lead.signum() as i32,
        })
    }

    fn tally(self, pairs: u32, rng: &mut Xoshiro256PlusPlus) -> Tally {
        let mut tally = Tally::default();
        (0..pairs).for_each(|_| tally.add_opening(&self.margins(rng)));
        tally
    }
}

fn score_at(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn share_of_trials(mut succeeds: impl FnMut() -> bool) -> f64 {
    (0..TRIALS).filter(|_| succeeds()).count() as f64 / f64::from(TRIALS)
}

#[test]
fn the_score_interval_covers_the_truth_95_times_in_100() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for pairs in [20, 50, 200] {
        for score in [0.5, 0.7, 0.9] {
            for coupling in [-0.5, 0.0, 0.5, 0.9] {
                let coverage = share_of_trials(|| {
                    let found = Pairs { score, coupling }.tally(pairs, &mut rng).score().unwrap();
                    assert!(found.low < found.high);
                    (found.low..=found.high).contains(&score)
                });
                let case = format!("{pairs} pairs, score {score}, coupling {coupling}: {coverage}");
                println!("{case}");
                assert!((0.93..=0.98).contains(&coverage), "{case}");
            }
        }
    }
}

#[test]
fn the_margin_error_is_the_spread_of_the_mean_margin() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for coupling in [-0.7, 0.7] {
        let coverage = share_of_trials(|| {
            let tally = Pairs { score: 0.7, coupling }.tally(100, &mut rng);
            (tally.mean_margin().unwrap() - 4.0).abs() < 1.96 * tally.margin_error().unwrap()
        });
        assert!((0.93..=0.97).contains(&coverage), "{coupling}: {coverage}");
    }
}

#[test]
fn matches_without_variety_still_have_an_interval_and_a_finite_elo() {
    for margins in [[2, 2], [-2, -2], [2, -2], [0, 0]] {
        let (mut tally, mut last_width) = (Tally::default(), 1.0);
        for _ in 0..200 {
            tally.add_opening(&margins);
            let (score, elo) = (tally.score().unwrap(), tally.elo().unwrap());
            assert!(score.high > score.low && score.high - score.low < last_width);
            assert!(elo.value.is_finite() && elo.low < elo.value && elo.value < elo.high);
            last_width = score.high - score.low;
        }
    }
    let clean_sweep = Tally::from_counts(10, 0, 0);
    assert_eq!(clean_sweep.elo().unwrap().high, f64::INFINITY);
    // Wilson's interval for 10 of 10.
    assert!((clean_sweep.score().unwrap().low - 0.7225).abs() < 1e-4);
}

#[test]
fn elo_follows_the_logistic_curve() {
    assert_eq!(Tally::from_counts(70, 10, 20).elo().unwrap().value.round(), 191.0);
    assert_eq!(Tally::default().elo(), None);
}

#[test]
fn the_sequential_test_errs_about_5_times_in_100_at_its_bounds() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let sprt = Sprt::new(0.0, 30.0).unwrap();
    for (elo, wrong) in [(0.0, SprtResult::Stronger), (30.0, SprtResult::Weaker)] {
        for coupling in [-0.5, 0.5] {
            let error_rate = share_of_trials(|| {
                let mut tally = Tally::default();
                while sprt.verdict(&tally).is_none() {
                    tally.add_opening(&Pairs { score: score_at(elo), coupling }.margins(&mut rng));
                }
                sprt.verdict(&tally) == Some(wrong)
            });
            assert!((0.03..=0.065).contains(&error_rate), "{elo} {coupling}: {error_rate}");
        }
    }
}

#[test]
fn rating_intervals_cover_the_true_ratings() {
    let truth = [0.0, 100.0, 250.0, 300.0, 700.0];
    let anchors = [Some(0.0), None, None, None, None];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for (watched, coupling) in [(1, 0.6), (2, -0.6), (4, 0.3)] {
        let coverage = share_of_trials(|| {
            let mut pairings = Vec::new();
            for (player, opponent) in (0..4).flat_map(|a| (a + 1..5).map(move |b| (a, b))) {
                // Draws cannot be this common at the most lopsided scores.
                let score = score_at(truth[player] - truth[opponent]);
                if score > DRAW_RATE / 2.0 {
                    let tally = Pairs { score, coupling }.tally(50, &mut rng);
                    pairings.push(Pairing::new(player, opponent, tally));
                }
            }
            let rating = fit_ratings(&anchors, &pairings)[watched].unwrap();
            (rating.low..=rating.high).contains(&truth[watched])
        });
        assert!((0.93..=0.98).contains(&coverage), "player {watched}: {coverage}");
    }
}

#[test]
fn a_long_chain_of_clean_sweeps_has_finite_ratings_that_grow_less_sure() {
    let tally = Tally::from_counts(100, 0, 0);
    let chain: Vec<_> = (0..30).map(|i| Pairing::new(i + 1, i, tally)).collect();
    let mut anchors = vec![None; 31];
    anchors[0] = Some(0.0);
    let ratings: Vec<_> = fit_ratings(&anchors, &chain).into_iter().flatten().collect();
    assert_eq!(ratings.len(), 31);
    for pair in ratings.windows(2) {
        assert!((900.0..1100.0).contains(&(pair[1].value - pair[0].value)), "{pair:?}");
        assert!(pair[1].high - pair[1].low > pair[0].high - pair[0].low);
    }
}

#[test]
fn players_with_no_chain_of_games_to_an_anchor_get_no_rating() {
    let pairing = Pairing::new;
    let some_games = Tally::from_counts(3, 0, 1);
    let pairings =
        [pairing(1, 0, some_games), pairing(2, 3, some_games), pairing(1, 2, Tally::default())];
    let ratings = fit_ratings(&[Some(50.0), None, None, None], &pairings);
    // With the added draw, the odds are 3.5 to 1.5.
    let values: Vec<_> = ratings.iter().map(|rating| rating.map(|r| r.value.round())).collect();
    assert_eq!(values, [Some(50.0), Some(197.0), None, None]);
}

#[test]
fn the_interval_over_seeds_covers_a_recipes_true_lead() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for seeds in [2, 3, 8] {
        for (lead, spread) in [(0.0, 0.0), (0.0, 60.0), (80.0, 30.0), (-450.0, 0.0)] {
            let mut match_covers = 0;
            let coverage = share_of_trials(|| {
                let mut tally = |_| {
                    let luck: f64 = (0..12).map(|_| rng.random::<f64>() - 0.5).sum();
                    let score = score_at(lead + spread * luck);
                    Pairs { score, coupling: 0.2 }.tally(100, &mut rng)
                };
                let matches: Vec<_> = (0..seeds).map(&mut tally).collect();
                let one = matches[0].elo().unwrap();
                match_covers += u32::from((one.low..=one.high).contains(&lead));
                let found = elo_over_seeds(&matches).unwrap();
                (found.low..=found.high).contains(&lead)
            });
            let case = format!("{seeds} seeds, lead {lead}, spread {spread}: {coverage}");
            println!("{case}; one match's interval: {match_covers} of {TRIALS}");
            // Where seeds do not differ, the games' own interval adds to the cover.
            let most = if spread > 50.0 { 0.99 } else { 1.0 };
            assert!((0.935..=most).contains(&coverage), "{case}");
            assert!(spread < 50.0 || match_covers < TRIALS * 3 / 4, "{case}");
        }
    }
    let swept = elo_over_seeds(&[Tally::from_counts(0, 0, 400); 3]).unwrap();
    assert!(swept.high < -500.0 && swept.high - swept.value > 200.0, "{swept:?}");
    let alone = elo_over_seeds(&[Tally::from_counts(300, 0, 100)]).unwrap();
    assert!(alone.value > 180.0 && alone.low.is_infinite() && elo_over_seeds(&[]).is_none());
}
