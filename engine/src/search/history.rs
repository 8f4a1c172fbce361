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
const LIMIT: i32 = 8192;

type BySlot = [i16; SLOTS];

/// The counters of one side.
#[derive(bytemuck::Zeroable)]
struct Counters {
    plain: BySlot,
    /// After each last choice of the opponent.
    replies: [BySlot; SLOTS],
    /// After each last choice of our own.
    follow_ups: [BySlot; SLOTS],
    /// By the move and the pieces around its target.
    patterns: [i16; 1 << PATTERN_BITS],
}

pub(super) struct History(Box<[Counters; 2]>);

/// The counters that bear on one node's moves.
pub(super) struct Context<'a> {
    position: Position,
    rows: [&'a BySlot; 3],
    patterns: &'a [i16; 1 << PATTERN_BITS],
}

impl History {
    pub const MAX_MERIT: i32 = 5 * LIMIT;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.0[..]);
    }

    #[inline(always)]
    pub fn at(&self, node: &Node<impl Ruleset>) -> Context<'_> {
        let (side, [theirs, ours]) = (&self.0[node.position.turn() as usize], last_choices(node));
        let rows = [&side.plain, &side.replies[theirs], &side.follow_ups[ours]];
        Context { position: node.position, rows, patterns: &side.patterns }
    }

    /// Rewards the best move, and marks down the others that were tried.
    #[inline(always)]
    pub fn learn(&mut self, node: &Node<impl Ruleset>, best: Move, tried: impl Iterator<Item = Move>, bonus: i32) {
        let (side, [theirs, ours]) = (&mut self.0[node.position.turn() as usize], last_choices(node));
        for mv in tried {
            let change = if mv == best { bonus } else { -bonus };
            let (slot, pattern) = slot_and_pattern(&node.position, mv);
            let (reply, follow_up) = (&mut side.replies[theirs][slot], &mut side.follow_ups[ours][slot]);
            for count in [&mut side.plain[slot], reply, follow_up, &mut side.patterns[pattern]] {
                // The nearer a count is to its limit, the less it moves that way.
                *count += (change - i32::from(*count) * bonus / LIMIT) as i16;
            }
        }
    }
}

impl Context<'_> {
    /// Within [`History::MAX_MERIT`] of zero.
    #[inline(always)]
    pub fn merit(&self, mv: Move) -> i32 {
        let (slot, pattern) = slot_and_pattern(&self.position, mv);
        let [plain, reply, follow_up] = self.rows;
        i32::from(plain[slot])
            + i32::from(reply[slot])
            + i32::from(follow_up[slot])
            + 2 * i32::from(self.patterns[pattern])
    }
}

/// The opponent's, then our own.
#[inline(always)]
fn last_choices(node: &Node<impl Ruleset>) -> [usize; 2] {
    let turn = node.position.turn() as usize;
    [usize::from(node.choices[turn ^ 1].0), usize::from(node.choices[turn].0)]
}

#[inline(always)]
fn slot_and_pattern(position: &Position, mv: Move) -> (usize, usize) {
    let slot = MoveSlot::of(position, mv).0;
    let near = SURROUNDINGS[mv.target().index()];
    let pattern = (position.own().bits() & near ^ u64::from(slot)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        ^ (position.enemy().bits() & near).wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
    (slot.into(), (pattern >> (64 - PATTERN_BITS)) as usize)
}
