//! Searches a position with an evaluator that is no net.
//!
//! `cargo run --release --example own_evaluator -- f5d6c3`

use flipside_mcts::{Evaluation, Evaluator, Limit, Search, SearchConfig, value_to_margin};
use flipside_rules::{Game, Position, Start};

/// Likes to have more moves than the opponent, and tries quiet moves first.
struct Mobility;

impl Evaluator for Mobility {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        for (position, evaluation) in positions.iter().zip(evaluations) {
            let (own, other) = (position.legal_moves(), position.pass().legal_moves());
            let lead = own.len() as f32 - other.len() as f32;
            *evaluation = Evaluation::flat((lead / 10.0).tanh());
            for square in own {
                evaluation.logits[square.index()] = -(position.flips(square).len() as f32);
            }
        }
    }
}

fn main() -> anyhow::Result<()> {
    let transcript = std::env::args().nth(1).unwrap_or_default();
    let game = Game::from_transcript(Start::Standard.board(), &transcript)?;
    let mut search = Search::new(SearchConfig::default(), game.position());
    search.think(&mut Mobility, Limit::Simulations(10_000))?;
    for report in search.moves() {
        let discs = report.value.map(|value| format!("{:+.1} discs", value_to_margin(value)));
        println!("{}  {:>6} visits  {}", report.played, report.visits, discs.unwrap_or_default());
    }
    Ok(())
}
