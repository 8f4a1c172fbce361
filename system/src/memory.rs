//! Large tables that threads share.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

/// Atomic words that start at zero, aligned to a page. The system provides each page at its first use, so a large
/// table costs nothing at start-up, and a size that cannot be had is an error, not an abort.
#[derive(Debug)]
#[cfg(not(target_family = "wasm"))]
pub struct SharedWords(memmap2::MmapRaw);

#[cfg(not(target_family = "wasm"))]
impl SharedWords {
    pub fn zeroed(words: usize) -> io::Result<Self> {
        let bytes = words.checked_mul(size_of::<AtomicU64>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = memmap2::MmapMut::map_anon(bytes)?;
        // Huge pages spare most misses of the address cache. They are only a hint, so a refusal is no fault.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map.into()))
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "mapped pages are lazy, aligned and can be huge; a Vec is none of these")]
    pub fn words(&self) -> &[AtomicU64] {
        #[expect(clippy::cast_ptr_alignment, reason = "a mapping starts on a page")]
        let first = self.0.as_mut_ptr().cast::<AtomicU64>();
        // SAFETY: the mapping is private, writable, initialised to zero, lives as long as `self`, and is only ever
        // reached through these atomics.
        unsafe { std::slice::from_raw_parts(first, self.0.len() / size_of::<AtomicU64>()) }
    }
}

/// Atomic words that start at zero. WebAssembly has no pages to map.
#[derive(Debug)]
#[cfg(target_family = "wasm")]
pub struct SharedWords(Vec<AtomicU64>);

#[cfg(target_family = "wasm")]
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
