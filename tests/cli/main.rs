//! End-to-end tests of the binary, one module a command.

mod analyze;
mod common;
mod convert;
mod engine;
mod fixtures;
mod accuracy;
mod common;
mod convert;
mod eval;
mod ladder;
mod perft;
mod play;
mod review;
mod serve;
mod solve;
