//! How often each move has been best in circumstances like the present ones.

use damier_board::{Bitboard, Direction, Move, Position, Ruleset};

use super::node::Node;

/// A move in one byte: its target, and whether a man came from the left or right, a king flew, or it captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveSlot(u8);

impl MoveSlot {
    /// A ghost square's slot.
    pub const NONE: Self = Self(63);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let (origin, target) = (mv.origin().index(), mv.target().index());
        let quiet = if position.kings().contains(mv.origin()) { 2 } else { (origin ^ target) & 1 };
        let kind = if mv.is_capture() { 3 } else { quiet };
        Self((64 * kind + target) as u8)
    }
}

/// For each square, those within two diagonal steps: they decide whether a piece that arrives can be taken, and back.
static SURROUNDINGS: [u64; 64] = {
    const fn spread(set: u64) -> u64 {
        let (mut wider, mut turn) = (set, 0);
        while turn < 4 {
            wider |= Bitboard::from_bits(set).step(Direction::DIAGONALS[turn]).bits();
            turn += 1;
        }
        wider
    }
    let (mut surroundings, mut index) = ([0; 64], 0);
    while index < 64 {
        surroundings[index] = spread(spread(1 << index));
        index += 1;
    }
    surroundings
};

const SLOTS: usize = 256;
const PATTERN_BITS: u32 = 15;
/// The counters of one side: by move, by move after each of the two recent ones, and by move and surroundings.
const BY_RECENT: usize = SLOTS;
const BY_PATTERN: usize = BY_RECENT + 2 * SLOTS * SLOTS;
const COUNTERS: usize = BY_PATTERN + (1 << PATTERN_BITS);
const LIMIT: i32 = 8192;

pub(super) struct History(Box<[[i16; COUNTERS]; 2]>);

impl History {
    pub const MAX_MERIT: i32 = 5 * LIMIT;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    fn counters_of(node: &Node<impl Ruleset>, mv: Move) -> [usize; 4] {
        let position = &node.position;
        let slot = usize::from(MoveSlot::of(position, mv).0);
        let near = SURROUNDINGS[mv.target().index()];
        let pattern = (position.own().bits() & near ^ slot as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ (position.enemy().bits() & near).wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
        let after = |turn: usize| BY_RECENT + (turn * SLOTS + usize::from(node.recent[turn].0)) * SLOTS + slot;
        [slot, after(0), after(1), BY_PATTERN + (pattern >> (64 - PATTERN_BITS)) as usize]
    }

    /// Within [`MAX_MERIT`](Self::MAX_MERIT) of zero.
    #[inline(always)]
    pub fn merit(&self, node: &Node<impl Ruleset>, mv: Move) -> i32 {
        let counters = &self.0[node.position.turn() as usize];
        let [plain, reply, follow_up, pattern] = Self::counters_of(node, mv);
        let count = |index: usize| i32::from(counters[index]);
        count(plain) + count(reply) + count(follow_up) + 2 * count(pattern)
    }

    /// Rewards the best move, and marks down the others that were tried.
    #[inline(always)]
    pub fn learn(&mut self, node: &Node<impl Ruleset>, best: Move, tried: &[Move], bonus: i32) {
        let counters = &mut self.0[node.position.turn() as usize];
        for &mv in tried {
            let change = if mv == best { bonus } else { -bonus };
            for index in Self::counters_of(node, mv) {
                // The nearer a count is to its limit, the less it moves that way.
                counters[index] += (change - i32::from(counters[index]) * bonus / LIMIT) as i16;
            }
        }
    }
}
