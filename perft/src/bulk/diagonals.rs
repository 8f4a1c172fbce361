//! Branchless set-wise operations: the steps, slides and jumps of many pieces at once.

use damier_board::Direction;

/// The bit offset of each direction, ascending. Opposite directions are at mirrored indices.
const OFFSETS: [i32; 4] = [
    Direction::UpLeft.offset(),
    Direction::UpRight.offset(),
    Direction::DownLeft.offset(),
    Direction::DownRight.offset(),
];
/// The bit offset of a step along each of the two diagonal axes.
pub const AXES: [i32; 2] = [Direction::DownLeft.offset(), Direction::DownRight.offset()];

#[inline(always)]
pub fn shift(set: u64, offset: i32) -> u64 {
    if offset < 0 { set >> -offset } else { set << offset }
}

/// A Kogge-Stone fill: the set and all that it reaches over empty squares in one direction, in up to seven steps.
#[inline(always)]
pub fn slide(mut set: u64, empty: u64, step: i32) -> u64 {
    let two_empty = empty & shift(empty, step);
    let four_empty = two_empty & shift(two_empty, 2 * step);
    set |= empty & shift(set, step);
    set |= two_empty & shift(set, 2 * step);
    set | four_empty & shift(set, 4 * step)
}

/// [`Diagonals::new`] with a closure that is always inlined. A call would keep the filters from being vectorised.
macro_rules! by_direction {
    (|$step:ident| $set:expr) => {
        Diagonals::new(
            #[inline(always)]
            |$step| $set,
        )
    };
}
pub(super) use by_direction;

/// One set of squares for each direction.
#[derive(Clone, Copy)]
pub struct Diagonals([u64; 4]);

impl Diagonals {
    /// Calls `set` with each direction's step.
    #[inline(always)]
    pub fn new(set: impl Fn(i32) -> u64) -> Self {
        Self([set(OFFSETS[0]), set(OFFSETS[1]), set(OFFSETS[2]), set(OFFSETS[3])])
    }

    #[inline(always)]
    pub fn along(self, step: i32) -> u64 {
        self.0[usize::from(step > OFFSETS[0]) + usize::from(step > OFFSETS[1]) + usize::from(step > OFFSETS[2])]
    }

    /// The two sets at a right angle to a direction.
    #[inline(always)]
    pub fn across(self, step: i32) -> [u64; 2] {
        let other = AXES[0] + AXES[1] - step.abs();
        [self.along(other), self.along(-other)]
    }

    /// The union of the sets from which a capture can continue in a direction: all but that of the opposite direction.
    #[inline(always)]
    pub fn leading_to(self, step: i32) -> u64 {
        let [left, right] = self.across(step);
        self.along(step) | (left | right)
    }

    #[inline(always)]
    pub fn union(self) -> u64 {
        let [a, b, c, d] = self.0;
        (a | d) | (b | c)
    }

    /// The squares that are in more than one set.
    #[inline(always)]
    pub fn shared(self) -> u64 {
        let [a, b, c, d] = self.0;
        a & d | b & c | (a | d) & (b | c)
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        let [a, b, c, d] = self.0;
        count_both([a, b]).wrapping_add(count_both([c, d]))
    }

    /// These sets if `chosen`, or else the others.
    #[inline(always)]
    pub fn if_else(self, chosen: bool, others: Self) -> Self {
        by_direction!(|step| if chosen { self.along(step) } else { others.along(step) })
    }
}

/// The bits set in both words together. The addition wraps, as an overflow check would be a branch in a debug build.
#[inline(always)]
pub fn count_both([first, second]: [u64; 2]) -> u64 {
    u64::from(first.count_ones()).wrapping_add(second.count_ones().into())
}
