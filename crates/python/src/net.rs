//! `Net`, one of Flipside's own, and `analyze`, which takes one or a function.

use std::path::PathBuf;

use flipside::nets::is_same_file;
use flipside_evaluator::{Evaluation, ValueTarget};
use flipside_net::Checkpoint;
use flipside_store::{check_replaceable, write_atomically};
use pyo3::exceptions::{PyFileExistsError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arrays::{Array, array, positions};
use crate::errors::{exception, value_error};
use crate::evaluator::{Function, Judge};
use crate::game::Game;
use crate::results::Made;
use crate::search::analysis;

/// Ctrl-C is looked for after so many positions.
const POSITIONS_AT_ONCE: usize = 256;

/// A trained net: a checkpoint, a .safetensors file, a run folder or "builtin".
///
/// It is an evaluator too: `net(mover, opponent)` gives logits and values.
#[pyclass(frozen, module = "flipside")]
pub(crate) struct Net {
    pub(crate) checkpoint: Checkpoint,
}

#[pymethods]
impl Net {
    #[new]
    #[pyo3(signature = (source = PathBuf::from("builtin")), text_signature = "(source='builtin')")]
    fn new(py: Python<'_>, source: PathBuf) -> PyResult<Self> {
        let read = py.detach(|| flipside::nets::read(source.as_os_str()));
        Ok(Self { checkpoint: read.map_err(exception)?.1 })
    }

    /// As `flipside.analyze`, with this net.
    #[pyo3(signature = (game, sims = 1000, *, solve = None, threads = 1, progress = true))]
    fn analyze<'py>(
        net: &Bound<'_, Self>,
        game: &Bound<'py, Game>,
        sims: i128,
        solve: Option<i128>,
        threads: i128,
        progress: bool,
    ) -> Made<'py> {
        analyze(net.as_any(), game, sims, solve, threads, progress)
    }

    fn __call__<'py>(
        &self,
        mover: &Bound<'py, PyAny>,
        opponent: &Bound<'py, PyAny>,
    ) -> PyResult<(Array<'py, f32>, Array<'py, f32>)> {
        let (py, positions) = (mover.py(), positions(mover, opponent)?);
        if let Some(row) = positions.iter().position(|position| position.legal_moves().is_empty()) {
            return Err(value_error(format!("in position {row} the mover has no move")));
        }
        let (mut evaluator, count) = (self.checkpoint.net.evaluator(), positions.len());
        let (mut logits, mut values) = (Vec::with_capacity(64 * count), Vec::with_capacity(count));
        for batch in positions.chunks(POSITIONS_AT_ONCE) {
            let mut found = vec![Evaluation::flat(0.0); batch.len()];
            py.detach(|| evaluator.evaluate(batch, &mut found));
            logits.extend(found.iter().flat_map(|evaluation| evaluation.logits));
            values.extend(found.iter().map(|evaluation| evaluation.value));
            py.check_signals()?;
        }
        Ok((array(py, logits, &[count, 64])?, array(py, values, &[count])?))
    }

    /// Writes a checkpoint if the name ends in .flip, and plain weights if it ends in .safetensors.
    ///
    /// Raises FileExistsError if the file holds something else, unless `force` is set.
    #[pyo3(signature = (path, *, force = false))]
    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("flip") => py.detach(|| self.checkpoint.to_bytes()).map_err(value_error)?,
            Some("safetensors") => py.detach(|| flipside_net::to_safetensors(&self.checkpoint)),
            _ => {
                return Err(value_error(format!(
                    "{} must end in .flip or .safetensors",
                    path.display()
                )));
            }
        };
        if !force && let Err(error) = check_replaceable(&path, |old| is_same_file(old, &bytes)) {
            return Err(PyFileExistsError::new_err(format!(
                "{error}; choose another name, or pass force=True"
            )));
        }
        py.detach(|| write_atomically(&path, &bytes)).map_err(exception)
    }

    /// The generations that it has trained for.
    #[getter]
    fn generation(&self) -> u32 {
        self.checkpoint.progress.generation
    }

    /// The self-play games that it has learnt from.
    #[getter]
    fn games(&self) -> u64 {
        self.checkpoint.progress.games
    }

    /// The recorded games that it has learnt from.
    #[getter]
    fn recorded_games(&self) -> u64 {
        self.checkpoint.net.recorded_games()
    }

    /// What one disc of a move's expected margin adds to its logit. Only a lookahead net has it.
    #[getter]
    fn logits_per_disc(&self) -> Option<f32> {
        self.checkpoint.net.evaluator().logits_per_disc()
    }

    /// What its values stand for: "margin", as tanh(discs / 20), or "outcome".
    #[getter]
    fn value_target(&self) -> &'static str {
        match self.checkpoint.net.value_target() {
            ValueTarget::Margin => "margin",
            ValueTarget::Outcome => "outcome",
        }
    }

    /// The SHA-256 of its weights.
    #[getter]
    fn weights_hash(&self) -> String {
        self.checkpoint.net.weights_hash()
    }

    /// A pickle holds its checkpoint, which has a version.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let bytes = py.detach(|| self.checkpoint.to_bytes()).map_err(value_error)?;
        Ok((py.get_type::<Self>().getattr("_from_bytes")?, (bytes,)))
    }

    #[classmethod]
    fn _from_bytes(class: &Bound<'_, PyType>, checkpoint: &[u8]) -> PyResult<Self> {
        let read = class.py().detach(|| Checkpoint::from_bytes(checkpoint));
        Ok(Self {
            checkpoint: read.map_err(|fault| value_error(format!("the pickled net {fault}")))?,
        })
    }

    fn __repr__(&self) -> String {
        format!("<Net {}, generation {}>", self.checkpoint.net.config(), self.generation())
    }
}

pub(crate) fn judge_of(evaluator: &Bound<'_, PyAny>) -> PyResult<Judge> {
    if let Ok(net) = evaluator.cast::<Net>() {
        Ok(Judge::Net(net.get().checkpoint.net.clone()))
    } else if evaluator.is_callable() {
        Ok(Judge::Function(Function::new(evaluator)?))
    } else {
        let kind = evaluator.get_type().name()?;
        Err(PyTypeError::new_err(format!("an evaluator is a Net or a function, and not a {kind}")))
    }
}

/// Searches every move of the game's position, with a Net or your own evaluator.
///
/// From `solve` empty squares on, each move is solved exactly instead: by default from 14, and from
/// more with many `sims`. Only a Net can use more than one of `threads`.
#[pyfunction]
#[pyo3(signature = (evaluator, game, sims = 1000, *, solve = None, threads = 1, progress = true))]
pub(crate) fn analyze<'py>(
    evaluator: &Bound<'_, PyAny>,
    game: &Bound<'py, Game>,
    sims: i128,
    solve: Option<i128>,
    threads: i128,
    progress: bool,
) -> Made<'py> {
    analysis(&judge_of(evaluator)?, game, sims, solve, threads, progress)
}
