//! The whole method without a run folder: self-play and learning in memory, and a match now and then.
//!
//! `cargo run --release --example core_loop`

use flipside_arena::{Baseline, generate_openings};
use flipside_core::{Budget, Config, Host, Training, contestant, play_match};
use flipside_rules::Start;

const GENERATIONS: u32 = 30;
const SIMULATIONS: u32 = 20;

fn main() -> anyhow::Result<()> {
    let mut config = Config::default();
    config.budget = Budget::new(None, Some(GENERATIONS));

    // The default host has no clock, and never asks for a stop.
    let host = Host::default();
    let opponents = [Baseline::Minimax(2).contestant()];
    let openings = generate_openings(Start::Standard, 50, config.seed);

    let mut training = Training::new(&config, None)?;
    while !training.is_finished() {
        // Play, store, learn, promote.
        let (next, generation) = training.generation(&host)?;
        training = next;

        let metrics = generation.metrics;
        if metrics.generation == 1 || metrics.generation % 5 == 0 {
            let player = contestant(training.state().net(), training.device(), SIMULATIONS);
            let tally = play_match(&player, &opponents, &openings, host.stop).unwrap_or_default();
            println!(
                "generation {:>2}: {:>5} games, value loss {:.3}, {:>3} wins of 100 against minimax:2",
                metrics.generation,
                metrics.games,
                metrics.value_loss,
                tally.wins(),
            );
        }
    }
    Ok(())
}
