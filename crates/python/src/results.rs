//! Results are dataclasses of `flipside._results`, which Python can pickle, copy and compare.

use pyo3::prelude::*;
use pyo3::types::PyDict;

pub(crate) type Made<'py> = PyResult<Bound<'py, PyAny>>;

/// An object of the class with this name, from a struct with its fields.
pub(crate) fn make<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl IntoPyObject<'py, Output = Bound<'py, PyDict>, Error = PyErr>,
) -> Made<'py> {
    py.import("flipside._results")?.getattr(class)?.call((), Some(&fields.into_pyobject(py)?))
}
