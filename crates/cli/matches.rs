//! The flags that set a match's conditions, and showing a match while it runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::ensure;
use flipside_arena::{Contestant, EarlyEnd, Match, MatchResult, PlayedGame, generate_openings};
use flipside_records::Openings;
use flipside_rules::Game;
use indicatif::ProgressBar;

use crate::args::{Force, StartArg, Threads};
use crate::game_file::GameFile;
use crate::{interrupt, output, players, scores, sources};

const MAX_GAMES: i64 = 1_000_000;
/// So many take seconds to generate.
const SLOW_OPENINGS: usize = 10_000;
/// Where no bar can be drawn, a line of progress comes this often.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// A match explains this many different forfeits, and only counts the rest.
const FORFEITS_EXPLAINED: usize = 3;

/// All conditions but the number of games, whose default differs between commands.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Conditions")]
pub(crate) struct MatchArgs {
    /// A list of openings, a transcript or a board on each line, taken in order [default: generated ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Score games by perfect play from this many empty squares; 0 plays them out
    #[arg(long, value_name = "EMPTIES", default_value_t = 0, value_parser = players::empties())]
    adjudicate: usize,

    /// The seed of generated openings and of players that use chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    threads: Threads,
}

/// Reads `--games`.
pub(crate) fn games() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=MAX_GAMES)
}

impl MatchArgs {
    /// Opens the file of `--save`, which must not be that of the openings.
    pub(crate) fn open_for_games(
        &self,
        path: Option<&Path>,
        force: Force,
    ) -> anyhow::Result<Option<GameFile>> {
        let open = |path| {
            GameFile::check_is_none_of(path, self.openings.as_slice(), "openings")?;
            GameFile::open(path, force)
        };
        path.map(open).transpose()
    }

    /// Reads or generates the openings. Without `games` there are `default_games`, or fewer if a
    /// list has no more openings.
    pub(crate) fn prepare(
        &self,
        games: Option<u32>,
        default_games: u32,
    ) -> anyhow::Result<Conditions> {
        let mut pairs = games.unwrap_or(default_games).div_ceil(2) as usize;
        let Some(path) = &self.openings else {
            if pairs >= SLOW_OPENINGS {
                note!("Generating {} openings.", output::count(pairs as u64));
            }
            let openings = generate_openings(self.start.of_new_game(), pairs, self.seed);
            return Ok(Conditions { args: self.clone(), openings, pairs });
        };
        let Openings { games: mut openings, warnings, .. } =
            Openings::open(path, self.start.of_bare_moves())?;
        sources::warn(&path.display().to_string(), &warnings);
        openings.truncate(pairs);
        if games.is_none() {
            pairs = openings.len();
        } else if openings.len() < pairs {
            note!(
                "warning: {} has openings for {} games only, so they will be used again",
                path.display(),
                2 * openings.len()
            );
        }
        Ok(Conditions { args: self.clone(), openings, pairs })
    }
}

/// The flags with their openings at hand.
pub(crate) struct Conditions {
    args: MatchArgs,
    openings: Vec<Game>,
    pairs: usize,
}

impl Conditions {
    pub(crate) fn rules(&self) -> Match<'_> {
        let mut rules = Match::new(&self.openings);
        rules.pairs = self.pairs;
        rules.seed = self.args.seed;
        rules.threads = self.args.threads.get();
        rules.adjudicate = self.args.adjudicate;
        rules
    }
}

/// Says how hard each net thinks.
pub(crate) fn announce_efforts<'a>(contestants: impl IntoIterator<Item = &'a Contestant>) {
    let efforts = contestants.into_iter().filter_map(|one| Some((one.name(), one.effort()?)));
    for alike in Vec::from_iter(efforts).chunk_by(|a, b| a.1 == b.1) {
        let names = match alike {
            [(only, _)] => (*only).to_owned(),
            [(first, _), (second, _)] => format!("{first} and {second}"),
            _ => format!("{} nets from {} on", alike.len(), alike[0].0),
        };
        note!("Effort of {names}: {}.", alike[0].1);
    }
}

/// Plays a match that Ctrl-C can stop, and shows its progress and forfeits on standard error.
pub(crate) fn play(
    rules: &Match,
    player: &Contestant,
    opponent: &Contestant,
    mut on_game: impl FnMut(&PlayedGame),
) -> MatchResult {
    let mut display = Display {
        rules,
        title: title(player, opponent),
        bar: output::progress_bar(rules.games() as u64),
        logged: Instant::now(),
        explained: HashSet::new(),
    };
    display.bar.set_message(display.title.clone());
    let result = rules.play(player, opponent, interrupt::flag(), |played, so_far| {
        display.show(played, so_far);
        on_game(played);
    });
    display.bar.finish_and_clear();
    if result.cut_short == Some(EarlyEnd::Abandoned) {
        note!("warning: {} was given up after too many forfeits in a row", display.title);
    }
    result
}

/// Short enough to leave room for a score in its line.
pub(crate) fn title(player: &Contestant, opponent: &Contestant) -> String {
    [player, opponent].map(|side| output::end_of(side.name(), 23)).join(" against ")
}

/// Fails if any game was forfeited, so that no script takes the scores for whole.
pub(crate) fn check_forfeits(forfeits: u64) -> anyhow::Result<()> {
    let games = if forfeits == 1 { "game was" } else { "games were" };
    ensure!(
        forfeits == 0,
        "{forfeits} {games} forfeited and left out of the scores, which may be biased"
    );
    Ok(())
}

struct Display<'a> {
    rules: &'a Match<'a>,
    title: String,
    bar: ProgressBar,
    logged: Instant,
    explained: HashSet<String>,
}

impl Display<'_> {
    fn show(&mut self, played: &PlayedGame, so_far: &MatchResult) {
        if let Err(forfeit) = &played.margin
            && self.explained.len() < FORFEITS_EXPLAINED
            && self.explained.insert(forfeit.to_string())
        {
            self.bar
                .suspend(|| note!("warning: game {} is a forfeit: {forfeit}", played.index + 1));
        }
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(self.status(so_far));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            note!("{}", self.status(so_far));
        }
    }

    fn status(&self, MatchResult { tally, .. }: &MatchResult) -> String {
        let mut status = format!("{}: {} games", self.title, tally.games());
        if let Some(score) = tally.score() {
            status += &format!(", {}%", scores::percent(score.value));
        }
        if let Some(sprt) = self.rules.sprt {
            let (ratio, threshold) = (sprt.log_likelihood_ratio(tally), sprt.threshold());
            status += &format!(", evidence {ratio:+.2} of ±{threshold:.2}");
        }
        status
    }
}
