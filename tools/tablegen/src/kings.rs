//! Solves the kings' moves within one cell.
//!
//! A cell is a matrix, with a row for each placement of the mover's kings and a column for each of the opponent's. A
//! move leads to the same row in every column, so it is tried on many positions at once. A move onto a piece reaches an
//! illegal entry, which ends its ray. Unresolved values start as draws, and the two sides are swept in turn until
//! nothing changes. A king's streak is part of its placement, so a king at its limit is a row with fewer moves.

use bitvec::vec::BitVec;
use damier_board::{Direction, KingStreak, Side};
use damier_endgame::metric::Metric;
use damier_endgame::placement::Group;
use damier_endgame::value::Value;
use rayon::prelude::*;

use crate::entries::{Placement, Placements};
use crate::unpacked::with_best_cpu;

/// The columns that are swept at once. A side with a king has at least 50 placements.
const LANES: usize = 32;
/// The rows that a thread takes at a time.
const BAND: usize = 512;

/// A move to the row `self.0 / 2`. The lowest bit is set in the first move of each ray.
#[derive(Clone, Copy)]
struct Step(u32);

/// The moves of one side's kings on a board with no other piece.
struct KingMoves {
    steps: Vec<Step>,
    row_starts: Vec<usize>,
}

impl KingMoves {
    fn new(group: Group, placements: &Placements) -> Self {
        let has_streaks = group.streak_count(placements.layout.material) > 1;
        let mut moves = Self { steps: Vec::new(), row_starts: vec![0] };
        for &Placement { pieces: kings, streak } in placements.of_group(group) {
            for king in kings {
                let in_a_row = 1 + streak.filter(|streak| streak.king == king).map_or(0, |streak| streak.moves);
                let others = kings - king.bitboard();
                for direction in Direction::DIAGONALS.into_iter().filter(|_| in_a_row <= KingStreak::LIMIT) {
                    let (mut target, mut is_first) = (king.bitboard().step(direction) - others, true);
                    while let Some(king) = target.first() {
                        let row = if has_streaks {
                            group.rank_with_streak(others | target, Some(KingStreak { king, moves: in_a_row }))
                        } else {
                            group.rank(others | target)
                        };
                        moves.steps.push(Step(2 * row as u32 + u32::from(is_first)));
                        (target, is_first) = (target.step(direction) - others, false);
                    }
                }
            }
            moves.row_starts.push(moves.steps.len());
        }
        moves
    }

    fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    #[inline(always)]
    fn from(&self, row: usize) -> &[Step] {
        &self.steps[self.row_starts[row]..self.row_starts[row + 1]]
    }
}

/// One side's positions while a cell is being solved.
struct SideToMove<'a> {
    moves: &'a KingMoves,
    columns: usize,
    /// The values without the kings' quiet moves.
    base: &'a [u8],
    /// The rows that have an entry whose value a king's move could still improve.
    open_rows: BitVec,
    values: Vec<u8>,
}

impl<'a> SideToMove<'a> {
    fn new(moves: &'a KingMoves, base: &'a [u8]) -> Self {
        let columns = base.len() / moves.rows();
        let has_kings = moves.rows() > 1;
        let is_open = |row: &[u8]| has_kings && row.iter().min() < Some(&Value::BEST.0);
        let values = if has_kings { base.iter().map(|&byte| byte.max(Value::DRAW.0)).collect() } else { base.to_vec() };
        Self { moves, columns, base, open_rows: base.chunks(columns).map(is_open).collect(), values }
    }

    /// Recomputes every open row from the opponent's values. Returns whether any value changed.
    fn sweep(&mut self, opponent: &Self, metric: Metric, move_values: &mut [u8]) -> bool {
        if self.open_rows.not_any() {
            return false;
        }
        transpose(&opponent.values, opponent.columns, move_values);
        for value in move_values.iter_mut() {
            *value = metric.after(false, Value::unflagged(*value)).0;
        }
        let (moves, columns, base, open_rows, move_values) =
            (self.moves, self.columns, self.base, &self.open_rows, &*move_values);
        let sweep_band = |(band, values): (usize, &mut [u8])| {
            with_best_cpu(
                #[inline(always)]
                || {
                    let mut changed = false;
                    for offset in open_rows[band * BAND..][..values.len() / columns].iter_ones() {
                        let row = band * BAND + offset;
                        let (base, values) = (&base[row * columns..], &mut values[offset * columns..][..columns]);
                        changed |= match columns {
                            1 => sweep_row::<1>(moves.from(row), move_values, base, values),
                            _ => sweep_row::<LANES>(moves.from(row), move_values, base, values),
                        };
                    }
                    changed
                },
            )
        };
        let bands = self.values.par_chunks_mut(BAND * columns).enumerate();
        bands.map(sweep_band).reduce(|| false, |one, other| one | other)
    }
}

/// Recomputes a row, `N` columns at a time. The last `N` overlap the previous ones, which avoids a scalar tail loop.
#[inline(always)]
fn sweep_row<const N: usize>(steps: &[Step], move_values: &[u8], base: &[u8], values: &mut [u8]) -> bool {
    let columns = values.len();
    let mut changed = false;
    for column in (0..columns).step_by(N).map(|column| column.min(columns - N)) {
        let (mut best, mut unblocked) = ([0; N], [0; N]);
        best.copy_from_slice(&base[column..][..N]);
        for step in steps {
            let move_values = &move_values[(step.0 / 2) as usize * columns + column..][..N];
            let new_ray = (step.0 as u8 & 1).wrapping_neg();
            for lane in 0..N {
                unblocked[lane] = if move_values[lane] == Value::ILLEGAL.0 { 0 } else { unblocked[lane] | new_ray };
                best[lane] = best[lane].max(move_values[lane] & unblocked[lane]);
            }
        }
        changed |= values[column..][..N] != best;
        values[column..][..N].copy_from_slice(&best);
    }
    changed
}

/// Writes the matrix `from`, which has `columns` columns, to `to` with rows and columns exchanged.
fn transpose(from: &[u8], columns: usize, to: &mut [u8]) {
    let rows = from.len() / columns;
    if rows == 1 || columns == 1 {
        return to.copy_from_slice(from);
    }
    let tiles = |len: usize| (0..len).step_by(8).map(move |start| start.min(len - 8));
    for row in tiles(rows) {
        for column in tiles(columns) {
            let line = |line: usize| bytemuck::pod_read_unaligned(&from[(row + line) * columns + column..][..8]);
            let tile = transposed_tile(std::array::from_fn(|index| u64::from_le(line(index))));
            for (line, bytes) in tile.iter().enumerate() {
                to[(column + line) * rows + row..][..8].copy_from_slice(&bytes.to_le_bytes());
            }
        }
    }
}

/// Transposes 8x8 bytes, by swapping blocks of one, two and then four bytes across the diagonal.
#[inline(always)]
fn transposed_tile(mut lines: [u64; 8]) -> [u64; 8] {
    for (size, mask) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0x0000_0000_ffff_ffff)] {
        for upper in 0..8 {
            if upper & size == 0 {
                let difference = (lines[upper] >> (8 * size) ^ lines[upper | size]) & mask;
                lines[upper] ^= difference << (8 * size);
                lines[upper | size] ^= difference;
            }
        }
    }
    lines
}

pub struct KingSolver {
    white: KingMoves,
    black: KingMoves,
    metric: Metric,
}

impl KingSolver {
    pub fn new(placements: &Placements) -> Self {
        let [white, black] = Side::BOTH.map(Group::kings).map(|group| KingMoves::new(group, placements));
        Self { white, black, metric: placements.layout.material.metric() }
    }

    /// Adds the kings' quiet moves to a cell's values. In both arrays a row is a placement of White's kings.
    pub fn solve(&self, white_to_move: &mut [u8], black_to_move: &mut [u8]) {
        if white_to_move.len() == 1 {
            return;
        }
        let mut scratch = black_to_move.to_vec();
        transpose(&scratch, self.black.rows(), black_to_move);
        let (mut white, mut black) =
            (SideToMove::new(&self.white, white_to_move), SideToMove::new(&self.black, black_to_move));
        white.sweep(&black, self.metric, &mut scratch);
        while black.sweep(&white, self.metric, &mut scratch) && white.sweep(&black, self.metric, &mut scratch) {}
        let (white, black) = (white.values, black.values);
        white_to_move.copy_from_slice(&white);
        transpose(&black, self.white.rows(), black_to_move);
    }
}
