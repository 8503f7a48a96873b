//! The readers of games, positions and lists. Each parser's target has seeds that lead to it.

use flipside_records::{Openings, Positions, Record, RecordFormat, Records, Warning, decode_text};
use flipside_rules::{Game, Start};

use crate::{Target, bytes_of};

pub(crate) const ENDGAME: &str =
    "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X";

pub(crate) const RECORDS: Target = Target { name: "records", check: records, seeds: record_seeds };

/// Whatever is read can be written in each format, and read again.
fn records(input: &[u8]) -> bool {
    let _ = Record::from_ggf(&decode_text(input));
    let Ok(mut reader) = Records::from_bytes(input, Start::Standard) else { return false };
    let records: Vec<_> = reader.by_ref().take(input.len() + 1).collect();
    check_lines(&reader.take_warnings(), input);
    assert!((1..=input.len()).contains(&records.len()));
    for record in records.iter().flatten() {
        for format in [RecordFormat::Ggf, RecordFormat::Pgn, RecordFormat::Sgf] {
            let text = format.write(record);
            let again: Vec<_> =
                Records::from_bytes(&*text, Start::Standard).expect(&text).collect();
            let [Ok(again)] = &again[..] else { panic!("{text} reads as {again:?}") };
            let summary =
                |r: &Record| (r.game.start(), r.game.transcript(), r.result.map(|r| r.winner()));
            assert_eq!(summary(again), summary(record), "{text}");
        }
    }
    records.iter().all(Result::is_ok)
}

fn record_seeds() -> Vec<Vec<u8>> {
    let games = [(Start::Tournament.board(), "f5d6c3d3"), (Start::Open.board(), "d4e4d5e5f3")];
    let games = games.into_iter().chain([(ENDGAME.parse().unwrap(), "h5")]);
    let records: Vec<_> = games
        .map(|(start, moves)| Game::from_transcript(start, moves).unwrap())
        .map(|game| Record::new(game).with_players("Noël", "b"))
        .collect();
    let mut seeds = bytes_of(&[
        "Openings\n1. f5 d6\n2. c3 d3 {good} 33-31\n\nd3c3b3d2e1d6d7e3f4 # over\n",
        "(;GM[Othello]TY[8k]KM[0.5]RE[+64:r]B[F5//0.4]W[d6/-1.00];)",
        "(;GM[2]SZ[8]RE[W+R]C[a\\]b];B[fe](;W[df])(;W[ff]))",
    ]);
    for format in [RecordFormat::Ggf, RecordFormat::Pgn, RecordFormat::Sgf] {
        let text: String = records.iter().map(|record| format.write(record)).collect();
        seeds.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        seeds.push(text.into_bytes());
    }
    let wthor_header = [20, 21, 1, 1, 1, 0, 0, 0, 0, 0, 0xe5, 7, 8, 0, 22, 0];
    seeds.push([&wthor_header[..], &[0, 0, 0, 0, 0, 0, 32, 32, 56, 64], &[0; 58]].concat());
    seeds
}

pub(crate) const LISTS: Target = Target {
    name: "lists",
    check: lists,
    seeds: || bytes_of(&["XOT\nf5d6c3\n# next\nf5f6\n", &format!("{ENDGAME}; H5:+6; G6:-2;\n")]),
};

/// A list is never empty and holds only what can be played, and an error names its file.
fn lists(input: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::with_suffix("list.txt").unwrap();
    std::fs::write(&file, input).unwrap();
    let openings =
        Openings::open(file.path(), Start::Standard).map(|Openings { games, .. }| {
            assert!(!games.is_empty() && games.iter().all(|game| !game.is_over()));
        });
    let problems =
        Positions::open(file.path(), Start::Standard).map(|Positions { problems, .. }| {
            assert!(!problems.is_empty());
            for problem in problems {
                let position = problem.board.position();
                assert!(problem.scores.iter().all(|&(scored, _)| position.is_legal(scored)));
            }
        });
    let errors = [openings, problems].map(Result::err);
    assert!(errors.iter().flatten().all(|error| error.to_string().contains("list.txt")));
    errors.iter().any(Option::is_none)
}

pub(crate) const NOTES: Target = Target {
    name: "notes",
    check: records,
    seeds: || {
        bytes_of(&[
            "Title\nGame #1: f5 d6 c3 (33 - 31)\nC4c5E6   Long Wick II\nｆ５　ｆ６ White wins by 4\n",
            "f5d6\nRound: 3\nBlack: a\nWhite: b\nBlack disks: 50\nWhite disks: 14\nNotes: c3\nmore\n",
            "+d3-c3+c4: +24 10\n+f5-d6: -04 10\n",
        ])
    },
};

pub(crate) const TABLES: Target = Target {
    name: "tables",
    check: records,
    seeds: || {
        bytes_of(&[
            "eOthello_game_id,winner,game_moves\n1,-1,f5d6\n2,0,\"d3 c3\"\n",
            "Title\nBlack;White;Moves;Result\na;b;f5;33-31\n",
        ])
    },
};

pub(crate) const QUEST: Target = Target {
    name: "quest",
    check: records,
    seeds: || {
        let game = |ending: &str| {
            let moves = format!(r#"[{{"t":7,"m":"f5"}},{{"m":"d6"}},{{"s":"{ending}"}}]"#);
            format!(
                r#"{{"players":[{{"name":"a"}},{{"name":"b"}}],"position":{{"moves":{moves}}}}}"#
            )
        };
        bytes_of(&[&game("LOSE:RESIGN"), &format!("[{},\n{}]", game("SCORE:-2"), game("SCORE:0"))])
    },
};

pub(crate) const EGAROUCID: Target = Target {
    name: "egaroucid",
    check: records,
    seeds: || {
        bytes_of(&[r#"{"black_player":"a","black_discs":30,"white_discs":34,"memo":"",
            "5":{"policy":37,"next_policy":43},
            "4":{"board_player":34628173824,"board_opponent":68853694464,"player":0}}"#])
    },
};

pub(crate) const CHARSETS: Target = Target {
    name: "charsets",
    check: records,
    seeds: || {
        let old = b"(;GaMe[2]ChArset[gb18030]PlayerBlack[\x81\x5d\x81\x30\x81\x30];Black[fe])";
        vec![b"(;GM[2]PB[\x83\x5c]CA[Shift_JIS];B[fe])\n(;GM[2])".to_vec(), old.to_vec()]
    },
};

pub(crate) const BOARDS: Target = Target { name: "boards", check: boards, seeds: board_seeds };

/// Each position is where its game ends, and only legal moves are scored.
fn boards(input: &[u8]) -> bool {
    let Ok(positions) = Positions::from_text(&decode_text(input), Start::Standard) else {
        return false;
    };
    check_lines(&positions.warnings, input);
    assert!(!positions.problems.is_empty());
    for problem in positions.problems {
        assert_eq!(problem.board, problem.game.board());
        assert!(
            problem.scores.iter().all(|&(scored, _)| problem.board.position().is_legal(scored))
        );
    }
    true
}

fn board_seeds() -> Vec<Vec<u8>> {
    let rows = |left: &str| -> String {
        (1..=8)
            .map(|row| format!("{left}{row} {} {row}\n", &ENDGAME[8 * row - 8..8 * row]))
            .collect()
    };
    bytes_of(&[
        &format!("{ENDGAME}; +6;\nOne: {ENDGAME};H5\n{ENDGAME} h6; --:-127\n"),
        &format!("{}\nBlack to move\nFree text\n", &ENDGAME[..64]),
        &format!("  A B C D E F G H\n{}White to move\n", rows("")),
        &format!("/os: update\n| 54: A2\n|a (1810.4 *) 03:12\n{}|* to move\n", rows("| ")),
    ])
}

/// A warning names a line that is there.
fn check_lines(warnings: &[Warning], input: &[u8]) {
    let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
    assert!(
        warnings.iter().flat_map(|warning| warning.line).all(|line| (1..=lines).contains(&line))
    );
}
