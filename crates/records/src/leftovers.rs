//! Text that no parser used. If it looks like moves, a result or a board, the user is told.

use flipside_rules::{Square, SquareSet};

use crate::score;
use crate::text::{self, pattern};
use crate::warning::Warnings;

/// Checks a title, a note or the like.
pub(crate) fn check(text: &str, warnings: &mut Warnings) {
    check_name(text, SquareSet::ALL, warnings);
}

/// Checks the text beside a game's moves. A name may mention one square, unless it is `playable`.
pub(crate) fn check_name(text: &str, playable: SquareSet, warnings: &mut Warnings) {
    let text = text.trim();
    warnings.leave_out("other text", text.contains(char::is_alphabetic));
    let reason = match text.len() {
        0 => return,
        length if length > text::MAX_PROSE_BYTES => "it is neither a game nor a position",
        _ if has_board(text) => {
            "it looks like a board; write eight rows of eight squares from a1, and the side to move"
        }
        _ if pattern!(r#"\(\s*;\s*[a-z]+\[|\[\w+ ""#).is_match(text) => {
            "it looks like a game in another format; give each format a file of its own"
        }
        _ if has_moves(text, playable) => {
            "it may be moves or a remark; write moves on a line as `Name: f5d6c3`, a remark after `#`"
        }
        _ if score::is_hinted_at(text) => {
            "it may be a result, for either side; write a result after the moves as 33-31, Black first"
        }
        _ => return,
    };
    warnings.add(format_args!("passed over {:?}: {reason}", text::excerpt(text)));
}

/// Takes note of what stands among a game's moves.
pub(crate) fn note_annotations(text: &str, warnings: &mut Warnings) {
    warnings.leave_out("comments", text.contains('{'));
    let outside_comments = pattern!(r"\{[^}]*\}").replace_all(text, "");
    warnings.leave_out("variations", outside_comments.contains('('));
    warnings.leave_out("marks on moves", outside_comments.contains(['$', '!', '?']));
}

fn has_moves(text: &str, playable: SquareSet) -> bool {
    let words = text.split(|symbol: char| !symbol.is_ascii_alphanumeric());
    let mut squares = words.filter(|word| looks_like_moves(word)).flat_map(squares);
    squares.next().is_some_and(|first| playable.contains(first) || squares.next().is_some())
}

fn has_board(text: &str) -> bool {
    let is_mixed = |row: &str| {
        ["X*", "O", "-."].iter().filter(|kind| row.contains(|c| kind.contains(c))).count() > 1
    };
    pattern!(r"([XO*.-][ |]*){7,}").find_iter(text).any(|row| is_mixed(row.as_str()))
        || pattern!(r"\bh\W*g\W*f\W*e\W*d\W*c\W*b\W*a\b").is_match(text)
}

/// The squares that a text names, whatever stands between them.
pub(crate) fn squares(text: &str) -> impl Iterator<Item = Square> {
    text.as_bytes().windows(2).filter_map(|pair| {
        let column = pair[0].to_ascii_lowercase().checked_sub(b'a')?;
        Square::new(column.into(), pair[1].checked_sub(b'1')?.into())
    })
}

/// Whether a word is moves, though perhaps faulty ones, and no name.
pub(crate) fn looks_like_moves(word: &str) -> bool {
    let (squares, letters) = (squares(word).count(), word.matches(char::is_alphabetic).count());
    squares > 1 || (squares == 1 && letters <= 3)
}
