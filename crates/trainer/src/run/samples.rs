//! Some of the newest self-play games, in a format that people can open.

use flipside_records::{Record, RecordFormat};

use crate::selfplay::GameRecord;

const GAMES: usize = 50;

pub(super) fn ggf(games: &[GameRecord], generation: u32) -> String {
    let write = |game: &GameRecord| {
        let mut record = Record::new(game.game()).with_players("Flipside", "Flipside");
        record.event = Some(format!("self-play, generation {generation}"));
        RecordFormat::Ggf.write(&record).ok()
    };
    games.iter().take(GAMES).filter_map(write).collect()
}
