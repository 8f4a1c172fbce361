//! A position as the database replays it, and what can be looked for in one.

use std::str::FromStr;

use damier_board::signs::is_dash;
use damier_board::{Bitboard, Position, Side};

use crate::Error;

/// A set of squares, with square N as bit N - 1. Such sets are stored, so they do not follow `Bitboard`'s layout.
pub type Squares = u64;

pub fn squares_of(set: Bitboard) -> Squares {
    set.into_iter().fold(0, |squares, square| squares | 1 << (square.number() - 1))
}

/// The squares as the other player sees them.
pub const fn turned(squares: Squares) -> Squares {
    squares.reverse_bits() >> 14
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub white: Squares,
    pub black: Squares,
    pub kings: Squares,
    pub turn: Side,
}

impl Board {
    pub fn of(position: &Position) -> Self {
        let [white, black] = Side::BOTH.map(|side| squares_of(position.pieces(side)));
        Self { white, black, kings: squares_of(position.kings()), turn: position.turn() }
    }

    pub fn pieces(&self) -> u32 {
        (self.white | self.black).count_ones()
    }
}

/// Men, kings and empty squares that must all be there, whatever stands elsewhere. It parses from
/// `W27,28,K32:B16-17:E22`, perhaps after the side to move as in a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    white: Squares,
    black: Squares,
    kings: Squares,
    empty: Squares,
    turn: Option<Side>,
}

impl Pattern {
    #[inline]
    pub(crate) fn is_on(&self, board: &Board) -> bool {
        let wrong_rank = (board.kings ^ self.kings) & (self.white | self.black);
        let wrong = self.white & !board.white | self.black & !board.black | self.empty & (board.white | board.black);
        wrong | wrong_rank == 0 && self.turn.is_none_or(|turn| turn == board.turn)
    }

    pub(crate) fn pieces(&self) -> u32 {
        (self.white | self.black).count_ones()
    }

    pub(crate) fn reversed(&self) -> Self {
        let [black, white, kings, empty] = [self.white, self.black, self.kings, self.empty].map(turned);
        Self { white, black, kings, empty, turn: self.turn.map(Side::opponent) }
    }

    fn add(&mut self, letter: char, item: &str) -> Result<(), String> {
        let (range, is_king) = item.strip_prefix('K').filter(|_| letter != 'E').map_or((item, false), |it| (it, true));
        let (first, last) = range.split_once(is_dash).unwrap_or((range, range));
        let square = |text: &str| text.parse().ok().filter(|number| (1..=50).contains(number));
        let numbers = square(first).zip(square(last)).filter(|(first, last): &(u32, u32)| first <= last);
        let (first, last) = numbers.ok_or_else(|| format!("\"{item}\" is not a square from 1 to 50, or a range"))?;
        let squares: Squares = (1 << last) - (1 << (first - 1));
        if let twice @ 1.. = squares & (self.white | self.black | self.empty) {
            return Err(format!("square {} is listed twice", twice.trailing_zeros() + 1));
        }
        *match letter {
            'W' => &mut self.white,
            'B' => &mut self.black,
            _ => &mut self.empty,
        } |= squares;
        self.kings |= if is_king { squares } else { 0 };
        Ok(())
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refusal = |cause| Error::Unreadable(format!("{cause}: a pattern is written as W27,28,K32:B16,21:E22"));
        let text = text.to_ascii_uppercase().replace(char::is_whitespace, "");
        let text = text.trim_end_matches('.');
        let turn = [("W:", Side::White), ("B:", Side::Black)].into_iter().find(|(start, _)| text.starts_with(start));
        let mut pattern = Self { white: 0, black: 0, kings: 0, empty: 0, turn: turn.map(|(_, side)| side) };
        for list in text.split(':').filter(|list| !list.is_empty()) {
            let letter = list.chars().next().filter(|letter| "WBE".contains(*letter));
            let letter = letter.ok_or_else(|| refusal(format!("\"{list}\" does not begin with W, B or E")))?;
            let mut items = list[1..].split(',').filter(|item| !item.is_empty());
            items.try_for_each(|item| pattern.add(letter, item)).map_err(refusal)?;
        }
        let is_empty = pattern.pieces() == 0 && pattern.empty == 0;
        if is_empty { Err(refusal("no square is named".to_owned())) } else { Ok(pattern) }
    }
}

/// The pieces of an ending. It parses from four digits: White's kings and men, and then Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material([u32; 4]);

impl Material {
    pub(crate) fn is_on(&self, Board { white, black, kings, .. }: &Board) -> bool {
        [white & kings, white & !kings, black & kings, black & !kings].map(u64::count_ones) == self.0
    }

    pub(crate) fn pieces(&self) -> u32 {
        self.0.iter().sum()
    }

    pub(crate) fn reversed(&self) -> Self {
        Self([self.0[2], self.0[3], self.0[0], self.0[1]])
    }
}

impl FromStr for Material {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits: Option<Vec<_>> = text.trim().chars().map(|digit| digit.to_digit(10)).collect();
        let refusal = || format!("\"{text}\" is not four digits: White's kings and men, then Black's, as in 1211");
        digits.and_then(|digits| digits.try_into().ok()).map(Self).ok_or_else(|| Error::Unreadable(refusal()))
    }
}
