//! Bradley–Terry ratings: the Elo figures that make a set of results likeliest.

use crate::tally::{ELO_SCALE, Z_95};
use crate::{Estimate, Tally};

const MAX_NEWTON_STEPS: usize = 500;
/// In log-odds, like all strengths in this module.
const PRECISION: f64 = 1e-9;

/// The games between two players, who are known by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pairing {
    /// The player whose wins the tally counts.
    pub player: usize,
    /// The other.
    pub opponent: usize,
    /// Their games.
    pub tally: Tally,
}

impl Pairing {
    /// The games of `player` against `opponent`.
    pub fn new(player: usize, opponent: usize, tally: Tally) -> Self {
        Self { player, opponent, tally }
    }
}

/// Rates players in Elo from their games with each other.
///
/// `anchors` has an entry for each player: its rating if that is fixed, or else `None`. The answer
/// has one too, which is `None` where no chain of games leads to an anchor. Every player is given
/// one drawn game, shared among its opponents, so that ratings stay finite. Pairings with an index
/// beyond `anchors` are ignored.
///
/// ```
/// use flipside_arena::{Pairing, Tally, fit_ratings};
///
/// // A net beats a baseline rated 400 as often as it loses to one rated 800.
/// let pairings = [
///     Pairing::new(0, 1, Tally::from_counts(30, 0, 10)),
///     Pairing::new(0, 2, Tally::from_counts(10, 0, 30)),
/// ];
/// let net = fit_ratings(&[None, Some(400.0), Some(800.0)], &pairings)[0].unwrap();
/// assert_eq!(net.value.round(), 600.0);
/// assert!(net.low < 550.0 && net.high > 650.0);
/// ```
pub fn fit_ratings(anchors: &[Option<f64>], pairings: &[Pairing]) -> Vec<Option<Estimate>> {
    let links = links(anchors.len(), pairings);
    let mut strengths = starting_strengths(anchors, &links);
    let free: Vec<usize> =
        (0..anchors.len()).filter(|&i| anchors[i].is_none() && strengths[i].is_some()).collect();
    let model = Model { links, free };

    for _ in 0..MAX_NEWTON_STEPS {
        let inverse = invert(model.information(&strengths, |_| 1.0));
        let step = multiply(&inverse, &model.surplus_points(&strengths));
        let longest = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
        // Far from the peak the likelihood is nearly straight, and a whole step would overshoot.
        for (&player, change) in model.free.iter().zip(step) {
            strengths[player] = strengths[player].map(|old| old + change / longest.max(1.0));
        }
        if longest < PRECISION {
            break;
        }
    }

    // The sandwich estimate, which lets paired games vary more or less than coin flips do.
    let inverse = invert(model.information(&strengths, |_| 1.0));
    let variation = model.information(&strengths, |link| link.dispersion);
    let exact = |value: f64| Estimate { value, low: value, high: value };
    let mut ratings: Vec<_> = anchors.iter().map(|anchor| anchor.map(exact)).collect();
    for (&player, row) in model.free.iter().zip(&inverse) {
        let reach = ELO_SCALE * Z_95 * dot(row, &multiply(&variation, row)).sqrt();
        ratings[player] = strengths[player]
            .map(|strength| ELO_SCALE * strength)
            .map(|value| Estimate { value, low: value - reach, high: value + reach });
    }
    ratings
}

/// A pairing with its share of the drawn games added.
struct Link {
    ends: [usize; 2],
    games: f64,
    points: f64,
    /// The variance of its points over that of as many coin flips.
    dispersion: f64,
}

fn links(players: usize, pairings: &[Pairing]) -> Vec<Link> {
    let usable = pairings.iter().filter(|pairing| {
        pairing.player.max(pairing.opponent) < players
            && pairing.player != pairing.opponent
            && pairing.tally.games() > 0
    });
    let mut opponents = vec![0.0; players];
    for pairing in usable.clone() {
        opponents[pairing.player] += 1.0;
        opponents[pairing.opponent] += 1.0;
    }
    let link = |&Pairing { player, opponent, tally }: &Pairing| {
        let drawn = 0.5 / opponents[player] + 0.5 / opponents[opponent];
        Link {
            ends: [player, opponent],
            games: tally.games() as f64 + drawn,
            points: tally.wins() as f64 + (tally.draws() as f64 + drawn) / 2.0,
            dispersion: tally.games() as f64 / tally.effective_games(),
        }
    };
    usable.map(link).collect()
}

/// Spreads the anchors' strengths along the links, to everyone whom they reach.
fn starting_strengths(anchors: &[Option<f64>], links: &[Link]) -> Vec<Option<f64>> {
    let mut strengths: Vec<_> = anchors.iter().map(|elo| elo.map(|elo| elo / ELO_SCALE)).collect();
    while let Some(&Link { ends: [a, b], .. }) = links
        .iter()
        .find(|link| strengths[link.ends[0]].is_some() != strengths[link.ends[1]].is_some())
    {
        let known = strengths[a].or(strengths[b]);
        (strengths[a], strengths[b]) = (known, known);
    }
    strengths
}

struct Model {
    links: Vec<Link>,
    /// The players whose strengths are fitted, in rising order.
    free: Vec<usize>,
}

type Matrix = Vec<Vec<f64>>;

impl Model {
    /// Each link between rated players, with its expected score and its ends' places in `free`.
    fn expectations(
        &self,
        strengths: &[Option<f64>],
    ) -> impl Iterator<Item = (&Link, f64, [Option<usize>; 2])> {
        self.links.iter().filter_map(|link| {
            let lead = strengths[link.ends[0]]? - strengths[link.ends[1]]?;
            // The clamp keeps a score from rounding to 1, where it would carry no information.
            let expected = 1.0 / (1.0 + (-lead.clamp(-30.0, 30.0)).exp());
            Some((link, expected, link.ends.map(|end| self.free.binary_search(&end).ok())))
        })
    }

    /// The points that each free player has beyond those expected: the log-likelihood's gradient.
    fn surplus_points(&self, strengths: &[Option<f64>]) -> Vec<f64> {
        let mut surplus = vec![0.0; self.free.len()];
        for (link, expected, places) in self.expectations(strengths) {
            for (place, sign) in places.into_iter().zip([1.0, -1.0]) {
                if let Some(place) = place {
                    surplus[place] += sign * (link.points - link.games * expected);
                }
            }
        }
        surplus
    }

    /// Fisher's information on the free players' strengths, with each link's part weighted.
    fn information(&self, strengths: &[Option<f64>], weight: impl Fn(&Link) -> f64) -> Matrix {
        let mut matrix = vec![vec![0.0; self.free.len()]; self.free.len()];
        for (link, expected, places) in self.expectations(strengths) {
            let part = weight(link) * link.games * expected * (1.0 - expected);
            for row in places.into_iter().flatten() {
                for column in places.into_iter().flatten() {
                    matrix[row][column] += if row == column { part } else { -part };
                }
            }
        }
        matrix
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss–Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for diagonal in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[diagonal]);
        let pivot = std::mem::replace(&mut pivot_row[diagonal], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[diagonal]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[diagonal] = pivot_row;
    }
    matrix
}
