//! The raw bytes behind `damier.arrays`. Python gives them their types and shapes, so that `NumPy` stays optional.

use std::path::PathBuf;

use damier_api::board::Square;
use damier_api::selfplay::{Reader, Sample};
use damier_api::{Move, Position, Side};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::convert::{Unsigned, value_error};
use crate::game::Game;

const SQUARES: usize = 50;
const PLANES: usize = 5;

type Bytes<'py> = Bound<'py, PyByteArray>;

fn index(square: Square) -> usize {
    square.number() as usize - 1
}

fn move_index(mv: Move) -> usize {
    SQUARES * index(mv.origin()) + index(mv.target())
}

/// One row of `width` bytes for each position. It starts as zeros, and `fill` sets the ones.
fn rows<'py>(
    py: Python<'py>,
    positions: &[Position],
    width: usize,
    fill: fn(&Position, &mut [u8]),
) -> PyResult<Bytes<'py>> {
    PyByteArray::new_with(py, positions.len() * width, |bytes| {
        positions.iter().zip(bytes.chunks_mut(width)).for_each(|(position, row)| fill(position, row));
        Ok(())
    })
}

fn planes_of<'py>(py: Python<'py>, positions: &[Position]) -> PyResult<Bytes<'py>> {
    rows(py, positions, PLANES * SQUARES, |position, row| {
        let kinds = Side::BOTH.map(|side| [position.men(), position.kings()].map(|rank| rank & position.pieces(side)));
        for (plane, &pieces) in row.chunks_mut(SQUARES).zip(kinds.as_flattened()) {
            pieces.into_iter().for_each(|square| plane[index(square)] = 1);
        }
        row[(PLANES - 1) * SQUARES..].fill(u8::from(position.turn() == Side::Black));
    })
}

fn masks_of<'py>(py: Python<'py>, positions: &[Position]) -> PyResult<Bytes<'py>> {
    rows(py, positions, SQUARES * SQUARES, |position, row| {
        position.legal_moves().iter().for_each(|&mv| row[move_index(mv)] = 1);
    })
}

fn positions(games: &[PyRef<Game>]) -> Vec<Position> {
    games.iter().map(|game| *game.game.position()).collect()
}

#[pyfunction]
pub fn planes<'py>(py: Python<'py>, games: Vec<PyRef<Game>>) -> PyResult<Bytes<'py>> {
    planes_of(py, &positions(&games))
}

#[pyfunction]
pub fn masks<'py>(py: Python<'py>, games: Vec<PyRef<Game>>) -> PyResult<Bytes<'py>> {
    masks_of(py, &positions(&games))
}

#[pyclass(module = "damier._native")]
pub struct Samples {
    reader: Reader,
    batch_size: usize,
}

#[pymethods]
impl Samples {
    #[new]
    fn new(path: PathBuf, batch_size: Unsigned<usize>) -> PyResult<Self> {
        if batch_size.0 == 0 {
            return Err(value_error("batch_size must be 1 or more"));
        }
        Ok(Self { reader: Reader::open(path).map_err(value_error)?, batch_size: batch_size.0 })
    }

    /// The planes, the masks, and for each sample three 16-bit numbers: its score, its result and its move.
    fn read<'py>(&mut self, py: Python<'py>) -> PyResult<Option<[Bytes<'py>; 3]>> {
        let samples = py.detach(|| self.reader.by_ref().take(self.batch_size).collect::<Result<Vec<_>, _>>());
        let samples = samples.map_err(value_error)?;
        if samples.is_empty() {
            return Ok(None);
        }
        let positions: Vec<_> = samples.iter().map(|sample| sample.position).collect();
        let labels: Vec<_> = samples.iter().flat_map(labels).flat_map(i16::to_ne_bytes).collect();
        Ok(Some([planes_of(py, &positions)?, masks_of(py, &positions)?, PyByteArray::new(py, &labels)]))
    }
}

fn labels(sample: &Sample) -> [i16; 3] {
    let result = sample.outcome.points(sample.position.turn()) as i16 - 1;
    [sample.score.hundredths() as i16, result, sample.best.map_or(-1, |mv| move_index(mv) as i16)]
}
