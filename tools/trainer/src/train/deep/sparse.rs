//! Products of a matrix and a sparse vector, and their backward pass. There, `delta` is the derivative of the loss with
//! respect to the product.

use wide::{CmpGt, f32x8};

/// An entry of a sparse vector: the row of the matrix that it multiplies, and its value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SparseEntry {
    pub row: u32,
    pub factor: f32,
}

impl SparseEntry {
    #[inline(always)]
    pub fn one_hot(row: usize) -> Self {
        Self { row: row as u32, factor: 1.0 }
    }
}

/// Adds each term's row of `matrix`, times its factor, to `sums`. It works on `LANES` columns at a time, which should
/// be as many as fit in registers.
#[inline(always)]
pub(super) fn add_rows<const LANES: usize>(sums: &mut [f32], matrix: &[f32], terms: &[SparseEntry]) {
    let (sums, matrix) = (sums.as_chunks_mut::<LANES>().0, matrix.as_chunks::<LANES>().0);
    let blocks = sums.len();
    for (block, sums) in sums.iter_mut().enumerate() {
        let mut totals = *sums;
        for term in terms {
            let row = &matrix[term.row as usize * blocks + block];
            for lane in 0..LANES {
                totals[lane] += term.factor * row[lane];
            }
        }
        *sums = totals;
    }
}

/// Calls `visit` with the index and value of each positive number. The length must be a multiple of 64.
#[inline(always)]
pub(super) fn for_each_positive(values: &[f32], mut visit: impl FnMut(usize, f32)) {
    for (number, values) in values.as_chunks::<64>().0.iter().enumerate() {
        let mut positive = 0;
        for (place, &eight) in values.as_chunks::<8>().0.iter().enumerate() {
            positive |= u64::from(f32x8::from(eight).simd_gt(f32x8::ZERO).to_bitmask()) << (8 * place);
        }
        while positive != 0 {
            let place = positive.trailing_zeros() as usize;
            visit(64 * number + place, values[place]);
            positive &= positive - 1;
        }
    }
}

/// The backward pass of [`add_rows`] for the matrix: adds the gradient of each term's row to `gradient`.
#[inline(always)]
pub(super) fn add_row_gradients<const LANES: usize>(gradient: &mut [f32], delta: &[f32], terms: &[SparseEntry]) {
    let (gradient, delta) = (gradient.as_chunks_mut::<LANES>().0, delta.as_chunks::<LANES>().0);
    for (block, &block_delta) in delta.iter().enumerate() {
        for term in terms {
            let row = &mut gradient[term.row as usize * delta.len() + block];
            for lane in 0..LANES {
                row[lane] += term.factor * block_delta[lane];
            }
        }
    }
}

/// The backward pass of [`add_rows`] for the vector: the derivative of the loss with respect to a term's factor.
#[inline(always)]
pub(super) fn factor_gradient(matrix: &[f32], delta: &[f32], term: SparseEntry) -> f32 {
    dot(delta, &matrix[term.row as usize * delta.len()..][..delta.len()])
}

/// The dot product of two vectors. The shorter one's length must be a multiple of 32.
#[inline(always)]
pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut totals = [0.0; 16];
    for (left, right) in left.as_chunks::<32>().0.iter().zip(right.as_chunks::<32>().0) {
        for lane in 0..16 {
            totals[lane] += left[lane] * right[lane] + left[16 + lane] * right[16 + lane];
        }
    }
    let [low, high]: [f32x8; 2] = bytemuck::cast(totals);
    (low + high).reduce_add()
}
