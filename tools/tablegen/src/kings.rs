//! Solves the kings' moves within one cell.
//!
//! A cell is a matrix, with a row for each placement of the mover's kings and a column for each of the opponent's. A
//! move leads from one row to another in every column alike, so it is tried on many positions at once. A move onto a
//! piece finds no position there, which ends its ray. All open values start as draws, and the two sides are swept in
//! turn until nothing changes. A king's streak is part of its placement, so a barred king is a row with fewer moves.

use bitvec::vec::BitVec;
use damier_board::{Direction, KingStreak, Side};
use damier_endgame::clock::Clock;
use damier_endgame::placement::Group;
use damier_endgame::value::Value;
use rayon::prelude::*;

use crate::entries::{Placement, Placements};
use crate::unpacked::at_best_level;

/// The columns that are swept at once. A side with a king has at least 50 placements.
const LANES: usize = 32;
/// The rows that a thread takes at a time.
const BAND: usize = 512;

/// A move to the row `self.0 / 2`. The lowest bit is set in the first move of each ray.
#[derive(Clone, Copy)]
struct Step(u32);

/// The moves of one side's kings on a board with no other piece.
struct Moves {
    steps: Vec<Step>,
    row_starts: Vec<usize>,
}

impl Moves {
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
    moves: &'a Moves,
    columns: usize,
    /// The values without the kings' quiet moves.
    floor: &'a [u8],
    /// The rows in which a king's move could still raise something.
    open_rows: BitVec,
    values: Vec<u8>,
}

impl<'a> SideToMove<'a> {
    fn new(moves: &'a Moves, floor: &'a [u8]) -> Self {
        let columns = floor.len() / moves.rows();
        let has_kings = moves.rows() > 1;
        let is_open = |row: &[u8]| has_kings && row.iter().min() < Some(&Value::BEST.0);
        let values =
            if has_kings { floor.iter().map(|&byte| byte.max(Value::DRAW.0)).collect() } else { floor.to_vec() };
        Self { moves, columns, floor, open_rows: floor.chunks(columns).map(is_open).collect(), values }
    }

    /// Derives every open row from the opponent's values. Returns whether any value changed.
    fn sweep(&mut self, opponent: &Self, clock: Clock, offers: &mut [u8]) -> bool {
        if self.open_rows.not_any() {
            return false;
        }
        transpose(&opponent.values, opponent.columns, offers);
        for offer in offers.iter_mut() {
            *offer = clock.after(false, Value::unmarked(*offer)).0;
        }
        let (moves, columns, floor, open_rows, offers) =
            (self.moves, self.columns, self.floor, &self.open_rows, &*offers);
        let sweep_band = |(band, values): (usize, &mut [u8])| {
            at_best_level(
                #[inline(always)]
                || {
                    let mut changed = false;
                    for offset in open_rows[band * BAND..][..values.len() / columns].iter_ones() {
                        let row = band * BAND + offset;
                        let (floor, values) = (&floor[row * columns..], &mut values[offset * columns..][..columns]);
                        changed |= match columns {
                            1 => sweep_row::<1>(moves.from(row), offers, floor, values),
                            _ => sweep_row::<LANES>(moves.from(row), offers, floor, values),
                        };
                    }
                    changed
                },
            )
        };
        self.values
            .par_chunks_mut(BAND * columns)
            .enumerate()
            .map(sweep_band)
            .reduce(|| false, |one, other| one | other)
    }
}

/// The last lanes overlap those before, which spares a slow tail.
#[inline(always)]
fn sweep_row<const N: usize>(steps: &[Step], offers: &[u8], floor: &[u8], values: &mut [u8]) -> bool {
    let columns = values.len();
    let mut changed = false;
    for column in (0..columns).step_by(N).map(|column| column.min(columns - N)) {
        let (mut best, mut in_sight) = ([0; N], [0; N]);
        best.copy_from_slice(&floor[column..][..N]);
        for step in steps {
            let offers = &offers[(step.0 / 2) as usize * columns + column..][..N];
            let new_ray = (step.0 as u8 & 1).wrapping_neg();
            for lane in 0..N {
                in_sight[lane] = if offers[lane] == Value::NONE.0 { 0 } else { in_sight[lane] | new_ray };
                best[lane] = best[lane].max(offers[lane] & in_sight[lane]);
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

/// Exchanges blocks of one, two and then four bytes across the diagonal.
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
    white: Moves,
    black: Moves,
    clock: Clock,
}

impl KingSolver {
    pub fn new(placements: &Placements) -> Self {
        let [white, black] = Side::BOTH.map(Group::kings).map(|group| Moves::new(group, placements));
        Self { white, black, clock: placements.layout.material.clock() }
    }

    /// Raises the values of a cell by its kings' moves. Both sides' entries have a row for White's kings.
    pub fn solve(&self, white_to_move: &mut [u8], black_to_move: &mut [u8]) {
        if white_to_move.len() == 1 {
            return;
        }
        let mut scratch = black_to_move.to_vec();
        transpose(&scratch, self.black.rows(), black_to_move);
        let (mut white, mut black) =
            (SideToMove::new(&self.white, white_to_move), SideToMove::new(&self.black, black_to_move));
        white.sweep(&black, self.clock, &mut scratch);
        while black.sweep(&white, self.clock, &mut scratch) && white.sweep(&black, self.clock, &mut scratch) {}
        let (white, black) = (white.values, black.values);
        white_to_move.copy_from_slice(&white);
        transpose(&black, self.white.rows(), black_to_move);
    }
}
