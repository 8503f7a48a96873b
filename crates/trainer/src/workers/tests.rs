//! The trainer's books, with batches that are put in its inbox one by one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use flipside_core::{GameRecord, Host, SelfPlay, WorkerGames};
use flipside_net::{Device, Net};
use flipside_store::Format;
use tempfile::TempDir;

use super::batch::{Batch, BatchName, FORMAT};
use super::*;
use crate::{Budget, Config, Event, Metrics, Trainer};

const BATCH_GAMES: u64 = 5;

struct Run {
    folder: TempDir,
    config: Config,
}

impl Run {
    fn new() -> Self {
        let mut config = Config::default();
        let settings = "generations = 1000
            net = { embedding_width = 4, hidden = [16] }
            selfplay = { games = 20, growth_generations = 0, simulations = 2, solve_from = 4 }
            workers = { batch_games = 5, max_age = 2 }
            monitor.time_share = 0";
        config.apply_toml(settings).unwrap();
        let run = Self { folder: TempDir::new().unwrap(), config };
        run.open().prepare().unwrap();
        run
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn open(&self) -> Trainer {
        Trainer::open(self.path(), &self.config).unwrap()
    }

    fn batch(&self, generation: u32, seed: u64) -> Batch {
        let net = Net::random(&self.config.net, 1).unwrap();
        let device = Device::default();
        let selfplay = SelfPlay::batch(&self.config, &net, &device, generation, seed);
        selfplay.work(1, &Host::default(), || {});
        Batch {
            run_id: Bulletin::read(self.path()).unwrap().unwrap().run_id,
            name: BatchName { generation, seed, games: BATCH_GAMES as u32 },
            worker: "tester".to_owned(),
            simulations: 0,
            games: selfplay.finish().games,
        }
    }

    fn hand_in(&self, batch: &Batch) -> PathBuf {
        assert!(Mailbox::of(self.path()).hand_in(batch).unwrap());
        self.path().join("workers/inbox").join(batch.name.to_string())
    }

    /// One more generation, by a trainer that starts anew. Gives its metrics and its warnings.
    fn step(&self) -> (Metrics, Vec<String>) {
        self.step_with(self.open())
    }

    fn step_with(&self, trainer: Trainer) -> (Metrics, Vec<String>) {
        let (stop, mut metrics, mut warnings) = (AtomicBool::new(false), None, Vec::new());
        let report = |event: Event<'_>| match event {
            Event::Generation(generation) => {
                metrics = Some(generation.clone());
                stop.store(true, Ordering::Relaxed);
            }
            Event::SetAside(reason) => warnings.push(reason.to_string()),
            _ => {}
        };
        trainer.run(1, &stop, report).unwrap();
        (metrics.unwrap(), warnings)
    }

    fn files(&self, folder: &str) -> usize {
        fs::read_dir(self.path().join("workers").join(folder)).unwrap().count()
    }
}

/// Taken in, stale and set aside, in batches.
fn counts(metrics: &Metrics) -> [u64; 3] {
    let WorkerGames { taken_in, stale, set_aside, .. } = metrics.worker_games.unwrap();
    [taken_in, stale, set_aside].map(|games| games / BATCH_GAMES)
}

#[test]
fn a_batch_replaces_the_trainers_own_games_and_stays_until_both_states_include_it() {
    let run = Run::new();
    run.hand_in(&run.batch(0, 1));
    let (first, _) = run.step();
    assert_eq!((first.games, first.games_by_worker["tester"]), (20, BATCH_GAMES));
    assert_eq!(run.files("received"), 1);
    let (second, _) = run.step();
    assert_eq!((counts(&second), second.games_by_worker.len()), ([1, 0, 0], 0));
    assert_eq!(run.files("received"), 0);
}

#[test]
fn going_back_to_the_older_state_takes_its_batches_in_again_and_no_others() {
    let run = Run::new();
    run.hand_in(&run.batch(0, 1));
    run.step();
    run.hand_in(&run.batch(1, 2));
    run.step();
    fs::write(run.path().join("resume/state-000002.bin"), "damaged").unwrap();
    let (again, _) = run.step();
    assert_eq!((again.generation, counts(&again)), (2, [2, 0, 0]));
    assert_eq!(again.games_by_worker["tester"], BATCH_GAMES);
}

#[test]
fn a_batch_that_comes_again_is_never_taken_in_again() {
    let run = Run::new();
    let batch = run.batch(0, 1);
    for round in 0..8 {
        run.hand_in(&batch);
        let (metrics, warnings) = run.step();
        assert_eq!(counts(&metrics)[0], 1);
        assert!(round != 1 || warnings[0].contains("has come before"));
    }
}

#[test]
fn games_of_an_old_net_and_games_left_at_the_end_are_stale() {
    let run = Run::new();
    (0..3).for_each(|_| drop(run.step()));
    run.hand_in(&run.batch(0, 1));
    run.hand_in(&run.batch(1, 2));
    assert_eq!(counts(&run.step().0), [1, 1, 0]);

    (10..16).for_each(|seed| drop(run.hand_in(&run.batch(4, seed))));
    let mut trainer = run.open();
    trainer.set_budget(Budget::new(None, Some(5))).unwrap();
    assert_eq!(counts(&run.step_with(trainer).0), [5, 3, 0]);
    assert!(!Mailbox::of(run.path()).hand_in(&run.batch(5, 20)).unwrap());
}

#[test]
fn files_that_are_not_this_runs_batches_are_set_aside_with_their_causes() {
    let run = Run::new();
    let bytes = |batch: &Batch| FORMAT.encode(batch).unwrap();
    let mut absurd = run.batch(0, 6);
    absurd.games[0] = GameRecord::default();
    let newer = Format::new("", *b"FLIPBAT\n", 2);
    let faults = [
        (bytes(&run.batch(0, 1))[..100].to_vec(), "cut short"),
        (b"hello".to_vec(), "is not a Flipside batch of games"),
        (bytes(&Run::new().batch(0, 3)), "is not a Flipside batch of this run"),
        (newer.encode(&run.batch(0, 4)).unwrap(), "format version 2"),
        (bytes(&run.batch(0, 99)), "it was handed in as"),
        (bytes(&absurd), "make no sense"),
    ];
    for (seed, (contents, _)) in (1..).zip(&faults) {
        fs::write(run.hand_in(&run.batch(0, seed)), contents).unwrap();
    }
    fs::write(run.path().join("workers/inbox/notes.txt"), "mine").unwrap();

    let (metrics, warnings) = run.step();
    assert_eq!((metrics.games, counts(&metrics)), (20, [0, 0, 6]));
    assert!(warnings[0].contains("notes.txt"));
    for (warning, (_, cause)) in warnings[1..].iter().zip(&faults) {
        assert!(warning.contains(cause) && warning.contains("set-aside"), "{warning}");
    }
    fs::write(run.path().join("workers/inbox/notes.txt"), "mine too").unwrap();
    assert_eq!((counts(&run.step().0), run.files("set-aside")), ([0, 0, 6], 8));
}

#[test]
fn workers_play_different_games_and_pause_while_no_trainer_takes_them() {
    let run = Run::new();
    for name in ["first", "second"] {
        let stop = AtomicBool::new(false);
        let stop_at_a_pause = |event| stop.store(event == WorkerEvent::Paused, Ordering::Relaxed);
        Worker::new(run.path(), name).run(1, &stop, stop_at_a_pause).unwrap();
        fs::rename(run.path().join("workers/inbox"), run.path().join("workers").join(name))
            .unwrap();
        Mailbox::of(run.path()).open().unwrap();
        // A generation's worth, and what was on its way to the disk.
        assert!((4..=7).contains(&run.files(name)), "{}", run.files(name));
    }
    let files = ["first", "second"].map(|name| fs::read_dir(run.path().join("workers").join(name)));
    let batches = files.into_iter().flatten().flatten().flatten();
    let batches = batches.map(|file| FORMAT.load::<Batch>(&file.path()).unwrap());
    let games: Vec<_> =
        batches.flat_map(|batch| batch.games).map(|game| game.game().transcript()).collect();
    assert_eq!(games.iter().collect::<std::collections::HashSet<_>>().len(), games.len());
}
