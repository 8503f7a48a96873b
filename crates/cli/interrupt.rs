//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let requested = Arc::new(AtomicBool::new(false));
    let seen_by_handler = Arc::clone(&requested);
    if let Err(error) = ctrlc::set_handler(move || seen_by_handler.store(true, Ordering::Relaxed)) {
        note!("warning: Ctrl-C will stop this command at once: {error}");
    }
    requested
});

/// From the first call on, a signal raises this flag and no longer ends the process.
pub(crate) fn flag() -> &'static Arc<AtomicBool> {
    &REQUESTED
}

/// Fails if a signal has come.
pub(crate) fn check() -> Result<(), Interrupted> {
    if flag().load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// A command stopped early because of a signal, and has said what it had to.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Interrupted {
    pub(crate) const STATUS: u8 = 130;
}
