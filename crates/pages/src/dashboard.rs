//! The training page: each run's state, and a chart for each measure.

use flipside_core::Metrics;
use plotters::style::RGBColor;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::CallError;
use crate::chart::{self, Line, PALETTE, Points, Size, short};

/// Until the user chooses, this many of the latest runs are plotted.
const SHOWN_AT_FIRST: usize = 4;

/// Further workers share one row.
const WORKERS_LISTED: usize = 16;

/// One generation's figure, if it has one.
type Reading = fn(&Metrics) -> Option<f64>;

/// A chart's title, its unit, and its line.
type Measure = (&'static str, &'static str, Reading);

const RATING: Measure = ("Rating", "Elo", |m| m.rating.map(f64::round));
const SELF_RATING: Reading = |m| m.self_rating.map(f64::round);
const RATING_ERRORS: [Reading; 2] = [|m| m.rating_error, |m| m.self_rating_error];
const RATING_EXPLAINED: &str = "A lead of 200 Elo wins three games in four: the solid line is \
    measured against fixed opponents at 0, and the dashed one against the run’s own earlier nets.";

const MEASURES: [Measure; 8] = [
    ("Policy loss", "cross-entropy", |m| Some(m.policy_loss.into())),
    ("Value loss", "squared error", |m| Some(m.value_loss.into())),
    ("Games", "a second", |m| Some(m.games_per_second)),
    ("Simulations", "a second", |m| Some(m.simulations_per_second)),
    ("Learning rate", "thousandths", |m| Some(f64::from(m.learning_rate) * 1e3)),
    ("Game length", "moves", |m| Some(m.mean_game_length.into())),
    ("First mover’s score", "per cent", |m| Some(f64::from(m.first_mover_score) * 100.0)),
    ("Favourite opening’s share", "per cent", |m| {
        m.openings.iter().map(|opening| f64::from(opening.share) * 100.0).reduce(f64::max)
    }),
];

/// What the host knows of a run.
#[derive(Debug, Deserialize)]
pub struct RunView {
    /// What the page calls it.
    pub name: String,
    /// Whether it trains now.
    pub is_training: bool,
    /// Whether a page began it and it is not finished, so that a page may pause it and go on.
    pub is_open: bool,
    /// Larger for a run that has changed later.
    pub changed: u128,
    /// Its lines, or why they cannot be read.
    pub metrics: Result<Vec<Metrics>, String>,
    /// Its checkpoints, as [`setup`](crate::setup) lists them.
    pub nets: Value,
}

/// Which runs to plot, and how.
#[derive(Debug, Deserialize)]
pub struct DashboardRequest {
    /// The runs that the user ticked or unticked.
    shown: HashMap<String, bool>,
    /// The places in the palette that runs were given before.
    #[serde(default)]
    places: HashMap<String, usize>,
    axis: Axis,
    size: Size,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    Time,
    Games,
    Generation,
}

struct Plotted {
    name: String,
    color: RGBColor,
    metrics: Vec<Metrics>,
}

/// A card for each of the runs in `folder`, and a chart for each measure.
///
/// # Errors
/// If a chart cannot be drawn.
pub fn dashboard(
    folder: &str,
    runs: Vec<RunView>,
    request: &DashboardRequest,
) -> Result<Value, CallError> {
    let (latest, places) = (latest_names(&runs), places(&runs, &request.places));
    let (mut cards, mut plotted) = (Vec::new(), Vec::new());
    for (run, place) in runs.into_iter().zip(places) {
        let shown = request.shown.get(&run.name).copied().unwrap_or(latest.contains(&run.name));
        let color = PALETTE[place];
        let (metrics, problem) = match run.metrics {
            Ok(metrics) => (metrics, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let openings = metrics.iter().map(|m| &m.openings).rfind(|openings| !openings.is_empty());
        cards.push(json!({
            "name": run.name,
            "color": css(color),
            "place": place,
            "open": run.is_open,
            "training": run.is_training,
            "shown": shown,
            "figures": figures(&metrics),
            "nets": run.nets,
            "openings": openings.unwrap_or(&Vec::new()),
            "workers": workers(&metrics),
            "problem": problem,
        }));
        if shown {
            plotted.push(Plotted { name: run.name.clone(), color, metrics });
        }
    }
    let mut panels = vec![panel(RATING, Some(SELF_RATING), &plotted, request)?];
    panels[0]["explanation"] = RATING_EXPLAINED.into();
    for measure in MEASURES {
        panels.push(panel(measure, None, &plotted, request)?);
    }
    Ok(json!({ "folder": folder, "runs": cards, "latest": latest.first(), "panels": panels }))
}

/// A run keeps its place in the palette, and a new one takes the least used.
fn places(runs: &[RunView], known: &HashMap<String, usize>) -> Vec<usize> {
    let kept = |run: &RunView| known.get(&run.name).map(|place| place % PALETTE.len());
    let mut uses = [0; PALETTE.len()];
    runs.iter().filter_map(kept).for_each(|place| uses[place] += 1);
    let mut least_used = || {
        let place = (0..uses.len()).min_by_key(|&place| uses[place]).unwrap_or(0);
        uses[place] += 1;
        place
    };
    runs.iter().map(|run| kept(run).unwrap_or_else(&mut least_used)).collect()
}

fn latest_names(runs: &[RunView]) -> Vec<String> {
    let mut by_age: Vec<_> = runs.iter().collect();
    by_age.sort_by_key(|run| run.changed);
    by_age.iter().rev().take(SHOWN_AT_FIRST).map(|run| run.name.clone()).collect()
}

fn figures(metrics: &[Metrics]) -> [(String, String); 4] {
    let last = metrics.last().cloned().unwrap_or_default();
    let seconds = last.seconds as u64;
    let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let rated = metrics
        .iter()
        .rev()
        .find_map(|m| Some((m.generation, with_error(m.rating?, m.rating_error))));
    let rating = match rated {
        Some((earlier, elo)) if earlier < last.generation => {
            (format!("Rating of generation {earlier}"), elo)
        }
        rated => ("Rating".to_owned(), rated.map_or("–".to_owned(), |(_, elo)| elo)),
    };
    [
        ("Generation".to_owned(), last.generation.to_string()),
        ("Games".to_owned(), short(last.games as f64)),
        ("Time".to_owned(), time),
        rating,
    ]
}

/// Runs of earlier releases have no errors.
fn with_error(elo: f64, error: Option<f64>) -> String {
    short(elo.round()) + &error.map(|error| format!(" ±{error:.0}")).unwrap_or_default()
}

/// Who played a run's games, once workers have handed some in.
fn workers(metrics: &[Metrics]) -> Option<Value> {
    let last = metrics.last()?;
    let totals = last.worker_games?;
    let mut games = BTreeMap::<&str, u64>::new();
    for (name, &more) in metrics.iter().flat_map(|line| &line.games_by_worker) {
        games.entry(name).and_modify(|sum| *sum = sum.saturating_add(more)).or_insert(more);
    }
    let mut rows: Vec<_> =
        games.into_iter().map(|(name, games)| (name.to_owned(), games)).collect();
    rows.sort_by_key(|&(_, games)| Reverse(games));
    if rows.len() > WORKERS_LISTED + 1 {
        let others = rows.split_off(WORKERS_LISTED);
        let games = others.iter().map(|&(_, games)| games).fold(0, u64::saturating_add);
        rows.push((format!("{} more workers", others.len()), games));
    }
    rows.push(("the trainer".to_owned(), last.games.saturating_sub(totals.taken_in)));
    Some(json!({ "players": rows, "stale": totals.stale, "set_aside": totals.set_aside }))
}

fn panel(
    (title, unit, solid): Measure,
    dashed: Option<Reading>,
    plotted: &[Plotted],
    request: &DashboardRequest,
) -> Result<Value, CallError> {
    let longest = plotted.iter().filter_map(|run| run.metrics.last()).map(|last| last.seconds);
    let (seconds_a_unit, time_unit) = match longest.fold(0.0, f64::max) {
        18_000.0.. => (3600.0, " h"),
        300.0.. => (60.0, " min"),
        _ => (1.0, " s"),
    };
    let place = |m: &Metrics| match request.axis {
        Axis::Time => m.seconds / seconds_a_unit,
        Axis::Games => m.games as f64,
        Axis::Generation => m.generation.into(),
    };
    let (mut series, mut legend) = (Vec::new(), Vec::new());
    for Plotted { name, color, metrics } in plotted {
        let [latest, latest_dashed] =
            [(Some(solid), false), (dashed, true)].map(|(read, is_dashed)| {
                let points: Points =
                    metrics.iter().filter_map(|m| Some((place(m), read?(m)?))).collect();
                let last = metrics.iter().rev().find_map(|m| Some((m, read?(m)?)));
                let latest = last.map(|(at, figure)| {
                    if dashed.is_none() {
                        return short(figure);
                    }
                    let rating = with_error(figure, RATING_ERRORS[usize::from(is_dashed)](at));
                    let is_current = Some(at) == metrics.last();
                    if is_current {
                        rating
                    } else {
                        format!("{rating} in generation {}", at.generation)
                    }
                });
                series.push(Line { color: *color, points, is_dashed });
                latest
            });
        if latest.is_some() || latest_dashed.is_some() {
            let latest = latest.unwrap_or_else(|| "–".to_owned());
            legend.push(json!({ "run": name, "color": css(*color), "latest": latest, "dashed": latest_dashed }));
        }
    }
    let x_unit = if matches!(request.axis, Axis::Time) { time_unit } else { "" };
    let chart = chart::lines(request.size, &series, x_unit)?;
    Ok(json!({ "title": title, "unit": unit, "chart": chart, "legend": legend }))
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
