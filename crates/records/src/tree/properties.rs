//! The properties that make up a game in GGF or SGF: `NAME[value]`.

use std::borrow::Cow;

use flipside_rules::{Board, Color, Game, Move, ParseMoveError};

use crate::record::play_for;
use crate::{Fault, Record, text};

/// The properties of a game's main line, in order. One with several values appears once for each.
pub(super) struct Properties<'a> {
    list: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub(super) has_variations: bool,
}

/// A property's name in capitals. In old SGF only those count, as in `PlayerBlack`.
pub(super) fn short_name(name: &str) -> Cow<'_, str> {
    match name.contains(char::is_uppercase) {
        _ if !name.contains(char::is_lowercase) => name.into(),
        true if name.len() > 2 => name.matches(char::is_uppercase).collect(),
        _ => name.to_ascii_uppercase().into(),
    }
}

/// What follows the `(;` that opens a game or a variation.
pub(super) fn after_opening(text: &[u8]) -> Option<&[u8]> {
    Some(text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?.trim_ascii_start())
}

/// In SGF a backslash protects the next character. GGF has no escapes.
pub(super) fn has_escapes(game: &[u8]) -> bool {
    const GGF: &[u8] = b"GM[Othello]";
    !after_opening(game)
        .and_then(|node| node.get(..GGF.len()))
        .is_some_and(|head| head.eq_ignore_ascii_case(GGF))
}

impl<'a> Properties<'a> {
    /// The main line takes the first branch each time, so it ends at the first `)`.
    pub(super) fn parse(game: &'a str) -> Result<Self, Fault> {
        let escapes = has_escapes(game.as_bytes());
        let (mut properties, mut name, mut rest) = (Vec::new(), Cow::from(""), game);
        loop {
            let (before, after) = rest.split_at(rest.find(['[', ')']).unwrap_or(rest.len()));
            let word = before.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ';');
            let inside = after.strip_prefix('[');
            if !word.chars().all(|c| c.is_ascii_alphabetic() && inside.is_some()) {
                let word = text::excerpt(word);
                return Err(Fault::invalid(format!("{word:?} is not a property such as B[f5]")));
            }
            let Some(inside) = inside else {
                return Ok(Self { list: properties, has_variations: after.contains('(') });
            };
            if !word.is_empty() {
                name = short_name(word);
            }
            let value;
            (value, rest) = split_value(inside, escapes);
            if value.contains('[') && side_of(&name).is_some() {
                return Err(Fault::invalid(format!("a move {name}[ lacks its closing ]")));
            }
            properties.push((name.clone(), value));
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.list.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The first value of a property.
    pub(super) fn get(&self, wanted: &str) -> Option<&str> {
        self.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value)
    }

    /// Plays the `B` and `W` properties from `start`. Passes may be left out.
    pub(super) fn replay(
        &self,
        start: Board,
        parse_move: fn(&str) -> Result<Move, ParseMoveError>,
    ) -> Result<Game, Fault> {
        let mut game = Game::new(start);
        let moves = self.iter().filter_map(|(name, value)| Some((side_of(name)?, value)));
        for ((side, value), ply) in moves.zip(1..) {
            let written = parse_move(value).map_err(|cause| Fault::Unreadable { ply, cause })?;
            play_for(side, &mut game, written, ply)?;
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
pub(super) fn side_of(letter: &str) -> Option<Color> {
    match letter {
        "B" | "b" => Some(Color::Dark),
        "W" | "w" => Some(Color::Light),
        _ => None,
    }
}

pub(super) fn letter_of(side: Color) -> char {
    match side {
        Color::Dark => 'B',
        Color::Light => 'W',
    }
}

/// The properties for a record's event, date and players.
pub(super) fn write_names(record: &Record, event: &str, protect: fn(&str) -> String) -> String {
    let names =
        [(event, &record.event), ("DT", &record.date), ("PB", &record.dark), ("PW", &record.light)];
    let property = |(name, value): (&str, &Option<String>)| {
        Some(format!("{name}[{}]", protect(&text::printable(value.as_ref()?))))
    };
    names.into_iter().filter_map(property).collect()
}
