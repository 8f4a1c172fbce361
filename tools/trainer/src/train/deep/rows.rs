//! The weight rows of the patterns that occur in one worker's share of a mini-batch. Most patterns occur many times, so
//! each row is built once before the forward passes, and its gradient is propagated once after the backward passes.

use arrayvec::ArrayVec;
use damier_board::Position;
use damier_engine::network::deep::windows::{self, INPUTS, PATTERNS, TABLES, WINDOWS};
use damier_engine::network::deep::{split, split_mut};

use super::DeepModel;
use super::sparse::{SparseEntry, add_row_gradients, add_rows};

#[derive(Default)]
pub(super) struct PatternRows {
    /// For each position and window, the index of its pattern's row in `values`.
    row_indices: Vec<[u32; WINDOWS]>,
    /// For each row, the number of its pattern among those of all tables.
    pub patterns: Vec<usize>,
    pub values: Vec<f32>,
    /// The derivative of the loss with respect to each of `values`.
    pub gradient: Vec<f32>,
}

#[inline(always)]
fn inputs(pattern: usize) -> ArrayVec<SparseEntry, INPUTS> {
    windows::inputs(pattern / PATTERNS, pattern % PATTERNS).into_iter().map(SparseEntry::one_hot).collect()
}

impl PatternRows {
    #[inline(always)]
    pub fn forward<'a>(&mut self, model: &DeepModel, positions: impl Iterator<Item = &'a Position>) {
        self.list(positions);
        self.values.resize(self.patterns.len() * model.width, 0.0);
        self.gradient.clear();
        self.gradient.resize(self.values.len(), 0.0);
        for (place, row) in self.values.chunks_mut(model.width).enumerate() {
            model.residuals.prefetch(self.patterns.get(place + 3));
            row.copy_from_slice(model.residuals.row(self.patterns[place]));
            add_rows::<64>(row, split(&model.values, model.width)[0], &inputs(self.patterns[place]));
            for value in row {
                *value = value.clamp(-1.0, 1.0);
            }
        }
    }

    #[inline(always)]
    fn list<'a>(&mut self, positions: impl Iterator<Item = &'a Position>) {
        const NONE: u32 = u32::MAX;
        let mut place_of = vec![NONE; TABLES * PATTERNS];
        self.row_indices.clear();
        self.patterns.clear();
        for position in positions {
            let mut row_indices = windows::pattern_indices(position).map(u32::from);
            for (table, place) in (windows::first_table(position)..).zip(&mut row_indices) {
                let pattern = table * PATTERNS + *place as usize;
                if place_of[pattern] == NONE {
                    place_of[pattern] = self.patterns.len() as u32;
                    self.patterns.push(pattern);
                }
                *place = place_of[pattern];
            }
            self.row_indices.push(row_indices);
        }
    }

    /// The pattern rows of the position with this index in the worker's share.
    #[inline(always)]
    pub fn terms(&self, position: usize) -> [SparseEntry; WINDOWS] {
        self.row_indices[position].map(|row| SparseEntry::one_hot(row as usize))
    }

    /// Propagates the rows' gradient back to the weights of the windows' inputs.
    #[inline(always)]
    pub fn backward(&mut self, width: usize, gradient: &mut [f32]) {
        let rows = self.values.chunks(width).zip(self.gradient.chunks_mut(width));
        for (&pattern, (row, delta)) in self.patterns.iter().zip(rows) {
            for (delta, value) in delta.iter_mut().zip(row) {
                *delta = if value.abs() < 1.0 { *delta } else { 0.0 };
            }
            add_row_gradients::<64>(split_mut(gradient, width)[0], delta, &inputs(pattern));
        }
    }
}
