//! `Game`, and reading files of them.

use std::path::PathBuf;

use flipside_records::{Outcome, Positions, Record, Records, write_transcript};
use flipside_rules::{Board, Move, Square, Start};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::drawing;
use crate::errors::{exception, value_error, warn, within};

/// A game of Reversi, with its history. Forced passes are made at once.
///
/// `moves` is a transcript such as "f5d6", a board, or the text of one game in any form that
/// `read_games` reads. `start` is "standard" (light moves first), "tournament" (dark does),
/// "parallel", "open", or a board as the property `board` gives it. Without it, a new game begins
/// with light, and a transcript with dark.
#[pyclass(module = "flipside")]
pub(crate) struct Game {
    pub(crate) game: flipside_rules::Game,
    /// What its record says: any of dark, light, event, date, winner and dark_margin.
    #[pyo3(get)]
    details: Py<PyDict>,
}

#[derive(FromPyObject)]
enum Played {
    #[pyo3(annotation = "str")]
    Name(String),
    #[pyo3(annotation = "int")]
    Index(i128),
}

impl Game {
    pub(crate) fn of(py: Python<'_>, mut game: flipside_rules::Game) -> Self {
        game.pass_if_forced();
        Self { game, details: PyDict::new(py).unbind() }
    }

    pub(crate) fn of_record(py: Python<'_>, record: Record) -> PyResult<Self> {
        let Record { game, dark, light, result, event, date, .. } = record;
        let winner = result.and_then(Outcome::winner).map(|color| color.to_string());
        let game = Self::of(py, game);
        let details = game.details.bind(py);
        let texts = [
            ("dark", dark),
            ("light", light),
            ("event", event),
            ("date", date),
            ("winner", winner),
        ];
        for (key, text) in texts {
            text.map_or(Ok(()), |text| details.set_item(key, text))?;
        }
        if let Some(Outcome::Margin(lead)) = result {
            details.set_item("dark_margin", lead)?;
        }
        Ok(game)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (moves = "", start = None))]
    fn new(py: Python<'_>, moves: &str, start: Option<&str>) -> PyResult<Self> {
        let usual = if moves.trim().is_empty() { Start::default() } else { Start::OF_BARE_MOVES };
        let start = start.unwrap_or(usual.name());
        if let Ok(board) = start.parse::<Board>() {
            let game = flipside_rules::Game::from_transcript(board, moves).map_err(value_error)?;
            return Ok(Self::of(py, game));
        }
        let read = Positions::from_text(moves, start.parse().map_err(value_error)?);
        let Positions { mut problems, warnings, .. } = read.map_err(value_error)?;
        if problems.len() != 1 {
            return Err(value_error(format!(
                "the text has {} games; read_games reads many",
                problems.len()
            )));
        }
        warnings.iter().try_for_each(|warning| warn(py, warning))?;
        Ok(Self::of(py, problems.remove(0).game))
    }

    /// The legal moves in alphabetical order, such as ["c3", "c4"]. A finished game has none.
    fn moves(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.game.position().legal_moves().map(|at| at.to_string()).collect();
        names.sort();
        names
    }

    /// Plays a square, by its name or by its index from 0 (a1) to 63 (h8).
    ///
    /// Raises ValueError if the move is illegal, and then changes nothing.
    fn play(&mut self, square: Played) -> PyResult<()> {
        let played: Move = match square {
            Played::Name(name) => name.trim().parse().map_err(value_error)?,
            Played::Index(index) => {
                Square::from_index(within("square", index, 0..=63)?).map_or(Move::Pass, Move::Place)
            }
        };
        self.game.play(played).map_err(value_error)?;
        self.game.pass_if_forced();
        Ok(())
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let last = std::iter::from_fn(|| self.game.undo()).find_map(Move::square);
        self.game.pass_if_forced();
        last.map(|square| square.to_string()).ok_or_else(|| value_error("no move has been played"))
    }

    /// The same game, to be played on separately.
    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self { game: self.game.clone(), details: self.details.bind(py).copy()?.unbind() })
    }

    /// Whether neither side can move.
    #[getter]
    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// The moves so far, without passes: "f5d6c3". `text` has the start too.
    #[getter]
    fn transcript(&self) -> String {
        self.game.transcript()
    }

    /// The game on one line, from which `Game` and every command get the same colours.
    #[getter]
    fn text(&self) -> String {
        write_transcript(&self.game)
    }

    /// "dark" or "light".
    #[getter(to_move)]
    fn side_to_move(&self) -> String {
        self.game.board().to_move().to_string()
    }

    /// The lead in discs of the side to move, if the game ends here. Empty squares go to the winner.
    #[getter]
    fn margin(&self) -> i32 {
        self.game.position().margin()
    }

    /// The squares from a1 to h8 and then the side to move, with X for dark and O for light.
    #[getter]
    fn board(&self) -> String {
        self.game.board().to_string()
    }

    /// The discs of the side to move, as a bitboard in which bit 0 is a1.
    #[getter]
    fn mover(&self) -> u64 {
        self.game.position().mover().0
    }

    /// The discs of the other side, likewise.
    #[getter]
    fn opponent(&self) -> u64 {
        self.game.position().opponent().0
    }

    fn __eq__(&self, other: PyRef<'_, Self>) -> bool {
        self.game == other.game
    }

    fn __str__(&self) -> String {
        drawing::text(&self.game)
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', start='{}')", self.transcript(), self.start())
    }

    fn _repr_svg_(&self) -> String {
        drawing::svg(&self.game)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (self.transcript(), self.start());
        (py.get_type::<Self>(), arguments, self.details.bind(py).copy()?).into_pyobject(py)
    }

    fn __setstate__(&mut self, details: Py<PyDict>) {
        self.details = details;
    }

    /// Where the game began: the name of a start, or else a board.
    #[getter]
    fn start(&self) -> String {
        let named = Start::of(self.game.start());
        named.map_or_else(|| self.game.start().to_string(), |start| start.to_string())
    }
}

/// The games of a file: transcripts, CSV, JSON, PGN, GGF, SGF or WTHOR.
///
/// Bare transcripts begin at `start`. A game that cannot be read gives a warning and is left out, or
/// with `strict` raises ValueError.
#[pyfunction]
#[pyo3(signature = (path, start = "tournament", *, strict = false))]
pub(crate) fn read_games(
    py: Python<'_>,
    path: PathBuf,
    start: &str,
    strict: bool,
) -> PyResult<Vec<Game>> {
    const GAMES_AT_ONCE: usize = 1000;
    let (start, mut games) = (start.parse().map_err(value_error)?, Vec::new());
    let mut records = py.detach(|| Records::open(&path, start)).map_err(exception)?;
    let in_file = |fault: &dyn ToString| format!("{}: {}", path.display(), fault.to_string());
    loop {
        let read = |_| Some((records.next()?, records.take_warnings()));
        let read: Vec<_> = py.detach(|| (0..GAMES_AT_ONCE).map_while(read).collect());
        if read.is_empty() {
            records.take_warnings().iter().try_for_each(|warning| warn(py, in_file(warning)))?;
            return Ok(games);
        }
        for (record, warnings) in read {
            warnings.iter().try_for_each(|warning| warn(py, in_file(warning)))?;
            match record {
                Ok(record) => games.push(Game::of_record(py, record)?),
                Err(bad) if strict => return Err(value_error(in_file(&bad))),
                Err(bad) => warn(py, in_file(&bad))?,
            }
        }
        py.check_signals()?;
    }
}
