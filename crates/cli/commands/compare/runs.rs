//! Training each variant on each seed, under one bar of progress.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::ensure;
use flipside::runs::{damaged_states, warning_of};
use flipside_store::write_atomically;
use flipside_trainer::{Config, Ending, Event, RunFolder, Trainer};
use indicatif::ProgressBar;

use super::variants::Variant;
use crate::interrupt::{self, Interrupted};
use crate::output::{self, counted};
use crate::{device, training};

/// Marks a run that was begun without `--keep-runs`. No other is ever cut down.
const MARKER: &str = "keep-only-the-last-net";
const STEPS_PER_RUN: u64 = 100;
/// Where no bar can be drawn, a line of progress comes this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub(super) struct Runs<'a> {
    pub(super) folder: &'a Path,
    pub(super) seeds: &'a [u32],
    pub(super) keeps_whole: bool,
}

impl Runs<'_> {
    pub(super) fn path(&self, variant: &Variant, seed: u32) -> PathBuf {
        self.folder.join(format!("{}-seed-{seed}", variant.folder_name()))
    }

    /// Trains those that are not finished. A seed's runs follow each other, so that a machine whose
    /// speed drifts favours no variant.
    pub(super) fn train(&self, variants: &[&Variant], threads: usize) -> anyhow::Result<()> {
        let mut due = Vec::new();
        for &seed in self.seeds {
            for &variant in variants {
                let (folder, mut config) = (self.path(variant, seed), variant.config.clone());
                config.seed = seed.into();
                if !self.is_finished(&folder, &config)? {
                    due.push((format!("{}, seed {seed}", variant.name), folder, config));
                }
            }
        }
        if !due.is_empty() {
            let [runs, threads] =
                [(due.len(), "run"), (threads, "thread")].map(|(n, noun)| counted(n as u64, noun));
            let budget = training::describe(variants[0].config.budget);
            note!("Training {runs} in {}, for {budget} each on {threads}.", self.folder.display());
        }
        let (bar, mut logged) =
            (output::progress_bar(due.len() as u64 * STEPS_PER_RUN), Instant::now());
        let trained = (0..).zip(&due).try_for_each(|(done, (name, folder, config))| {
            let status = format!("run {} of {}: {name}", done + 1, due.len());
            bar.set_message(status.clone());
            self.train_one(folder, config, threads, &bar, |share| {
                bar.set_position(done * STEPS_PER_RUN + (share * STEPS_PER_RUN as f64) as u64);
                if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
                    logged = Instant::now();
                    note!("{status}");
                }
            })
        });
        bar.finish_and_clear();
        trained
    }

    fn train_one(
        &self,
        folder: &Path,
        config: &Config,
        threads: usize,
        bar: &ProgressBar,
        mut advance: impl FnMut(f64),
    ) -> anyhow::Result<()> {
        let warn = |warning| bar.suspend(|| note!("{warning}"));
        let mut trainer = Trainer::open(folder, config)?;
        let marker = folder.join(MARKER);
        if self.keeps_whole {
            let _ = fs::remove_file(&marker);
        } else if trainer.progress().generation == 0 {
            write_atomically(&marker, &[])?;
        }
        damaged_states(&trainer).for_each(warn);
        trainer.set_device(&device::open()?);
        let (outcome, _) = trainer.run(threads, interrupt::flag(), |event| match event {
            Event::Generation(line) => {
                advance(config.budget.share_used(line.generation.into(), line.seconds).min(1.0));
            }
            other => warning_of(&other).into_iter().for_each(warn),
        })?;
        if outcome != Ending::Finished {
            bar.suspend(|| note!("Stopped. The same command goes on from here."));
            return Err(Interrupted.into());
        }
        if fs::remove_file(marker).is_ok() {
            Trainer::open(folder, config)?.shrink()?;
        }
        Ok(())
    }

    /// Fails if the folder has another run, before any time is spent on the rest.
    fn is_finished(&self, folder: &Path, config: &Config) -> anyhow::Result<bool> {
        let Ok(run) = RunFolder::open(folder) else { return Ok(false) };
        let is_shrunk = !run.has_state() && run.checkpoints()?.len() == 1;
        ensure!(
            !(is_shrunk && self.keeps_whole),
            "{} has kept only its last net; for whole runs, choose another folder with --runs",
            folder.display()
        );
        let (stored, is_finished) = if is_shrunk {
            (run.config(), true)
        } else {
            let Some(trainer) = Trainer::resume(folder)? else { return Ok(false) };
            if trainer.is_finished() {
                // A kill may have come before its last checkpoint.
                trainer.prepare()?;
            }
            (Some(trainer.config().clone()), trainer.is_finished())
        };
        ensure!(
            stored.as_ref() == Some(config),
            "{} holds a run with other settings; choose another folder with --runs",
            folder.display()
        );
        Ok(is_finished)
    }
}
