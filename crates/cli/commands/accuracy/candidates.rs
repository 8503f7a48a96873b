//! Who is tested.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use flipside_arena::{Contestant, SearchSettings};
use flipside_evaluator::Limit;

use super::Args;
use crate::nets::{self, OpenedNet};
use crate::players::{self, Spelling};

pub(super) struct Candidate {
    pub(super) contestant: Contestant,
    /// For a net, whether it goes by its `policy` or its `search`.
    pub(super) method: Option<&'static str>,
    /// For a point on a chart.
    pub(super) stage: Option<Stage>,
}

/// One of a run's kept checkpoints.
#[derive(Clone)]
pub(super) struct Stage {
    pub(super) run: PathBuf,
    /// What the user calls the run.
    pub(super) name: String,
    pub(super) seconds: f64,
    pub(super) is_newest: bool,
}

impl Candidate {
    pub(super) fn title(&self) -> String {
        let name = self.contestant.name();
        self.method.map_or(name.to_owned(), |method| format!("{name}, {method}"))
    }

    /// Whether it is there only for the chart.
    pub(super) fn is_earlier_stage(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| !stage.is_newest)
    }
}

/// If it `draws`, a run folder stands for all of its kept checkpoints, the newest first.
pub(super) fn open(args: &Args, threads: usize, draws: bool) -> anyhow::Result<Vec<Candidate>> {
    let both_ways = |net: &OpenedNet, limit: Option<Limit>, stage: Option<Stage>| {
        let methods =
            [("policy", Limit::Simulations(0)), ("search", limit.unwrap_or(args.limit.get()))];
        methods.map(|(method, limit)| {
            let mut settings = SearchSettings::new(limit);
            (settings.threads, settings.memory) = (threads, args.memory.get());
            Candidate {
                contestant: players::net_contestant(net, settings),
                method: Some(method),
                stage: stage.clone(),
            }
        })
    };
    let mut texts: Vec<&OsStr> = args.net.iter().chain(&args.players).map(AsRef::as_ref).collect();
    if texts.is_empty() && args.source.is_dir() {
        texts.push(args.source.as_ref());
    } else if texts.is_empty() {
        return Ok(both_ways(&nets::open(None)?, None, None).into());
    }
    let mut candidates = Vec::new();
    for text in texts {
        let (given, text) = players::split_name(text)?;
        let name = given.map_or_else(|| text.display().to_string(), str::to_owned);
        let contestant = match Spelling::parse(text)? {
            Spelling::Net(run, limit)
                if draws && run != nets::BUILTIN && Path::new(run).is_dir() =>
            {
                let kept = nets::kept(run.as_ref())?;
                anyhow::ensure!(!kept.is_empty(), "{} has no checkpoint", run.display());
                for (age, mut net) in kept.into_iter().rev().enumerate() {
                    let (seconds, is_newest) = (net.checkpoint.progress.seconds, age == 0);
                    if is_newest {
                        net.name.clone_from(&name);
                    }
                    let stage = Stage { run: run.into(), name: name.clone(), seconds, is_newest };
                    candidates.extend(both_ways(&net, limit, Some(stage)));
                }
                continue;
            }
            Spelling::Net(net, limit) => {
                candidates.extend(both_ways(
                    &OpenedNet { name, ..nets::open(Some(net))? },
                    limit,
                    None,
                ));
                continue;
            }
            Spelling::Level(level, net) => players::level_contestant(
                &name,
                &nets::open(net)?,
                level,
                threads,
                args.memory.get(),
            ),
            Spelling::Baseline(baseline) => players::named(baseline.contestant(), given),
            Spelling::Engine(engine) => args.engines.contestant(&name, engine),
        };
        candidates.push(Candidate { contestant, method: None, stage: None });
    }
    Ok(candidates)
}
