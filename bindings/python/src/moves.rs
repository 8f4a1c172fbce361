//! `damier.Move`.

use damier_api::Position;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use crate::game::Game;

/// A legal move. It prints in Hub notation, and equals that text.
#[pyclass(frozen, module = "damier")]
pub struct Move {
    pub mv: damier_api::Move,
    /// A position in which the move is legal. A capture's PDN text depends on the other legal captures.
    position: Position,
}

/// A legal move and its position, to be converted into a Python `Move`.
pub struct Legal<'a>(pub &'a Position, pub damier_api::Move);

impl<'py> IntoPyObject<'py> for Legal<'_> {
    type Target = Move;
    type Output = Bound<'py, Move>;
    type Error = PyErr;

    /// Each quiet move has one object for all positions, since making objects is most of the cost of a list of moves.
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static QUIET: [[PyOnceLock<Py<Move>>; 64]; 64] = [const { [const { PyOnceLock::new() }; 64] }; 64];
        let Self(position, mv) = self;
        if mv.is_capture() {
            return Bound::new(py, Move::new(position, mv));
        }
        let slot = &QUIET[mv.origin().index()][mv.target().index()];
        Ok(slot.get_or_try_init(py, || Py::new(py, Move::new(position, mv)))?.bind(py).clone())
    }
}

impl Move {
    pub fn new(position: &Position, mv: damier_api::Move) -> Self {
        Self { mv, position: *position }
    }

    pub fn line(start: &Position, moves: &[damier_api::Move]) -> Vec<Self> {
        let play = |position: &mut Position, &mv| {
            let played = Self::new(position, mv);
            *position = position.play_unchecked(mv);
            Some(played)
        };
        moves.iter().scan(*start, play).collect()
    }
}

#[pymethods]
impl Move {
    /// In Hub notation, which lists the captured pieces last: `28x19x23`.
    #[getter]
    fn hub(&self) -> String {
        self.mv.to_string()
    }

    /// In PDN: `28x19`.
    #[getter]
    fn pdn(&self) -> String {
        self.position.pdn_move(self.mv)
    }

    #[getter]
    fn origin(&self) -> u32 {
        self.mv.origin().number()
    }

    #[getter]
    fn target(&self) -> u32 {
        self.mv.target().number()
    }

    /// The squares of the captured pieces, from low to high.
    #[getter]
    fn captures(&self) -> Vec<u32> {
        self.mv.victims().into_iter().map(damier_api::board::Square::number).collect()
    }

    fn __str__(&self) -> String {
        self.hub()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.mv)
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        other.cast::<Self>().map_or_else(|_| other.eq(self.hub()), |other| Ok(other.get().mv == self.mv))
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        PyString::new(py, &self.hub()).hash()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let game = Bound::new(py, Game::untagged(py, damier_api::Game::new(self.position)))?;
        Ok((game.getattr("parse_move")?, (self.hub(),)))
    }
}
