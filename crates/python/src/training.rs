//! `train`, `self_play` and `dataset`.

use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use flipside::Remark;
use flipside::runs::{RunArgs, warning_of};
use flipside::settings::{POLICY_HEAD_PRESET, SettingsArgs, assign, refuse_sections};
use flipside_net::Checkpoint;
use flipside_trainer::{Config, Dataset, Event, Metrics, RunFolder};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use crate::arrays::array;
use crate::background::{self, Link};
use crate::errors::{
    Time, duration, exception, seed_or_random, thread_count, value_error, warn, within,
};
use crate::net::{Net, judge_of};

/// Config keys with their values as TOML. A dict may stand for a section.
fn assignments(settings: Option<&Bound<'_, PyDict>>) -> PyResult<Vec<(String, String)>> {
    let mut all = Vec::new();
    for (key, value) in settings.into_iter().flatten() {
        match value.cast::<PyDict>() {
            Ok(section) => {
                for (name, value) in section {
                    all.push((format!("{key}.{name}"), toml(&value)?));
                }
            }
            Err(_) => all.push((key.to_string(), toml(&value)?)),
        }
    }
    Ok(all)
}

fn toml(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let plain = |value: &Bound<'_, PyAny>| match value.is_instance_of::<PyString>() {
        true => serde_json::Value::from(value.to_string()).to_string(),
        false => value.to_string(),
    };
    if !value.is_instance_of::<PyList>() && !value.is_instance_of::<PyTuple>() {
        return Ok(plain(value));
    }
    let items = value.try_iter()?.map(|item| Ok(plain(&item?))).collect::<PyResult<Vec<_>>>()?;
    Ok(format!("[{}]", items.join(", ")))
}

#[derive(FromPyObject)]
pub(crate) enum Init {
    #[pyo3(annotation = "Net")]
    Net(Py<Net>),
    #[pyo3(annotation = "path")]
    Path(PathBuf),
}

/// Trains a net by self-play as `flipside train` does, and returns it.
///
/// `config` is a preset or a TOML file, and `settings` has single keys, as in {"selfplay.games": 500}.
/// `time`, in seconds or as "10m", or `generations` replaces the config's budget. A new run may begin
/// with the net `init`, and with the files of games in `records`. `on_generation` gets each
/// generation's metrics as a dict, and stops the training by returning True.
///
/// That saves the run, as Ctrl-C does, and the same call goes on with it. If the folder `run` holds a run with
/// another seed or other settings, it raises ValueError.
#[pyfunction]
#[pyo3(signature = (
    config = None, run = None, *, seed = None, time = None, generations = None, settings = None,
    init = None, records = None, threads = None, on_generation = None, progress = true,
))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn train(
    py: Python<'_>,
    config: Option<PathBuf>,
    run: Option<PathBuf>,
    seed: Option<i128>,
    time: Option<Time>,
    generations: Option<i128>,
    settings: Option<&Bound<'_, PyDict>>,
    init: Option<Init>,
    records: Option<Vec<PathBuf>>,
    threads: Option<i128>,
    on_generation: Option<Py<PyAny>>,
    progress: bool,
) -> PyResult<Net> {
    let settings = SettingsArgs {
        config: config.map(Into::into),
        time: duration("time", time)?,
        generations: generations
            .map(|count| within("generations", count, 1..=u32::MAX))
            .transpose()?,
        assignments: assignments(settings)?,
    };
    let seed = seed.map(|seed| within("seed", seed, 0..=i64::MAX)).transpose()?;
    let records = records.unwrap_or_default();
    let args = RunArgs { settings, run: run.map(Into::into), seed, init: None, records };
    let (threads, callback) = (thread_count(threads)?, on_generation.map(Arc::new));

    let trained = background::run(py, progress, |link| -> anyhow::Result<_> {
        link.report("opening the run".to_owned());
        let init = match init {
            Some(Init::Net(net)) => Some(net.get().checkpoint.net.clone()),
            Some(Init::Path(path)) => Some(flipside::nets::read(path.as_os_str())?.1.net),
            None => None,
        };
        let say = |remark| pass_on(remark, link, progress);
        let (trainer, _) = args.open(init, Some(threads), say, || link.is_stopped())?;
        let (budget, mut totals) = (trainer.config().budget, trainer.progress());
        link.report("playing the first games".to_owned());
        let (_, net) = trainer.run(threads, &link.stop, |event| {
            let Event::Generation(line) = event else {
                return warning_of(&event).into_iter().for_each(say);
            };
            let &Metrics { generation, games, positions, seconds, .. } = line;
            (totals.generation, totals.games, totals.positions, totals.seconds) =
                (generation, games, positions, seconds);
            let percent = 100.0 * budget.share_used(generation.into(), seconds);
            link.report(format!("training, {percent:.0}%: generation {generation}, {games} games"));
            if let (Some(callback), Ok(json)) = (callback.clone(), serde_json::to_string(line)) {
                let stops = link.ask(move |py| {
                    let metrics = py.import("json")?.call_method1("loads", (json,))?;
                    Ok(callback.call1(py, (metrics,))?.extract(py).unwrap_or(false))
                });
                link.stop.fetch_or(stops == Some(true), Ordering::Relaxed);
            }
        })?;
        Ok(Checkpoint::new(net, totals))
    });
    Ok(Net { checkpoint: trained?.map_err(exception)? })
}

fn pass_on(remark: Remark, link: &Link, shows_notes: bool) {
    link.ask(move |py| match remark {
        Remark::Warning(text) => warn(py, text),
        Remark::Note(text) if shows_notes => background::write(py, &format!("{text}\n")),
        Remark::Note(_) => Ok(()),
    });
}

/// Has a Net or your own evaluator play itself, and returns arrays to learn from, as `dataset` does.
///
/// Each position also has its `game`, from 0, its `ply`, which counts no passes, and the `outcome`,
/// which is the mover's final lead in discs.
///
/// Each call of the evaluator gets a position from each of up to 256 games. The recipe is Gumbel
/// search with TD(lambda) targets, and `settings` changes its config keys, as in
/// {"selfplay.search": "puct"}. Without a `seed`, every call plays other games.
#[pyfunction]
#[pyo3(signature = (evaluator, games = 256, sims = 24, *, settings = None, seed = None, progress = true))]
pub(crate) fn self_play<'py>(
    evaluator: &Bound<'py, PyAny>,
    games: i128,
    sims: i128,
    settings: Option<&Bound<'py, PyDict>>,
    seed: Option<i128>,
    progress: bool,
) -> PyResult<Bound<'py, PyDict>> {
    const GAMES_AT_ONCE: usize = 256;
    const MAX_SIMULATIONS_AT_ONCE: usize = 1_000_000;
    let (judge, mut config) = (judge_of(evaluator)?, Config::default());
    config.apply_toml(POLICY_HEAD_PRESET).map_err(exception)?;
    config.seed = seed_or_random(seed)?;
    let selfplay = &mut config.selfplay;
    (selfplay.games, selfplay.simulations) =
        (within("games", games, 1..=100_000)?, within("sims", sims, 1..=100_000)?);
    selfplay.games_at_once =
        GAMES_AT_ONCE.min(MAX_SIMULATIONS_AT_ONCE / selfplay.simulations as usize);
    let (assignments, unused) = (
        assignments(settings)?,
        [
            "time",
            "generations",
            "net",
            "replay",
            "records",
            "optimizer",
            "schedule",
            "workers",
            "monitor",
            "gating",
        ],
    );
    refuse_sections(&assignments, &unused, "on self-play").map_err(exception)?;
    assign(&mut config, &assignments).map_err(exception)?;
    config.validate().map_err(value_error)?;
    let played = background::run(evaluator.py(), progress, |link| {
        let watch =
            |share: f32| link.report(format!("self-play, {:.0}% of the games", 100.0 * share));
        Dataset::by_self_play(&config, || judge.evaluator(link), &link.stop, watch)
    });
    let (py, mut dataset) = (evaluator.py(), played?.map_err(exception)?);
    let [game, ply] =
        [take(&mut dataset.game), take(&mut dataset.ply).into_iter().map(u32::from).collect()];
    let (outcome, arrays) = (take(&mut dataset.outcome), arrays(py, dataset)?);
    for (name, numbers) in [("game", game), ("ply", ply)] {
        arrays
            .set_item(name, PyArray1::from_iter(py, numbers.into_iter().map(u32::cast_signed)))?;
    }
    arrays.set_item("outcome", PyArray1::from_vec(py, outcome))?;
    Ok(arrays)
}

/// The replay buffer of a run, as a dict of arrays.
///
/// They are mover and opponent (uint64, bit 0 is a1), policy (float32, N x 64) and value (float32).
#[pyfunction]
pub(crate) fn dataset(py: Python<'_>, run: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let read = background::run(py, false, |link| {
        RunFolder::open(&run)?.dataset(|warning| pass_on(Remark::Warning(warning), link, false))
    });
    arrays(py, read?.map_err(exception)?)
}

fn arrays(py: Python<'_>, dataset: Dataset) -> PyResult<Bound<'_, PyDict>> {
    let (Dataset { mover, opponent, policy, value, .. }, arrays) = (dataset, PyDict::new(py));
    arrays.set_item("mover", PyArray1::from_vec(py, mover))?;
    arrays.set_item("opponent", PyArray1::from_vec(py, opponent))?;
    arrays.set_item("policy", array(py, policy.into_flattened(), &[value.len(), 64])?)?;
    arrays.set_item("value", PyArray1::from_vec(py, value))?;
    Ok(arrays)
}
