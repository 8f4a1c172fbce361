//! Plain allocations, for WebAssembly, which has no pages to map.

use std::io;
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;

/// Atomic words that start at zero.
#[derive(Debug)]
pub struct SharedWords(Vec<AtomicU64>);

impl SharedWords {
    pub fn zeroed(words: usize) -> io::Result<Self> {
        let mut table = Vec::new();
        table.try_reserve_exact(words)?;
        table.resize_with(words, AtomicU64::default);
        Ok(Self(table))
    }

    #[inline(always)]
    pub fn words(&self) -> &[AtomicU64] {
        &self.0
    }
}

#[derive(Debug)]
pub struct HugePageBox<T>(Box<T>);

impl<T: Pod> HugePageBox<T> {
    pub fn zeroed() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn get(&self) -> &T {
        &self.0
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
