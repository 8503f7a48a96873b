//! End-to-end tests of the binary, one module a command.

mod accuracy;
mod analyze;
mod common;
mod convert;
mod engine;
mod eval;
mod fixtures;
mod ladder;
mod measuring;
mod perft;
mod play;
mod review;
mod serve;
mod solve;
mod train;
