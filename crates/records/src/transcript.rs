//! Files of transcripts: a game a line, or a game wrapped over several.

use flipside_rules::{Board, Game, Start};

use crate::movetext::{self, MoveText};
use crate::reader::Found;
use crate::{Fault, Record, text};

/// After this many lines of anything else, a file is taken to be of another kind.
const MAX_TITLE_LINES: usize = 20;

/// Whether a line is empty, a comment, or a rule such as `=====`.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    let line = text::trimmed(line);
    matches!(line, [b'#' | b'%', ..] | [b'/', b'/', ..])
        || (line != b"--" && !line.iter().any(u8::is_ascii_alphanumeric) && line.len() < 64)
}

/// The length of the titles before the first line of moves or board, if there is such a line.
pub(crate) fn title_length(text: &[u8]) -> Option<usize> {
    let (mut length, mut titles) = (0, 0);
    for line in text::lines(text) {
        if !is_blank(line) {
            if movetext::looks_like_moves(without_remark(line)) || looks_like_board(line) {
                return Some(length);
            }
            titles += 1;
            if titles > MAX_TITLE_LINES {
                break;
            }
        }
        length += line.len();
    }
    None
}

fn looks_like_board(line: &[u8]) -> bool {
    let count = |symbols: &[u8]| line.iter().filter(|byte| symbols.contains(byte)).count();
    count(b"XO*BWxobw") > 0 && count(b"XO*BWxobw-.") >= 40
}

pub(crate) fn without_remark(line: &[u8]) -> &[u8] {
    line.split(|byte| matches!(byte, b'#' | b'%')).next().unwrap_or(line)
}

/// The board string that opens a line, and the rest of the line.
pub(crate) fn split_board(line: &str) -> Result<(Board, &str), Fault> {
    let line = line.trim_start_matches(['"', ' ', '\t']);
    let end = match line.find([';', '"']).filter(|&end| !line[..end].contains(char::is_numeric)) {
        Some(end) => end,
        None => {
            let mut symbols = line.char_indices().filter(|(_, symbol)| !symbol.is_whitespace());
            symbols.nth(65).map_or(line.len(), |(index, _)| index)
        }
    };
    Ok((line[..end].parse()?, &line[end..]))
}

/// The game on one line, which may begin with a board string.
pub(crate) fn read_line(line: &[u8], start: Board) -> Result<Record, Fault> {
    let line = without_remark(line);
    let decoded = text::decode_game(line)?;
    let (board, moves) = match split_board_if_any(&decoded) {
        Some(split) => split?,
        None if !line.iter().any(u8::is_ascii_alphabetic) => {
            return Err(Fault::invalid("there is no move here; write squares such as f5d6c3"));
        }
        None => (start, &*decoded),
    };
    let moves = MoveText::new(moves);
    Ok(Record::stating(moves.replay(board, 0)?, moves.result))
}

fn split_board_if_any(line: &str) -> Option<Result<(Board, &str), Fault>> {
    let before_moves = line.split(|symbol: char| symbol.is_ascii_digit()).next()?;
    looks_like_board(before_moves.as_bytes()).then(|| split_board(line))
}

/// The first game of `text`.
///
/// Later lines belong to it while they continue it legally, unless every one of them is also a game
/// by itself, as in a list of openings.
pub(crate) fn next_game(text: &[u8], start: Board) -> Option<Found> {
    let mut offset = 0;
    let lines = text::lines(text).map(|line| {
        offset += line.len();
        (line, offset)
    });
    let mut lines = lines.filter(|(line, _)| !is_blank(line)).peekable();
    let (first, end) = lines.next()?;
    let mut found = Found { span: end - first.len()..end, record: read_line(first, start) };

    let mut wrapped = false;
    let mut joined = found.record.as_ref().ok().map(|record| record.game.clone());
    while let Some(game) = joined.as_mut().filter(|game| !game.is_over())
        && let Some(&(line, end)) = lines.peek()
        && !is_numbered_after(line, 0)
    {
        let plies = game.moves().len();
        match extend(game, line) {
            // A line of numbers, say, belongs to no game.
            Ok(_) if game.moves().len() == plies && !wrapped => break,
            Ok(moves) => {
                wrapped |= read_line(line, start).is_err() || is_numbered_after(line, plies);
                if wrapped {
                    found.record = Ok(Record::stating(game.clone(), moves.result));
                    found.span.end = end;
                }
                lines.next();
            }
            Err(fault) => {
                let continues = opens_with_move(line, game.board());
                if is_sequel(line, start, wrapped || continues) {
                    (found.record, wrapped) = (Err(fault), true);
                    found.span.end = end;
                }
                break;
            }
        }
    }
    // What is left of a faulty game is not more games.
    while found.record.is_err()
        && let Some((_, end)) = lines.next_if(|(line, _)| is_sequel(line, start, wrapped))
    {
        (found.span.end, wrapped) = (end, true);
    }
    Some(found)
}

fn extend(game: &mut Game, line: &[u8]) -> Result<MoveText, Fault> {
    let moves = MoveText::new(&text::decode_game(without_remark(line))?);
    let earlier = game.moves().iter().filter_map(|played| played.square()).count();
    for &played in moves.replay(game.board(), earlier)?.moves() {
        game.play(played).expect("it was just played from this board");
    }
    Ok(moves)
}

fn opens_with_move(line: &[u8], board: Board) -> bool {
    let first = movetext::squares(line).next();
    first.is_some_and(|square| board.position().legal_moves().contains(square))
}

/// Whether a line such as `2. e6 f4` has the number that follows so many plies.
fn is_numbered_after(line: &[u8], plies: usize) -> bool {
    let number = format!("{}.", plies / 2 + 1);
    text::trimmed(line).starts_with(number.as_bytes()) && line.contains(&b' ')
}

/// Whether a line is a later part of some game. Two of three signs must say so: the game is known
/// to be wrapped, the line is numbered like `12. f5 d6`, and its first move cannot open a game.
fn is_sequel(line: &[u8], start: Board, wrapped: bool) -> bool {
    let numbered = matches!(text::trimmed(line), [b'2'..=b'9', ..] | [b'1', b'0'..=b'9', ..]);
    let signs = [wrapped, numbered, !opens_with_move(line, start)];
    movetext::looks_like_moves(line) && signs.into_iter().filter(|&sign| sign).count() >= 2
}

pub(crate) fn write(game: &Game) -> Result<String, Fault> {
    let named = Start::ALL.iter().any(|start| start.board().position() == game.start().position());
    if named { Ok(game.transcript()) } else { Err(Fault::NeedsBoard) }
}
