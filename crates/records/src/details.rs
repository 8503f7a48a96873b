//! What is said about a game beside its moves: in labels, `Key: value` lines or a table's columns.

use flipside_rules::{Color, Game, SquareSet, Start};

use crate::movetext::MoveText;
use crate::text::{self, pattern};
use crate::warning::Warnings;
use crate::{Outcome, Record, leftovers, score};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    Player(Color),
    Discs(Color),
    /// As `Discs`, but one side's alone is its share of 64, as in WTHOR.
    Score(Color),
    Winner,
    Result,
    Event,
    Date,
    Round,
    Notes,
}

impl Key {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match &*text::folded(name) {
            "black" | "blackplayer" | "blackname" | "blackplayername" | "playerblack" | "dark" => {
                Self::Player(Color::Dark)
            }
            "white" | "whiteplayer" | "whitename" | "whiteplayername" | "playerwhite" | "light" => {
                Self::Player(Color::Light)
            }
            "blackdisks" | "blackdiscs" => Self::Discs(Color::Dark),
            "whitedisks" | "whitediscs" => Self::Discs(Color::Light),
            "blackscore" => Self::Score(Color::Dark),
            "whitescore" => Self::Score(Color::Light),
            "winner" => Self::Winner,
            "result" | "score" | "finalscore" => Self::Result,
            "tournament" | "tournamentname" | "event" => Self::Event,
            "year" | "date" => Self::Date,
            "round" => Self::Round,
            "notes" => Self::Notes,
            _ => return None,
        })
    }

    pub(crate) fn names_a_side(self) -> bool {
        matches!(self, Self::Player(_) | Self::Discs(_) | Self::Score(_) | Self::Winner)
    }
}

#[derive(Default)]
pub(crate) struct Details {
    keys: Vec<Key>,
    /// By [`Color`], as are `discs`.
    players: [Option<String>; 2],
    discs: [Option<u8>; 2],
    event: Option<String>,
    date: Option<String>,
    result: Option<Outcome>,
}

impl Details {
    pub(crate) fn has(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    pub(crate) fn names_a_side(&self) -> bool {
        self.keys.iter().any(|key| key.names_a_side())
    }

    /// Whether they are all of Othello Sensei's, which end with the notes.
    pub(crate) fn are_senseis(&self) -> bool {
        self.has(Key::Notes) && self.has(Key::Discs(Color::Dark))
    }

    pub(crate) fn has_result(&self) -> bool {
        self.result.is_some() || self.discs != [None; 2]
    }

    pub(crate) fn set(&mut self, key: Key, value: &str, warnings: &mut Warnings) {
        if !self.has(key) {
            self.keys.push(key);
        }
        let Some(value) = text::known(value) else { return };
        let plain = text::normalized(&value).into_owned();
        let mut unread = |form: &str| {
            warnings.add(format_args!("passed over {:?}: write {form}", text::excerpt(&value)));
        };
        match key {
            Key::Discs(side) | Key::Score(side) => match discs(&plain) {
                Some(discs) => self.discs[side as usize] = Some(discs),
                None => unread("a side's discs as a number up to 64"),
            },
            Key::Winner => match winner(&plain) {
                Some(outcome) => self.state(outcome, warnings),
                None => unread("the winner as 1 for Black, -1 for White or 0 for a draw"),
            },
            Key::Result if plain == "*" => {}
            Key::Result => match score::parse(&plain) {
                Some(outcome) => self.state(outcome, warnings),
                None => unread("a result as 33-31 or 1-0, Black first"),
            },
            Key::Player(side) => {
                leftovers::check_name(&plain, SquareSet::EMPTY, warnings);
                self.players[side as usize] = Some(value);
            }
            Key::Event => self.event = Some(value),
            Key::Date => self.date = Some(value),
            Key::Round => warnings.leave_out("rounds", true),
            Key::Notes => leftovers::check(&plain, warnings),
        }
    }

    /// Names that an app wrote, which are no moves or result whatever digits they have.
    pub(crate) fn set_players(&mut self, dark: &str, light: &str) {
        for (side, name) in [(Color::Dark, dark), (Color::Light, light)] {
            self.keys.push(Key::Player(side));
            self.players[side as usize] = text::known(name);
        }
    }

    /// Takes note of a result. Of two that agree, a margin says more than a winner.
    pub(crate) fn state(&mut self, outcome: Outcome, warnings: &mut Warnings) {
        match (*self.result.get_or_insert(outcome), outcome) {
            (first, second) if first == second => {}
            (first @ Outcome::Win(_), second) if first.winner() == second.winner() => {
                self.result = Some(second);
            }
            (first, Outcome::Win(side)) if first.winner() == Some(side) => {}
            _ => warnings.add("passed over a result that differs from the game's first; keep one"),
        }
    }

    /// Reads what surrounds the moves that made `game`.
    pub(crate) fn read_around(&mut self, moves: MoveText, game: &Game, warnings: &mut Warnings) {
        let names_sides = moves.names_sides();
        let MoveText { mut label, mut trailer, asides, .. } = moves;
        // Logistello closes a game with Black's margin, and a number that says nothing.
        if names_sides
            && let Some(found) = pattern!(r"^\s*:\s*([+-]?\d\d?)(\s+10)?\s*$").captures(&trailer)
            && let Some(margin) = found[1].parse().ok().and_then(Outcome::from_lead)
        {
            self.state(margin, warnings);
            trailer.clear();
        }
        // The first move's number is no part of a count.
        label.truncate(label.trim_end().strip_suffix(" 1.").map_or(label.len(), str::len));
        for (text, next_to) in [(&mut trailer, game.board()), (&mut label, game.start())] {
            if let Some(outcome) = score::take(text) {
                self.state(outcome, warnings);
            }
            let position = next_to.position();
            let mover = if position.must_pass() { position.pass() } else { position };
            leftovers::check_name(text, mover.legal_moves(), warnings);
        }
        leftovers::note_annotations(&asides, warnings);
        if asides.contains(['(', '{']) {
            for aside in pattern!(r"[({][^)}]*[)}]").find_iter(&asides) {
                leftovers::check_name(aside.as_str(), SquareSet::ALL, warnings);
            }
        }
    }

    pub(crate) fn into_record(mut self, game: Game, warnings: &mut Warnings) -> Record {
        // `Black: 33` is a count, unless there is another.
        let named = self.players.each_ref().map(|name| discs(name.as_deref()?));
        if self.discs == [None; 2] && !named.contains(&None) {
            (self.discs, self.players) = (named, [None, None]);
        }
        let discs = |side: Color| self.discs[side as usize].map(i32::from);
        match (discs(Color::Dark), discs(Color::Light)) {
            (None, None) | (Some(0), Some(0)) => {}
            (Some(dark), Some(light)) => self.state(Outcome::Margin(dark - light), warnings),
            (Some(dark), None) if self.has(Key::Score(Color::Dark)) => {
                self.state(Outcome::Margin(2 * dark - 64), warnings)
            }
            (None, Some(light)) if self.has(Key::Score(Color::Light)) => {
                self.state(Outcome::Margin(64 - 2 * light), warnings)
            }
            _ => warnings.add("passed over a count of one side's discs; give both"),
        }
        let record = Record::stating(game, self.result);
        let on_board = record.game.board().margin_for(Color::Dark);
        if record.game.is_over() && record.result != Some(Outcome::Margin(on_board)) {
            let advice = match record.game.start() == Start::Standard.board() {
                true => "; if dark moved first, choose the tournament start",
                false => "",
            };
            warnings.add(format_args!(
                "the stated result is kept, but the moves end {on_board:+} for dark{advice}"
            ));
        }
        let mut player = |side: Color| self.players[side as usize].take();
        let (dark, light) = (player(Color::Dark), player(Color::Light));
        Record { dark, light, event: self.event, date: self.date, ..record }
    }
}

fn discs(value: &str) -> Option<u8> {
    // A data frame with a gap in a column writes all of its counts as `33.0`.
    value.strip_suffix(".0").unwrap_or(value).parse().ok().filter(|&discs| discs <= 64)
}

pub(crate) fn winner(value: &str) -> Option<Outcome> {
    match value.parse::<f64>() {
        Ok(1.0) => Some(Outcome::Win(Color::Dark)),
        Ok(-1.0) => Some(Outcome::Win(Color::Light)),
        Ok(0.0) => Some(Outcome::Margin(0)),
        _ => text::side_named(value).map(Outcome::Win).or_else(|| score::parse(value)),
    }
}
