//! Some of the newest self-play games, in a format that people can open.

use flipside_records::{Record, RecordFormat};

use flipside_core::GameRecord;

const GAMES: usize = 50;
const EVENT: &str = "self-play, generation";

pub(super) fn ggf(games: &[GameRecord], generation: u32) -> String {
    let write = |game: &GameRecord| {
        let mut record = Record::new(game.game()).with_players("Flipside", "Flipside");
        record.event = Some(format!("{EVENT} {generation}"));
        RecordFormat::Ggf.write(&record)
    };
    games.iter().take(GAMES).map(write).collect()
}

/// Whether a file has nothing but such games.
pub(super) fn are_all_of(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).lines().all(|line| line.contains(EVENT))
}
