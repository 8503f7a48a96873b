//! Trains a small net for a few seconds, and asks it about the first move.
//!
//! `cargo run --release --example train -- checkpoints/example`

use std::path::Path;
use std::sync::atomic::AtomicBool;

use flipside_mcts::{Evaluator, value_to_margin};
use flipside_rules::Start;
use flipside_trainer::{Budget, Config, Event, Trainer};

fn main() -> anyhow::Result<()> {
    let folder = std::env::args().nth(1).unwrap_or("checkpoints/example".to_owned());
    let mut config = Config::default();
    config.budget = Budget::new(None, Some(10));
    config.net.hidden = vec![64];

    let (threads, stop) = (std::thread::available_parallelism()?.get(), AtomicBool::new(false));
    let (_, net) = Trainer::open(Path::new(&folder), &config)?.run(threads, &stop, |event| {
        if let Event::Generation(metrics) = event {
            println!("{:>5} games, value loss {:.3}", metrics.games, metrics.value_loss);
        }
    })?;

    let value = net.evaluator().evaluate_one(Start::Standard.board().position()).value;
    println!("The net in {folder} gives the first mover {:+.1} discs.", value_to_margin(value));
    Ok(())
}
