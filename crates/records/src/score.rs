//! Results as people write them: `33-31`, `(33 - 31)`, `1-0`, `B+2`, `White wins by 4`.

use std::ops::Range;

use flipside_rules::Color;

use crate::Outcome;
use crate::text::{self, pattern};

/// Short of a wipe-out, hardly a game ends with fewer.
const MIN_FINAL_DISCS: u32 = 40;

/// Takes the result out of a text, if it has one that can be read in only one way.
pub(crate) fn take(text: &mut String) -> Option<Outcome> {
    if text.is_empty() || text.len() > text::MAX_PROSE_BYTES {
        return None;
    }
    let (winner, count) = (find_winner(text), find_count(text));
    let outcome = match (&winner, &count) {
        // Beside the winner's name, the larger number may come first.
        (Some((_, Outcome::Win(side))), Some((_, Count::Discs(first, second)))) => {
            won_by(*side, (first - second).abs())
        }
        (Some((_, named)), _) => Some(*named),
        (None, Some((span, count))) => {
            count.outcome().filter(|_| is_darks_first(text, span, count))
        }
        (None, None) => None,
    }?;
    for span in winner.map(|(span, _)| span).into_iter().chain(count.map(|(span, _)| span)) {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
    }
    Some(outcome)
}

/// The result that is all of a text.
pub(crate) fn parse(text: &str) -> Option<Outcome> {
    let text = Some(text).filter(|text| text.len() <= text::MAX_PROSE_BYTES)?;
    let mut rest = text::normalized(text).into_owned();
    let outcome = take(&mut rest)?;
    pattern!(r"^\W*((final|score|result|discs|disks)\W*)*$").is_match(&rest).then_some(outcome)
}

/// Whether a text may hold a result, readable or not.
pub(crate) fn is_hinted_at(text: &str) -> bool {
    let words = pattern!(r"\b(wins|won|lost|resign\w*|drawn?)\b|\b(black|white)\W+\d\d?\b");
    // Dates, times of day and the like have three parts or more.
    let text = &*pattern!(r"\d+([-:./]\d+){2,}|(gmt|utc)[+-]\S+").replace_all(text, " ");
    let numbers: Vec<u32> =
        text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
    let is_final = |dark: u32, light: u32| {
        matches!((dark, light), (0, 9..=64) | (9..=64, 0))
            || (MIN_FINAL_DISCS..=64).contains(&dark.saturating_add(light))
    };
    let is_count = |(_, count)| match count {
        Count::Discs(dark, light) => is_final(dark as u32, light as u32),
        Count::Points(_) => true,
    };
    let is_bare = !text.contains(char::is_alphabetic);
    let has_figure = match numbers[..] {
        [dark, light] if is_bare && is_final(dark, light) => true,
        _ if is_bare && numbers.len() > 2 => false,
        _ => {
            numbers.windows(2).any(|pair| pair[0].checked_add(pair[1]) == Some(64))
                || pattern!(r#"(^|[\s(\[,;:"])[+-]([0-5]?\d|6[0-4])\b"#).is_match(text)
        }
    };
    has_figure
        || find_count(text).is_some_and(is_count)
        || find_winner(text).is_some()
        || words.is_match(text)
}

enum Count {
    Discs(i32, i32),
    /// As in chess.
    Points(Outcome),
}

impl Count {
    fn outcome(&self) -> Option<Outcome> {
        match *self {
            Self::Discs(dark, light) => Outcome::from_lead((dark - light).into()),
            Self::Points(outcome) => Some(outcome),
        }
    }
}

fn find_count(text: &str) -> Option<(Range<usize>, Count)> {
    // Runs of numbers are matched whole, so that no part of a date passes for a count.
    pattern!(r"\b\d+(\s*[-:]\s*\d+|[./]\d+)+\b").find_iter(text).find_map(|found| {
        let number = |digits: &str| digits.trim().parse().ok().filter(|&discs: &i32| discs <= 64);
        let (first, second) = found.as_str().split_once(['-', ':'])?;
        let count = match (first.trim(), second.trim()) {
            ("1/2", "1/2") | ("0.5", "0.5") => Count::Points(Outcome::Margin(0)),
            ("1", "0") => Count::Points(Outcome::Win(Color::Dark)),
            ("0", "1") => Count::Points(Outcome::Win(Color::Light)),
            _ => Count::Discs(number(first)?, number(second)?),
        };
        let is_time =
            matches!(count, Count::Discs(a, b) if a + b != 64 && found.as_str().contains(':'));
        (!is_time).then(|| (found.range(), count))
    })
}

/// Whether a count is this game's, with dark's number first, and no part of a name.
fn is_darks_first(text: &str, span: &Range<usize>, count: &Count) -> bool {
    let first_side = pattern!(r"\b(black|dark|white|light)\b").find(text);
    if first_side.and_then(|side| text::side_named(side.as_str())) == Some(Color::Light) {
        return false;
    }
    let before = &text[..span.start];
    let is_full_board = matches!(*count, Count::Discs(dark, light) if dark + light == 64);
    pattern!(r"^[^a-z]*$|\b(score|result)\W*$").is_match(before)
        || (is_full_board && !pattern!(r"\b(wins?|won|los[est]+|beats?)\b").is_match(text))
}

fn find_winner(text: &str) -> Option<(Range<usize>, Outcome)> {
    if pattern!(r"^\W*(drawn?|tied?)\W*$").is_match(text) {
        return Some((0..text.len(), Outcome::Margin(0)));
    }
    let spelled = pattern!(
        r"\b(black|white|dark|light) (?:resign\w*|los[est]+ on time|(?:wins|won)(?: on time| by (\d\d?)(?: dis[ck]s?|\W*$))?)"
    );
    let lettered = pattern!(r"\b([bw])\+(?:(\d\d?)|r|resign|t|time)\b");
    let found = spelled.captures(text).or_else(|| lettered.captures(text))?;
    let side = text::side_named(&found[1])?;
    let winner = if pattern!(" resign| los").is_match(&found[0]) { !side } else { side };
    let outcome = match found.get(2) {
        Some(lead) => won_by(winner, lead.as_str().parse().ok()?)?,
        None if pattern!(r"time$|\+t$").is_match(&found[0]) => Outcome::WinOnTime(winner),
        None => Outcome::Win(winner),
    };
    Some((found.get(0)?.range(), outcome))
}

fn won_by(winner: Color, lead: i32) -> Option<Outcome> {
    Outcome::from_lead(f64::from(if winner == Color::Dark { lead } else { -lead }))
}
