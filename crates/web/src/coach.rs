//! Training that a page has asked for: one run at a time, and only in folders of its own.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use axum::http::StatusCode;
use flipside_net::Device;
use flipside_pages::Recipe;
use flipside_trainer::{Ending, Trainer};
use serde_json::{Value, json};

use crate::refusal::Refusal;
use crate::runs;

const OFF: &str = "Training from the page is off, since other machines can reach this server. \
    `flipside serve --allow-training` turns it on.";

pub(crate) struct Coach {
    root: PathBuf,
    device: Device,
    threads: usize,
    is_allowed: bool,
    latest: Mutex<Option<Job>>,
}

struct Job {
    name: String,
    stop: Arc<AtomicBool>,
    failure: Arc<Mutex<Option<String>>>,
    thread: JoinHandle<()>,
}

impl Coach {
    pub(crate) fn new(root: PathBuf, device: Device, threads: usize, is_allowed: bool) -> Self {
        Self { root, device, threads, is_allowed, latest: Mutex::default() }
    }

    /// Why it is off, which run it trains, and why the last has failed.
    pub(crate) fn status(&self) -> Value {
        let latest = lock(&self.latest);
        json!({
            "off": (!self.is_allowed).then_some(OFF),
            "running": latest.as_ref().filter(|job| !job.thread.is_finished()).map(|job| &job.name),
            "failure": latest.as_ref().and_then(|job| lock(&job.failure).clone()),
        })
    }

    /// Begins a run in a new folder, and gives its name.
    pub(crate) fn begin(&self, recipe: &Recipe) -> Result<String, Refusal> {
        let (mut config, mut latest) = (recipe.config(rand::random())?, self.idle()?);
        let cannot_write =
            |cause| Refusal::failure(format!("cannot write in {}: {cause}", self.root.display()));
        fs::create_dir_all(&self.root).map_err(cannot_write)?;
        let entries = fs::read_dir(&self.root).map_err(cannot_write)?.flatten();
        let taken: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let name = recipe.name(taken.iter().map(String::as_str));
        let folder = self.root.join(&name);
        fs::create_dir(&folder)
            .and_then(|()| fs::write(folder.join(runs::OPEN_MARK), ""))
            .map_err(cannot_write)?;
        if self.device.is_cpu() {
            config.fit_to(self.threads, |_| false);
        }
        let trainer = Trainer::open(&folder, &config).map_err(Refusal::failure)?;
        *latest = Some(self.start(&name, trainer, folder)?);
        Ok(name)
    }

    pub(crate) fn resume(&self, name: &str) -> Result<(), Refusal> {
        let mut latest = self.idle()?;
        let unknown =
            || Refusal::bad_request(format!("{name:?} is no unfinished run that a page has begun"));
        let run = runs::under(&self.root).into_iter().find(|run| run.name == name && run.is_open());
        let folder = run.map(|run| run.folder.path().to_owned()).ok_or_else(unknown)?;
        let trainer = Trainer::resume(&folder).map_err(Refusal::failure)?.ok_or_else(unknown)?;
        *latest = Some(self.start(name, trainer, folder)?);
        Ok(())
    }

    /// Returns once the run is saved.
    pub(crate) fn pause(&self) {
        let mut latest = lock(&self.latest);
        if let Some(job) = latest.take() {
            job.stop.store(true, Ordering::Relaxed);
            let _ = job.thread.join();
        }
    }

    fn idle(&self) -> Result<MutexGuard<'_, Option<Job>>, Refusal> {
        let latest = lock(&self.latest);
        match &*latest {
            _ if !self.is_allowed => Err(Refusal::new(StatusCode::FORBIDDEN, OFF)),
            Some(job) if !job.thread.is_finished() => Err(Refusal::new(
                StatusCode::CONFLICT,
                format!("{} is in training: pause it first", job.name),
            )),
            _ => Ok(latest),
        }
    }

    fn start(&self, name: &str, mut trainer: Trainer, folder: PathBuf) -> Result<Job, Refusal> {
        trainer.set_device(&self.device);
        trainer.prepare().map_err(Refusal::failure)?;
        let (stop, failure) = (Arc::<AtomicBool>::default(), Arc::<Mutex<_>>::default());
        let (threads, stops, fails) = (self.threads, Arc::clone(&stop), Arc::clone(&failure));
        let train = move || match trainer.run(threads, &stops, |_| {}) {
            Ok((Ending::Finished, _)) => drop(fs::remove_file(folder.join(runs::OPEN_MARK))),
            Ok((Ending::Stopped, _)) => {}
            Err(error) => *lock(&fails) = Some(error.to_string()),
        };
        let thread = thread::Builder::new().spawn(train).map_err(Refusal::failure)?;
        Ok(Job { name: name.to_owned(), stop, failure, thread })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
