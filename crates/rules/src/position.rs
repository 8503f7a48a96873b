//! Discs without colours.

use crate::{Move, Square, SquareSet, Symmetry, movegen};

/// The discs of the side to move and of its opponent.
///
/// A pass is a move like any other, so the mover changes at every ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(crate) mover: SquareSet,
    pub(crate) opponent: SquareSet,
}

impl Position {
    /// The position with these discs, unless a square is in both sets.
    #[inline]
    pub const fn new(mover: SquareSet, opponent: SquareSet) -> Option<Self> {
        if mover.0 & opponent.0 == 0 { Some(Self { mover, opponent }) } else { None }
    }

    /// The discs of the side to move.
    #[inline]
    pub const fn mover(self) -> SquareSet {
        self.mover
    }

    /// The discs of the other side.
    #[inline]
    pub const fn opponent(self) -> SquareSet {
        self.opponent
    }

    /// The squares without a disc.
    #[inline]
    pub fn empty_squares(self) -> SquareSet {
        !(self.mover | self.opponent)
    }

    /// The number of empty squares.
    #[inline]
    pub fn empties(self) -> usize {
        self.empty_squares().len()
    }

    /// The squares on which the mover may place a disc.
    ///
    /// While the centre is not full and holds all the discs, as after [`Start::Open`], those are
    /// its empty squares.
    ///
    /// [`Start::Open`]: crate::Start::Open
    #[inline]
    pub fn legal_moves(self) -> SquareSet {
        let occupied = self.mover | self.opponent;
        if (occupied & !SquareSet::CENTER).is_empty() && occupied != SquareSet::CENTER {
            return SquareSet::CENTER ^ occupied;
        }
        SquareSet(movegen::moves(self.mover.0, self.opponent.0))
    }

    /// The mover's [legal moves](Self::legal_moves), and those that the opponent would have.
    #[inline(always)]
    pub fn moves_of_both(self) -> [SquareSet; 2] {
        if ((self.mover | self.opponent) & !SquareSet::CENTER).is_empty() {
            return [self.legal_moves(), self.pass().legal_moves()];
        }
        let [own, other] = movegen::moves_of_both(self.mover.0, self.opponent.0);
        [SquareSet(own), SquareSet(other)]
    }

    /// Whether the mover has no move but the opponent has one.
    #[inline]
    pub fn must_pass(self) -> bool {
        self.legal_moves().is_empty() && !self.pass().legal_moves().is_empty()
    }

    /// Whether neither side can move.
    #[inline]
    pub fn is_over(self) -> bool {
        self.legal_moves().is_empty() && self.pass().legal_moves().is_empty()
    }

    /// Whether the rules allow the move.
    pub fn is_legal(self, candidate: Move) -> bool {
        match candidate {
            Move::Place(square) => self.legal_moves().contains(square),
            Move::Pass => self.must_pass(),
        }
    }

    /// The discs that flip if the mover takes this empty square.
    #[inline]
    pub fn flips(self, square: Square) -> SquareSet {
        SquareSet(movegen::flips(self.mover.0, self.opponent.0, square))
    }

    /// The position after a move, which must be legal. [`Game::play`](crate::Game::play) checks.
    #[inline]
    #[must_use]
    pub fn play(self, legal: impl Into<Move>) -> Self {
        match legal.into() {
            Move::Place(square) => self.place(square, self.flips(square)),
            Move::Pass => self.pass(),
        }
    }

    /// As [`play`](Self::play), for a caller that already has the square's [`flips`](Self::flips).
    #[inline]
    #[must_use]
    pub fn place(self, square: Square, flips: SquareSet) -> Self {
        let gained = flips | square.into();
        Self { mover: self.opponent & !gained, opponent: self.mover | gained }
    }

    /// The same discs with the other side to move.
    #[inline]
    #[must_use]
    pub const fn pass(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The mover's lead in discs if the game ends here. Empty squares go to the winner.
    #[inline]
    pub fn margin(self) -> i32 {
        let lead = self.mover.len() as i32 - self.opponent.len() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// The position rotated or mirrored.
    #[inline]
    #[must_use]
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        Self { mover: symmetry.set(self.mover), opponent: symmetry.set(self.opponent) }
    }

    /// One position that stands for all eight symmetric ones.
    #[must_use]
    pub fn canonical(self) -> Self {
        Symmetry::ALL.into_iter().map(|symmetry| self.transformed(symmetry)).fold(self, Ord::min)
    }
}
