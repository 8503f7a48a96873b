//! Games for the other modules to write and read.

use flipside_records::{Record, Records};
use flipside_rules::{Board, Color, Game, Move, Start};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

/// The shortest game: the first mover ends with 13 discs to none.
pub(crate) const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub(crate) fn game(transcript: &str) -> Game {
    Game::from_transcript(Start::Tournament.board(), transcript).unwrap()
}

/// Random moves until the game is over or has this many discs placed.
pub(crate) fn random_game(start: Board, discs: usize, rng: &mut Xoshiro256PlusPlus) -> Game {
    let mut game = Game::new(start);
    for _ in 0..discs {
        game.pass_if_forced();
        if let Some(square) = game.position().legal_moves().choose(rng) {
            game.play(square).unwrap();
        }
    }
    game
}

/// A whole game from the tournament start in which somebody passes.
pub(crate) fn game_with_a_pass() -> Game {
    let mut games = (0..).map(|seed| random_game(Start::Tournament.board(), 60, &mut rng(seed)));
    games.find(|game| game.moves().contains(&Move::Pass)).unwrap()
}

/// A game's moves, each as `spell` writes it given its zero-based ply and its side.
pub(crate) fn spelled(game: &Game, spell: impl Fn(usize, char, Move) -> String) -> String {
    let letter = |board: Board| if board.to_move() == Color::Dark { 'B' } else { 'W' };
    game.turns()
        .enumerate()
        .map(|(ply, (board, played))| spell(ply, letter(board), played))
        .collect()
}

/// A WTHOR file of the year 1999 in which players 1 and 2 meet in tournament 1.
pub(crate) fn wthor(games: &[Game]) -> Vec<u8> {
    let mut bytes = vec![20, 24, 12, 31, games.len() as u8, 0, 0, 0, 0, 0, 0xcf, 0x07, 8, 0, 22, 0];
    for game in games {
        let dark_discs = (32 + game.board().margin_for(Color::Dark) / 2) as u8;
        bytes.extend([1, 0, 1, 0, 2, 0, dark_discs, 32]);
        let squares = game.moves().iter().filter_map(|played| played.square());
        let codes = squares.map(|square| (10 * square.row() + square.column() + 11) as u8);
        bytes.extend(codes.chain(std::iter::repeat(0)).take(60));
    }
    bytes
}

/// Each game of a file, or the message for it.
pub(crate) fn read(bytes: impl Into<Vec<u8>>) -> Vec<Result<Record, String>> {
    let records = Records::from_bytes(bytes, Start::Tournament).unwrap();
    records.map(|record| record.map_err(|bad| bad.to_string())).collect()
}

#[track_caller]
pub(crate) fn read_one(bytes: impl Into<Vec<u8>>) -> Record {
    let [record] = read(bytes).try_into().unwrap();
    record.unwrap()
}

/// Each game's transcript, or the message for it.
pub(crate) fn transcripts(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let summary =
        |record: Result<Record, _>| record.map_or_else(|bad| bad, |r| r.game.transcript());
    read(bytes).into_iter().map(summary).collect()
}

/// The text as various editors save it. It must hold only characters of Latin-1.
pub(crate) fn encodings(text: &str) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for text in ["\n", "\r\n", "\r"].map(|ending| text.replace('\n', ending)) {
        files.push(text.chars().map(|symbol| u8::try_from(symbol).unwrap()).collect());
        for text in [format!("\u{feff}{text}"), text] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into_bytes());
        }
    }
    files
}
