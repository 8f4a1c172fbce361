//! What `damier.games` is built on. Results are dictionaries, of which it makes its classes.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use damier_api::games::{self, Continuation, Filter, Heading};
use damier_api::{Error, Position};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::convert::{Unsigned, value_error};
use crate::game::Game;

type Pairs = Vec<(String, String)>;

#[pyclass(module = "damier._native", frozen)]
pub struct Collection(Mutex<games::Collection>);

impl Collection {
    fn read<T: Send>(
        &self,
        py: Python,
        read: impl FnOnce(&games::Collection) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| read(&self.0.lock().unwrap_or_else(PoisonError::into_inner))).map_err(value_error)
    }

    /// Warns if a name fits several players.
    fn filter(&self, py: Python, pairs: &Pairs) -> PyResult<Filter> {
        let filter = pairs.iter().fold(Filter::new(), |filter, (name, value)| filter.with(name, value));
        if let Some(notice) = self.read(py, |collection| collection.ambiguity_notice(&filter))? {
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(notice)?, 2)?;
        }
        Ok(filter)
    }
}

#[pymethods]
impl Collection {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        Ok(Self(Mutex::new(games::Collection::open(path).map_err(value_error)?)))
    }

    fn count(&self, py: Python, filters: Pairs) -> PyResult<usize> {
        let filter = self.filter(py, &filters)?;
        self.read(py, |collection| Ok(collection.find(&filter, "id")?.len()))
    }

    fn find<'py>(
        &self,
        py: Python<'py>,
        filters: Pairs,
        sort: &str,
        limit: Option<Unsigned<usize>>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (filter, limit) = (self.filter(py, &filters)?, limit.map_or(usize::MAX, |limit| limit.0));
        let headings: Vec<_> = self.read(py, |collection| collection.find(&filter, sort)?.take(limit).collect())?;
        headings.iter().map(|heading| heading_fields(py, heading)).collect()
    }

    fn explore<'py>(&self, py: Python<'py>, filters: Pairs) -> PyResult<(u64, Vec<Bound<'py, PyDict>>)> {
        let filter = self.filter(py, &filters)?;
        let explored = self.read(py, |collection| collection.explore(&filter))?;
        let moves = explored.moves.iter().map(|it| continuation_fields(py, &explored.position, it));
        Ok((explored.games, moves.collect::<PyResult<_>>()?))
    }

    fn game(&self, py: Python, number: Unsigned<u64>) -> PyResult<Game> {
        let record = self.read(py, |collection| collection.game(number.0))?;
        Ok(Game { game: record.game, tags: record.tags.into_py_dict(py)?.unbind() })
    }

    fn pdn(&self, py: Python, number: Unsigned<u64>) -> PyResult<String> {
        self.read(py, |collection| collection.pdn(number.0))
    }
}

fn heading_fields<'py>(py: Python<'py>, heading: &Heading) -> PyResult<Bound<'py, PyDict>> {
    let Heading { white, black, event, site, round, date, result, .. } = heading;
    let texts = [
        ("white", white),
        ("black", black),
        ("event", event),
        ("site", site),
        ("round", round),
        ("date", date),
        ("result", result),
    ];
    let fields = texts.into_py_dict(py)?;
    fields.set_item("id", heading.id)?;
    fields.set_item("white_rating", heading.white_rating)?;
    fields.set_item("black_rating", heading.black_rating)?;
    fields.set_item("variant", heading.variant.name())?;
    fields.set_item("plies", heading.plies)?;
    fields.set_item("ply", heading.ply)?;
    Ok(fields)
}

fn continuation_fields<'py>(py: Python<'py>, position: &Position, it: &Continuation) -> PyResult<Bound<'py, PyDict>> {
    let fields =
        [("games", it.games), ("wins", it.wins), ("draws", it.draws), ("losses", it.losses)].into_py_dict(py)?;
    fields.set_item("move", position.pdn_move(it.mv))?;
    fields.set_item("score", it.score)?;
    fields.set_item("rating", it.rating)?;
    fields.set_item("last_year", it.last_year)?;
    fields
        .set_item("examples", it.examples.iter().map(|game| heading_fields(py, game)).collect::<PyResult<Vec<_>>>()?)?;
    Ok(fields)
}
