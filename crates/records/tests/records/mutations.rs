//! Damaged files never cause a panic or an endless loop.

use flipside_records::{Record, RecordFormat, Records, decode_text, read_openings, read_problems};
use flipside_rules::Start;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::lists::from_file;
use crate::samples::{encodings, game, random_game, read_one, rng, wthor};

const SPLINTERS: &str = "(;|;)|(|)|[|]|\\|\"|{|}|;|\n|\r|\0| |é|½|\u{feff}|pass|--|12.|1-0|f5|:|/|#|\
    GM[2]|AB[aa:hh]|AE[dd]|PL[W]|BO[8|KM[1e999]|RE[B+1e9]|[FEN \"|99999999999999999999";

fn mutated(original: &[u8], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let splinters: Vec<_> = SPLINTERS.split('|').collect();
    let mut bytes = original.to_vec();
    for _ in 0..rng.random_range(1..5) {
        let from = rng.random_range(0..=bytes.len());
        let to = bytes.len().min(from + rng.random_range(0..12));
        match rng.random_range(0..8) {
            0 => bytes.truncate(from),
            1 => drop(bytes.drain(from..to)),
            2 => bytes.extend_from_within(from..),
            3 => bytes[from..to].fill_with(|| rng.random()),
            _ => drop(bytes.splice(from..from, splinters.choose(rng).unwrap().bytes())),
        }
    }
    bytes
}

#[test]
fn whatever_is_read_from_a_damaged_record_can_be_written_and_read_again() {
    let mut rng = rng(1);
    let mut originals = vec![wthor(&[game("f5d6"), game("d3")]), b"1. f5 d6\n2. c3 d3\n".to_vec()];
    for format in RecordFormat::ALL {
        let mut write = |start: Start| {
            let record = Record::new(random_game(start.board(), 6, &mut rng));
            format.write(&record.with_players("Noël", "b")).unwrap()
        };
        let text = write(Start::Tournament) + &write(Start::Open);
        originals.extend(encodings(&text).into_iter().take(4));
    }
    let (mut good, mut bad) = (0, 0);
    for original in originals.iter().cycle().take(40_000) {
        let bytes = mutated(original, &mut rng);
        let _ = Record::from_ggf(&decode_text(&bytes));
        let Ok(records) = Records::from_bytes(bytes.as_slice(), Start::Standard) else { continue };
        let records: Vec<_> = records.take(bytes.len() + 1).collect();
        assert!((1..=bytes.len()).contains(&records.len()), "{}", bytes.escape_ascii());
        bad += records.iter().filter(|record| record.is_err()).count();
        for record in records.into_iter().flatten() {
            let format = RecordFormat::ALL[1..].choose(&mut rng).unwrap();
            let again = read_one(format.write(&record).unwrap());
            assert_eq!(again.game.start(), record.game.start());
            assert_eq!(again.game.transcript(), record.game.transcript());
            good += 1;
        }
    }
    assert!(good > 10_000 && bad > 10_000, "{good} good and {bad} bad");
}

#[test]
fn a_damaged_list_is_read_or_refused() {
    let mut rng = rng(2);
    let board = Start::Standard.board();
    for _ in 0..1_500 {
        let bytes = mutated(format!("f5d6c3\n{board} f5\n").as_bytes(), &mut rng);
        match from_file(bytes, |path| read_openings(path, Start::Standard)) {
            Ok(games) => assert!(!games.is_empty() && games.iter().all(|game| !game.is_over())),
            Err(message) => assert!(message.contains("list.txt")),
        }
        let bytes = mutated(format!("{board}; D3:+0; F5:-2;\n{board}\n").as_bytes(), &mut rng);
        match from_file(bytes, read_problems) {
            Ok(problems) => assert!(!problems.is_empty()),
            Err(message) => assert!(message.contains("list.txt")),
        }
    }
}
