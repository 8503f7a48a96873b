//! `play_match`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use flipside::spelling::{MAX_SOLVE, Spelling, split_name};
use flipside_analysis::LevelPlayer;
use flipside_arena::{
    Baseline, Contestant, Estimate, Match, PlayedGame, SearchSettings, generate_openings_until,
};
use flipside_evaluator::Limit;
use flipside_player::{DEFAULT_MEMORY, Effort, Thinker};
use flipside_records::Openings;
use flipside_rules::Start;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

use crate::background::{self, Link};
use crate::errors::{Time, duration, exception, thread_count, value_error, warn, within};
use crate::evaluator::Judge;
use crate::game::Game;
use crate::interleaved::{self, Side};
use crate::net::judge_of;
use crate::results::{Made, make};
use crate::search::{simulations, solve_from};

const MAX_GAMES: usize = 1_000_000;
const MAX_GAMES_AT_ONCE: usize = 1024;
const GAMES_AT_ONCE: usize = 128;
/// Each game has its own players, and an engine or a long search takes much memory.
const HEAVY_GAMES_AT_ONCE: usize = 8;
const MAX_LIGHT_SIMULATIONS: u32 = 2000;
const MAX_LIGHT_SOLVE: usize = 16;

#[derive(IntoPyObject)]
struct MatchResult {
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    score_interval: (f64, f64),
    elo: f64,
    elo_interval: (f64, f64),
    mean_margin: f64,
    games: Vec<Py<Game>>,
    efforts: (Option<String>, Option<String>),
}

/// How the players think.
struct Thinking {
    limit: Limit,
    solve: Option<usize>,
    engine_dir: Option<PathBuf>,
    engine_timeout: Option<Duration>,
}

impl Thinking {
    /// With whether it is heavy.
    fn side(&self, player: &Bound<'_, PyAny>) -> PyResult<(Side, bool)> {
        if let Ok(spelling) = player.extract::<PathBuf>() {
            let opened = player.py().detach(|| self.spelt(&spelling)).map_err(exception)?;
            return Ok((Side::Contestant(opened.0), opened.1));
        }
        if !player.is_callable() {
            return Err(PyTypeError::new_err(format!(
                "a player is a name, a path, a Net or a function, and not {player:?}"
            )));
        }
        let side = match judge_of(player)? {
            Judge::Net(net) => Side::Contestant(self.searching("net", net, self.limit)),
            Judge::Function(function) => Side::Function(function, self.effort(self.limit)),
        };
        Ok((side, is_heavy(self.limit)))
    }

    fn spelt(&self, spelling: &Path) -> anyhow::Result<(Contestant, bool)> {
        let (given, spelling) = split_name(spelling.as_os_str())?;
        let name = spelling.display().to_string();
        let read = |net| flipside::nets::read(net).map(|(_, checkpoint)| checkpoint.net);
        let (contestant, is_heavy) = match Spelling::parse(spelling)? {
            Spelling::Baseline(rollout @ Baseline::Rollout(count)) => {
                (rollout.contestant(), is_heavy(Limit::Simulations(count)))
            }
            Spelling::Baseline(baseline) => (baseline.contestant(), false),
            Spelling::Engine(mut engine) => {
                engine.folder.clone_from(&self.engine_dir);
                engine.timeout = self.engine_timeout.unwrap_or(engine.timeout);
                (engine.contestant(name), true)
            }
            Spelling::Net(net, limit) => {
                let limit = limit.unwrap_or(self.limit);
                (self.searching(&name, read(net)?, limit), is_heavy(limit))
            }
            Spelling::Level(level, net) => {
                let net = read(net.unwrap_or(flipside::nets::BUILTIN.as_ref()))?;
                let thinker = move || Thinker::new(net.evaluator(), DEFAULT_MEMORY);
                let player = move || LevelPlayer::with_thinker(thinker(), level);
                (Contestant::new(name, player).with_effort(level.effort()), true)
            }
        };
        Ok((given.into_iter().fold(contestant, Contestant::named), is_heavy))
    }

    fn effort(&self, limit: Limit) -> Effort {
        Effort::new(limit, self.solve.unwrap_or(Effort::solve_from_for(limit)))
    }

    fn searching(&self, name: &str, net: flipside_net::Net, limit: Limit) -> Contestant {
        let mut settings = SearchSettings::new(limit);
        settings.effort = self.effort(limit);
        settings.contestant(name, move || net.evaluator())
    }
}

fn is_heavy(limit: Limit) -> bool {
    !matches!(limit, Limit::Simulations(..=MAX_LIGHT_SIMULATIONS))
}

/// Plays a match as `flipside eval` does: each opening twice, with the colours exchanged.
///
/// A player is your own evaluator, a Net, or any name that `eval` takes, such as "greedy",
/// "builtin@100" or "gtp:COMMAND". Evaluators and nets search `sims` simulations a move, or for
/// `move_time` instead, in seconds or as "20ms". They play
/// perfectly from `solve` empty squares: by default 14, more with many `sims`, and never with none. `openings` is a
/// file, and without one they are generated from `seed`. From `adjudicate` empty squares, a game is
/// scored by perfect play. An outside engine runs in `engine_dir`, and has `engine_timeout` to
/// answer: by default 30 seconds.
///
/// With your own evaluator, `games_at_once` games share one thread and each of its calls, but
/// with a `move_time` it plays one at a time. Otherwise
/// `threads` games run at once. A player that resigns loses by 64, and one that forfeits a game raises
/// RuntimeError.
#[pyfunction]
#[pyo3(signature = (
    player, opponent, games = 200, sims = 1000, *, move_time = None, solve = None, openings = None, start = None,
    adjudicate = 0, seed = 1, engine_dir = None, engine_timeout = None, games_at_once = None,
    threads = None, progress = true,
))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn play_match<'py>(
    player: &Bound<'py, PyAny>,
    opponent: &Bound<'_, PyAny>,
    games: i128,
    sims: i128,
    move_time: Option<Time>,
    solve: Option<i128>,
    openings: Option<PathBuf>,
    start: Option<&str>,
    adjudicate: i128,
    seed: i128,
    engine_dir: Option<PathBuf>,
    engine_timeout: Option<Time>,
    games_at_once: Option<i128>,
    threads: Option<i128>,
    progress: bool,
) -> Made<'py> {
    let usual = if openings.is_some() { Start::OF_BARE_MOVES } else { Start::default() };
    let (py, start) = (player.py(), start.map_or(Ok(usual), str::parse).map_err(value_error)?);
    let engine_timeout = duration("engine_timeout", engine_timeout)?;
    let thinking = Thinking {
        limit: duration("move_time", move_time)?.map_or(simulations(sims)?, Limit::Time),
        solve: solve_from(solve)?,
        engine_dir,
        engine_timeout,
    };
    let ((first, is_heavy), (second, is_also_heavy)) =
        (thinking.side(player)?, thinking.side(opponent)?);
    let mut rules = Match::new(&[]);
    rules.pairs = within("games", games, 1..=MAX_GAMES)?.div_ceil(2);
    rules.seed = within("seed", seed, 0..=u64::MAX)?;
    rules.adjudicate = within("adjudicate", adjudicate, 0..=MAX_SOLVE)?;
    rules.threads = thread_count(threads)?;
    let solves_deep = rules.adjudicate.max(thinking.solve.unwrap_or(0)) > MAX_LIGHT_SOLVE;
    // A game's time would run on while the others think.
    let is_timed = matches!(thinking.limit, Limit::Time(_));
    let games_at_once = match games_at_once {
        Some(2..) if is_timed => {
            return Err(value_error("with a move_time, games_at_once must be 1"));
        }
        None if is_timed => 1,
        Some(count) => within("games_at_once", count, 1..=MAX_GAMES_AT_ONCE)?,
        None if is_heavy || is_also_heavy || solves_deep => HEAVY_GAMES_AT_ONCE,
        None => GAMES_AT_ONCE,
    };
    let openings = match openings {
        Some(file) => read_openings(py, &file, start, rules.pairs)?,
        None => background::run(py, progress, |link| {
            link.report("generating openings".to_owned());
            generate_openings_until(start, rules.pairs, rules.seed, || link.is_stopped())
        })?,
    };
    rules.openings = &openings;
    let sides = [first, second];
    let played = background::run(py, progress, |link| play(&rules, &sides, games_at_once, link))?;
    result(py, &played, &sides)
}

fn read_openings(
    py: Python<'_>,
    file: &Path,
    start: Start,
    pairs: usize,
) -> PyResult<Vec<flipside_rules::Game>> {
    let Openings { games, warnings, .. } =
        py.detach(|| Openings::open(file, start)).map_err(exception)?;
    let file = file.display();
    warnings.iter().try_for_each(|warning| warn(py, format!("{file}: {warning}")))?;
    if games.len() < pairs {
        warn(
            py,
            format!(
                "{file} has openings for {} games only, so they will be used again",
                2 * games.len()
            ),
        )?;
    }
    Ok(games)
}

fn play(rules: &Match, sides: &[Side; 2], games_at_once: usize, link: &Link) -> Vec<PlayedGame> {
    link.report(format!("0 of {} games", rules.games()));
    let [Side::Contestant(player), Side::Contestant(opponent)] = sides else {
        return interleaved::play(rules, sides, games_at_once, link);
    };
    let mut games = Vec::new();
    rules.play(player, opponent, &link.stop, |played, _| {
        link.stop.fetch_or(played.margin.is_err(), Ordering::Relaxed);
        games.push(played.clone());
        link.report(format!("{} of {} games", games.len(), rules.games()));
    });
    games
}

fn result<'py>(
    py: Python<'py>,
    played: &[PlayedGame],
    [player, opponent]: &[Side; 2],
) -> Made<'py> {
    let game = |played: &PlayedGame| {
        let record = played.record(player.name(), opponent.name()).map_err(|forfeit| {
            PyRuntimeError::new_err(format!("game {} is a forfeit: {forfeit}", played.index + 1))
        })?;
        Py::new(py, Game::of_record(py, record)?)
    };
    let (games, tally) =
        (played.iter().map(game).collect::<PyResult<_>>()?, Match::result_of(played).tally);
    let (Some(score), Some(elo), Some(mean_margin)) =
        (tally.score(), tally.elo(), tally.mean_margin())
    else {
        return Err(PyRuntimeError::new_err("no game was finished"));
    };
    let ends = |estimate: Estimate| (estimate.low, estimate.high);
    let fields = MatchResult {
        wins: tally.wins(),
        draws: tally.draws(),
        losses: tally.losses(),
        score: score.value,
        score_interval: ends(score),
        elo: elo.value,
        elo_interval: ends(elo),
        mean_margin,
        games,
        efforts: (player.effort(), opponent.effort()),
    };
    make(py, "MatchResult", fields)
}
