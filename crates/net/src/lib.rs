//! Flipside's policy/value net, its checkpoints and its inference kernel.
