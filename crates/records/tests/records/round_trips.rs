//! What is written comes back the same.

use std::path::Path;

use flipside_records::{Outcome, Record, RecordFormat, Records};
use flipside_rules::{Color, Game, Start};
use rand::RngExt;

use crate::samples::{game, random_game, read, read_one, rng};

const WITH_BOARDS: [RecordFormat; 3] = [RecordFormat::Ggf, RecordFormat::Pgn, RecordFormat::Sgf];

fn file(format: RecordFormat, records: &[Record]) -> String {
    records.iter().map(|record| format.write(record)).collect()
}

#[test]
fn any_board_comes_back_with_its_colours_names_and_result() {
    let mut rng = rng(1);
    let mut records = Vec::new();
    for round in 0..600 {
        let mut start = Start::ALL[round % 4].board();
        if round % 3 == 0 {
            start = random_game(start, rng.random_range(1..64), &mut rng).board();
        }
        let mut record = Record::new(random_game(start, rng.random_range(0..100), &mut rng));
        if !record.game.is_over() {
            let margin = Outcome::Margin(rng.random_range(-64..=64));
            let results = [
                margin,
                Outcome::Win(Color::Dark),
                Outcome::Win(Color::Light),
                Outcome::WinOnTime(Color::Dark),
                Outcome::WinOnTime(Color::Light),
            ];
            record.result = results.get(rng.random_range(0..6)).copied();
        }
        if round % 5 > 0 {
            record = record.with_players("Noël", "runs\\a \"b\"\\");
            (record.event, record.date) = (Some("杯".to_owned()), Some("2024-02-29".to_owned()));
        }
        records.push(record);
    }
    for format in WITH_BOARDS {
        let found = read(file(format, &records));
        assert_eq!(found.len(), records.len());
        for (found, record) in found.iter().zip(&records) {
            assert_eq!(found.as_ref(), Ok(record), "{}", format.write(record));
        }
    }
}

#[test]
fn transcripts_come_back_from_any_board_with_their_colours() {
    let mut rng = rng(2);
    let starts = Start::ALL.map(Start::board).into_iter().chain([game("f5d6c3").board()]);
    let lengths = [0, 1, 2, 9, 99].into_iter().flat_map(|length| [length; 5]);
    let played = |(start, length)| Record::new(random_game(start, length, &mut rng));
    let records: Vec<_> = starts.cycle().zip(lengths.cycle()).take(300).map(played).collect();
    let text = file(RecordFormat::Transcript, &records);
    let found = Records::from_bytes(text, Start::OF_BARE_MOVES).unwrap();
    let line = |record: &Record| (record.game.start(), record.game.transcript());
    assert_eq!(
        Vec::from_iter(found.map(|it| line(&it.unwrap()))),
        Vec::from_iter(records.iter().map(line))
    );
}

#[test]
fn a_name_cannot_add_moves_or_games() {
    let names =
        ["x]B[a1", "x];)(;GM[Othello]", "(;FF[4]", "x\"]\n1. a1\n[Event \"", "\x1b[2J", "{"];
    for format in WITH_BOARDS {
        for name in names {
            let record = Record::new(game("f5d6")).with_players(name, "other");
            let found = read_one(format.write(&record));
            assert_eq!((&found.game, &found.light), (&record.game, &record.light));
            let found = found.dark.unwrap();
            assert!(!found.contains(char::is_control));
            if format != RecordFormat::Ggf {
                assert_eq!(found, name.replace(char::is_control, " ").trim());
            }
        }
    }
}

#[test]
fn the_written_text_is_what_other_programs_expect() {
    let mut record = Record::new(game("f5d6c3")).with_players("one", "two");
    record.result = Some(Outcome::Margin(-4));
    assert_eq!(
        record.to_ggf(),
        "(;GM[Othello]PB[one]PW[two]TY[8]RE[-4.000]BO[8 -------- -------- -------- ---O*--- \
         ---*O--- -------- -------- -------- *]B[F5]W[D6]B[C3];)"
    );
    assert_eq!(
        RecordFormat::Sgf.write(&record),
        "(;GM[2]FF[4]CA[UTF-8]SZ[8]PB[one]PW[two]RE[W+4]\n;B[fe];W[df];B[cc])\n"
    );
    let pgn = RecordFormat::Pgn.write(&record);
    assert!(
        pgn.ends_with("[White \"two\"]\n[Result \"30-34\"]\n\n1. f5 d6 2. c3 30-34\n\n"),
        "{pgn}"
    );
    let parallel = RecordFormat::Pgn.write(&Record::new(Game::new(Start::Parallel.board())));
    assert!(parallel.contains("[FEN \"8/8/8/3PP3/3pp3/8/8/8 w - - 0 1\"]"));
}

#[test]
fn a_file_name_chooses_the_format() {
    let names = ["a.txt", "a.ggf", "a.PGN", "b.pgn/a.sgf", "games", "a.dat"];
    let formats = names.map(|name| RecordFormat::for_path(Path::new(name)).name());
    assert_eq!(formats, ["transcript", "ggf", "pgn", "sgf", "ggf", "ggf"]);
}
