//! Opponents for people, from a beginner's to full strength.

use std::fmt;
use std::str::FromStr;

use flipside_evaluator::{Evaluator, Limit};
use flipside_player::{Clock, Effort, Thinker};
use flipside_rules::{Position, Square};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::{Analyst, Score};

/// People give away a fifth of their discs in the first 20 moves, so a level begins with this share
/// of its misjudgement …
const EARLY_SHARE: f32 = 0.35;
/// … which grows evenly to all of it between these numbers of empty squares.
const EARLY_EMPTIES: f32 = 56.0;
const MIDDLE_EMPTIES: f32 = 36.0;
/// A level without misjudgement would play one game over and over. So with this many empty squares
/// or more, it still misjudges by so many discs.
const VARIED_FROM: usize = 49;
const VARIETY: f32 = 0.5;

/// How well a net plays: one of eight numbers, or one of the two steps between each and the next.
///
/// A weak level does not play well and then throw in random moves. It misjudges every move by a
/// random number of discs, so that it makes small errors often and large ones rarely, as people do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Its number, times ten.
    tenths: u8,
    /// The standard deviation of the misjudgement after the opening, in discs.
    noise: f32,
    /// With noise each move gets a search of this size, and without it the position gets one.
    simulations: u32,
    solve: usize,
}

const NAMES: [&str; 8] =
    ["Beginner", "Casual", "Improver", "Club", "Strong", "Expert", "Master", "Maximum"];
const STEPS_PER_NUMBER: usize = 3;
/// In tenths. A weaker level with a flawless opening would not play as a person of its strength does.
const FIRST_WITH_BOOK: u8 = 70;

impl Level {
    /// Every level, weakest first. `docs/playing.md` shows this table.
    #[rustfmt::skip]
    pub const STEPS: &'static [Self] = &[
        Self { tenths: 10, noise: 60.00, simulations:       0, solve:  0 },
        Self { tenths: 13, noise: 30.00, simulations:       0, solve:  0 },
        Self { tenths: 17, noise: 20.00, simulations:       0, solve:  0 },
        Self { tenths: 20, noise: 14.50, simulations:       0, solve:  0 },
        Self { tenths: 23, noise: 11.00, simulations:       0, solve:  0 },
        Self { tenths: 27, noise:  8.70, simulations:       0, solve:  0 },
        Self { tenths: 30, noise:  6.90, simulations:       0, solve:  4 },
        Self { tenths: 33, noise:  5.30, simulations:       0, solve:  6 },
        Self { tenths: 37, noise:  5.30, simulations:       2, solve:  6 },
        Self { tenths: 40, noise:  4.40, simulations:       4, solve:  8 },
        Self { tenths: 43, noise:  3.40, simulations:       4, solve:  8 },
        Self { tenths: 47, noise:  2.90, simulations:       8, solve: 10 },
        Self { tenths: 50, noise:  2.20, simulations:       8, solve: 10 },
        Self { tenths: 53, noise:  1.90, simulations:      16, solve: 10 },
        Self { tenths: 57, noise:  1.10, simulations:      16, solve: 12 },
        Self { tenths: 60, noise:  0.88, simulations:      32, solve: 12 },
        Self { tenths: 63, noise:  0.45, simulations:      64, solve: 12 },
        Self { tenths: 67, noise:  0.00, simulations:     350, solve: 12 },
        Self { tenths: 70, noise:  0.00, simulations:   1_100, solve: 14 },
        Self { tenths: 73, noise:  0.00, simulations:   3_000, solve: 16 },
        Self { tenths: 77, noise:  0.00, simulations:  16_000, solve: 18 },
        Self { tenths: 80, noise:  0.00, simulations: 200_000, solve: 20 },
    ];

    /// The eight levels with whole numbers, weakest first.
    pub const ALL: &'static [Self] = &{
        let (mut all, mut index) = ([Self::STEPS[0]; NAMES.len()], 0);
        while index < all.len() {
            all[index] = Self::STEPS[index * STEPS_PER_NUMBER];
            index += 1;
        }
        all
    };

    /// One word that describes its number.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.tenths / 10) - 1]
    }

    /// The level for a person's next game: a step up after a win by `margin`, and a step down after
    /// a loss. That settles where they win half of their games.
    #[must_use]
    pub fn after_result(self, margin: i32) -> Self {
        let place = Self::STEPS.partition_point(|step| step.tenths < self.tenths);
        let next = place.saturating_add_signed(margin.signum() as isize);
        Self::STEPS.get(next).copied().unwrap_or(self)
    }

    /// Whether the built-in net plays from its book at this level.
    pub fn uses_book(self) -> bool {
        self.tenths >= FIRST_WITH_BOOK
    }

    /// Its search, its solver and its misjudgement, in words.
    pub fn effort(self) -> String {
        let effort = Effort::new(Limit::Simulations(self.simulations), self.solve);
        format!("{effort}, misjudging moves by {} discs", self.noise)
    }

    fn noise_in(self, position: Position) -> f32 {
        let progress =
            (EARLY_EMPTIES - position.empties() as f32) / (EARLY_EMPTIES - MIDDLE_EMPTIES);
        self.noise * (EARLY_SHARE + (1.0 - EARLY_SHARE) * progress.clamp(0.0, 1.0))
    }
}

impl Default for Level {
    /// A fair game for someone who knows that corners matter.
    fn default() -> Self {
        Self::ALL[2]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f32::from(self.tenths) / 10.0).fmt(f)
    }
}

impl FromStr for Level {
    type Err = ParseLevelError;

    /// Reads a level's number, such as `3` or `3.7`, or its name.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_meant = |level: &Self| {
            text.parse() == Ok(f32::from(level.tenths) / 10.0)
                || level.name().eq_ignore_ascii_case(text)
        };
        Self::STEPS.iter().copied().find(is_meant).ok_or_else(|| ParseLevelError(text.to_owned()))
    }
}

/// Text that names no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a level: choose from 1 (weakest) to {top} (strongest), or a step between such as \
     3.3 or 3.7",
    top = Level::ALL.len()
)]
pub struct ParseLevelError(String);

impl<E: Evaluator> Analyst<E> {
    /// A move as `level` plays it, unless the side to move has no square to take. All of its
    /// chance comes from `seed`. It thinks less where the mover's clock calls for that.
    pub fn play_at(
        &mut self,
        position: Position,
        level: Level,
        clock: Option<Clock>,
        seed: u64,
        stop: impl Fn() -> bool,
    ) -> Option<Square> {
        let (mut rng, stop) = (Xoshiro256PlusPlus::seed_from_u64(seed), &stop);
        let mut legal = position.legal_moves();
        if legal.len() < 2 {
            return legal.next();
        }
        let mut effort = Effort::new(Limit::Simulations(level.simulations), level.solve).on(clock);
        let thinker = self.thinker();
        let (noise, margins): (f32, Vec<_>) = if level.noise > 0.0 {
            // Earlier searches would make a low level stronger than it is meant to be.
            thinker.forget();
            effort.clock = clock.map(|clock| Clock::new(clock.left / legal.len() as u32));
            let mut margin =
                |square| -Score::of(thinker.judge(position.play(square), effort, stop)).margin;
            (level.noise_in(position), legal.map(|square| (square, margin(square))).collect())
        } else if position.empties() >= VARIED_FROM {
            let moves = thinker.survey(position, effort, stop).moves.into_iter();
            (VARIETY, moves.filter_map(|one| Some((one.played.square()?, one.margin))).collect())
        } else {
            return thinker.judge(position, effort, stop).best?.square();
        };
        let misjudge =
            |(square, margin)| (square, margin + noise * rng.sample::<f32, _>(StandardNormal));
        let misjudged = margins.into_iter().map(misjudge);
        misjudged.max_by(|a: &(Square, f32), b| a.1.total_cmp(&b.1)).map(|(square, _)| square)
    }
}

/// An evaluator at a [`Level`], for games and matches. It is a `Player` of `flipside-arena`.
#[derive(Debug)]
pub struct LevelPlayer<E> {
    analyst: Analyst<E>,
    level: Level,
    rng: Xoshiro256PlusPlus,
}

impl<E: Evaluator> LevelPlayer<E> {
    /// The player with this thinker's threads and memory.
    pub fn with_thinker(thinker: Thinker<E>, level: Level) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(0);
        Self { analyst: Analyst::with_thinker(thinker), level, rng }
    }

    /// Forgets earlier games. All of its chance then comes from `seed`.
    pub fn restart(&mut self, seed: u64) {
        self.analyst.forget();
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Its move within the time that it has left, unless it has no square to take.
    pub fn play(
        &mut self,
        position: Position,
        clock: Option<Clock>,
        stop: impl Fn() -> bool,
    ) -> Option<Square> {
        self.analyst.play_at(position, self.level, clock, self.rng.random(), stop)
    }
}
