//! End-to-end tests of the binary, by command and then by promise.

mod accuracy;
mod analyze;
mod bench;
mod book;
mod cases;
mod colours;
mod common;
mod config;
mod convert;
mod drills;
mod engine;
mod eval;
mod explorer;
mod fixtures;
#[cfg(feature = "wgpu")]
mod gpu;
mod help;
mod import;
mod keeping;
mod ladder;
mod limits;
mod outcomes;
#[cfg(target_os = "linux")]
mod paths;
mod perft;
mod play;
mod review;
mod serve;
mod solve;
mod sources;
mod stored;
mod train;
