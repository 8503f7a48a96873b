//! A game with a move on each line, after its colour: `Black, f5`.

use flipside_rules::{Board, Color, Game, Move};

use super::diagram::Row;
use super::line::{Kind, Line, Lines};
use crate::Fault;
use crate::record::play_for;
use crate::text::{self, pattern};

/// The colour and the move that are all of a line, but for a number before them.
pub(super) fn parse(line: &str) -> Option<(Color, Move)> {
    let turn = pattern!(
        r"^\W?(?:\d+\W+)?(black|white|dark|light|[bwxo])(?: plays)?\W+([a-h][1-8]|pass|pa|ps|--)\W*$"
    );
    let found =
        turn.captures(Some(line).filter(|line| line.len() <= 40 && Row::parse(line).is_none())?)?;
    Some((text::side_named(&found[1])?, found[2].parse().ok()?))
}

/// Reads the game whose first turn was just read. It ends where the next one can only begin.
pub(super) fn read(side: Color, first: Move, lines: &mut Lines<'_>) -> Result<Game, Fault> {
    let start = lines.start.position();
    let begin = |side, played| {
        let mut game = Game::new(Board::new(start, side));
        play_for(side, &mut game, played, 1).map(|()| game)
    };
    let mut game = begin(side, first);
    for ply in 2.. {
        let touching = lines.text.line;
        let next = lines.next_if(|Line { number, kind, .. }| {
            let Kind::Turn(side, played) = kind else { return None };
            let is_set_off = number > touching || game.as_ref().is_ok_and(Game::is_over);
            let longer = game
                .as_ref()
                .ok()
                .cloned()
                .map(|mut game| play_for(side, &mut game, played, ply).map(|()| game));
            let fits = matches!(longer, Some(Ok(_)));
            (fits || !is_set_off || begin(side, played).is_err()).then_some(longer)
        });
        match next {
            Some(longer) => game = longer.unwrap_or(game),
            None => break,
        }
    }
    game
}
