//! Reviews added up for each player, and many games reviewed at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use flipside_evaluator::Evaluator;
use flipside_parallel::map_in_order;
use flipside_rules::{Color, Game, Move};
use serde::Serialize;

use crate::{Analyst, Effort, Phase, Review, Verdict};

/// How one player did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerSummary {
    /// The name, or `light` or `dark` where a game has none.
    pub player: String,
    /// The games in which the player took part.
    pub games: u64,
    /// The discs placed. Passes do not count.
    pub moves: u64,
    /// The discs given away a move, or 0 without a move.
    pub mean_loss: f64,
    /// The moves marked as an inaccuracy.
    pub inaccuracies: u64,
    /// The moves marked as a mistake.
    pub mistakes: u64,
    /// The moves marked as a blunder.
    pub blunders: u64,
    /// The discs given away in each phase, in all.
    pub phase_loss: BTreeMap<Phase, f64>,
    /// The phase in which most was given away, unless nothing was.
    pub worst_phase: Option<Phase>,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    games: u64,
    moves: u64,
    verdicts: [u64; 3],
    /// By phase. Whole tenths of a disc add up alike in any order of the games.
    tenths: [u64; 3],
}

/// The totals of any number of reviews.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    tallies: BTreeMap<String, Tally>,
}

impl Summary {
    /// Adds a game with its players' names. Sides without a name are pooled by colour.
    pub fn add(&mut self, review: &Review, dark: Option<&str>, light: Option<&str>) {
        self.add_sides(review, dark, light, &[Color::Dark, Color::Light]);
    }

    /// As [`add`](Self::add), for these sides alone.
    pub fn add_sides(
        &mut self,
        review: &Review,
        dark: Option<&str>,
        light: Option<&str>,
        sides: &[Color],
    ) {
        let name = |given: Option<&str>, color: Color| {
            given.filter(|name| !name.is_empty()).map_or(color.to_string(), str::to_owned)
        };
        let (dark, light) = (name(dark, Color::Dark), name(light, Color::Light));
        let is_alone = dark == light && sides.len() == 2;
        let both = [(Color::Dark, dark), (Color::Light, light)];
        for (color, name) in both.into_iter().filter(|(color, _)| sides.contains(color)) {
            let tally = self.tallies.entry(name).or_default();
            tally.games += u64::from(color == Color::Dark || !is_alone);
            let own = review.moves.iter().filter(|one| one.color == color);
            for one in own.filter(|one| one.played != Move::Pass) {
                tally.moves += 1;
                tally.tenths[one.phase as usize] += (one.loss * 10.0).round() as u64;
                if let Some(verdict) = one.verdict {
                    tally.verdicts[verdict as usize] += 1;
                }
            }
        }
    }

    /// The players, by name among those with as many games, and those with most games first.
    pub fn players(&self) -> Vec<PlayerSummary> {
        let discs = |tenths: u64| tenths as f64 / 10.0;
        let describe = |(name, tally): (&String, &Tally)| {
            let lost = |phase: &Phase| tally.tenths[*phase as usize];
            PlayerSummary {
                player: name.clone(),
                games: tally.games,
                moves: tally.moves,
                mean_loss: discs(tally.tenths.iter().sum()) / tally.moves.max(1) as f64,
                inaccuracies: tally.verdicts[Verdict::Inaccuracy as usize],
                mistakes: tally.verdicts[Verdict::Mistake as usize],
                blunders: tally.verdicts[Verdict::Blunder as usize],
                phase_loss: Phase::ALL.map(|phase| (phase, discs(lost(&phase)))).into(),
                worst_phase: Phase::ALL.into_iter().filter(|at| lost(at) > 0).max_by_key(lost),
            }
        };
        let mut players: Vec<_> = self.tallies.iter().map(describe).collect();
        players.sort_by_key(|one| Reverse(one.games));
        players
    }
}

/// Reviews a game at a time on each of `threads`, which gains more than sharing each search would.
///
/// The reviews go to `on_review` in order, each with the label that came with its game. Once `stop`
/// is true, the games under way are dropped.
pub fn review_many<E: Evaluator, Label: Send>(
    threads: usize,
    analyst: impl Fn() -> Analyst<E> + Sync,
    games: impl Iterator<Item = (Label, Game)> + Send,
    effort: Effort,
    stop: impl Fn() -> bool + Sync,
    mut on_review: impl FnMut(Label, Review),
) {
    let worker = |_| {
        let (mut analyst, stop) = (analyst(), &stop);
        move |(label, game), _: &AtomicBool| Some((label, analyst.review(&game, effort, stop)?))
    };
    map_in_order(games, threads, &AtomicBool::new(false), worker, |(label, review)| {
        on_review(label, review);
        true
    });
}
