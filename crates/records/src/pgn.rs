//! Portable Game Notation, as PlayOK, FlyOrDie, Edax and the WTHOR conversions write it.

use flipside_rules::{Board, Color, Square, SquareSet, Start};

use crate::movetext::{self, MoveText};
use crate::reader::Found;
use crate::{Fault, Outcome, Record, text};

const MOVE_PAIRS_IN_LINE: usize = 6;

/// Whether a line opens with `[Name "`.
pub(crate) fn is_tag_line(line: &[u8]) -> bool {
    let Some(inside) = text::trimmed(line).strip_prefix(b"[") else { return false };
    let name = inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
    let length = name.count();
    length > 0 && inside[length..].trim_ascii_start().starts_with(b"\"")
}

/// The first game of `text`. It ends at a tag that follows its moves or names a second event.
pub(crate) fn next_game(text: &[u8]) -> Option<Found> {
    let mut lines = text::lines(text).peekable();
    let is_title = |line: &&[u8]| !is_tag_line(line) && !movetext::looks_like_moves(line);
    let begin = std::iter::from_fn(|| lines.next_if(is_title)).map(<[u8]>::len).sum();
    let (mut end, mut has_moves, mut has_event) = (begin, false, false);
    for line in lines {
        let is_event = text::trimmed(line).starts_with(b"[Event ");
        if is_tag_line(line) && (has_moves || (is_event && has_event)) {
            break;
        }
        has_moves |= !is_tag_line(line) && !text::trimmed(line).is_empty();
        has_event |= is_event;
        end += line.len();
    }
    (end > begin).then(|| {
        let record = text::decode_game(&text[begin..end]).and_then(|game| read(&game));
        Found { span: begin..end, record }
    })
}

fn read(game: &str) -> Result<Record, Fault> {
    let (mut tags, mut rest) = (Vec::new(), game.trim_start());
    while let Some(inside) = rest.strip_prefix('[') {
        let (name, value, after) = split_tag(inside).ok_or_else(|| {
            Fault::invalid(format!(
                "{:?} is not a tag such as [Black \"name\"]",
                text::excerpt(rest)
            ))
        })?;
        tags.push((name, value));
        rest = after.trim_start();
    }
    let tag = |wanted: &str| {
        let named = tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        named.and_then(|(_, value)| text::known(value))
    };
    if tag("Variant").is_some_and(|variant| variant.to_lowercase().contains("anti")) {
        return Err(Fault::AntiGame);
    }
    let start = tag("FEN").map_or(Ok(Start::Tournament.board()), |fen| read_fen(&fen))?;
    let moves = MoveText::new(&without_line_comments(rest));
    let stated = tag("Result").and_then(|result| movetext::parse_result(&result)).or(moves.result);
    Ok(Record {
        dark: tag("Black"),
        light: tag("White"),
        event: tag("Event").or_else(|| tag("Site")),
        date: tag("Date"),
        ..Record::stating(moves.replay(start, 0)?, stated)
    })
}

/// The name and value of the tag whose bracket was just opened, and the text after it.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_once('"').filter(|(name, _)| !name.contains('\n'))?;
    let (mut value, mut symbols) = (String::new(), quoted.chars());
    loop {
        match symbols.next()? {
            '\n' => return None,
            '\\' if symbols.as_str().starts_with(['"', '\\']) => value.extend(symbols.next()),
            // Not every writer escapes the quotes in a name.
            '"' if let Some(after) = symbols.as_str().trim_start_matches(' ').strip_prefix(']') => {
                return Some((name.trim(), value, after));
            }
            symbol => value.push(symbol),
        }
    }
}

/// Drops what follows `;` or `%` on a line, except inside braces.
fn without_line_comments(moves: &str) -> String {
    let mut closer = None;
    let kept = |symbol: &char| {
        closer = match (closer, *symbol) {
            (None, '{') => Some('}'),
            (None, ';' | '%') => Some('\n'),
            (Some(awaited), symbol) if awaited != symbol => closer,
            _ => None,
        };
        closer != Some('\n')
    };
    moves.chars().filter(kept).collect()
}

/// Reads Edax's form: row 8 first, `p` dark, `P` light and digits for empties, then `b` or `w`.
fn read_fen(fen: &str) -> Result<Board, Fault> {
    let mut fields = fen.split_whitespace();
    let (rows, side) = (fields.next().unwrap_or_default(), fields.next().unwrap_or("b"));
    let row_count = rows.split('/').count();
    if row_count != 8 {
        return Err(Fault::BoardSize(format!("{row_count} in the FEN tag")));
    }
    let mut squares = String::new();
    for row in rows.rsplit('/') {
        let before = squares.len();
        squares.extend(row.chars().map(|symbol| match symbol {
            'p' => "X",
            'P' => "O",
            '1'..='8' => &"--------"[..symbol as usize - '0' as usize],
            _ => "?",
        }));
        if squares.len() != before + 8 || squares.contains('?') {
            let row = text::excerpt(row);
            return Err(Fault::invalid(format!("{row:?} is not a FEN row such as 3pP3")));
        }
    }
    Ok((squares + side).parse()?)
}

fn write_fen(board: Board) -> String {
    let symbol = |square: Square| match board.color_at(square) {
        Some(Color::Dark) => 'p',
        Some(Color::Light) => 'P',
        None => '-',
    };
    let squares: String = SquareSet::ALL.map(symbol).collect();
    let rows: Vec<_> = (0..8).rev().map(|row| &squares[8 * row..8 * row + 8]).collect();
    let count_runs = |rows: String, run: usize| rows.replace(&"--------"[..run], &run.to_string());
    let side = if board.to_move() == Color::Dark { 'b' } else { 'w' };
    format!("{} {side} - - 0 1", (1..=8).rev().fold(rows.join("/"), count_runs))
}

pub(crate) fn write(record: &Record) -> String {
    let result = match record.result {
        None => "*".to_owned(),
        Some(Outcome::Win(Color::Dark)) => "1-0".to_owned(),
        Some(Outcome::Win(Color::Light)) => "0-1".to_owned(),
        Some(Outcome::Margin(lead)) => {
            format!("{}-{}", lead.midpoint(64), (64 - i64::from(lead)) / 2)
        }
    };
    let mut pgn = String::new();
    let mut tag = |name: &str, value: Option<&str>| {
        let value =
            text::printable(value.unwrap_or("?")).replace('\\', "\\\\").replace('"', "\\\"");
        pgn += &format!("[{name} \"{value}\"]\n");
    };
    tag("Event", record.event.as_deref());
    tag("Site", None);
    tag("Date", record.date.as_deref().or(Some("????.??.??")));
    tag("Round", None);
    tag("Black", record.dark.as_deref());
    tag("White", record.light.as_deref());
    tag("Result", Some(&result));
    if record.game.start() != Start::Tournament.board() {
        tag("SetUp", Some("1"));
        tag("FEN", Some(&write_fen(record.game.start())));
    }
    for (index, pair) in record.game.moves().chunks(2).enumerate() {
        pgn.push(if index % MOVE_PAIRS_IN_LINE == 0 { '\n' } else { ' ' });
        pgn += &(index + 1).to_string();
        pgn.push('.');
        for played in pair {
            pgn.push(' ');
            pgn += &played.to_string();
        }
    }
    pgn.push(if record.game.moves().is_empty() { '\n' } else { ' ' });
    pgn + &result + "\n"
}
