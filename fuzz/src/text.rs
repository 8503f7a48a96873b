//! What people write: game records, lists, positions and configs.

use flipside_records::{Record, RecordFormat, Records, decode_text, read_openings, read_problems};
use flipside_rules::{Board, Game, Move, Start};
use flipside_trainer::Config;

use crate::{Target, bytes_of};

const ENDGAME: &str = "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X";

pub(crate) const RECORDS: Target = Target { name: "records", check: records, seeds: record_seeds };

/// Whatever is read can be written in each format, and read again.
fn records(input: &[u8]) -> bool {
    let _ = Record::from_ggf(&decode_text(input));
    let Ok(records) = Records::from_bytes(input, Start::Standard) else { return false };
    let records: Vec<_> = records.take(input.len() + 1).collect();
    assert!((1..=input.len()).contains(&records.len()));
    for record in records.iter().flatten() {
        for format in [RecordFormat::Ggf, RecordFormat::Pgn, RecordFormat::Sgf] {
            let text = format.write(record).unwrap();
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
        let text: String = records.iter().map(|record| format.write(record).unwrap()).collect();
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
    let openings = read_openings(file.path(), Start::Standard).map(|games| {
        assert!(!games.is_empty() && games.iter().all(|game| !game.is_over()));
    });
    let problems = read_problems(file.path()).map(|problems| {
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

pub(crate) const POSITIONS: Target = Target {
    name: "positions",
    check: positions,
    seeds: || bytes_of(&[ENDGAME, "f5", "pass", "1. F5 d6, 2. C3", "d3c3b3d2e1d6d7e3f4 --"]),
};

/// A board, move or transcript reads back as it is written.
fn positions(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let board = text.parse::<Board>().map(|board| {
        assert_eq!(board.to_string().parse(), Ok(board));
        let position = board.position();
        let is_closer = |square| position.play(square).empties() + 1 == position.empties();
        assert!(position.legal_moves().all(is_closer));
    });
    let single = text.parse::<Move>().map(|read| assert_eq!(read.to_string().parse(), Ok(read)));
    let games = Start::ALL.map(|start| Game::from_transcript(start.board(), &text));
    for game in games.iter().flatten() {
        let mut again = Game::from_transcript(game.start(), &game.transcript()).unwrap();
        // A transcript cannot end in a pass.
        if game.moves().last() == Some(&Move::Pass) {
            again.play(Move::Pass).unwrap();
        }
        assert_eq!(again, *game);
    }
    board.is_ok() || single.is_ok() || games.iter().any(Result::is_ok)
}

pub(crate) const CONFIGS: Target = Target {
    name: "configs",
    check: configs,
    seeds: || {
        bytes_of(&[
            "time = '1h 30m'\n[net]\nhidden = [32, 16]\n[selfplay]\nsearch = 'puct'\n",
            "generations = 9\nmonitor.baselines = ['minimax:2', 'rollout:9']\n",
            "optimizer = { rate = 1e-4 }\nnet.architecture = 'resnet'",
        ])
    },
};

/// A config that is valid reads back as it is written.
fn configs(input: &[u8]) -> bool {
    let (mut config, mut again) = (Config::default(), Config::default());
    if config.apply_toml(&decode_text(input)).and_then(|()| config.validate()).is_err() {
        return false;
    }
    again.apply_toml(&config.to_toml()).unwrap();
    assert_eq!(again, config);
    true
}
