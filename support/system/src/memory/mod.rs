//! Large tables that threads share.

#[cfg_attr(not(target_family = "wasm"), path = "mapped.rs")]
#[cfg_attr(target_family = "wasm", path = "allocated.rs")]
mod pages;

use std::sync::atomic::Ordering;

pub use pages::{HugePageBox, SharedWords};

impl SharedWords {
    pub fn zero(&mut self) {
        for word in self.words() {
            word.store(0, Ordering::Relaxed);
        }
    }
}

/// Starts loading a value into the cache.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code, reason = "hides the memory latency of large tables")]
pub fn prefetch<T>(value: &T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn prefetch<T>(_value: &T) {}
