//! The network's arithmetic in plain Rust. It defines the numbers that every other path must give.

use super::evaluator::Change;
use super::inputs::FEATURE_SLOTS;
use super::{BLOCK, Block, INPUT_SCALE};

#[inline(always)]
pub(super) fn propagate(sum: &mut Block, rows: &[Block; FEATURE_SLOTS], changes: &[Change], weights: &Block) -> i32 {
    for &[added, removed] in changes {
        let (added, removed) = (&rows[usize::from(added)].0, &rows[usize::from(removed)].0);
        for unit in 0..BLOCK {
            sum.0[unit] = sum.0[unit].wrapping_add(added[unit]).wrapping_sub(removed[unit]);
        }
    }
    sum.0.iter().zip(&weights.0).fold(0i32, |total, (&value, &weight)| {
        let active = value.clamp(0, INPUT_SCALE as i16);
        total.wrapping_add(i32::from(active.wrapping_mul(weight)) * i32::from(active))
    })
}
