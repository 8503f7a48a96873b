//! An exact endgame solver for Reversi.
