//! A finished self-play game, with what the net should learn from it.

use flipside_rules::{Game, Move, Position, Square, Start};
use serde::{Deserialize, Serialize};

/// Probabilities are stored as 16-bit fractions of this.
pub(crate) const PROBABILITY_ONE: f32 = u16::MAX as f32;

/// A finished game, with its targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    pub(crate) start: Start,
    /// The squares played, by index. Passes are left out.
    pub(crate) squares: Vec<u8>,
    /// The first mover's final lead in discs.
    pub(crate) margin: i8,
    /// The value targets of the last so many squares' positions. Earlier squares were random.
    pub(crate) values: Vec<f32>,
    /// Those positions' policy targets, end to end: a probability for each legal move, from a1 to h8.
    pub(crate) policies: Vec<u16>,
}

/// A position with its targets.
pub(crate) struct Example<'a> {
    pub(crate) position: Position,
    pub(crate) value: f32,
    /// The mover's final lead in discs.
    pub(crate) outcome: i8,
    pub(crate) policy: &'a [u16],
}

impl GameRecord {
    pub(crate) fn random_plies(&self) -> usize {
        self.squares.len().saturating_sub(self.values.len())
    }

    /// The game, as far as its moves are legal.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start.board());
        let mut squares = self.squares.iter().map_while(|&index| Square::from_index(index.into()));
        squares.all(|square| game.play_inferring_pass(square).is_ok());
        game
    }

    /// Whether it is a whole game with targets that fit it, as self-play makes them.
    pub fn is_sound(&self) -> bool {
        let game = self.game();
        let (examples, policies) =
            self.examples(&game).fold((0, 0), |(examples, policies), example| {
                (examples + 1, policies + example.policy.len())
            });
        game.is_over()
            && examples > 0
            && (examples, policies) == (self.values.len(), self.policies.len())
            && self.values.iter().all(|value| value.abs() <= 1.001)
    }

    /// `game` is this record's [`game`](Self::game).
    pub(crate) fn examples<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Example<'a>> {
        let placements = game.turns().filter(|(_, played)| *played != Move::Pass);
        let mut policies = &self.policies[..];
        placements.skip(self.random_plies()).zip(&self.values).map_while(
            move |((board, _), &value)| {
                let position = board.position();
                Some(Example {
                    position,
                    value,
                    outcome: if board.to_move() == game.start().to_move() {
                        self.margin
                    } else {
                        self.margin.saturating_neg()
                    },
                    policy: policies.split_off(..position.legal_moves().len())?,
                })
            },
        )
    }
}
