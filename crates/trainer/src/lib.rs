//! Self-play training for Flipside's nets.
