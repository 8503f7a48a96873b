//! Moves in running text, as transcripts and PGN have them.

use flipside_rules::{Board, Color, Game, Square};

use crate::{Fault, Outcome};

/// The moves of a text without their annotations, and the result that closed them.
pub(crate) struct MoveText {
    moves: String,
    pub(crate) result: Option<Outcome>,
}

impl MoveText {
    /// Drops comments, variations, quotes, marks such as `!?` and `$1`, and bare move numbers.
    pub(crate) fn new(text: &str) -> Self {
        let bare = without_asides(text);
        let mut found = Self { moves: String::with_capacity(bare.len()), result: None };
        let mut closed = false;
        for word in bare.split_whitespace() {
            if word == "*" || parse_result(word).is_some() {
                (found.result, closed) = (parse_result(word), true);
                continue;
            }
            let is_number = word.trim_start_matches(['$', '+', '-']).parse::<u32>().is_ok();
            if is_number || (closed && !looks_like_moves(word.as_bytes())) {
                continue;
            }
            // One dash joins squares, but two are a pass.
            found.moves.extend(word.split(|c| c == '-' && !word.contains("--")));
            found.moves.push(' ');
        }
        found
    }

    /// Plays the moves from `board`, which a game reached after `earlier` plies.
    pub(crate) fn replay(&self, board: Board, earlier: usize) -> Result<Game, Fault> {
        Game::from_transcript(board, self.moves.trim_end())
            .map_err(|error| Fault::of_transcript(error, earlier))
    }
}

/// A bracket that never closes stays, so that it is reported instead of hiding the later moves.
fn without_asides(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let (mut in_comment, mut variations) = (false, 0_usize);
    for symbol in text.chars() {
        match symbol {
            _ if in_comment => in_comment = symbol != '}',
            '{' => in_comment = true,
            '(' => variations += 1,
            ')' if variations > 0 => variations -= 1,
            _ if variations > 0 => {}
            '!' | '?' | '"' | '\'' | ',' | ';' => bare.push(' '),
            _ => bare.push(symbol),
        }
    }
    match (in_comment, variations) {
        (true, _) => bare + " {",
        (false, 1..) => bare + " (",
        (false, 0) => bare,
    }
}

/// Reads `47-17`, or a result in the manner of chess. Dark comes first in both.
pub(crate) fn parse_result(word: &str) -> Option<Outcome> {
    match word.split_once('-')? {
        ("1", "0") => Some(Outcome::Win(Color::Dark)),
        ("0", "1") => Some(Outcome::Win(Color::Light)),
        ("1/2", "1/2") | ("½", "½") => Some(Outcome::Margin(0)),
        (dark, light) => {
            let discs = |count: &str| count.trim().parse::<u8>().ok().map(f64::from);
            Outcome::from_lead(discs(dark)? - discs(light)?)
        }
    }
}

/// The squares that a text names, whatever stands between them.
pub(crate) fn squares(text: &[u8]) -> impl Iterator<Item = Square> {
    text.windows(2).filter_map(|pair| {
        let column = pair[0].to_ascii_lowercase().checked_sub(b'a')?;
        Square::new(column.into(), pair[1].checked_sub(b'1')?.into())
    })
}

/// Whether a line is moves, though perhaps faulty ones, and not a title.
pub(crate) fn looks_like_moves(line: &[u8]) -> bool {
    let letters = line.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let opening: Vec<u8> = line.iter().copied().filter(u8::is_ascii_alphanumeric).take(4).collect();
    squares(&opening).count() == 2 || 3 * squares(line).count() >= letters.max(1)
}
