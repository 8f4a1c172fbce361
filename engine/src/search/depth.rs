//! How far a node is still to be searched.

use std::ops::{Add, Sub};

/// The plies left before quiescence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(i32);

impl Depth {
    pub const HORIZON: Self = Self(0);
    pub const ONE: Self = Self(1);

    #[inline(always)]
    pub const fn new(plies: i32) -> Self {
        Self(plies)
    }

    #[inline(always)]
    pub const fn plies(self) -> i32 {
        self.0
    }
}

impl Add<i32> for Depth {
    type Output = Self;
    #[inline(always)]
    fn add(self, plies: i32) -> Self {
        Self(self.0 + plies)
    }
}

impl Sub<i32> for Depth {
    type Output = Self;
    #[inline(always)]
    fn sub(self, plies: i32) -> Self {
        Self(self.0 - plies)
    }
}
