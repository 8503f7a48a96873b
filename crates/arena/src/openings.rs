//! Openings for matches that have no list.

use std::collections::HashSet;

use flipside_rules::{Game, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::baselines::{Minimax, random_square};

/// The discs on the board after an opening: eight moves from a full centre, as in XOT.
const DISCS: usize = 12;
/// This many repeats in a row show that openings of the current length are running out. Uneven
/// ones must not count, or the length would run away: the longer a line, the less often it is even.
const PATIENCE: u32 = 20;
const JUDGE: Minimax = Minimax { depth: 4 };
/// The largest lead that counts as even, in legal moves or their worth in squares.
const MAX_LEAD: i32 = 1;

/// `count` random openings that differ even under symmetry, and that a short search finds even.
///
/// They have eight moves after the centre is full, or more once those of eight run out. A longer
/// list begins with the shorter list of the same seed.
///
/// ```
/// use flipside_arena::generate_openings;
/// use flipside_rules::Start;
///
/// let openings = generate_openings(Start::Standard, 50, 1);
/// assert!(openings.iter().all(|opening| opening.moves().len() == 8));
/// ```
pub fn generate_openings(start: Start, count: usize, seed: u64) -> Vec<Game> {
    generate_openings_until(start, count, seed, || false)
}

/// As [`generate_openings`], but once `stop` returns true it gives those that it has.
pub fn generate_openings_until(
    start: Start,
    count: usize,
    seed: u64,
    stop: impl Fn() -> bool,
) -> Vec<Game> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut openings, mut seen) = (Vec::new(), HashSet::new());
    let (mut discs, mut repeats) = (DISCS, 0);
    while openings.len() < count && !stop() {
        let is_new = |game: &Game| seen.insert(game.position().canonical());
        let new = random_line(start, discs, &mut rng).filter(is_new);
        repeats = if new.is_some() { 0 } else { repeats + 1 };
        openings.extend(new.filter(|game| JUDGE.finds_even(game.position(), MAX_LEAD)));
        if repeats == PATIENCE {
            (discs, repeats) = (discs + 1, 0);
        }
    }
    openings
}

/// Random moves until the board has this many discs, unless a side runs out of moves.
fn random_line(start: Start, discs: usize, rng: &mut Xoshiro256PlusPlus) -> Option<Game> {
    let mut game = Game::new(start.board());
    while 64 - game.position().empties() < discs {
        game.play(random_square(game.position().legal_moves(), rng)?).ok()?;
    }
    Some(game)
}

#[cfg(test)]
mod tests {
    use flipside_rules::Symmetry;

    use super::*;

    #[test]
    fn no_opening_is_an_image_of_another_from_any_start() {
        for start in Start::ALL {
            let mut images = HashSet::new();
            for opening in generate_openings(start, 500, 1) {
                assert_eq!((opening.start(), opening.position().empties()), (start.board(), 52));
                assert!(!images.contains(&opening.position()), "{}", opening.transcript());
                images.extend(Symmetry::ALL.map(|image| opening.position().transformed(image)));
            }
        }
    }

    #[test]
    fn the_seed_alone_fixes_the_order() {
        let list = |count, seed| generate_openings(Start::Standard, count, seed);
        assert_eq!(list(30, 1)[..10], list(10, 1));
        assert_ne!(list(10, 1), list(10, 2));
    }

    #[test]
    fn openings_grow_longer_when_the_short_ones_run_out() {
        let openings = generate_openings(Start::Standard, 25_000, 1);
        assert_eq!(openings.last().unwrap().moves().len(), 9);
    }
}
