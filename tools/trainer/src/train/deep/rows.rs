//! The rows of the fillings that a step's positions have. Most recur many times, so each is made once before the
//! positions, and passes its gradient on once after them.

use arrayvec::ArrayVec;
use damier_board::Position;
use damier_engine::network::deep::windows::{self, FILLINGS, INPUTS, TABLES, WINDOWS};
use damier_engine::network::deep::{split, split_mut};

use super::DeepModel;
use super::sparse::{Term, add_rows, spread};

#[derive(Default)]
pub(super) struct Rows {
    /// For each position, the place of each window's row.
    places: Vec<[u32; WINDOWS]>,
    /// For each row, the number of its filling among those of all tables.
    pub fillings: Vec<usize>,
    pub values: Vec<f32>,
    /// The loss's derivative by each value.
    pub gradient: Vec<f32>,
}

#[inline(always)]
fn inputs(filling: usize) -> ArrayVec<Term, INPUTS> {
    windows::inputs(filling / FILLINGS, filling % FILLINGS).into_iter().map(Term::unit).collect()
}

impl Rows {
    #[inline(always)]
    pub fn forward<'a>(&mut self, model: &DeepModel, positions: impl Iterator<Item = &'a Position>) {
        self.list(positions);
        self.values.resize(self.fillings.len() * model.width, 0.0);
        self.gradient.clear();
        self.gradient.resize(self.values.len(), 0.0);
        for (place, row) in self.values.chunks_mut(model.width).enumerate() {
            model.corrections.prefetch(self.fillings.get(place + 3));
            row.copy_from_slice(model.corrections.row(self.fillings[place]));
            add_rows::<64>(row, split(&model.values, model.width)[0], &inputs(self.fillings[place]));
            for value in row {
                *value = value.clamp(-1.0, 1.0);
            }
        }
    }

    #[inline(always)]
    fn list<'a>(&mut self, positions: impl Iterator<Item = &'a Position>) {
        const NONE: u32 = u32::MAX;
        let mut known = vec![NONE; TABLES * FILLINGS];
        self.places.clear();
        self.fillings.clear();
        for position in positions {
            let mut places = windows::fillings(position).map(u32::from);
            for (table, place) in (windows::first_table(position)..).zip(&mut places) {
                let filling = table * FILLINGS + *place as usize;
                if known[filling] == NONE {
                    known[filling] = self.fillings.len() as u32;
                    self.fillings.push(filling);
                }
                *place = known[filling];
            }
            self.places.push(places);
        }
    }

    /// The rows of the position with this number.
    #[inline(always)]
    pub fn terms(&self, position: usize) -> [Term; WINDOWS] {
        self.places[position].map(|row| Term::unit(row as usize))
    }

    /// Passes the rows' gradient on to that of the windows' inputs.
    #[inline(always)]
    pub fn backward(&mut self, width: usize, gradient: &mut [f32]) {
        let rows = self.values.chunks(width).zip(self.gradient.chunks_mut(width));
        for (&filling, (row, flow)) in self.fillings.iter().zip(rows) {
            for (flow, value) in flow.iter_mut().zip(row) {
                *flow = if value.abs() < 1.0 { *flow } else { 0.0 };
            }
            spread::<64>(split_mut(gradient, width)[0], flow, &inputs(filling));
        }
    }
}
