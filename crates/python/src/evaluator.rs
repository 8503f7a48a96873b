//! A Python function in a net's place.

use std::sync::Arc;

use flipside_evaluator::{Evaluation, Evaluator};
use flipside_rules::{Position, SquareSet};
use numpy::{AllowTypeChange, PyArrayLikeDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arrays::{bitboards, to_vec};
use crate::background::Link;
use crate::errors::value_error;

/// A tanh in low precision may overshoot by this.
const VALUE_TOLERANCE: f32 = 0.01;

/// What judges positions.
#[derive(Clone)]
pub(crate) enum Judge {
    Net(flipside_net::Net),
    Function(Function),
}

#[derive(Clone)]
pub(crate) struct Function {
    callable: Arc<Py<PyAny>>,
    pub(crate) logits_per_disc: Option<f32>,
}

impl Judge {
    pub(crate) fn evaluator<'a>(&'a self, link: &'a Link) -> Box<dyn Evaluator + 'a> {
        match self {
            Self::Net(net) => net.evaluator(),
            Self::Function(function) => Box::new(Linked { function, link }),
        }
    }
}

struct Linked<'a> {
    function: &'a Function,
    link: &'a Link,
}

impl Evaluator for Linked<'_> {
    fn evaluate(&mut self, positions: &[Position], evaluations: &mut [Evaluation]) {
        evaluations.clone_from_slice(&self.function.ask(self.link, positions.to_vec()));
    }

    fn logits_per_disc(&self) -> Option<f32> {
        self.function.logits_per_disc
    }
}

impl Function {
    pub(crate) fn new(callable: &Bound<'_, PyAny>) -> PyResult<Self> {
        let given = callable.getattr_opt("logits_per_disc")?.filter(|given| !given.is_none());
        let positive = |given: Bound<'_, PyAny>| match given.extract::<f32>() {
            Ok(number) if number.is_normal() && number > 0.0 => Ok(number),
            _ => Err(value_error(format!(
                "the evaluator's logits_per_disc is {given:?}, but must be a positive number or None"
            ))),
        };
        let logits_per_disc = given.map(positive).transpose()?;
        Ok(Self { callable: Arc::new(callable.clone().unbind()), logits_per_disc })
    }

    /// After an exception every position is even, which lets a search come to its end.
    pub(crate) fn ask(&self, link: &Link, positions: Vec<Position>) -> Vec<Evaluation> {
        let (function, count) = (self.clone(), positions.len());
        let answer = link.ask(move |py| function.call(py, &positions));
        answer.unwrap_or_else(|| vec![Evaluation::flat(0.0); count])
    }

    fn call(&self, py: Python<'_>, positions: &[Position]) -> PyResult<Vec<Evaluation>> {
        let (answer, count) =
            (self.callable.bind(py).call1(bitboards(py, positions))?, positions.len());
        let is_sequence = answer.is_instance_of::<PyTuple>() || answer.is_instance_of::<PyList>();
        if !is_sequence || answer.len()? != 2 {
            let kind = answer.get_type().name()?;
            let message =
                format!("the evaluator must return the pair (logits, values), and not this {kind}");
            return Err(PyTypeError::new_err(message));
        }
        let logits = numbers("logits", &answer.get_item(0)?, [&[count, 64], &[count, 8, 8]])?;
        let values = numbers("values", &answer.get_item(1)?, [&[count], &[count, 1]])?;
        let rows = positions.iter().zip(logits.as_chunks().0).zip(values).enumerate();
        rows.map(|(row, ((&position, logits), value))| checked(row, position, logits, value))
            .collect()
    }
}

/// The first of the `shapes` is the usual one.
fn numbers(name: &str, given: &Bound<'_, PyAny>, shapes: [&[usize]; 2]) -> PyResult<Vec<f32>> {
    let array = given.extract::<PyArrayLikeDyn<f32, AllowTypeChange>>().map_err(|cause| {
        PyTypeError::new_err(format!("the evaluator's {name} are no array of numbers: {cause}"))
    })?;
    if !shapes.contains(&array.shape()) {
        let (found, wanted) = (array.shape(), shapes[0]);
        let message =
            format!("the evaluator's {name} have the shape {found:?}, and should have {wanted:?}");
        return Err(value_error(message));
    }
    to_vec(&array)
}

/// An illegal move's logit may be infinite, since nets often mask them so.
fn checked(row: usize, position: Position, logits: &[f32; 64], value: f32) -> PyResult<Evaluation> {
    if value.is_nan() || value.abs() > 1.0 + VALUE_TOLERANCE {
        let message =
            format!("the evaluator's value in row {row} is {value}, but must be from -1 to 1");
        return Err(value_error(message));
    }
    // A fold has no early exit, and so is vectorised.
    if !logits.iter().fold(true, |all, logit| all & logit.is_finite()) {
        let legal = position.legal_moves();
        for (square, logit) in SquareSet::ALL.zip(logits) {
            if logit.is_nan() || logit.is_infinite() && legal.contains(square) {
                return Err(value_error(format!(
                    "the evaluator's logit for {square} in row {row} is {logit}"
                )));
            }
        }
    }
    Ok(Evaluation::new(*logits, value))
}
