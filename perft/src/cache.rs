//! The hash table of subtree counts, shared by all threads. An entry holds its whole position, so a hit is never wrong.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use damier_board::{Position, Side, Variant};
use damier_system::memory::{SharedWords, prefetch};

/// The pieces of the side to move (with that side in the top bit), the enemy's, the kings, and `count << 7 | depth`.
/// The sets' padding bits hold the variant and king streaks. An all-zero entry has depth 0, which is never probed.
type Entry = [u64; 4];
/// One cache line: a depth-preferred entry and an always-replace entry.
type Bucket = [Entry; 2];

const BUCKET_WORDS: usize = size_of::<Bucket>() / size_of::<u64>();
const DEPTH_BITS: u32 = 7;
const DEPTH_MASK: u64 = (1 << DEPTH_BITS) - 1;
const _: () = assert!(crate::MAX_DEPTH as u64 <= DEPTH_MASK);
/// The value of a bucket's first word while a thread has it locked. No bitboard has all bits set.
const BUSY: u64 = u64::MAX;

pub struct Cache(SharedWords);

impl Cache {
    pub fn new(bytes: usize) -> io::Result<Self> {
        SharedWords::zeroed((bytes / size_of::<Bucket>()).max(1) * BUCKET_WORDS).map(Self)
    }

    pub fn prefetch(&self, position: &Position, depth: u32) {
        prefetch(&self.words(position, depth)[0]);
    }

    pub fn get(&self, position: &Position, depth: u32) -> Option<u64> {
        let wanted = entry(position, depth, 0);
        let bucket = self.with_bucket(position, depth, |bucket| *bucket)?;
        let found =
            bucket.into_iter().find(|&[own, enemy, kings, last]| [own, enemy, kings, last & DEPTH_MASK] == wanted)?;
        Some(found[3] >> DEPTH_BITS)
    }

    /// A count too large to share a word with its depth is not stored. That costs little, as the total soon overflows.
    pub fn put(&self, position: &Position, depth: u32, count: u64) {
        if count.leading_zeros() < DEPTH_BITS {
            return;
        }
        let new = entry(position, depth, count);
        self.with_bucket(position, depth, |bucket| {
            let deepest = bucket[0];
            *bucket = if u64::from(depth) >= deepest[3] & DEPTH_MASK { [new, deepest] } else { [deepest, new] };
        });
    }

    /// Runs `work` with the bucket locked. It gives up if another thread has the lock, as a miss costs less.
    #[inline]
    fn with_bucket<R>(&self, position: &Position, depth: u32, work: impl FnOnce(&mut Bucket) -> R) -> Option<R> {
        let words = self.words(position, depth);
        let first = words[0].swap(BUSY, Ordering::Acquire);
        if first == BUSY {
            return None;
        }
        let mut bucket = Bucket::default();
        for (copy, word) in bucket.as_flattened_mut().iter_mut().zip(words) {
            *copy = word.load(Ordering::Relaxed);
        }
        bucket[0][0] = first;
        let result = work(&mut bucket);
        for (&copy, word) in bucket.as_flattened().iter().zip(words).skip(1) {
            word.store(copy, Ordering::Relaxed);
        }
        words[0].store(bucket[0][0], Ordering::Release);
        Some(result)
    }

    #[inline]
    fn words(&self, position: &Position, depth: u32) -> &[AtomicU64; BUCKET_WORDS] {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mix = |hash: u64, word: u64| (hash.rotate_left(32) ^ word).wrapping_mul(GOLDEN_RATIO);
        let hash = entry(position, depth, 0).into_iter().fold(0, mix);
        let (buckets, _) = self.0.words().as_chunks();
        &buckets[((u128::from(hash) * buckets.len() as u128) >> u64::BITS) as usize]
    }
}

#[inline]
fn entry(position: &Position, depth: u32, count: u64) -> Entry {
    let turn = u64::from(position.turn() == Side::Black) << 63;
    let mut sets = [position.own().bits() | turn, position.enemy().bits(), position.kings().bits()];
    if position.variant() != Variant::Normal {
        let streak =
            |side| position.king_streak(side).map_or(0, |it| u64::from(it.moves) << 6 | it.king.index() as u64);
        for (set, byte) in sets.iter_mut().zip([position.variant() as u64, streak(Side::White), streak(Side::Black)]) {
            *set |= in_padding_bits(byte);
        }
    }
    [sets[0], sets[1], sets[2], count << DEPTH_BITS | u64::from(depth)]
}

/// Spreads a byte over padding bits: two bits at the end of each of the first four pairs of rows.
#[inline]
fn in_padding_bits(byte: u64) -> u64 {
    (0..4).fold(0, |bits, pair| bits | (byte >> (2 * pair) & 3) << (13 * pair + 11))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_bucket() -> Cache {
        Cache::new(size_of::<Bucket>()).unwrap()
    }

    #[test]
    fn only_the_same_position_and_depth_hit() {
        let (cache, position) = (one_bucket(), "W:W32,K47:B19".parse().unwrap());
        cache.put(&position, 5, 1234);
        assert_eq!(cache.get(&position, 5), Some(1234));
        assert_eq!(cache.get(&position, 4), None);
        for other in ["B:W32,K47:B19", "B:W19:B32,K47", "W:W32,47:B19", "W:W33,K47:B19", "W:W32,K47:B18"] {
            assert_eq!(cache.get(&other.parse().unwrap(), 5), None, "{other}");
        }
    }

    #[test]
    fn another_variant_or_streak_misses() {
        let read = |streaks| Position::from_fen(&format!("W:W32,K47,K48:B19,K5:{streaks}"), Variant::Frisian).unwrap();
        let (cache, position) = (one_bucket(), read("+105+247"));
        cache.put(&position, 5, 1234);
        cache.put(&Variant::Killer.start(), 4, 99);
        assert_eq!(cache.get(&position, 5), Some(1234));
        for other in ["+0+247", "+105+0", "+205+247", "+105+347", "+105+248"] {
            assert_eq!(cache.get(&read(other), 5), None, "{other}");
        }
        let hits = Variant::ALL.iter().filter(|variant| cache.get(&variant.start(), 4).is_some());
        assert_eq!(hits.collect::<Vec<_>>(), [&Variant::Killer]);
    }

    #[test]
    fn a_bucket_keeps_the_deepest_and_the_latest() {
        let cache = one_bucket();
        for depth in [4, 9, 5, 6] {
            cache.put(&Position::START, depth, depth.into());
        }
        assert_eq!([4, 9, 5, 6].map(|depth| cache.get(&Position::START, depth)), [None, Some(9), None, Some(6)]);
    }

    #[test]
    fn a_count_too_large_to_hold_is_left_out() {
        let cache = one_bucket();
        cache.put(&Position::START, 30, 1 << 57);
        cache.put(&Position::START, 29, (1 << 57) - 1);
        assert_eq!([30, 29].map(|depth| cache.get(&Position::START, depth)), [None, Some((1 << 57) - 1)]);
    }

    #[test]
    fn threads_on_one_bucket_never_read_a_mixed_entry() {
        let cache = one_bucket();
        std::thread::scope(|scope| {
            for (count, fen) in [(1, "W:W32:B19"), (2, "W:W32:B18"), (3, "W:W33:B19"), (4, "W:W33:B18")] {
                let (cache, position) = (&cache, fen.parse().unwrap());
                scope.spawn(move || {
                    for _ in 0..200_000 {
                        cache.put(&position, 5, count);
                        assert_eq!(cache.get(&position, 5).unwrap_or(count), count);
                    }
                });
            }
        });
    }
}
