//! Positions as a struct of arrays, so that a loop over them compiles to vector instructions.

use damier_board::{Bitboard, Position, Side, Variant};
use damier_system::cpu::Cpu;

/// A position without its side to move and its variant, which a whole batch shares.
///
/// `kings` may lack an enemy man that has only just reached its crowning row, until [`crowned`](Self::crowned).
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub own: u64,
    pub enemy: u64,
    pub kings: u64,
}

impl Node {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self { own: position.own().bits(), enemy: position.enemy().bits(), kings: position.kings().bits() }
    }

    #[inline(always)]
    pub fn crowned(self, turn: Side) -> Self {
        Self { kings: self.kings | self.enemy & turn.opponent().crowning_row().bits(), ..self }
    }

    #[inline(always)]
    pub fn position(self, turn: Side, variant: Variant) -> Position {
        let (white, black) = if turn == Side::White { (self.own, self.enemy) } else { (self.enemy, self.own) };
        let kings = Bitboard::from_bits(self.crowned(turn).kings);
        Position::new(turn, Bitboard::from_bits(white), Bitboard::from_bits(black), kings)
            .expect("legal moves lead to valid positions")
            .with_variant(variant)
    }

    #[inline(always)]
    pub fn empty(self) -> u64 {
        (self.own | self.enemy) ^ Bitboard::ALL.bits()
    }
}

/// A filter's count of a node's moves. It is valid only if `unresolved` is false.
#[derive(Clone, Copy, Debug)]
pub struct MoveCount {
    pub moves: u64,
    pub unresolved: bool,
}

/// The capacity is small enough for a batch to stay in the L1 cache.
const CAPACITY: usize = 512;
/// A batch that is not full has this many free slots: for 25 men's moves on each axis, and `extend`'s extra writes.
const HEADROOM: usize = 64;
/// The words in the widest vector.
const LANES: usize = 8;
/// A mask has one bit for each node of a chunk.
const CHUNK: usize = u64::BITS as usize;
/// The bit of each node in a mask. Loading it costs less than shifting each lane by its own amount.
static BITS: [u64; CHUNK] = {
    let mut bits = [0; CHUNK];
    let mut place = 0;
    while place < CHUNK {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

#[derive(Clone)]
#[repr(align(64))]
pub struct Batch {
    own: [u64; CAPACITY],
    enemy: [u64; CAPACITY],
    kings: [u64; CAPACITY],
    len: usize,
}

impl Batch {
    pub const EMPTY: Self = Self { own: [0; CAPACITY], enemy: [0; CAPACITY], kings: [0; CAPACITY], len: 0 };

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len > CAPACITY - HEADROOM
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node) {
        self.set(self.len, node);
        self.len += 1;
    }

    /// Adds `node(bit)` for each bit of `set`. It always writes whole blocks and lets the excess be overwritten later,
    /// since that costs less than a mispredicted loop exit.
    #[inline(always)]
    pub fn extend<const BLOCK: usize>(&mut self, mut set: u64, node: impl Fn(u64) -> Node) {
        let mut start = self.len;
        self.len += set.count_ones() as usize;
        loop {
            assert!(start <= CAPACITY - BLOCK);
            for index in start..start + BLOCK {
                self.set(index, node(set & set.wrapping_neg()));
                set &= set.wrapping_sub(1);
            }
            if set == 0 {
                return;
            }
            start += BLOCK;
        }
    }

    /// Sums the move counts of the nodes that `count` resolves, and keeps only the unresolved nodes.
    #[inline(always)]
    pub fn filter(&mut self, cpu: impl Cpu, count: impl Fn(Node) -> MoveCount) -> u64 {
        let (mut sum, mut kept) = (0u64, 0);
        self.pad();
        for start in (0..self.len).step_by(CHUNK) {
            let unresolved = self.mask(
                start,
                #[inline(always)]
                |node| {
                    let count = count(node);
                    sum = sum.wrapping_add(if count.unresolved { 0 } else { count.moves });
                    count.unresolved
                },
            );
            kept = self.keep(cpu, start, unresolved & self.occupied(start), kept);
        }
        self.len = kept;
        sum
    }

    /// Visits the nodes that pass a test, and keeps only the others. Testing a whole chunk first leaves no branch to
    /// mispredict for each node.
    #[inline(always)]
    pub fn extract(&mut self, cpu: impl Cpu, test: impl Fn(Node) -> bool + Copy, mut visit: impl FnMut(Node)) {
        let mut kept = 0;
        for start in (0..self.len).step_by(CHUNK) {
            let passed = self.mask(start, test) & self.occupied(start);
            for place in set_bits(passed) {
                visit(self.get(start + place));
            }
            kept = self.keep(cpu, start, passed ^ self.occupied(start), kept);
        }
        self.len = kept;
    }

    /// Visits every node, and leaves the batch empty.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(Node)) {
        for index in 0..std::mem::take(&mut self.len) {
            visit(self.get(index));
        }
    }

    /// Moves the nodes of `mask`, in the chunk that begins at `start`, to follow the first `kept`. Returns the new count.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "`cpu` is used only on x86-64"))]
    fn keep(&mut self, cpu: impl Cpu, start: usize, mask: u64, mut kept: usize) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = cpu.avx512() {
            for (vector, mask) in (start / LANES..).zip(mask.to_le_bytes()) {
                for words in [&mut self.own, &mut self.enemy, &mut self.kings] {
                    let compressed = compress(cpu, words.as_chunks().0[vector], mask);
                    words[kept..kept + LANES].copy_from_slice(&compressed);
                }
                kept += mask.count_ones() as usize;
            }
            return kept;
        }
        for place in set_bits(mask) {
            self.set(kept, self.get(start + place));
            kept += 1;
        }
        kept
    }

    /// Fills the last vector with empty boards, which have no moves to count.
    #[inline(always)]
    fn pad(&mut self) {
        for index in self.len..self.len + LANES {
            self.set(index, Node { own: 0, enemy: 0, kings: 0 });
        }
    }

    /// A bit for each node of the chunk that begins at `start`.
    #[inline(always)]
    fn occupied(&self, start: usize) -> u64 {
        u64::MAX >> (start + CHUNK).saturating_sub(self.len)
    }

    /// Tests the chunk that begins at `start`, and returns a bit for each node. This is the loop that is vectorised, so
    /// `test` must be inlined and branchless. It tests whole vectors, since a few nodes on their own cost more.
    #[inline(always)]
    fn mask(&self, start: usize, mut test: impl FnMut(Node) -> bool) -> u64 {
        let chunk = start..self.len.next_multiple_of(LANES).min(start + CHUNK);
        let (own, enemy, kings) = (&self.own[chunk.clone()], &self.enemy[chunk.clone()], &self.kings[chunk]);
        let mut mask = 0;
        for (((&own, &enemy), &kings), &bit) in own.iter().zip(enemy).zip(kings).zip(&BITS) {
            mask |= if test(Node { own, enemy, kings }) { bit } else { 0 };
        }
        mask
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Node {
        Node { own: self.own[index], enemy: self.enemy[index], kings: self.kings[index] }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, node: Node) {
        (self.own[index], self.enemy[index], self.kings[index]) = (node.own, node.enemy, node.kings);
    }
}

/// The words whose bits are set in `mask`, in order, and then zeros.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code, reason = "the compiler does not emit `compress` by itself, and it makes perft 4% faster")]
fn compress(_: damier_system::cpu::Avx512, words: [u64; LANES], mask: u8) -> [u64; LANES] {
    // SAFETY: this intrinsic touches no memory and needs only the features that the `Avx512` argument proves.
    bytemuck::cast(unsafe { std::arch::x86_64::_mm512_maskz_compress_epi64(mask, bytemuck::cast(words)) })
}

/// The indices of the set bits, ascending.
#[inline(always)]
fn set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = (set != 0).then_some(set.trailing_zeros() as usize);
            set &= set.wrapping_sub(1);
            place
        },
    )
}
