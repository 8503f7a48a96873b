//! Many games that move in step: the native part of `flipside.Env`.

use flipside_rules::{Position, Square, Start};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{array, bitboards, masks, positions, to_vec, unpacked};
use crate::errors::{value_error, within};

const MAX_GAMES: usize = 10_000_000;

/// Use `flipside.Env`.
#[pyclass(module = "flipside._native")]
pub(crate) struct Boards {
    start: Start,
    /// The mover has a move in each.
    positions: Vec<Position>,
    /// 0 where the side that began the game is to move, and 1 elsewhere.
    players: Vec<i8>,
}

#[pymethods]
impl Boards {
    #[new]
    fn new(games: i128, start: &str) -> PyResult<Self> {
        let games = within("games", games, 1..=MAX_GAMES)?;
        let start = start.parse::<Start>().map_err(value_error)?;
        Ok(Self {
            start,
            positions: vec![start.board().position(); games],
            players: vec![0; games],
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (mover, opponent) = bitboards(py, &self.positions);
        let (arguments, players) =
            ((self.players.len(), self.start.name()), PyArray1::from_slice(py, &self.players));
        (py.get_type::<Self>(), arguments, (mover, opponent, players)).into_pyobject(py)
    }

    fn __setstate__(
        &mut self,
        state: (Bound<'_, PyAny>, Bound<'_, PyAny>, PyReadonlyArray1<'_, i8>),
    ) -> PyResult<()> {
        let (positions, players) = (positions(&state.0, &state.1)?, to_vec(&state.2)?);
        if positions.len() != players.len()
            || players.iter().any(|player| !(0..=1).contains(player))
        {
            return Err(value_error("this is not the state of an Env"));
        }
        (self.positions, self.players) = (positions, players);
        Ok(())
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.positions.fill(self.start.board().position());
        self.players.fill(0);
        self.fields(py, &vec![None; self.positions.len()])
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (actions, games) = (to_vec(&actions)?, self.positions.len());
        if actions.len() != games {
            return Err(value_error(format!(
                "there are {} actions for {games} games",
                actions.len()
            )));
        }
        let margins = py.detach(|| self.play(&actions))?;
        self.fields(py, &margins)
    }
}

impl Boards {
    /// Gives the final margin of each side that has just ended its game. No game changes unless
    /// every action is legal.
    fn play(&mut self, actions: &[i64]) -> PyResult<Vec<Option<i8>>> {
        let square = |(game, (&action, position)): (usize, (&i64, &Position))| {
            let square = usize::try_from(action).ok().and_then(Square::from_index);
            square.filter(|&square| position.legal_moves().contains(square)).ok_or_else(|| {
                let fault = square.map_or("no square from 0 to 63".to_owned(), |at| {
                    format!("{at}, which is illegal")
                });
                value_error(format!("the action {action} in game {game} is {fault}"))
            })
        };
        let squares = actions.iter().zip(&self.positions).enumerate().map(square);
        let squares = squares.collect::<PyResult<Vec<_>>>()?;
        let start = self.start.board().position();
        let play = |((position, player), square): ((&mut Position, &mut i8), Square)| {
            let (next, mut margin) = (position.play(square), None);
            (*position, *player) = if !next.legal_moves().is_empty() {
                (next, 1 - *player)
            } else if next.must_pass() {
                (next.pass(), *player)
            } else {
                margin = Some(-next.margin() as i8);
                (start, 0)
            };
            margin
        };
        Ok(self.positions.iter_mut().zip(&mut self.players).zip(squares).map(play).collect())
    }

    /// Those of `flipside.Step`, in their order.
    fn fields<'py>(
        &self,
        py: Python<'py>,
        margins: &[Option<i8>],
    ) -> PyResult<Bound<'py, PyTuple>> {
        let games = self.positions.len();
        let (discs, legal) = py.detach(|| {
            let discs = self.positions.iter().map(|at| [at.mover(), at.opponent()].map(unpacked));
            (Vec::from_iter(discs).into_flattened().into_flattened(), masks(&self.positions))
        });
        let leads = margins.iter().map(|margin| margin.unwrap_or(0));
        let (mover, opponent) = bitboards(py, &self.positions);
        let fields = (
            array(py, discs.into_flattened(), &[games, 2, 8, 8])?,
            array(py, legal, &[games, 64])?,
            PyArray1::from_iter(py, leads.clone().map(|lead| f32::from(lead.signum()))),
            PyArray1::from_iter(py, margins.iter().map(Option::is_some)),
            PyArray1::from_iter(py, leads),
            PyArray1::from_slice(py, &self.players),
            mover,
            opponent,
        );
        fields.into_pyobject(py)
    }
}
