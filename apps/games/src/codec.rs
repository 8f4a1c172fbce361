//! A main line as bytes that replay without a move generator, which is what makes a search of every game quick.
//!
//! | first byte | meaning |
//! |---|---|
//! | below 100 | a man's step from square `byte % 50 + 1`: five squares on if `byte < 50`, and else the other way |
//! | `MOVE` + origin - 1 | any other move. Its target and victims follow, each less 1, with `MORE` on all but the last |
//! | `SET_UP` | a position: the side to move, then White's pieces, Black's and the kings, each in 8 bytes |

use damier_board::{Move, Position, Side, Variant};
use damier_pdn::{Note, Record};
use serde::{Deserialize, Serialize};

use crate::board::{Board, Squares, squares_of, turned};

const MOVE: u8 = 128;
const MORE: u8 = 128;
const SET_UP: u8 = 255;
const SET_UP_BYTES: usize = 25;
const CROWNING_ROWS: [Squares; 2] = [0x1f, 0x1f << 45];

/// The origin and the target of each step, by side and byte.
const STEPS: [[Squares; MOVE as usize]; 2] = {
    let mut steps = [[0; MOVE as usize]; 2];
    let mut code = 0;
    while code < 100 {
        let origin = code % 50;
        let white_length = if code < 50 { 5 } else { 4 + 2 * (origin / 5 % 2) };
        let from: Squares = 1 << origin;
        steps[0][code] = from | from >> white_length;
        steps[1][code] = from | from << (10 - white_length);
        code += 1;
    }
    steps
};

/// A move, by the indices of its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Step(u8, u8, Squares);

impl Step {
    pub fn of(mv: Move) -> Self {
        Self(mv.origin().number() as u8 - 1, mv.target().number() as u8 - 1, squares_of(mv.victims()))
    }

    pub fn reversed(self) -> Self {
        Self(49_u8.wrapping_sub(self.0), 49_u8.wrapping_sub(self.1), turned(self.2))
    }

    pub fn legal_in(self, position: &Position) -> Option<Move> {
        let has_origin = |mv: &Move| mv.origin().number() == u32::from(self.0) + 1;
        position.legal_moves().iter().copied().find(|mv| has_origin(mv) && Self::of(*mv) == self)
    }
}

pub fn encode(record: &Record) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * record.main.plies.len());
    let first = record.position_after(0);
    if first != first.variant().start() {
        push_set_up(&mut bytes, &first);
    }
    for (index, ply) in record.main.plies.iter().enumerate() {
        let Step(origin, target, mut victims) = Step::of(ply.mv);
        if victims == 0 && !ply.position.kings().contains(ply.mv.origin()) {
            bytes.push(if origin.abs_diff(target) == 5 { origin } else { 50 + origin });
        } else {
            bytes.extend([MOVE + origin, target]);
            while victims != 0 {
                bytes.last_mut().into_iter().for_each(|last| *last |= MORE);
                bytes.push(victims.trailing_zeros() as u8);
                victims &= victims - 1;
            }
        }
        if ply.notes.iter().any(|note| matches!(note, Note::Setup(_))) {
            push_set_up(&mut bytes, &record.position_after(index + 1));
        }
    }
    bytes
}

fn push_set_up(bytes: &mut Vec<u8>, position: &Position) {
    let Board { white, black, kings, turn } = Board::of(position);
    bytes.extend([SET_UP, turn as u8]);
    bytes.extend([white, black, kings].into_iter().flat_map(u64::to_le_bytes));
}

/// A game that is being replayed. Damaged bytes give wrong positions, and no panic.
#[derive(Clone)]
pub struct Replay<'a> {
    pub board: Board,
    pub pieces: u32,
    pub ply: u32,
    rest: &'a [u8],
}

impl<'a> Replay<'a> {
    #[inline]
    pub fn new(variant: Variant, moves: &'a [u8]) -> Self {
        let men = if variant == Variant::Frysk { 5 } else { 20 };
        let black = (1 << men) - 1;
        let board = Board { white: black << (50 - men), black, kings: 0, turn: Side::White };
        let mut replay = Self { board, pieces: 2 * men, ply: 0, rest: moves };
        if moves.first() == Some(&SET_UP) {
            replay.advance();
        }
        replay
    }

    /// Goes to the first position that passes `test`. One that passes has at least `min_pieces`.
    #[inline]
    pub fn find(mut self, min_pieces: u32, test: impl Fn(&Self) -> bool) -> Option<Self> {
        while !test(&self) {
            // Only a set-up brings pieces back.
            if self.pieces < min_pieces && !self.rest.contains(&SET_UP) || !self.advance() {
                return None;
            }
        }
        Some(self)
    }

    /// The move that is played next, unless the game ends here or goes on from a set-up.
    pub fn next_step(&self) -> Option<Step> {
        match *self.rest {
            [code @ ..MOVE, ..] => {
                let origin = code % 50;
                let target = STEPS[self.board.turn as usize][usize::from(code)] & !(1 << origin);
                Some(Step(origin, target.trailing_zeros() as u8, 0))
            }
            [code, target, ref rest @ ..] if code != SET_UP => {
                Some(Step(code & 63, target & 63, read_victims(target, rest).0))
            }
            _ => None,
        }
    }

    /// Goes to the next position, and returns whether there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        let Board { white, black, kings, turn } = self.board;
        let crowning_row = CROWNING_ROWS[turn as usize];
        let (moved, victims, kings) = match *self.rest {
            [code @ ..MOVE, ref rest @ ..] => {
                let moved = STEPS[turn as usize][usize::from(code)];
                self.rest = rest;
                (moved, 0, kings | moved & crowning_row)
            }
            [code @ ..SET_UP, target, ref rest @ ..] => {
                let (from, to): (Squares, Squares) = (1 << (code & 63), 1 << (target & 63));
                let victims;
                (victims, self.rest) = read_victims(target, rest);
                self.pieces = self.pieces.saturating_sub((rest.len() - self.rest.len()) as u32);
                let crowned = if kings & from == 0 { to & crowning_row } else { to };
                (from ^ to, victims, kings & !from & !victims | crowned)
            }
            [SET_UP, ref rest @ ..] if rest.len() >= SET_UP_BYTES => {
                self.set_up(rest);
                return true;
            }
            _ => return false,
        };
        let (white, black) =
            if turn == Side::White { (white ^ moved, black & !victims) } else { (white & !victims, black ^ moved) };
        (self.board, self.ply) = (Board { white, black, kings, turn: turn.opponent() }, self.ply + 1);
        true
    }

    #[inline(always)]
    fn set_up(&mut self, bytes: &'a [u8]) {
        let (sets, _) = bytes[1..SET_UP_BYTES].as_chunks();
        let [white, black, kings] = [0, 1, 2].map(|index| u64::from_le_bytes(sets[index]));
        self.board = Board { white, black, kings, turn: Side::BOTH[usize::from(bytes[0] & 1)] };
        (self.pieces, self.rest) = (self.board.pieces(), &bytes[SET_UP_BYTES..]);
    }
}

/// The victims after a move's target, and the bytes after them.
#[inline(always)]
fn read_victims(mut last: u8, mut bytes: &[u8]) -> (Squares, &[u8]) {
    let mut victims = 0;
    while last & MORE != 0
        && let [victim, rest @ ..] = bytes
    {
        victims |= 1 << (victim & 63);
        (last, bytes) = (*victim, rest);
    }
    (victims, bytes)
}
