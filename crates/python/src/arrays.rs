//! Positions as NumPy arrays.

use std::fmt::Display;

use flipside_rules::{Position, SquareSet};
use numpy::ndarray::Dimension;
use numpy::prelude::*;
use numpy::{Element, PyArray, PyArray1, PyArrayDyn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::value_error;

pub(crate) type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// The squares of one row, for each byte of a bitboard.
static ROWS: [[bool; 8]; 256] = {
    let (mut rows, mut at) = ([[false; 8]; 256], 0);
    while at < 256 * 8 {
        rows[at / 8][at % 8] = (at / 8) >> (at % 8) & 1 == 1;
        at += 1;
    }
    rows
};

#[inline]
pub(crate) fn unpacked(squares: SquareSet) -> [[bool; 8]; 8] {
    squares.0.to_le_bytes().map(|row| ROWS[usize::from(row)])
}

/// The numbers in their logical order. A view of the fields of a packed record array would misread
/// them, so NumPy first copies all that are not side by side.
pub(crate) fn to_vec<T: Element + Copy, D: Dimension>(
    array: &Bound<'_, PyArray<T, D>>,
) -> PyResult<Vec<T>> {
    if array.is_c_contiguous() && array.is_aligned() {
        return Ok(array.to_vec()?);
    }
    Ok(array.call_method0("copy")?.cast::<PyArray<T, D>>()?.to_vec()?)
}

pub(crate) fn array<'py, T: Element>(
    py: Python<'py>,
    numbers: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, numbers).reshape(shape)
}

/// The discs of the movers and of their opponents.
pub(crate) fn bitboards<'py>(
    py: Python<'py>,
    positions: &[Position],
) -> (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<u64>>) {
    let of = |side: fn(Position) -> SquareSet| {
        PyArray1::from_iter(py, positions.iter().map(|&position| side(position).0))
    };
    (of(Position::mover), of(Position::opponent))
}

/// Any other kind of number has already lost some of the 64 bits.
fn read_bitboards(name: &str, discs: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    let refusal = |found: &dyn Display| {
        PyTypeError::new_err(format!("{name} must be a 1-D array of uint64, and not {found}"))
    };
    let check_kind = |numbers: &Bound<'_, PyAny>| match numbers.getattr_opt("dtype")? {
        Some(kind) if !kind.to_string().ends_with("int64") => Err(refusal(&kind)),
        kind => Ok(kind.is_some()),
    };
    if let Ok(array) = discs.cast::<PyArray1<u64>>() {
        return to_vec(array);
    }
    let items = match check_kind(discs)? {
        true => discs.py().import("numpy")?.call_method1("asarray", (discs,))?,
        false => discs.clone(),
    };
    let read = |item: PyResult<Bound<'_, PyAny>>| {
        let item = item?;
        check_kind(&item)?;
        item.extract().map_err(|_| refusal(&format_args!("one with {item:?}")))
    };
    items.try_iter().map_err(|_| refusal(&discs.get_type()))?.map(read).collect()
}

pub(crate) fn positions(
    mover: &Bound<'_, PyAny>,
    opponent: &Bound<'_, PyAny>,
) -> PyResult<Vec<Position>> {
    let (movers, opponents) =
        (read_bitboards("mover", mover)?, read_bitboards("opponent", opponent)?);
    if movers.len() != opponents.len() {
        let (movers, opponents) = (movers.len(), opponents.len());
        return Err(value_error(format!("mover has {movers} positions, but opponent {opponents}")));
    }
    let position = |(index, (mover, opponent))| {
        Position::new(SquareSet(mover), SquareSet(opponent))
            .ok_or_else(|| value_error(format!("position {index} gives a square to both sides")))
    };
    movers.into_iter().zip(opponents).enumerate().map(position).collect()
}

pub(crate) fn masks(positions: &[Position]) -> Vec<bool> {
    let masks: Vec<_> = positions.iter().map(|position| unpacked(position.legal_moves())).collect();
    masks.into_flattened().into_flattened()
}

/// Which squares the mover may take: bool, N x 64.
#[pyfunction]
pub(crate) fn legal_moves<'py>(
    mover: &Bound<'py, PyAny>,
    opponent: &Bound<'py, PyAny>,
) -> PyResult<Array<'py, bool>> {
    let positions = positions(mover, opponent)?;
    array(mover.py(), masks(&positions), &[positions.len(), 64])
}

/// Positions as inputs for a net: float32, N x 3 x 8 x 8, by plane, row and column.
///
/// The planes are the mover's discs, the opponent's, and the mover's legal moves.
#[pyfunction]
pub(crate) fn planes<'py>(
    mover: &Bound<'py, PyAny>,
    opponent: &Bound<'py, PyAny>,
) -> PyResult<Array<'py, f32>> {
    let positions = positions(mover, opponent)?;
    let sets = positions.iter().flat_map(|at| [at.mover(), at.opponent(), at.legal_moves()]);
    let planes: Vec<_> = sets.map(|set| unpacked(set).map(|row| row.map(f32::from))).collect();
    array(mover.py(), planes.into_flattened().into_flattened(), &[positions.len(), 3, 8, 8])
}
