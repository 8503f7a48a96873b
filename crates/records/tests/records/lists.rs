//! Opening lists and problem files.

use std::path::Path;

use flipside_records::{FileError, Openings, Positions, Problem};
use flipside_rules::{Game, Move, Start};

use crate::samples::{WIPE_OUT, encodings, game, game_with_a_pass};

const START: &str = "---------------------------OX------XO--------------------------- X";

fn read_openings(path: &Path, start: Start) -> Result<Vec<Game>, FileError> {
    Ok(Openings::open(path, start)?.games)
}

fn read_problems(path: &Path) -> Result<Vec<Problem>, FileError> {
    Ok(Positions::open(path, Start::OF_BARE_MOVES)?.problems)
}

pub(crate) fn from_file<T>(
    bytes: impl AsRef<[u8]>,
    read: impl Fn(&Path) -> Result<T, FileError>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list.txt");
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|error| error.to_string())
}

fn openings(bytes: impl AsRef<[u8]>) -> Result<Vec<Game>, String> {
    from_file(bytes, |path| read_openings(path, Start::Tournament))
}

#[test]
fn openings_are_read_however_they_were_saved() {
    let mut with_pass = game_with_a_pass();
    while !with_pass.moves().ends_with(&[Move::Pass]) {
        with_pass.undo();
    }
    let text = format!(
        "Début list\n\nf5d6c3\n# a comment\n1. F5 F6 # diagonal\n{} pass\n{START}\n",
        with_pass.transcript()
    );
    for bytes in encodings(&text) {
        assert_eq!(
            openings(bytes).unwrap(),
            [game("f5d6c3"), game("f5f6"), with_pass.clone(), game("")]
        );
    }
}

#[test]
fn an_opening_may_have_any_name_before_or_after_it() {
    let names = [
        "Lantern",
        "Quiet Heron, the very long line that nobody plays without a good book",
        "Pebble variation II / 2nd wick (old)",
        "Pass of No. 3",
        "Parallel: 4-leaf",
        "A1 special",
        "Rose 13.h8",
        "Bird's \"nest\" #2",
        "Tournament",
        "虎定石",
    ];
    for name in names {
        for line in
            [format!("F5d6C3   {name}"), format!("{name}: f5d6c3"), format!("{name}\tF5 D6 C3")]
        {
            let found = from_file(format!("{line}\n{line}"), |path| {
                Openings::open(path, Start::Tournament)
            });
            let found = found.map(|found| (found.games, found.warnings));
            assert_eq!(found, Ok((vec![game("f5d6c3"); 2], Vec::new())), "{line}");
        }
    }
}

#[test]
fn a_bad_opening_is_reported_with_its_line() {
    for (bad, message) in [
        ("f5d6a1", "list.txt, line 4: ply 3 (a1) is illegal"),
        ("nonsense", "line 4: ply 1: \"no\" is not a square"),
        ("12345", "line 4: there is no move"),
        (WIPE_OUT, "line 4: this opening ends the game"),
    ] {
        for bytes in encodings(&format!("Title\nf5d6\n\n{bad}\nf5f6\n")) {
            let error = openings(bytes).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }
    assert!(openings("f5z9\nf5d6").unwrap_err().contains("line 1: ply 2"));
    assert!(openings("f5d6x and so forth\nf5f6").unwrap_err().contains("line 1: ply 3"));
    assert!(openings("# nothing\n").unwrap_err().contains("list.txt: holds no openings"));
}

#[test]
fn problems_have_a_board_and_any_scores() {
    let text = format!("Problems\n{START}; D3:+0; c4 : -2 ; % two of four\n\n{START}\n");
    for bytes in encodings(&text) {
        let [scored, bare] = from_file(bytes, read_problems).unwrap().try_into().unwrap();
        assert_eq!((scored.board, scored.line, bare.line), (Start::Tournament.board(), 2, 4));
        assert_eq!((scored.best_score(), bare.best_score()), (Some(0), None));
        let score_of = |square: &str| scored.score_of(square.parse().unwrap());
        assert_eq!((score_of("c4"), score_of("f5")), (Some(-2), None));
    }
}

#[test]
fn edax_may_give_a_score_without_a_move_and_neither() {
    let text = ["; +2;", "; 2", ";-2", "; --:-127;", "; D3:+4; --:-127", ";F5d6; C3:+6;"];
    let problems = from_file(text.map(|rest| format!("{START}{rest}\n")).concat(), read_problems);
    let found = problems.unwrap().into_iter().map(|one| (one.margin, one.best_score(), one.game));
    let expected =
        [(Some(2), None), (Some(2), None), (Some(-2), None), (None, None), (None, Some(4))];
    let expected = expected.map(|(margin, best)| (margin, best, game("")));
    assert!(found.eq(expected.into_iter().chain([(None, Some(6), game("f5d6"))])));
}

#[test]
fn a_bad_problem_is_reported_with_its_line() {
    for (bad, message) in [
        (START[1..].to_owned() + "; D3:+0;", "line 2: a board is 64 squares"),
        (format!("-{START}; D3:+0;"), "line 2: a board is 64 squares"),
        (START.replacen('O', "Q", 1), "line 2: square d4 holds 'Q'"),
        (format!("{START}; A1:+2;"), "line 2: a1 is scored, but illegal"),
        (format!("{START}; D3:+66;"), "line 2: \"D3:+66\" is not a scored move"),
    ] {
        let error = from_file(format!("{START}\n{bad}"), read_problems).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
