//! Endgames to play out against perfect defence.

use flipside_evaluator::{Evaluator, Limit};
use flipside_rules::{Color, Game, Move, Square};

use crate::{Analyst, Effort};

/// Which position of a game is set as an endgame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endgame {
    /// The most empty squares. Without a number, a game is taken at [the usual one](Self::USUAL_EMPTIES),
    /// and a problem or a game that stops before that as it stands.
    pub empties: Option<usize>,
}

impl Endgame {
    /// Few enough for a person to count out.
    pub const USUAL_EMPTIES: usize = 12;
    /// Beyond this, the defence would think for more than some seconds.
    pub const MAX_EMPTIES: usize = 24;

    /// The game up to its endgame, in which the side to move has a move, if it gets that far.
    pub fn of(self, game: &Game) -> Option<Game> {
        let wanted = self.empties.unwrap_or(Self::USUAL_EMPTIES).min(Self::MAX_EMPTIES);
        let mut so_far = Game::new(game.start());
        for &played in game.moves() {
            if so_far.position().empties() <= wanted {
                break;
            }
            so_far.play(played).ok()?;
        }
        so_far.pass_if_forced();
        let most = if self.empties.is_some() { wanted } else { Self::MAX_EMPTIES };
        (so_far.position().empties() <= most && !so_far.is_over()).then_some(so_far)
    }
}

/// What perfect play makes of a position, for the person who plays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reckoning {
    /// The person's final lead.
    pub margin: i32,
    /// A move that reaches it, unless the game is over.
    pub best: Option<Square>,
}

impl<E: Evaluator> Analyst<E> {
    /// Plays perfect moves for the other side, and any passes, until `side` is to move or the game
    /// is over. It returns `None` if it is stopped, or there are [too many](Endgame::MAX_EMPTIES)
    /// empty squares.
    pub fn defend(
        &mut self,
        game: &mut Game,
        side: Color,
        stop: impl Fn() -> bool,
    ) -> Option<Reckoning> {
        let effort = Effort::new(Limit::Simulations(0), Endgame::MAX_EMPTIES);
        (game.position().empties() <= Endgame::MAX_EMPTIES).then_some(())?;
        loop {
            game.pass_if_forced();
            if game.is_over() {
                return Some(Reckoning { margin: game.board().margin_for(side), best: None });
            }
            let finding = self.thinker().judge(game.position(), effort, &stop);
            let margin = finding.bounds.exact().filter(|_| !stop())?;
            if game.board().to_move() == side {
                return Some(Reckoning { margin, best: finding.best.and_then(Move::square) });
            }
            game.play(finding.best?).ok()?;
        }
    }
}
