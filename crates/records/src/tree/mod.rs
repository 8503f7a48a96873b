//! GGF and SGF, which share a syntax: `(;NAME[value]NAME[value]…)`.

mod extent;
pub(crate) mod ggf;
mod properties;
pub(crate) mod sgf;

pub(crate) use self::extent::find_game;
use self::properties::Properties;
use crate::cursor::Cursor;
use crate::entry::Entry;
use crate::warning::Warnings;
use crate::{Fault, Record, RecordFormat, text};

/// The properties that a record holds, or that only describe the file.
const KEPT: &str = "AB AE AP AW B BO CA DT EV FF GM PB PC PL PW RE SZ TY W";

impl Record {
    /// Reads the first game of a GGF text, such as the argument of NBoard's `set game`.
    ///
    /// ```
    /// use flipside_records::Record;
    ///
    /// let record = Record::from_ggf("(;GM[Othello]PB[first]B[F5//0.4]W[d6/-1.00];)")?;
    /// assert_eq!(record.game.transcript(), "f5d6");
    /// assert_eq!(Record::from_ggf(&record.to_ggf())?, record);
    /// # Ok::<(), flipside_records::Fault>(())
    /// ```
    ///
    /// # Errors
    /// If there is no game, or it is malformed, illegal or on another board size.
    pub fn from_ggf(text: &str) -> Result<Self, Fault> {
        let none = || Fault::invalid("there is no GGF game here, such as (;GM[Othello]B[F5];)");
        next(&mut Cursor::new(text.as_bytes()), &mut Warnings::default()).ok_or_else(none)?.record
    }
}

/// The next game, in whichever of the two formats it is.
pub(crate) fn next(text: &mut Cursor<'_>, warnings: &mut Warnings) -> Option<Entry> {
    let begin = find_game(text.rest);
    text.pass_over(begin.unwrap_or(text.rest.len()), warnings);
    begin?;
    let line = text.line;
    let (length, game) = extent::cut_game(text.rest, warnings.at(line));
    text.take(length);
    Some(Entry::at(line, game.and_then(|game| read(&game, warnings))))
}

/// Whether the first game is GGF or SGF.
pub(crate) fn format_of_first(text: &[u8]) -> Option<RecordFormat> {
    let game = extent::cut_game(&text[find_game(text)?..], &mut Warnings::default()).1.ok()?;
    let is_ggf = is_ggf(&Properties::parse(&game).ok()?);
    Some(if is_ggf { RecordFormat::Ggf } else { RecordFormat::Sgf })
}

fn is_ggf(properties: &Properties<'_>) -> bool {
    match properties.get("GM").map(str::trim) {
        Some(name) => ["Othello", "Reversi"].iter().any(|game| game.eq_ignore_ascii_case(name)),
        None => properties.get("BO").is_some(),
    }
}

fn read(game: &str, warnings: &mut Warnings) -> Result<Record, Fault> {
    let properties = Properties::parse(game)?;
    warnings.leave_out("variations", properties.has_variations);
    for (name, value) in properties.iter() {
        let kind = match name {
            "C" | "CO" | "GC" => "comments",
            "BM" | "DO" | "TR" => "marks on moves",
            "V" => "evaluations and times",
            "B" | "W" if value.contains('/') => "evaluations and times",
            _ if value.is_empty() || KEPT.split(' ').any(|kept| kept == name) => continue,
            _ => "properties such as ratings and clocks",
        };
        warnings.leave_out(kind, true);
    }
    let (game, result) = match properties.get("GM").map(str::trim) {
        _ if is_ggf(&properties) => ggf::read(&properties)?,
        None | Some("2") => sgf::read(&properties)?,
        Some("othello_8x8") => sgf::read_minizero(&properties)?,
        Some(other) => {
            let other = text::excerpt(other);
            return Err(Fault::invalid(format!("GM[{other}] is another game than Reversi")));
        }
    };
    let known = |name| properties.get(name).and_then(text::known);
    let is_adjourned = |stated: &str| stated.eq_ignore_ascii_case("void") || stated.ends_with(":l");
    if let Some(stated) = known("RE").filter(|stated| result.is_none() && !is_adjourned(stated)) {
        warnings.add(format_args!(
            "passed over the result {:?}: write B+2 in SGF, or Black's margin in GGF",
            text::excerpt(&stated)
        ));
    }
    if let Some((name, _)) =
        properties.iter().find(|(name, _)| ["BLACK", "WHITE", "RESULT"].contains(name))
    {
        warnings.add(format_args!("passed over each {name}[…]: the names are B, W and RE"));
    }
    Ok(Record {
        dark: known("PB"),
        light: known("PW"),
        event: known("EV").or_else(|| known("PC")),
        date: known("DT"),
        ..Record::stating(game, result)
    })
}
