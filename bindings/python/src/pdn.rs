//! `damier.read_pdn` and `damier.parse_pdn`.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use damier_api::pdn::Reader;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::convert::value_error;
use crate::game::Game;

#[pyclass(module = "damier")]
pub struct Games(Mutex<Reader>);

impl Games {
    fn new(reader: Reader, variant: Option<&str>) -> PyResult<Self> {
        Ok(Self(Mutex::new(match variant {
            Some(name) => reader.assuming(name.parse().map_err(value_error)?),
            None => reader,
        })))
    }
}

#[pymethods]
impl Games {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Game>> {
        let reader = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(record) = py.detach(|| reader.next()).transpose().map_err(value_error)? else { return Ok(None) };
        Ok(Some(Game { game: record.game, tags: record.tags.into_py_dict(py)?.unbind() }))
    }
}

/// The games of a PDN file in any encoding. A bad game raises `ValueError`, and `next` then gives the one after it.
#[pyfunction]
#[pyo3(signature = (path, variant=None))]
pub fn read_pdn(path: PathBuf, variant: Option<&str>) -> PyResult<Games> {
    let file = File::open(&path).map_err(|cause| value_error(format_args!("{}: {cause}", path.display())))?;
    Games::new(Reader::new(file), variant)
}

/// Like `read_pdn`, but reads a string.
#[pyfunction]
#[pyo3(signature = (text, variant=None))]
pub fn parse_pdn(text: &str, variant: Option<&str>) -> PyResult<Games> {
    Games::new(Reader::from_text(text), variant)
}
