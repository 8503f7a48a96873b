//! The native part of the Python package. Doc comments here are its docstrings, and
//! `python/flipside/_native.pyi` has its types.

mod arrays;
mod background;
mod boards;
mod drawing;
mod errors;
mod evaluator;
mod game;
mod interleaved;
mod matches;
mod net;
mod results;
mod search;
mod training;

use pyo3::prelude::*;

// burn allocates for every operation, and the system's allocator hands each tensor back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrays::{legal_moves, planes},
        boards::Boards,
        game::{Game, read_games},
        matches::play_match,
        net::{Net, analyze},
        search::solve,
        training::{dataset, self_play, train},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
