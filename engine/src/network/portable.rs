//! The network's arithmetic in plain Rust. It defines the numbers that every other path must give.

use super::evaluator::Step;
use super::{BLOCK, Block, INPUT_SCALE, Slice};

#[inline(always)]
pub(super) fn propagate(slices: &[Slice], sums: &mut [[Block; 2]], step: Step) -> i32 {
    let mut total = 0i32;
    for (slice, sums) in slices.iter().zip(sums) {
        for (view, Block(sum)) in sums.iter_mut().enumerate() {
            for change in step.changes {
                let [added, removed] = change[view].map(|slot| &slice.inputs[usize::from(slot)].0);
                for unit in 0..BLOCK {
                    sum[unit] = sum[unit].wrapping_add(added[unit]).wrapping_sub(removed[unit]);
                }
            }
            for (&value, &weight) in sum.iter().zip(&slice.outputs[step.output][view ^ step.turn].0) {
                let active = value.clamp(0, INPUT_SCALE as i16);
                total = total.wrapping_add(i32::from(active.wrapping_mul(weight)) * i32::from(active));
            }
        }
    }
    total
}
