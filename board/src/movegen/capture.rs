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

    #[inline(always)]
    fn king_can_jump(&self) -> bool {
        let kings = self.own() & self.kings();
        kings.any() && Springboards::new(self.enemy(), self.empty()).in_any_direction() & kings.bits() != 0
    }
}

/// For each direction, the squares from which a king would have a victim that way.
#[derive(Clone, Copy)]
struct Springboards([u64; 4]);

impl Springboards {
    /// Slides back from all victims at once, by doubling steps: at most seven free squares lie before a victim.
    #[inline(always)]
    fn new(enemy: Bitboard, empty: Bitboard) -> Self {
        let (enemy, empty, mut sets) = (enemy.bits(), empty.bits(), [0; 4]);
        for direction in Direction::DIAGONALS {
            let back = -direction.offset();
            let two_free = empty & shift(empty, back);
            let four_free = two_free & shift(two_free, 2 * back);
            let mut reached = enemy & shift(empty, back);
            reached |= empty & shift(reached, back);
            reached |= two_free & shift(reached, 2 * back);
            reached |= four_free & shift(reached, 4 * back);
            sets[direction as usize] = shift(reached, back);
        }
        Self(sets)
    }

    #[inline(always)]
    fn in_any_direction(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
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
    springboards: Springboards,
}

impl Longest<'_> {
    /// With fewer victims than this, the ends and the victims leave only one order of jumps.
    const FEWEST_FOR_TWO_ORDERS: u32 = 4;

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
            let (start, occupied) = (origin.bitboard(), position.occupied() - origin.bitboard());
            let flight = Flight { origin, occupied, springboards: Springboards::new(position.enemy(), !occupied) };
            self.jump_from::<0>(&flight, start, Bitboard::EMPTY, 0);
            self.jump_from::<1>(&flight, start, Bitboard::EMPTY, 0);
            self.jump_from::<2>(&flight, start, Bitboard::EMPTY, 0);
            self.jump_from::<3>(&flight, start, Bitboard::EMPTY, 0);
        }
    }

    /// Follows every jump from `starts` in the direction with this index, a constant so that no step branches on it.
    #[inline(always)]
    fn jump_from<const WAY: usize>(&mut self, flight: &Flight, starts: Bitboard, taken: Bitboard, count: u32) {
        for start in starts & Bitboard::raw(flight.springboards.0[WAY]) {
            let victim = look(start, Direction::DIAGONALS[WAY], flight.occupied).1;
            if let Some(victim) = (victim - taken).first() {
                self.land_king::<WAY>(flight, victim, taken | victim.bitboard(), count + 1);
            }
        }
    }

    /// Going straight on is the same from every landing square, so it is tried once; turning is tried from each.
    fn land_king<const WAY: usize>(&mut self, flight: &Flight, victim: Square, taken: Bitboard, count: u32) {
        let direction = Direction::DIAGONALS[WAY];
        let landings = look(victim, direction, flight.occupied).0;
        self.jump_from::<WAY>(flight, victim.bitboard().step(direction), taken, count);
        if matches!(direction, Direction::UpLeft | Direction::DownRight) {
            self.jump_from::<{ Direction::UpRight as usize }>(flight, landings, taken, count);
            self.jump_from::<{ Direction::DownLeft as usize }>(flight, landings, taken, count);
        } else {
            self.jump_from::<{ Direction::UpLeft as usize }>(flight, landings, taken, count);
            self.jump_from::<{ Direction::DownRight as usize }>(flight, landings, taken, count);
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
