//! A game with what is known about it.

use std::fmt;

use flipside_rules::{Board, Color, Game, Move, Position, SquareSet};

use crate::Fault;

/// A game, its players and its result.
///
/// ```
/// use flipside_records::{Outcome, Record};
/// use flipside_rules::{Game, Start};
///
/// let wipe_out = Game::from_transcript(Start::Tournament.board(), "d3c3b3d2e1d6d7e3f4")?;
/// let record = Record::new(wipe_out).with_players("greedy", "random");
/// assert_eq!(record.result, Some(Outcome::Margin(64)));
/// # Ok::<(), flipside_rules::TranscriptError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The starting board and the moves.
    pub game: Game,
    /// Who played dark, which files call Black.
    pub dark: Option<String>,
    /// Who played light, which files call White.
    pub light: Option<String>,
    /// The result. A game that was resigned or adjudicated has one although its moves stop early.
    pub result: Option<Outcome>,
    /// The tournament or place.
    pub event: Option<String>,
    /// The date, as its source spelled it.
    pub date: Option<String>,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Dark's lead in discs, from -64 to 64. Zero is a draw.
    Margin(i32),
    /// This side won without a count, as by resignation.
    Win(Color),
    /// This side won because the other ran out of time.
    WinOnTime(Color),
}

impl Outcome {
    /// The side that won, unless the game was drawn.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Margin(0) => None,
            Self::Margin(lead) => Some(if lead > 0 { Color::Dark } else { Color::Light }),
            Self::Win(winner) | Self::WinOnTime(winner) => Some(winner),
        }
    }

    /// The margin nearest to a number in a file, if a game can end so.
    pub(crate) fn from_lead(lead: f64) -> Option<Self> {
        (lead.round().abs() <= 64.0).then(|| Self::Margin(lead.round() as i32))
    }
}

/// For people. Dark's discs come first, as in tournament tables.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Margin(lead) if lead % 2 == 0 => write!(f, "{}–{}", 32 + lead / 2, 32 - lead / 2),
            Self::Margin(lead) => write!(f, "dark {lead:+}"),
            Self::Win(winner) => write!(f, "{winner} won"),
            Self::WinOnTime(winner) => write!(f, "{winner} won on time"),
        }
    }
}

impl Record {
    /// A record with no names. If the game is over, its result is taken from the board.
    pub fn new(game: Game) -> Self {
        let result = game.is_over().then(|| Outcome::Margin(game.board().margin_for(Color::Dark)));
        Self { game, dark: None, light: None, result, event: None, date: None }
    }

    /// The same record with the players' names.
    #[must_use]
    pub fn with_players(self, dark: impl Into<String>, light: impl Into<String>) -> Self {
        Self { dark: Some(dark.into()), light: Some(light.into()), ..self }
    }

    /// A record with the result that a file states. Where that only says less than the final board
    /// does, by naming just the winner or by leaving out the empty squares, the board's is kept.
    pub(crate) fn stating(game: Game, stated: Option<Outcome>) -> Self {
        let discs = |color| game.board().discs(color).len() as i32;
        let plain_count = Outcome::Margin(discs(Color::Dark) - discs(Color::Light));
        let agrees = |stated| match stated {
            Outcome::Win(winner) | Outcome::WinOnTime(winner) => {
                plain_count.winner() == Some(winner)
            }
            Outcome::Margin(_) => stated == plain_count,
        };
        let mut record = Self::new(game);
        if record.result.is_none() || stated.is_some_and(|stated| !agrees(stated)) {
            record.result = stated;
        }
        record
    }
}

/// The board with these discs. A square in both sets is dark.
pub(crate) fn board_with(dark: SquareSet, light: SquareSet, to_move: Color) -> Board {
    let position = Position::new(dark, light & !dark).expect("the sets were made disjoint");
    Board::new(if to_move == Color::Dark { position } else { position.pass() }, to_move)
}

/// Plays a file's move. Passes may be left out, and some writers add those that ended the game.
pub(crate) fn play_written(game: &mut Game, written: Move, ply: usize) -> Result<(), Fault> {
    if written == Move::Pass && game.is_over() {
        return Ok(());
    }
    game.play_inferring_pass(written).map_err(|cause| Fault::Illegal { ply, written, cause })
}

/// As [`play_written`], for a move that the file credits to `side`.
pub(crate) fn play_for(
    side: Color,
    game: &mut Game,
    written: Move,
    ply: usize,
) -> Result<(), Fault> {
    let was_over = game.is_over();
    play_written(game, written, ply)?;
    if !was_over && game.board().to_move() == side {
        return Err(Fault::OutOfTurn { ply, written, side });
    }
    Ok(())
}
