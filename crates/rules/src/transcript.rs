//! Games as lists of squares, such as `f5d6c3`.

use crate::{Board, Game, IllegalMove, Move, ParseMoveError};

impl Game {
    /// Replays a transcript from `start`.
    ///
    /// Letter case, white space, commas and move numbers (`12.`) are ignored. Passes may be written
    /// or left out.
    ///
    /// ```
    /// use flipside_rules::{Game, Start};
    ///
    /// let game = Game::from_transcript(Start::Standard.board(), "1. F5 d6  2. C3")?;
    /// assert_eq!(game.transcript(), "f5d6c3");
    /// # Ok::<(), flipside_rules::TranscriptError>(())
    /// ```
    ///
    /// # Errors
    /// At the first move that is unreadable or illegal.
    pub fn from_transcript(start: Board, text: &str) -> Result<Self, TranscriptError> {
        let mut game = Self::new(start);
        let mut rest = text;
        for number in 1.. {
            rest = skip_decoration(rest);
            if rest.is_empty() {
                break;
            }
            let word;
            (word, rest) = rest.split_at(move_length(rest));
            let written: Move =
                word.parse().map_err(|cause| TranscriptError::Unreadable { number, cause })?;
            // Some writers close a game with the passes that ended it.
            if written != Move::Pass || !game.is_over() {
                game.play_inferring_pass(written).map_err(|cause| TranscriptError::Illegal {
                    number,
                    written,
                    cause,
                })?;
            }
        }
        Ok(game)
    }

    /// The squares played, in lower case, without spaces or passes.
    pub fn transcript(&self) -> String {
        self.moves().iter().filter_map(|played| played.square()).map(|s| s.to_string()).collect()
    }
}

fn skip_decoration(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() == text.len() || !after_digits.starts_with(['.', ')', ':']) {
            return text;
        }
        text = after_digits.trim_start_matches(['.', ')', ':']);
    }
}

/// The length in bytes of the first move of `text`.
fn move_length(text: &str) -> usize {
    let starts_text =
        |word: &&str| text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
    match Move::PASS_SPELLINGS.into_iter().find(starts_text) {
        Some(pass) => pass.len(),
        None => text.chars().take(2).map(char::len_utf8).sum(),
    }
}

/// Why a transcript cannot be replayed. Moves are numbered as written, from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TranscriptError {
    /// The text is neither a square nor a pass.
    #[error("move {number}: {cause}")]
    Unreadable {
        /// Which move.
        number: usize,
        /// What stood there.
        cause: ParseMoveError,
    },
    /// The rules forbid the move.
    #[error("move {number} ({written}) is illegal: {cause}")]
    Illegal {
        /// Which move.
        number: usize,
        /// The move.
        written: Move,
        /// What is wrong with it.
        cause: IllegalMove,
    },
}
