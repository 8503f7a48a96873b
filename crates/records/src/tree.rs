//! The syntax that GGF and SGF share: `(;NAME[value]NAME[value]…)`.

use std::borrow::Cow;

use flipside_rules::{Board, Color, Game, Move, ParseMoveError};

use crate::reader::Found;
use crate::{Fault, Record, ggf, sgf, text};

/// The properties of a game's main line, in order. One with several values appears once for each.
pub(crate) struct Properties<'a>(Vec<(&'a str, Cow<'a, str>)>);

/// Where the first game of `text` opens.
pub(crate) fn find_game(text: &[u8]) -> Option<usize> {
    (0..text.len()).find(|&index| after_opening(&text[index..]).is_some())
}

fn after_opening(text: &[u8]) -> Option<&[u8]> {
    Some(text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?.trim_ascii_start())
}

/// Whether a game opens here with one of the properties, and not just a variation.
fn opens_with(text: &[u8], properties: &[&str]) -> bool {
    after_opening(text).is_some_and(|node| {
        let starts_node = |head: &str| {
            node.get(..head.len()).is_some_and(|found| found.eq_ignore_ascii_case(head.as_bytes()))
        };
        properties.iter().copied().any(starts_node)
    })
}

/// In SGF a backslash protects the next character. GGF has no escapes.
fn has_escapes(game: &[u8]) -> bool {
    !opens_with(game, &["GM[Othello]"])
}

/// The first game of `text`, in whichever of the two formats it is.
pub(crate) fn next_game(text: &[u8]) -> Option<Found> {
    let begin = find_game(text)?;
    let (length, closed) = game_length(&text[begin..]);
    let span = begin..begin + length;
    let record = match closed {
        true => text::decode_game(&text[span.clone()]).and_then(|game| read(&game)),
        false => Err(Fault::invalid("the game is cut short: its closing bracket is missing")),
    };
    Some(Found { span, record })
}

/// The length of the game that opens `text`, and whether it closes before the next one opens.
fn game_length(text: &[u8]) -> (usize, bool) {
    let escapes = has_escapes(text);
    let (mut depth, mut in_value) = (1_usize, false);
    let mut bytes = text.iter().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'(' if opens_with(&text[index..], &["GM[", "FF["]) => return (index, false),
            b'\\' if in_value && escapes => drop(bytes.next()),
            b'[' | b']' => in_value = *byte == b'[',
            b'(' if !in_value => depth += 1,
            b')' if !in_value && depth == 1 => return (index + 1, true),
            b')' if !in_value => depth -= 1,
            _ => {}
        }
    }
    (text.len(), false)
}

fn read(game: &str) -> Result<Record, Fault> {
    let properties = Properties::parse(game)?;
    let name = properties.get("GM").map(str::trim);
    let named = |game: &str| name.is_some_and(|name| name.eq_ignore_ascii_case(game));
    let record = match name {
        _ if named("Othello") || named("Reversi") => ggf::read(&properties)?,
        None if properties.get("BO").is_some() => ggf::read(&properties)?,
        None | Some("2") => sgf::read(&properties)?,
        Some(other) => {
            let other = text::excerpt(other);
            return Err(Fault::invalid(format!("GM[{other}] is another game than Reversi")));
        }
    };
    let known = |name| properties.get(name).and_then(text::known);
    let event = known("EV").or_else(|| known("PC"));
    Ok(Record { dark: known("PB"), light: known("PW"), event, date: known("DT"), ..record })
}

impl<'a> Properties<'a> {
    /// The main line takes the first branch each time, so it ends at the first `)`.
    fn parse(game: &'a str) -> Result<Self, Fault> {
        let escapes = has_escapes(game.as_bytes());
        let (mut properties, mut name, mut rest) = (Vec::new(), "", game);
        loop {
            let (before, after) = rest.split_at(rest.find(['[', ')']).unwrap_or(rest.len()));
            let word = before.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ';');
            let inside = after.strip_prefix('[');
            if !word.chars().all(|c| c.is_ascii_alphabetic() && inside.is_some()) {
                let word = text::excerpt(word);
                return Err(Fault::invalid(format!("{word:?} is not a property such as B[f5]")));
            }
            let Some(inside) = inside else { return Ok(Self(properties)) };
            if !word.is_empty() {
                name = word;
            }
            let value;
            (value, rest) = split_value(inside, escapes);
            if value.contains('[') && side_of(name).is_some() {
                return Err(Fault::invalid(format!("a move {name}[ lacks its closing ]")));
            }
            properties.push((name, value));
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (*name, &**value))
    }

    /// The first value of a property.
    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    }

    /// Plays the `B` and `W` properties from `start`. Passes may be left out.
    pub(crate) fn replay(
        &self,
        start: Board,
        parse_move: fn(&str) -> Result<Move, ParseMoveError>,
    ) -> Result<Game, Fault> {
        let mut game = Game::new(start);
        let moves = self.iter().filter_map(|(name, value)| Some((side_of(name)?, value)));
        for ((side, value), ply) in moves.zip(1..) {
            let written = parse_move(value).map_err(|cause| Fault::Unreadable { ply, cause })?;
            if written == Move::Pass && game.is_over() {
                continue;
            }
            game.play_inferring_pass(written).map_err(|cause| Fault::Illegal {
                ply,
                written,
                cause,
            })?;
            if game.board().to_move() == side {
                return Err(Fault::OutOfTurn { ply, written, side });
            }
        }
        Ok(game)
    }
}

/// The value that opens `text`, and what follows its closing bracket.
fn split_value(text: &str, escapes: bool) -> (Cow<'_, str>, &str) {
    let (plain, rest) = text.split_once(']').unwrap_or((text, ""));
    if !escapes || !plain.contains('\\') {
        return (plain.into(), rest);
    }
    let (mut value, mut symbols) = (String::new(), text.chars());
    while let Some(symbol) = symbols.next().filter(|&symbol| symbol != ']') {
        // An escaped line break only wraps the text.
        value.extend(if symbol == '\\' {
            symbols.next().filter(|&c| c != '\n')
        } else {
            Some(symbol)
        });
    }
    (value.into(), symbols.as_str())
}

/// The side that `B` or `W` stands for.
pub(crate) fn side_of(letter: &str) -> Option<Color> {
    match letter {
        "B" | "b" => Some(Color::Dark),
        "W" | "w" => Some(Color::Light),
        _ => None,
    }
}

pub(crate) fn letter_of(side: Color) -> char {
    match side {
        Color::Dark => 'B',
        Color::Light => 'W',
    }
}

/// The properties for a record's event, date and players.
pub(crate) fn write_names(record: &Record, event: &str, protect: fn(&str) -> String) -> String {
    let names =
        [(event, &record.event), ("DT", &record.date), ("PB", &record.dark), ("PW", &record.light)];
    let property = |(name, value): (&str, &Option<String>)| {
        Some(format!("{name}[{}]", protect(&text::printable(value.as_ref()?))))
    };
    names.into_iter().filter_map(property).collect()
}
