//! Portable Game Notation, as PlayOK, FlyOrDie, Edax and the WTHOR conversions write it.

use flipside_rules::{Board, Color, Game, Move, Square, SquareSet, Start};

use crate::cursor::Cursor;
use crate::entry::Entry;
use crate::movetext::MoveText;
use crate::text::{self, pattern};
use crate::warning::Warnings;
use crate::{Fault, Mark, Note, Outcome, Record, leftovers, score, words};

const MOVE_PAIRS_IN_LINE: usize = 6;
const KEPT_TAGS: [&str; 8] =
    ["Event", "Date", "Black", "White", "Result", "Termination", "SetUp", "FEN"];

/// Whether a line opens with `[Name "`.
pub(crate) fn is_tag_line(line: &[u8]) -> bool {
    let Some(inside) = text::trimmed(line).strip_prefix(b"[") else { return false };
    let name = inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
    let length = name.count();
    length > 0 && inside[length..].trim_ascii_start().starts_with(b"\"")
}

pub(crate) fn next(text: &mut Cursor<'_>, warnings: &mut Warnings) -> Option<Entry> {
    let is_title = |line: &&[u8]| {
        let moves = || MoveText::find(&text::decode_game(line).ok()?);
        text::is_blank(line) || (!is_tag_line(line) && moves().is_none_or(|moves| moves.has_label))
    };
    text.pass_over(text::lines(text.rest).take_while(is_title).map(<[u8]>::len).sum(), warnings);
    let (line, game) = (text.line, text.take(game_length(text.rest)));
    let read = || text::decode_game(game).and_then(|game| read(&game, line, warnings));
    (!game.is_empty()).then(read).map(|record| Entry::at(line, record))
}

/// A game ends at a tag that follows its moves or names a second event.
fn game_length(text: &[u8]) -> usize {
    let (mut end, mut has_moves, mut has_event) = (0, false, false);
    while let Some(line) = text::lines(&text[end..]).next() {
        if is_tag_line(line) {
            let is_event = text::trimmed(line).starts_with(b"[Event ");
            if has_moves || (is_event && has_event) {
                break;
            }
            has_event |= is_event;
            end += line.len();
        } else {
            has_moves |= !text::trimmed(line).is_empty();
            end += length_with_comments(&text[end..]);
        }
    }
    end
}

/// The length of a line of moves, with the further lines that its `{comments}` span.
fn length_with_comments(text: &[u8]) -> usize {
    let mut index = 0;
    while let Some(byte) = text.get(index).filter(|byte| !b"\r\n;%".contains(byte)) {
        index += 1;
        // A comment that never closes must not swallow the next game.
        if *byte == b'{'
            && let Some(inside) = text[index..].iter().position(|byte| b"{}".contains(byte))
            && text[index + inside] == b'}'
        {
            index += inside;
        }
    }
    index + text::lines(&text[index..]).next().map_or(0, <[u8]>::len)
}

fn read(game: &str, line: usize, warnings: &mut Warnings) -> Result<Record, Fault> {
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
    let written = text::normalized(rest);
    let uncommented = without_line_comments(&written);
    let moves = MoveText::leading(&uncommented);
    let is_kept = |name: &str| KEPT_TAGS.iter().any(|kept| kept.eq_ignore_ascii_case(name));
    let has_more = tags.iter().any(|(name, _)| !is_kept(name) && tag(name).is_some());
    warnings.leave_out("tags such as ratings and rounds", has_more);
    warnings.leave_out("comments", uncommented != written);
    if score::parse(&moves.trailer).is_none() {
        leftovers::note_annotations(&uncommented, warnings);
    }
    leftovers::note_annotations(&moves.asides, warnings);
    let played = moves.replay(start, 0)?;
    let last_line = line + game.trim_end().matches('\n').count();
    let closing = read_closing(&moves.trailer, &played, warnings.at(last_line))?;
    let tagged = tag("Result").filter(|result| result != "*").and_then(|result| {
        let outcome = score::parse(&result);
        if outcome.is_none() {
            let result = text::excerpt(&result);
            warnings
                .at(line)
                .add(format_args!("passed over the result {result:?}: write 33-31 or 1-0"));
        }
        outcome
    });
    if tagged.zip(closing).is_some_and(|(tagged, closing)| tagged.winner() != closing.winner()) {
        warnings
            .at(last_line)
            .add("passed over a result that differs from the Result tag; keep one");
    }
    let is_late = tag("Termination").is_some_and(|how| pattern!(r"\btime").is_match(&how));
    let stated = match tagged.or(closing) {
        Some(Outcome::Win(winner)) if is_late => Some(Outcome::WinOnTime(winner)),
        stated => stated,
    };
    Ok(Record {
        dark: tag("Black"),
        light: tag("White"),
        event: tag("Event").or_else(|| tag("Site")),
        date: tag("Date"),
        ..Record::stating(played, stated)
    })
}

/// Reads what follows the moves. Before the result, nothing but moves may stand.
fn read_closing(
    trailer: &str,
    game: &Game,
    warnings: &mut Warnings,
) -> Result<Option<Outcome>, Fault> {
    // A count in brackets is no variation.
    if let Some(result) = score::parse(trailer) {
        return Ok(Some(result));
    }
    let words: Vec<_> = words::split(trailer).into_iter().map(|word| &trailer[word.span]).collect();
    let mut text = words.join(" ");
    let unclosed = pattern!(r"(^| )(\*|[\d/]+ ?- ?\d|$)")
        .find(&text)
        .map_or(text.len(), |found| found.start());
    let result = score::take(&mut text);
    let word = text[..unclosed].split(' ').find(|word| word.contains(char::is_alphabetic));
    if let Some(Err(cause)) = word.map(str::parse::<Move>) {
        let placed = game.moves().iter().filter(|played| played.square().is_some()).count();
        return Err(Fault::Unreadable { ply: placed + 1, cause });
    }
    leftovers::check(&text, warnings);
    Ok(result)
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

/// A better move stands in a comment, since Edax would play the moves of a variation.
pub(crate) fn write(record: &Record, notes: &[Note]) -> String {
    let result = match record.result {
        None => "*".to_owned(),
        Some(Outcome::Win(Color::Dark) | Outcome::WinOnTime(Color::Dark)) => "1-0".to_owned(),
        Some(Outcome::Win(Color::Light) | Outcome::WinOnTime(Color::Light)) => "0-1".to_owned(),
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
    if matches!(record.result, Some(Outcome::WinOnTime(_))) {
        tag("Termination", Some("time forfeit"));
    }
    if record.game.start() != Start::Tournament.board() {
        tag("SetUp", Some("1"));
        tag("FEN", Some(&write_fen(record.game.start())));
    }
    for (index, pair) in record.game.moves().chunks(2).enumerate() {
        let begins_line = index % MOVE_PAIRS_IN_LINE == 0 || !notes.is_empty();
        pgn.push(if begins_line { '\n' } else { ' ' });
        pgn += &(index + 1).to_string();
        pgn.push('.');
        for (ply, played) in (2 * index..).zip(pair) {
            pgn.push(' ');
            pgn += &played.to_string();
            if let Some(note) = notes.get(ply) {
                pgn += &format!("{} {{{}}}", note.mark.map_or("", Mark::sign), note.words());
            }
        }
    }
    pgn.push(if record.game.moves().is_empty() { '\n' } else { ' ' });
    pgn + &result + "\n"
}
