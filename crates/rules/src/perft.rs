//! Counting move sequences, the usual check of a move generator.

use crate::Position;

/// The number of move sequences of `depth` plies. A pass uses a ply, and a game that ends sooner
/// counts once.
///
/// ```
/// use flipside_rules::{Start, perft};
///
/// assert_eq!(perft(Start::Standard.board().position(), 5), 1396);
/// ```
pub fn perft(position: Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let moves = position.legal_moves();
    if moves.is_empty() {
        return if position.is_over() { 1 } else { perft(position.pass(), depth - 1) };
    }
    match depth {
        1 => moves.len() as u64,
        // The last ply is counted, not played. A pass and an ended game both count once.
        2 => moves.map(|square| position.play(square).legal_moves().len().max(1) as u64).sum(),
        _ => moves.map(|square| perft(position.play(square), depth - 1)).sum(),
    }
}
