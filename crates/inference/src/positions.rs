//! Positions to calibrate a kernel on, and to give as examples.

use flipside_rules::{Position, Start};

/// The positions of some aimless games. They use no random generator, whose output could change
/// with its version.
pub fn varied_positions(games: usize) -> impl Iterator<Item = Position> {
    (0..games).flat_map(|game| {
        std::iter::successors(Some(Start::Standard.board().position()), move |position| {
            let mut moves = position.legal_moves();
            let choice = (position.mover().0 % 1009) as usize + game;
            moves.nth(choice.checked_rem(moves.len())?).map(|square| position.play(square))
        })
    })
}
