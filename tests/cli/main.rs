//! End-to-end tests of the binary, one module a command.

mod common;
mod convert;
mod perft;
mod solve;
