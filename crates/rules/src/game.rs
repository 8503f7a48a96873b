//! A game with its history.

use crate::{Board, Color, Move, Position, Square};

/// A starting board and the legal moves played from it, passes included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    moves: Vec<Move>,
    /// The board before each move, then the current one.
    boards: Vec<Board>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Board) -> Self {
        Self { moves: Vec::new(), boards: vec![start] }
    }

    /// The board before the first move.
    pub fn start(&self) -> Board {
        self.boards[0]
    }

    /// The current board.
    pub fn board(&self) -> Board {
        self.boards[self.moves.len()]
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.board().position()
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move with the board on which it was played.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = (Board, Move)> + ExactSizeIterator {
        self.boards.iter().copied().zip(self.moves.iter().copied())
    }

    /// Whether neither side can move.
    pub fn is_over(&self) -> bool {
        self.position().is_over()
    }

    /// Plays a move for the side to move.
    ///
    /// # Errors
    /// If the move is illegal. The game is then unchanged.
    pub fn play(&mut self, candidate: impl Into<Move>) -> Result<(), IllegalMove> {
        let (board, candidate) = (self.board(), candidate.into());
        if !board.position().is_legal(candidate) {
            return Err(IllegalMove::explain(board, candidate));
        }
        self.push(candidate);
        Ok(())
    }

    /// Plays a move from a source that may leave passes out: when the side to move must pass, a
    /// square is the opponent's.
    ///
    /// # Errors
    /// If the move is illegal. The game is then unchanged.
    pub fn play_inferring_pass(&mut self, candidate: impl Into<Move>) -> Result<(), IllegalMove> {
        let candidate = candidate.into();
        let passed = candidate != Move::Pass && self.pass_if_forced();
        self.play(candidate).inspect_err(|_| {
            if passed {
                self.undo();
            }
        })
    }

    /// Passes if the side to move must, and says whether it did.
    pub fn pass_if_forced(&mut self) -> bool {
        let forced = self.position().must_pass();
        if forced {
            self.push(Move::Pass);
        }
        forced
    }

    /// Takes back the last move or pass, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        self.boards.pop();
        Some(last)
    }

    fn push(&mut self, legal: Move) {
        self.boards.push(self.board().play(legal));
        self.moves.push(legal);
    }
}

/// Why the rules forbid a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// Neither side can move.
    #[error("the game is over")]
    GameOver,
    /// The square has a disc.
    #[error("{0} already has a disc")]
    Occupied(Square),
    /// The disc would enclose nothing.
    #[error("a {1} disc on {0} would flip nothing")]
    FlipsNothing(Square, Color),
    /// The centre is not yet full.
    #[error("the first four discs go on d4, e4, d5 and e5, not on {0}")]
    OutsideCenter(Square),
    /// A side that has a move tried to pass.
    #[error("{0} has a move, and so may not pass")]
    NeedlessPass(Color),
}

impl IllegalMove {
    fn explain(board: Board, illegal: Move) -> Self {
        let position = board.position();
        let filling_center = position.legal_moves().any(|legal| position.flips(legal).is_empty());
        match illegal {
            _ if position.is_over() => Self::GameOver,
            Move::Pass => Self::NeedlessPass(board.to_move()),
            Move::Place(square) if board.color_at(square).is_some() => Self::Occupied(square),
            Move::Place(square) if filling_center => Self::OutsideCenter(square),
            Move::Place(square) => Self::FlipsNothing(square, board.to_move()),
        }
    }
}
