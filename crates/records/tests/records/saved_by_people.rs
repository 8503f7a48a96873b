//! Files that went through an editor.

use flipside_records::{Record, RecordFormat};

use crate::samples::{WIPE_OUT, encodings, game, game_with_a_pass, read, transcripts};

#[test]
fn encodings_titles_and_blank_lines_change_nothing() {
    let records = [game_with_a_pass(), game("f5d6"), game(WIPE_OUT)]
        .map(|game| Record::new(game).with_players("Noël", "Zoé"));
    for &format in RecordFormat::ALL {
        let plain: String = records.iter().map(|record| format.write(record)).collect();
        let expected = read(plain.as_str());
        assert!(expected.len() == 3 && expected.iter().all(Result::is_ok));
        for text in [
            plain.clone(),
            plain.trim_end().to_owned(),
            plain.replace('\n', " \t\n\n  "),
            format!("\nMy games (club night, 3 May)\n=====\n\n{plain}"),
            format!("2024 season: the f5 d6 opening\n{plain}\n\n"),
        ] {
            for bytes in encodings(&text) {
                assert_eq!(read(bytes), expected, "{text}");
            }
        }
        for text in [plain.to_uppercase(), plain.to_lowercase()] {
            assert_eq!(transcripts(text.as_str()), transcripts(plain.as_str()), "{text}");
        }
    }
}

#[test]
fn joined_files_may_differ_in_encoding() {
    let file = b"(;GM[Othello]PB[No\xebl];)\n\xef\xbb\xbf(;GM[2]PB[No\xc3\xabl])";
    let names: Vec<_> =
        read(file).into_iter().map(|record| record.unwrap().dark.unwrap()).collect();
    assert_eq!(names, ["Noël", "Noël"]);
}

#[test]
fn a_line_is_a_game_unless_it_only_makes_sense_as_a_sequel() {
    // `e6 f4` both opens a game and follows `f5 f6`.
    assert_eq!(transcripts("f5 f6\ne6 f4\n"), ["f5f6", "e6f4"]);
    assert_eq!(transcripts("f5 f6\ne6 f4\ng5 e7\nf5 d6"), ["f5f6e6f4g5e7", "f5d6"]);
    assert_eq!(transcripts("1. f5 f6\n2. e6 f4\n1. d3 c5"), ["f5f6e6f4", "d3c5"]);
    assert_eq!(transcripts("1. f5d6\n2. f5f6\n3. d3c5"), ["f5d6", "f5f6", "d3c5"]);
    assert_eq!(transcripts("# two\n\"F5, D6\" # tiger\nf5f6 +12\n"), ["f5d6", "f5f6"]);
}
