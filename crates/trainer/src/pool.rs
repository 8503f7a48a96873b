//! The threads of a run.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// A system that refuses so many threads gets fewer. It is an error if it refuses all.
pub(crate) fn of(threads: usize) -> Result<ThreadPool, Error> {
    match ThreadPoolBuilder::new().num_threads(threads.max(1)).build() {
        Err(_) if threads > 1 => of(threads / 2),
        built => built.map_err(|error| Error::Thread(std::io::Error::other(error))),
    }
}
