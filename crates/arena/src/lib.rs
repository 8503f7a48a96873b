//! Reversi players, outside engines, matches and ratings.
