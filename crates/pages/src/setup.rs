//! What a page is told first, and the limits among that. `docs/browser.md` states them.

use std::time::Duration;

use flipside_analysis::Level;
use serde::Serialize;
use serde_json::{Value, json};

/// The most bytes in a request that carries a record file, or the games to sum up.
pub const RECORD_BYTES: usize = 8 << 20;
/// The same for a file of games to explore, or a book.
pub const STUDY_BYTES: usize = 128 << 20;
/// The games of one file that the review page lists, and those of one summary.
pub(crate) const MAX_GAMES: usize = 10_000;
/// One deep analysis.
pub(crate) const DEEP_TIME: Duration = Duration::from_secs(10 * 60);

/// The levels and the limits, with the `nets` that the host has.
pub fn setup(nets: impl Serialize) -> Value {
    let number = |level: Level| level.to_string().parse::<f64>().ok();
    let describe = |&level: &Level| {
        json!({
            "number": number(level),
            "name": level.name(),
            "after_win": number(level.after_result(1)),
            "after_loss": number(level.after_result(-1)),
        })
    };
    json!({
        "levels": Level::STEPS.iter().map(describe).collect::<Vec<_>>(),
        "default_level": number(Level::default()),
        "nets": nets,
        "record_bytes": RECORD_BYTES,
        "study_bytes": STUDY_BYTES,
        "openings": Vec::from_iter(flipside_records::opening_names()),
        "most_games": MAX_GAMES,
        "deep_minutes": DEEP_TIME.as_secs() / 60,
    })
}
