//! Anonymous memory maps, whose pages the system allocates at their first use.

use std::alloc::{Layout, handle_alloc_error};
use std::io;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::{MmapMut, MmapRaw};

fn zeros(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Huge pages avoid most TLB misses. They are only a hint, so an error is ignored.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Atomic words that start at zero, aligned to a page. A large table costs nothing at start-up, and a failed allocation
/// is an error, not an abort.
#[derive(Debug)]
pub struct SharedWords(MmapRaw);

impl SharedWords {
    pub fn zeroed(words: usize) -> io::Result<Self> {
        Ok(Self(zeros(words.checked_mul(size_of::<AtomicU64>()).ok_or(io::ErrorKind::OutOfMemory)?)?.into()))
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

/// A box, on huge pages where possible, for a value of megabytes that is read at random.
#[derive(Debug)]
pub struct HugePageBox<T>(MmapMut, PhantomData<T>);

impl<T: Pod> HugePageBox<T> {
    pub fn zeroed() -> Self {
        Self(zeros(size_of::<T>()).unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>())), PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> &T {
        bytemuck::from_bytes(&self.0)
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut self.0)
    }
}
