//! Between Python's values and the library's.

use std::fmt::Display;
use std::time::Duration;

use damier_api::{Position, Side, Variant};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// An integer. One that is negative or huge is a `ValueError`, as all bad input is.
pub struct Whole<T>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Whole<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract::<T>().map(Self).map_err(Into::into).map_err(|error: PyErr| {
            let is_out_of_range = error.is_instance_of::<PyOverflowError>(value.py());
            if is_out_of_range { refusal(format_args!("{} is negative or too large", *value)) } else { error }
        })
    }
}

pub fn duration(name: &str, seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| refusal(format_args!("{name} cannot be {seconds:?} seconds")))
}

pub fn position(fen: Option<&str>, variant: &str) -> PyResult<Position> {
    let variant: Variant = variant.parse().map_err(refusal)?;
    fen.map_or(Ok(variant.start()), |fen| Position::from_fen(fen, variant).map_err(refusal))
}

pub fn side_name(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}
