//! What each of a worker's threads does: find the newest net, play a batch, and again.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flipside_net::{Checkpoint, Net};
use flipside_store::{Fault, FileError};

use super::batch::{Batch, BatchName};
use super::mailbox::unless_gone;
use super::{Bulletin, Mailbox, Worker, WorkerEvent};
use crate::Config;
use flipside_core::{Host, SelfPlay};

/// A pause looks again after this long, and then ever more rarely, to spare the file server.
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const MAX_PAUSE: Duration = Duration::from_millis(500);

pub(super) enum Message {
    Played(Batch),
    Idle(WorkerEvent),
    Failed(FileError),
}

/// What the threads of one worker share.
pub(super) struct Shift<'a> {
    worker: &'a Worker,
    pub(super) is_over: AtomicBool,
    /// Locked while a thread looks for work, so that only one of them asks the file server.
    latest: Mutex<Option<Arc<Job>>>,
}

struct Job {
    bulletin: Bulletin,
    config: Config,
    net: Net,
}

impl<'a> Shift<'a> {
    pub(super) fn new(worker: &'a Worker) -> Self {
        Self { worker, is_over: AtomicBool::new(false), latest: Mutex::new(None) }
    }

    /// Plays batches until the shift is over. The last may be short.
    pub(super) fn work(&self, messages: &SyncSender<Message>) {
        // Without a receiver, the worker has failed and is ending the shift.
        let send = |message| drop(messages.send(message));
        loop {
            match self.wait_for_job(|idle| send(Message::Idle(idle))) {
                Ok(Some(job)) => send(Message::Played(self.play(&job))),
                Ok(None) => return,
                Err(error) => return send(Message::Failed(error)),
            }
        }
    }

    fn play(&self, Job { bulletin, config, net }: &Job) -> Batch {
        let (generation, seed) = (bulletin.generation, rand::random());
        let selfplay = SelfPlay::batch(config, net, &self.worker.device, generation, seed);
        selfplay.work(1, &Host { stop: &self.is_over, ..Host::default() }, || {});
        let played = selfplay.finish();
        Batch {
            run_id: bulletin.run_id,
            name: BatchName { generation, seed, games: played.games.len() as u32 },
            worker: self.worker.name.clone(),
            simulations: played.simulations,
            games: played.games,
        }
    }

    /// `None` once the shift is over.
    fn wait_for_job(&self, idle: impl Fn(WorkerEvent)) -> Result<Option<Arc<Job>>, FileError> {
        let (mut latest, mut pause) =
            (self.latest.lock().expect("no player panicked"), FIRST_PAUSE);
        while !self.is_over.load(Ordering::Relaxed) {
            match Bulletin::read(&self.worker.folder)? {
                None => idle(WorkerEvent::NoRunYet),
                Some(bulletin) if bulletin.has_ended => self.is_over.store(true, Ordering::Relaxed),
                Some(bulletin) => {
                    let config = self.config(&bulletin, latest.as_deref())?;
                    if self.is_learner_behind(&config, bulletin.generation)? {
                        idle(WorkerEvent::Paused);
                    } else if let Some(net) = self.net(&bulletin, latest.as_deref())? {
                        return Ok(Some(
                            latest.insert(Arc::new(Job { bulletin, config, net })).clone(),
                        ));
                    }
                }
            }
            std::thread::sleep(pause);
            pause = MAX_PAUSE.min(2 * pause);
        }
        Ok(None)
    }

    fn config(&self, bulletin: &Bulletin, latest: Option<&Job>) -> Result<Config, FileError> {
        match latest.filter(|job| job.bulletin.config == bulletin.config) {
            Some(job) => Ok(job.config.clone()),
            None => Config::from_stored(&bulletin.config).map_err(|error| {
                let reason = format!("{error} (is the trainer a newer Flipside?)");
                Fault::Corrupt(reason).at(&Bulletin::path(&self.worker.folder))
            }),
        }
    }

    /// `None` if a fast trainer has already deleted it.
    fn net(&self, bulletin: &Bulletin, latest: Option<&Job>) -> Result<Option<Net>, FileError> {
        if let Some(job) = latest.filter(|job| job.bulletin == *bulletin) {
            return Ok(Some(job.net.clone()));
        }
        let loaded = unless_gone(Checkpoint::load(&bulletin.net_path(&self.worker.folder)))?;
        Ok(loaded.map(|checkpoint| checkpoint.net))
    }

    /// Counts what waits, and asks nothing of the trainer, so that a dead one pauses workers too.
    fn is_learner_behind(&self, config: &Config, generation: u32) -> Result<bool, FileError> {
        let Some(waiting) = Mailbox::of(&self.worker.folder).waiting()? else { return Ok(true) };
        let games: u64 = waiting.batches.iter().map(|name| u64::from(name.games)).sum();
        let generation_size = config.selfplay.games_in(generation.saturating_add(1));
        Ok(games as f32 >= config.workers.backlog * generation_size as f32)
    }
}
