//! The history heuristic: main, counter-move and follow-up history, and a table indexed by the pieces around the move's
//! target.

use damier_board::{Bitboard, Direction, Move, Position, Ruleset};

use super::node::Node;

/// A move in one byte: its target, and its kind: a man's move from the left or from the right, a king's move, or a
/// capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveIndex(u8);

impl MoveIndex {
    /// No move has this index, since bit 63 is not a square.
    pub const NONE: Self = Self(63);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let (origin, target) = (mv.origin().index(), mv.target().index());
        let quiet = if position.kings().contains(mv.origin()) { 2 } else { (origin ^ target) & 1 };
        let kind = if mv.is_capture() { 3 } else { quiet };
        Self((64 * kind + target) as u8)
    }
}

/// For each square, those within two diagonal steps: they decide whether a piece that arrives can be captured,
/// and whether its side can then recapture.
static SURROUNDINGS: [u64; 64] = {
    const fn spread(set: u64) -> u64 {
        let (mut wider, mut direction) = (set, 0);
        while direction < 4 {
            wider |= Bitboard::from_bits(set).step(Direction::DIAGONALS[direction]).bits();
            direction += 1;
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

const MOVE_INDICES: usize = 256;
const PATTERN_BITS: u32 = 15;
const LIMIT: i32 = 8192;

type ByMove = [i16; MOVE_INDICES];

/// The history tables of one side.
#[derive(bytemuck::Zeroable)]
struct Tables {
    main: ByMove,
    /// By the opponent's last quiet move, and then the move.
    counter_moves: [ByMove; MOVE_INDICES],
    /// By our own last quiet move, and then the move.
    follow_ups: [ByMove; MOVE_INDICES],
    /// By the move and the pieces around its target.
    patterns: [i16; 1 << PATTERN_BITS],
}

pub(super) struct History(Box<[Tables; 2]>);

/// The parts of the tables that score one node's moves.
pub(super) struct NodeHistory<'a> {
    position: Position,
    rows: [&'a ByMove; 3],
    patterns: &'a [i16; 1 << PATTERN_BITS],
}

impl History {
    pub const MAX_SCORE: i32 = 5 * LIMIT;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.0[..]);
    }

    #[inline(always)]
    pub fn at(&self, node: &Node<impl Ruleset>) -> NodeHistory<'_> {
        let (side, [theirs, ours]) = (&self.0[node.position.turn() as usize], last_move_indices(node));
        let rows = [&side.main, &side.counter_moves[theirs], &side.follow_ups[ours]];
        NodeHistory { position: node.position, rows, patterns: &side.patterns }
    }

    /// Gives the best move a bonus, and the others that were tried a malus.
    #[inline(always)]
    pub fn update(&mut self, node: &Node<impl Ruleset>, best: Move, tried: impl Iterator<Item = Move>, bonus: i32) {
        let (side, [theirs, ours]) = (&mut self.0[node.position.turn() as usize], last_move_indices(node));
        for mv in tried {
            let change = if mv == best { bonus } else { -bonus };
            let (index, pattern) = move_and_pattern_index(&node.position, mv);
            let (counter_move, follow_up) = (&mut side.counter_moves[theirs][index], &mut side.follow_ups[ours][index]);
            for entry in [&mut side.main[index], counter_move, follow_up, &mut side.patterns[pattern]] {
                // History gravity: the nearer a count is to its limit, the less it moves that way.
                *entry += (change - i32::from(*entry) * bonus / LIMIT) as i16;
            }
        }
    }
}

impl NodeHistory<'_> {
    /// Within [`History::MAX_SCORE`] of zero.
    #[inline(always)]
    pub fn score(&self, mv: Move) -> i32 {
        let (index, pattern) = move_and_pattern_index(&self.position, mv);
        let [main, counter_move, follow_up] = self.rows;
        i32::from(main[index])
            + i32::from(counter_move[index])
            + i32::from(follow_up[index])
            + 2 * i32::from(self.patterns[pattern])
    }
}

/// The index of the opponent's last quiet move, then that of our own.
#[inline(always)]
fn last_move_indices(node: &Node<impl Ruleset>) -> [usize; 2] {
    let turn = node.position.turn() as usize;
    [usize::from(node.last_quiet_moves[turn ^ 1].0), usize::from(node.last_quiet_moves[turn].0)]
}

#[inline(always)]
fn move_and_pattern_index(position: &Position, mv: Move) -> (usize, usize) {
    let index = MoveIndex::of(position, mv).0;
    let near = SURROUNDINGS[mv.target().index()];
    let pattern = (position.own().bits() & near ^ u64::from(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        ^ (position.enemy().bits() & near).wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
    (index.into(), (pattern >> (64 - PATTERN_BITS)) as usize)
}
