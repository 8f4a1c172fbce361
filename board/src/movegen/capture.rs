//! Captures. Victims stay on the board until the move ends, and the origin counts as empty.

use super::rays::look;
use crate::bitboard::shift;
use crate::{Bitboard, Direction, Move, MoveList, Position, Square};

impl Position {
    /// Whether the side to move must capture.
    #[inline(always)]
    pub fn has_capture(&self) -> bool {
        self.men_that_can_jump().any() || self.king_can_jump()
    }

    /// Replaces the contents of `moves` with the legal captures, if there are any.
    #[inline(always)]
    pub fn captures_into(&self, moves: &mut MoveList) {
        moves.clear();
        let mut longest = Longest { moves, victims: 1 };
        for origin in self.men_that_can_jump() {
            let prey = Prey::new(self.enemy(), self.empty() | origin.bitboard());
            longest.follow_man(origin, origin, prey, Bitboard::EMPTY, 0);
        }
        if self.king_can_jump() {
            longest.follow_kings(self);
        }
    }

    #[inline(always)]
    fn men_that_can_jump(&self) -> Bitboard {
        let (enemy, empty) = (self.enemy().bits(), self.empty().bits());
        let mut starts = 0;
        for direction in Direction::DIAGONALS {
            starts |= shift(enemy & shift(empty, direction.offset()), direction.offset());
        }
        (self.own() - self.kings()) & Bitboard::raw(starts)
    }

    /// Slides all kings at once, by doubling steps: seven free squares is the most that can lie before a victim.
    #[inline(always)]
    fn king_can_jump(&self) -> bool {
        let kings = (self.own() & self.kings()).bits();
        if kings == 0 {
            return false;
        }
        let (enemy, empty) = (self.enemy().bits(), self.empty().bits());
        let mut landings = 0;
        for direction in Direction::DIAGONALS {
            let step = direction.offset();
            let two_free = empty & shift(empty, step);
            let four_free = two_free & shift(two_free, 2 * step);
            let mut reached = kings | empty & shift(kings, step);
            reached |= two_free & shift(reached, 2 * step);
            reached |= four_free & shift(reached, 4 * step);
            landings |= shift(shift(reached, step) & enemy, step);
        }
        landings & empty != 0
    }
}

/// The enemy pieces with a free square on both sides, along each diagonal. A man never lands where a victim stood,
/// so these sets hold for its whole move.
#[derive(Clone, Copy)]
struct Prey {
    rising: u64,
    falling: u64,
}

impl Prey {
    #[inline(always)]
    fn new(enemy: Bitboard, empty: Bitboard) -> Self {
        let (enemy, empty) = (enemy.bits(), empty.bits());
        Self { rising: enemy & empty << 6 & empty >> 6, falling: enemy & empty << 7 & empty >> 7 }
    }

    #[inline(always)]
    fn beside(self, square: Square) -> Bitboard {
        let at = square.bitboard().bits();
        Bitboard::raw((at << 6 | at >> 6) & self.rising | (at << 7 | at >> 7) & self.falling)
    }
}

/// The captures found so far that take the most pieces.
struct Longest<'a> {
    moves: &'a mut MoveList,
    victims: u32,
}

/// What stays the same throughout one king's capture.
struct Flight {
    origin: Square,
    occupied: Bitboard,
    enemy: Bitboard,
}

impl Longest<'_> {
    /// With fewer victims than this, the ends and the victims leave only one order of jumps.
    const FEWEST_FOR_TWO_ORDERS: u32 = 3;

    #[inline(always)]
    fn offer(&mut self, mv: Move, victims: u32) {
        if victims > self.victims {
            self.moves.clear();
            self.victims = victims;
        }
        if victims == self.victims && (victims < Self::FEWEST_FOR_TWO_ORDERS || !self.moves.contains(&mv)) {
            self.moves.push(mv);
        }
    }

    /// Follows a man for as long as it has no choice, which is nearly always to the end.
    #[inline(always)]
    fn follow_man(&mut self, origin: Square, mut at: Square, prey: Prey, mut taken: Bitboard, mut count: u32) {
        loop {
            let next = prey.beside(at) - taken;
            let Some(victim) = next.first() else {
                return self.offer(Move::new(origin, at, taken), count);
            };
            if next != victim.bitboard() {
                return self.fork_man(origin, at, prey, taken, count);
            }
            (at, taken, count) = (beyond(at, victim), taken | next, count + 1);
        }
    }

    #[inline(never)]
    fn fork_man(&mut self, origin: Square, at: Square, prey: Prey, taken: Bitboard, count: u32) {
        for victim in prey.beside(at) - taken {
            self.follow_man(origin, beyond(at, victim), prey, taken | victim.bitboard(), count + 1);
        }
    }

    #[inline(never)]
    fn follow_kings(&mut self, position: &Position) {
        for origin in position.own() & position.kings() {
            let flight = Flight { origin, occupied: position.occupied() - origin.bitboard(), enemy: position.enemy() };
            for direction in Direction::DIAGONALS {
                self.try_king_jump(&flight, origin, direction, Bitboard::EMPTY, 0);
            }
        }
    }

    #[inline(always)]
    fn try_king_jump(&mut self, flight: &Flight, at: Square, direction: Direction, taken: Bitboard, count: u32) {
        let victim = look(at, direction, flight.occupied).1 & (flight.enemy - taken);
        if let Some(behind) = (victim.step(direction) - flight.occupied).first() {
            self.land_king(flight, behind, direction, taken | victim, count + 1);
        }
    }

    /// Going straight on is the same from every landing square, so it is tried once; turning is tried from each.
    fn land_king(&mut self, flight: &Flight, behind: Square, direction: Direction, taken: Bitboard, count: u32) {
        self.try_king_jump(flight, behind, direction, taken, count);
        let landings = behind.bitboard() | look(behind, direction, flight.occupied).0;
        for landing in landings {
            if matches!(direction, Direction::UpLeft | Direction::DownRight) {
                self.try_king_jump(flight, landing, Direction::UpRight, taken, count);
                self.try_king_jump(flight, landing, Direction::DownLeft, taken, count);
            } else {
                self.try_king_jump(flight, landing, Direction::UpLeft, taken, count);
                self.try_king_jump(flight, landing, Direction::DownRight, taken, count);
            }
        }
        if count >= self.victims {
            for landing in landings {
                self.offer(Move::new(flight.origin, landing, taken), count);
            }
        }
    }
}

#[inline(always)]
fn beyond(from: Square, victim: Square) -> Square {
    Square::at((2 * victim.index() - from.index()) as u32)
}
