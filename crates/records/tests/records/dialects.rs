//! The habits of other programs.

use flipside_records::{Outcome, Record, Records};
use flipside_rules::{Color, Game, Move, Start};
use serde_json::json;

use crate::forms::Played;
use crate::samples::{
    WIPE_OUT, game, game_with_a_pass, read, read_one, spelled, transcripts, wthor,
};

#[test]
fn every_spelling_of_a_game_with_a_pass_gives_that_game() {
    let game = game_with_a_pass();
    let or = |played: Move, pass: &str| played.square().map_or(pass.to_owned(), |s| s.to_string());
    let numbered = |pass: &str, gap: &str| {
        spelled(&game, |ply, _, played| match ply % 2 {
            0 => format!("{}. {} ", ply / 2 + 1, or(played, pass)),
            _ => format!("{}{gap}", or(played, pass)),
        })
    };
    let two_letters = |pass: &str| {
        spelled(&game, |_, side, played| match played.square() {
            Some(square) => {
                let [column, row] =
                    [square.column(), square.row()].map(|n| (b'a' + n as u8) as char);
                format!(";{side}[{column}{row}]")
            }
            None => pass.replace('_', &side.to_string()),
        })
    };
    let texts = [
        format!("[Event \"WTHOR\"]\n[Date \"1980\"]\n{}", numbered("", "\n").to_uppercase()),
        format!(
            "[Site \"PlayOK\"]\n[Variant \"xot\"]\n\n{}",
            numbered("--", " ").replace("0. ", "0.\n")
        ),
        format!(
            "[Date \"2026.??.??\"]\n[Date \"0.0.0\"]\n\n {}\n{{? wins 4-2}} *",
            numbered("pass", " ")
        ),
        format!(
            "1 (;GM[othello]TY[8]KB[B3/2.0]BO[8 {} *]{};)",
            "---------------------------O*------*O---------------------------",
            spelled(&game, |_, side, played| format!("{side}[{}/-1.5/0.01]\n", or(played, "PA"))),
        ),
        format!(
            "(;FF[4]GM[2]\nSZ[8]AB[e4][d5]AW[d4][e5]PL[B]\n{}\n)",
            spelled(&game, |_, side, played| format!("{side}[{}];", or(played, "PA"))),
        ),
        format!("(;GM[2]FF[4]SZ[8]{})", two_letters("")),
        format!("(;GM[2]FF[4]SZ[8]{})", two_letters(";_[]")),
        format!("(;GM[2]FF[4]SZ[8]{})", two_letters(";_[tt]")),
        numbered("pass", "\n"),
        numbered("", "\n\n").replace('.', ""),
        spelled(&game, |_, _, played| or(played, "--") + "\n"),
        spelled(&game, |ply, _, played| or(played, "ps") + if ply % 7 == 6 { "\n" } else { "" }),
        spelled(&game, |_, _, played| or(played, "pa") + "-"),
    ];
    for text in texts {
        assert_eq!(read_one(text.as_str()).game, game, "{text}");
    }
    assert_eq!(read_one(wthor(std::slice::from_ref(&game))).game, game);
}

#[test]
fn comments_and_variations_are_left_aside() {
    let pgn = "[Black \"a\"] [White \"b \"c\" d\"]\n1. f5! {a1; or (} d6?! $2 (1... f6 (1... f4)) ; h8\n2.c3 *";
    assert_eq!(transcripts(pgn), ["f5d6c3"]);
    assert_eq!(read_one(pgn).light.unwrap(), "b \"c\" d");
    let sgf = "(;GM[2]C[see \\] ) (;B[aa\\]];B[fe](;W[df](;B[cc])(;B[ce]))(;W[ff]))(;GM[2];B[dc])";
    assert_eq!(transcripts(sgf), ["f5d6c3", "d3"]);
}

#[test]
fn a_tag_after_moves_begins_a_game() {
    let pgn =
        "[Black \"a\"]\n1. F5 D6\n[White \"b\"]\n1. D3\n[Event \"c\"]\n\n[Event \"d\"]\n1. E6";
    assert_eq!(transcripts(pgn), ["f5d6", "d3", "", "e6"]);
}

#[test]
fn results_are_darks() {
    let (dark, light) = (Some(Outcome::Win(Color::Dark)), Some(Outcome::Win(Color::Light)));
    let margin = |lead| Some(Outcome::Margin(lead));
    for (text, result) in [
        ("[Result \"21-43\"]\nf5", margin(-22)),
        ("[Result \"1-0\"]\nf5", dark),
        ("[Event \"?\"]\nf5 0-1", light),
        ("[Result \"1/2-1/2\"]\nf5", margin(0)),
        ("[Result \"*\"]\nf5", None),
        ("[Event \"?\"]\nf5 (33 - 31)", margin(2)),
        ("f5 W+12", margin(-12)),
        ("f5d6, White resigned", dark),
        ("f5d6\nBlack: 40\nWhite: 24", margin(16)),
        ("f5d6\nBlack: 40\nWhite: 24\nBlack disks: 2\nWhite disks: 62", margin(-60)),
        ("\nRound:\nBlack disks: 64\nWhite disks: 0\nNotes: no show", margin(64)),
        ("(;GM[Othello]RE[+2.000];)", margin(2)),
        ("(;GM[Othello]RE[-4.000:s]B[F5];)", margin(-4)),
        ("(;GM[Othello]TY[8k]KM[-3.133]RE[-22.87];)", margin(-26)),
        ("(;GM[Othello]RE[-64.00:t];)", Some(Outcome::WinOnTime(Color::Light))),
        ("(;GM[Othello]RE[+10:l];)", None),
        ("(;GM[Othello]RE[NaN];)", None),
        ("(;GM[2]RE[W+24])", margin(-24)),
        ("(;GM[2]RE[B+Resign])", dark),
        ("(;GM[2]RE[Draw])", margin(0)),
        // The final board says more than these two, but cannot overrule a loss on time.
        (&format!("[Result \"13-0\"]\n{WIPE_OUT}"), margin(64)),
        (&format!("[Result \"1-0\"]\n{WIPE_OUT}"), margin(64)),
        (&format!("[Result \"0-1\"]\n{WIPE_OUT}"), light),
    ] {
        assert_eq!(read_one(text).result, result, "{text}");
    }
}

#[test]
fn only_transcripts_take_the_callers_start() {
    let start_of = |text: &str| {
        Records::from_bytes(text, Start::Standard).unwrap().next().unwrap().unwrap().game.start()
    };
    assert_eq!(start_of("f5"), Start::Standard.board());
    for text in ["[Event \"?\"]\nf5", "(;GM[2];B[fe])", "(;GM[Othello]B[f5];)"] {
        assert_eq!(start_of(text), Start::Tournament.board());
    }
    assert_eq!(start_of("(;GM[2]AB[dd:ed]AW[de:ee];W[dc])"), Start::Parallel.board());
    assert_eq!(start_of(&format!("{} d3", Start::Parallel.board())), Start::Parallel.board());
}

#[test]
fn wthor_takes_latin_1_names_from_the_lists_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    std::fs::write(&path, wthor(&[game(WIPE_OUT)])).unwrap();
    let open = || Records::open(&path, Start::Standard).unwrap().next().unwrap().unwrap();
    let mut expected = Record::new(game(WIPE_OUT));
    expected.date = Some("1999".to_owned());
    assert_eq!(open(), expected);

    let list = |file: &str, width: usize, names: &[&[u8]]| {
        let padded = names.iter().flat_map(|name| name.iter().chain(&[0; 26]).take(width));
        let bytes: Vec<u8> = [0; 16].iter().chain(padded).copied().collect();
        std::fs::write(folder.path().join(file), bytes).unwrap();
    };
    list("WTH.JOU", 20, &[b"???", b"First", b"Second"]);
    list("wth.trn", 26, &[b"???", b"Coupe d'\xe9t\xe9"]);
    expected.event = Some("Coupe d'été".to_owned());
    assert_eq!(open(), expected.with_players("First", "Second"));
}

#[test]
fn sgf_is_decoded_as_each_games_own_charset_says() {
    // The names' second bytes are those of `\` and `]`, and one stands before its `CA`.
    let games: [(&[u8], &str); 5] = [
        (b"(;GM[2]PB[\x83\x5d)\x83\x5c]CA[shift_jis];B[fe])", "ゾ)ソ"),
        (b"(;GM[2]PB[No\xebl];B[fe])", "Noël"),
        (b"(;GaMe[2]ChArset[GB2312]PlayerBlack[\xba\xda\x81\x5c];Black[fe])", "黑乗"),
        (b"(;CA[Big5]GM[2]PB[\xb3\x5c];B[fe])", "許"),
        (b"(;GM[2]CA[KOI8-R]PB[\xf1];B[fe])", "Я"),
    ];
    let found = read(games.map(|(bytes, _)| bytes).concat());
    assert_eq!(found.len(), games.len());
    for (record, (_, name)) in found.into_iter().map(Result::unwrap).zip(games) {
        assert_eq!((record.dark.as_deref(), record.game), (Some(name), game("f5")));
    }
    let long = [&b"(;GM[2]CA[SJIS]C["[..], &b"\x83\x5d(".repeat(5000), b"];B[fe])(;GM[2];B[dc])"];
    assert_eq!(transcripts(long.concat()), ["f5", "d3"]);
}

#[test]
fn json_may_be_an_array_and_egaroucid_may_begin_at_any_board() {
    let first = Played { game: game("f5d6"), lead: 0 }.quest();
    let later = Game::from_transcript(game("f5d6c3").board(), "d3c4").unwrap();
    let mut second = Played { game: later.clone(), lead: 0 }.egaroucid();
    (second["black_discs"], second["white_discs"]) = (json!(-1), json!(-1));
    let [first, second] = read(format!("{:#}", json!([first, second]))).try_into().unwrap();
    assert_eq!(first.unwrap().game, game("f5d6"));
    assert_eq!(second.map(|record| (record.game, record.result)), Ok((later, None)));
}
