//! The pattern features. A window is four rows by four columns, and so has eight playing squares. One begins at every
//! second row and column, so they overlap.

use arrayvec::ArrayVec;
use damier_board::{Position, Side};

pub const WINDOWS: usize = 16;
/// The number of pattern tables. Each window has one for positions without kings, and another for positions with a
/// king, where men have other values.
pub const TABLES: usize = 2 * WINDOWS;
const SQUARES: usize = 8;
/// The number of patterns in a table. A pattern index is a number in base 3 with a digit for each square: 1 for an own
/// man, 2 for an enemy man, and 0 for an empty square or a king.
pub const PATTERNS: usize = 3usize.pow(SQUARES as u32);
/// The number of factor features of a table. A pattern's row is the sum of its factors' rows and its residual: an own
/// man on each square, an enemy man on each square, and a constant.
pub const INPUTS: usize = 2 * SQUARES + 1;
/// The distance in a bitboard from one pair of rows to the next. A field of this many bits is also wide enough for any
/// pattern index.
const ROW_PAIR_BITS: u32 = 13;

/// The pattern table of the first window in this position. Window `n` uses the table `n` places after it.
#[inline(always)]
pub fn first_table(position: &Position) -> usize {
    WINDOWS * usize::from(position.kings().any())
}

/// Each window's pattern index, from the perspective of the side to move. The windows are in order from the far left
/// corner, down each strip of four columns.
#[inline(always)]
pub fn pattern_indices(position: &Position) -> [u16; WINDOWS] {
    const BANDS: u64 =
        1 | 1 << ROW_PAIR_BITS | 1 << (2 * ROW_PAIR_BITS) | 1 << (3 * ROW_PAIR_BITS) | 1 << (4 * ROW_PAIR_BITS);
    const SECOND_ROW: u32 = 6;
    const ROWS: u64 = BANDS | BANDS << SECOND_ROW;
    let (own, enemy) = (position.own() - position.kings(), position.enemy() - position.kings());
    let (own, enemy) = if position.turn() == Side::White { (own, enemy) } else { (own.turned(), enemy.turned()) };
    // The base-3 digits of a strip's ten rows are computed at once, each row in its own bits of one word.
    let digits = |square: usize| (own.bits() >> square & ROWS) + 2 * (enemy.bits() >> square & ROWS);
    let mut patterns = [0; WINDOWS];
    for (strip, patterns) in patterns.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let rows = digits(strip) + 3 * digits(strip + 1);
        let bands = (rows & (15 * BANDS)) + 9 * (rows >> SECOND_ROW & (15 * BANDS));
        let windows = bands + 81 * (bands >> ROW_PAIR_BITS);
        for (place, pattern) in (0..).zip(patterns) {
            *pattern = (windows >> (place * ROW_PAIR_BITS)) as u16 % (1 << ROW_PAIR_BITS);
        }
    }
    patterns
}

/// The simple features (see [`INPUTS`]) that make up a pattern, as row numbers among those of all tables.
#[inline(always)]
pub fn inputs(table: usize, pattern: usize) -> ArrayVec<usize, { SQUARES + 1 }> {
    let (mut inputs, mut count, mut digits) = ([table * INPUTS + 2 * SQUARES; SQUARES + 1], 1, pattern);
    for square in 0..SQUARES {
        inputs[count] = table * INPUTS + square + SQUARES * (digits % 3 / 2);
        (count, digits) = (count + usize::from(digits % 3 > 0), digits / 3);
    }
    let mut inputs = ArrayVec::from(inputs);
    inputs.truncate(count);
    inputs
}

#[cfg(test)]
mod tests {
    use damier_board::Square;

    use super::*;

    #[test]
    fn a_pattern_index_has_a_digit_for_each_square_of_its_window() {
        for position in crate::bench::positions() {
            let seen = if position.turn() == Side::White { position } else { position.turned() };
            let digit = |square: Square| {
                let has_man = |side| u16::from((seen.pieces(side) - seen.kings()).contains(square));
                has_man(Side::White) + 2 * has_man(Side::Black)
            };
            for (window, pattern) in (0..).zip(pattern_indices(&position)) {
                let is_inside = |square: &Square| {
                    square.row().wrapping_sub(window % 4 * 2) < 4 && square.column().wrapping_sub(window / 4 * 2) < 4
                };
                let squares = (1..=50).rev().filter_map(Square::from_number).filter(is_inside);
                assert_eq!(pattern, squares.fold(0, |number, square| 3 * number + digit(square)), "{position}");
            }
        }
    }
}
