//! Reversi game records, opening lists and problem files.
