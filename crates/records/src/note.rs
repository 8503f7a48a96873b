//! What a saved game may say of each move.

use flipside_rules::Move;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `?!`
    Dubious,
    /// `?`
    Bad,
    /// `??`
    VeryBad,
}

impl Mark {
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Dubious => "?!",
            Self::Bad => "?",
            Self::VeryBad => "??",
        }
    }
}

/// An opinion of one move or pass. Leads are final ones, in discs, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// The lead that it promises.
    pub lead: f32,
    /// Whether the leads are proven.
    pub exact: bool,
    /// Its mark, if it deserves one.
    pub mark: Option<Mark>,
    /// A better move, with its lead.
    pub better: Option<(Move, f32)>,
}

impl Note {
    /// For people: `-4.2, f4 was better at +7.9`. Only an estimate has a decimal.
    pub(crate) fn words(self) -> String {
        let spelt = |lead| format!("{:+.*}", usize::from(!self.exact), to_a_tenth(lead));
        let better = self.better.map(|(at, lead)| format!(", {at} was better at {}", spelt(lead)));
        spelt(self.lead) + &better.unwrap_or_default()
    }
}

/// Adding zero keeps an even game from reading -0.0.
pub(crate) fn to_a_tenth(lead: f32) -> f32 {
    (lead * 10.0).round() / 10.0 + 0.0
}
