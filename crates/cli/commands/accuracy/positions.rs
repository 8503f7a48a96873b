//! The positions that players are tested on.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::ensure;
use flipside_arena::{DEEPEST_SOLVE, solve_unscored};
use flipside_records::{Problem, Record};
use flipside_rules::Game;
use flipside_trainer::RunFolder;

use super::Args;
use crate::output::{self, counted};
use crate::sources::Source;
use crate::{interrupt, nets};

/// A run's sample of games is then solved in a second or two.
const USUAL_EMPTIES: RangeInclusive<usize> = 12..=16;
const MAX_POSITIONS: usize = 2_000_000;

pub(super) struct TestSet {
    /// What messages call it.
    pub(super) name: String,
    pub(super) problems: Vec<Problem>,
    /// Whether they were taken from along the way of games.
    pub(super) is_of_games: bool,
}

/// Reads `14-20` or `16`.
pub(super) fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, second) = text.split_once(['-', '–']).unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|n| (2..=DEEPEST_SOLVE).contains(n));
    let ends: Option<(usize, usize)> = number(first).zip(number(second));
    ends.map(|(a, b)| a.min(b)..=a.max(b)).ok_or(format!(
        "write a number of empty squares from 2 to {DEEPEST_SOLVE}, or a range such as 14-20"
    ))
}

impl TestSet {
    pub(super) fn read(args: &Args) -> anyhow::Result<Self> {
        let file = match args.source.is_dir() {
            true => RunFolder::open(&args.source)?.sample_games(),
            false => args.source.clone(),
        };
        let empties = args.empties.clone().unwrap_or(USUAL_EMPTIES);
        // A file of games may be longer than one of positions, and a faulty game in it is left out.
        if file.is_file() && (args.empties.is_some() || has_only_finished_games(args, &file)) {
            let (name, records) = args.start.records(&file)?;
            let readable = records.filter_map(|record| {
                record.inspect_err(|bad| note!("warning: {name}: skipped {bad}")).ok()
            });
            return Self::of_games(name.clone(), readable.map(|record| record.game), empties);
        }
        let Source { name, problems, .. } = args.start.positions(Some(file.as_ref()))?;
        if args.empties.is_some() || problems.iter().all(|problem| problem.game.is_over()) {
            return Self::of_games(name, problems.into_iter().map(|problem| problem.game), empties);
        }
        if problems.iter().any(|problem| problem.game.is_over() && !problem.game.moves().is_empty())
        {
            note!("Each game stands for its last position. --empties takes those along the way.");
        }
        Ok(Self { name, problems, is_of_games: false })
    }

    fn of_games(
        name: String,
        games: impl Iterator<Item = Game>,
        empties: RangeInclusive<usize>,
    ) -> anyhow::Result<Self> {
        let mut problems = Vec::new();
        for (number, game) in (1..).zip(games) {
            let boards = game.turns().map(|(board, _)| board).chain([game.board()]);
            let late = boards.filter(|board| empties.contains(&board.position().empties()));
            let open = late.filter(|board| board.position().legal_moves().len() > 1);
            problems.extend(open.map(|board| Problem::bare(board, number)));
            ensure!(
                problems.len() <= MAX_POSITIONS,
                "{name} has over {MAX_POSITIONS} such positions; take fewer games or --empties"
            );
        }
        let (least, most) = empties.into_inner();
        ensure!(
            !problems.is_empty(),
            "{name} has no position with a choice of moves and {least} to {most} empty squares"
        );
        note!(
            "Solving {} with {least} to {most} empty squares.",
            counted(problems.len() as u64, "position")
        );
        Ok(Self { name, problems, is_of_games: true })
    }

    /// Finds the truth where the file does not give it.
    pub(super) fn solve(&mut self, threads: usize) -> anyhow::Result<()> {
        let (guide, bar) = (nets::builtin().net, output::progress_bar(self.problems.len() as u64));
        bar.set_message("solving");
        solve_unscored(
            &mut self.problems,
            || guide.evaluator(),
            threads,
            interrupt::flag(),
            || bar.inc(1),
        );
        bar.finish_and_clear();
        Ok(interrupt::check()?)
    }
}

fn has_only_finished_games(args: &Args, file: &Path) -> bool {
    let is_finished = |record: Record| {
        record.game.is_over() || (record.result.is_some() && record.dark.is_some())
    };
    flipside_records::Records::open(file, args.start.of_bare_moves()).is_ok_and(|records| {
        let mut games = records.flatten().peekable();
        games.peek().is_some() && games.all(is_finished)
    })
}
