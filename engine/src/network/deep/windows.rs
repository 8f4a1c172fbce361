//! Windows of four rows by four columns, which begin at every second row and column.

use arrayvec::ArrayVec;
use damier_board::{Position, Side};

pub const WINDOWS: usize = 16;
/// Each window has a table for positions of men alone, and another for those with a king, where men count differently.
pub const TABLES: usize = 2 * WINDOWS;
const SQUARES: usize = 8;
/// A filling is a number in base 3 with a digit for each square: 1 for an own man, and 2 for an enemy's.
pub const FILLINGS: usize = 3usize.pow(SQUARES as u32);
/// An own man on each square, an enemy's on each, and a constant.
pub const INPUTS: usize = 2 * SQUARES + 1;
/// Bits from one pair of rows to the next. They also hold any filling.
const BAND: u32 = 13;

/// The first window's table. The others' follow.
#[inline(always)]
pub fn first_table(position: &Position) -> usize {
    WINDOWS * usize::from(position.kings().any())
}

/// Each window's filling, as the side to move sees it: from the far left, down each strip of columns.
#[inline(always)]
pub fn fillings(position: &Position) -> [u16; WINDOWS] {
    const BANDS: u64 = 1 | 1 << BAND | 1 << (2 * BAND) | 1 << (3 * BAND) | 1 << (4 * BAND);
    const SECOND_ROW: u32 = 6;
    const ROWS: u64 = BANDS | BANDS << SECOND_ROW;
    let (own, enemy) = (position.own() - position.kings(), position.enemy() - position.kings());
    let (own, enemy) = if position.turn() == Side::White { (own, enemy) } else { (own.turned(), enemy.turned()) };
    // All ten rows of a strip are worked out at once, each in its own bits.
    let digits = |square: usize| (own.bits() >> square & ROWS) + 2 * (enemy.bits() >> square & ROWS);
    let mut fillings = [0; WINDOWS];
    for (strip, fillings) in fillings.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let rows = digits(strip) + 3 * digits(strip + 1);
        let bands = (rows & (15 * BANDS)) + 9 * (rows >> SECOND_ROW & (15 * BANDS));
        let windows = bands + 81 * (bands >> BAND);
        for (place, filling) in (0..).zip(fillings) {
            *filling = (windows >> (place * BAND)) as u16 % (1 << BAND);
        }
    }
    fillings
}

/// The inputs that a filling has, numbered among those of all tables.
#[inline(always)]
pub fn inputs(table: usize, filling: usize) -> ArrayVec<usize, { SQUARES + 1 }> {
    let (mut inputs, mut count, mut digits) = ([table * INPUTS + 2 * SQUARES; SQUARES + 1], 1, filling);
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
    fn a_filling_has_a_digit_for_each_square_of_its_window() {
        for position in crate::bench::positions() {
            let seen = if position.turn() == Side::White { position } else { position.turned() };
            let digit = |square: Square| {
                let has_man = |side| u16::from((seen.pieces(side) - seen.kings()).contains(square));
                has_man(Side::White) + 2 * has_man(Side::Black)
            };
            for (window, filling) in (0..).zip(fillings(&position)) {
                let is_inside = |square: &Square| {
                    square.row().wrapping_sub(window % 4 * 2) < 4 && square.column().wrapping_sub(window / 4 * 2) < 4
                };
                let squares = (1..=50).rev().filter_map(Square::from_number).filter(is_inside);
                assert_eq!(filling, squares.fold(0, |number, square| 3 * number + digit(square)), "{position}");
            }
        }
    }
}
