//! Analysts that wait between requests, so that a game's search is kept from move to move.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use flipside_analysis::{Analyst, Level};
use flipside_evaluator::Evaluator;
use flipside_net::{Device, Net};
use flipside_player::Thinker;

use crate::limits;
use crate::nets::Stamp;

pub(crate) type NetAnalyst = Analyst<Box<dyn Evaluator + Send>>;

/// What an analyst is used for. Each use has its own, or a hint would make the opponent stronger.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Play(Level),
    Analysis,
    Review,
}

/// The file of an analyst's net, unless that is the built-in one, and its purpose.
type Key = (Option<Stamp>, Purpose);

pub(crate) struct Analysts {
    device: Device,
    pub(crate) threads: usize,
    memory: usize,
    /// The least recently used first.
    idle: Mutex<VecDeque<(Key, NetAnalyst)>>,
}

impl Analysts {
    pub(crate) fn new(device: Device, threads: usize, memory: usize) -> Self {
        Self {
            threads: device.search_threads(threads).max(1),
            device,
            memory,
            idle: Mutex::default(),
        }
    }

    /// Runs `job` with the analyst that last had this key, or with a new one.
    pub(crate) fn with<T>(&self, net: &Net, key: Key, job: impl FnOnce(&mut NetAnalyst) -> T) -> T {
        let mut analyst = self.take(&key).unwrap_or_else(|| self.on_all_threads(net));
        let outcome = job(&mut analyst);
        let mut idle = self.idle();
        idle.push_back((key, analyst));
        if idle.len() > limits::IDLE_SEARCHES {
            idle.pop_front();
        }
        outcome
    }

    pub(crate) fn on_all_threads(&self, net: &Net) -> NetAnalyst {
        let make = || self.device.evaluator(net);
        Analyst::with_thinker(Thinker::on_threads(self.threads, make, self.memory))
    }

    /// With one thread's share of a search's memory.
    pub(crate) fn on_one_thread(&self, net: &Net) -> NetAnalyst {
        Analyst::with_thinker(self.one_thinker(net))
    }

    /// Likewise.
    pub(crate) fn one_thinker(&self, net: &Net) -> Thinker<Box<dyn Evaluator + Send>> {
        Thinker::new(self.device.evaluator(net), self.memory / self.threads)
    }

    fn take(&self, key: &Key) -> Option<NetAnalyst> {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|(known, _)| known == key)?;
        idle.remove(place).map(|(_, analyst)| analyst)
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(Key, NetAnalyst)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
