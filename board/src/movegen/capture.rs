//! Captures. Victims stay on the board until the move ends, and the origin counts as empty.
//!
//! `WAYS` is the number of directions: 4, or 8 where captures also run along rows and columns.

use super::rays::{Way, look, springboards};
use super::seen::{Seen, Stage};
use crate::bitboard::shift;
use crate::{Bitboard, Move, MoveList, Position, Square, Variant};

const DIAGONAL: usize = Way::DIAGONALS;
const ANY_WAY: usize = Way::ALL.len();

/// What the side to move has to capture.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Captures {
    None,
    One(Move),
    Several,
}

impl Position {
    /// Whether the side to move must capture.
    #[inline(always)]
    pub fn has_capture(&self) -> bool {
        self.has_capture_in(self.variant())
    }

    /// Replaces the contents of `moves` with the legal captures, if there are any.
    #[inline(always)]
    pub fn captures_into(&self, moves: &mut MoveList) {
        self.captures_in(self.variant(), moves);
    }

    #[inline(always)]
    pub(crate) fn has_capture_in(&self, variant: Variant) -> bool {
        if variant.captures_orthogonally() {
            self.men_that_can_jump::<ANY_WAY>().any() || self.king_can_jump::<ANY_WAY>()
        } else {
            !self.has_ended_by_crowning(variant)
                && (self.men_that_can_jump::<DIAGONAL>().any() || self.king_can_jump::<DIAGONAL>())
        }
    }

    #[inline(always)]
    pub(crate) fn captures_in(&self, variant: Variant, moves: &mut MoveList) {
        moves.clear();
        if variant.captures_orthogonally() {
            self.add_captures::<ANY_WAY>(moves, Some(&mut Seen::default()));
        } else if !self.has_ended_by_crowning(variant) {
            self.add_captures::<DIAGONAL>(moves, None);
        }
    }

    /// Makes no list while men alone jump, and each has one way to go.
    #[inline(always)]
    pub(crate) fn count_captures_in(&self, variant: Variant) -> Captures {
        if variant.captures_orthogonally() || self.kings().any() {
            return if self.has_capture_in(variant) { self.count_listed_captures() } else { Captures::None };
        }
        let (mut found, mut most) = (Captures::None, 0);
        for origin in self.men_that_can_jump::<DIAGONAL>() {
            let prey = Prey::<DIAGONAL>::new(self.enemy(), self.empty() | origin.bitboard());
            let (mut at, mut victims) = (origin, Bitboard::EMPTY);
            let mut next = prey.beside(at);
            while let Some(victim) = next.first() {
                if next != victim.bitboard() {
                    return self.count_listed_captures();
                }
                (at, victims) = (beyond(at, victim), victims | next);
                next = prey.beside(at) - victims;
            }
            if victims.count() >= most {
                found = if victims.count() > most {
                    Captures::One(Move::new(origin, at, victims))
                } else {
                    Captures::Several
                };
                most = victims.count();
            }
        }
        found
    }

    #[inline(never)]
    fn count_listed_captures(self) -> Captures {
        let mut moves = MoveList::new();
        self.captures_into(&mut moves);
        match moves[..] {
            [] => Captures::None,
            [mv] => Captures::One(mv),
            _ => Captures::Several,
        }
    }

    /// The pieces that a king must stop right behind if it takes them last.
    #[inline(always)]
    pub(crate) fn halting_victims(&self, variant: Variant) -> Bitboard {
        if variant.halts_behind_king() { self.kings() } else { Bitboard::EMPTY }
    }

    #[inline(always)]
    fn add_captures<const WAYS: usize>(&self, moves: &mut MoveList, seen: Option<&mut Seen>) {
        let mut greatest = Greatest::<WAYS> { moves, rank: 1, seen };
        for origin in self.men_that_can_jump::<WAYS>() {
            let prey = Prey::new(self.enemy(), self.empty() | origin.bitboard());
            greatest.follow_man(origin, origin, prey, Haul::NONE, self.kings());
        }
        if self.king_can_jump::<WAYS>() {
            greatest.follow_kings(self);
        }
    }

    #[inline(always)]
    fn men_that_can_jump<const WAYS: usize>(&self) -> Bitboard {
        let (enemy, empty) = (self.enemy().bits(), self.empty().bits());
        let mut starts = 0;
        for way in 0..WAYS {
            starts |= shift(enemy & shift(empty, Way(way).offset()), Way(way).offset());
        }
        (self.own() - self.kings()) & Bitboard::raw(starts)
    }

    #[inline(always)]
    fn king_can_jump<const WAYS: usize>(&self) -> bool {
        let kings = self.own() & self.kings();
        if kings.is_empty() {
            return false;
        }
        let mut starts = Bitboard::EMPTY;
        for way in 0..WAYS {
            starts |= springboards(Way(way), self.enemy(), self.empty());
        }
        (starts & kings).any()
    }
}

/// The enemy pieces with a free square on both sides, along each line. A man never lands where a victim stood, so
/// these sets hold for its whole move.
#[derive(Clone, Copy)]
struct Prey<const WAYS: usize>([u64; 4]);

impl<const WAYS: usize> Prey<WAYS> {
    /// The step along each line: the two diagonals, a row and a column.
    const STEPS: [u32; 4] = [6, 7, 1, 13];

    #[inline(always)]
    fn new(enemy: Bitboard, empty: Bitboard) -> Self {
        let (enemy, empty, mut sets) = (enemy.bits(), empty.bits(), [0; 4]);
        for (set, step) in sets.iter_mut().zip(Self::STEPS).take(WAYS / 2) {
            *set = enemy & empty << step & empty >> step;
        }
        Self(sets)
    }

    #[inline(always)]
    fn beside(self, square: Square) -> Bitboard {
        let (at, mut beside) = (square.bitboard().bits(), 0);
        for line in 0..WAYS / 2 {
            beside |= (at << Self::STEPS[line] | at >> Self::STEPS[line]) & self.0[line];
        }
        Bitboard::raw(beside)
    }
}

/// The victims of a capture so far, and its rank: only the captures of the highest rank are legal.
#[derive(Clone, Copy)]
struct Haul<const WAYS: usize> {
    victims: Bitboard,
    rank: u32,
}

impl<const WAYS: usize> Haul<WAYS> {
    const NONE: Self = Self { victims: Bitboard::EMPTY, rank: 0 };
    /// Victims rank by their number, but in Frisian by value: a man 100 and a king 199, doubled here since a capture by
    /// a king comes before a man's of the same value.
    const MAN: u32 = if WAYS == DIAGONAL { 1 } else { 200 };
    const KING: u32 = if WAYS == DIAGONAL { 1 } else { 398 };
    const BY_KING: Self = Self { rank: if WAYS == DIAGONAL { 0 } else { 1 }, ..Self::NONE };
    /// Below this rank, the ends and the victims leave only one order of jumps.
    const MIN_WITH_TWO_ORDERS: u32 = if WAYS == DIAGONAL { 4 } else { 2 * Self::MAN };

    #[inline(always)]
    fn with(self, victim: Bitboard, kings: Bitboard) -> Self {
        let value = if (victim & kings).any() { Self::KING } else { Self::MAN };
        Self { victims: self.victims | victim, rank: self.rank + value }
    }
}

/// The captures found so far that rank highest.
struct Greatest<'a, const WAYS: usize> {
    moves: &'a mut MoveList,
    rank: u32,
    /// None where jumps are diagonal, as the routes are then too few to need it.
    seen: Option<&'a mut Seen>,
}

/// What stays the same throughout one king's capture.
struct Flight<const WAYS: usize> {
    origin: Square,
    occupied: Bitboard,
    kings: Bitboard,
    halting: Bitboard,
    springboards: [Bitboard; WAYS],
}

/// Runs a statement for each way that exists, with `$way` as a constant so that no step branches on it.
macro_rules! for_each_way {
    ($way:ident => $body:expr) => {
        for_each_way!($way in 0 1 2 3 4 5 6 7 => $body)
    };
    ($way:ident in $($index:literal)* => $body:expr) => {
        $(if $index < WAYS {
            const $way: usize = $index;
            $body;
        })*
    };
}

impl<const WAYS: usize> Greatest<'_, WAYS> {
    /// Shorter captures seldom meet again.
    const MIN_REMEMBERED: u32 = 5 * Haul::<WAYS>::MAN;

    #[inline(always)]
    fn offer(&mut self, origin: Square, target: Square, Haul { victims, rank }: Haul<WAYS>) {
        if rank > self.rank {
            self.moves.clear();
            self.rank = rank;
        }
        let new = if WAYS == DIAGONAL { Move::new } else { Move::with_any_victims };
        let mv = new(origin, target, victims);
        if rank == self.rank && (rank < Haul::<WAYS>::MIN_WITH_TWO_ORDERS || !self.moves.contains(&mv)) {
            self.moves.push(mv);
        }
    }

    /// Whether no other route has come to the same squares with the same victims.
    #[inline(always)]
    fn enter(&mut self, first: Square, second: Square, haul: Haul<WAYS>) -> bool {
        if WAYS == DIAGONAL || haul.rank < Self::MIN_REMEMBERED {
            return true;
        }
        self.seen.as_mut().is_none_or(|seen| seen.enter(Stage::new(first, second, haul.victims)))
    }

    /// Follows a man for as long as it has no choice, which is nearly always to the end.
    #[inline(always)]
    fn follow_man(&mut self, origin: Square, mut at: Square, prey: Prey<WAYS>, mut haul: Haul<WAYS>, kings: Bitboard) {
        loop {
            let next = prey.beside(at) - haul.victims;
            let Some(victim) = next.first() else {
                return self.offer(origin, at, haul);
            };
            if next != victim.bitboard() {
                return self.fork_man(origin, at, prey, haul, kings);
            }
            (at, haul) = (beyond(at, victim), haul.with(next, kings));
        }
    }

    #[inline(never)]
    fn fork_man(&mut self, origin: Square, at: Square, prey: Prey<WAYS>, haul: Haul<WAYS>, kings: Bitboard) {
        if !self.enter(origin, at, haul) {
            return;
        }
        for victim in prey.beside(at) - haul.victims {
            self.follow_man(origin, beyond(at, victim), prey, haul.with(victim.bitboard(), kings), kings);
        }
    }

    #[inline(never)]
    fn follow_kings(&mut self, position: &Position) {
        let (kings, halting) = (position.kings(), position.halting_victims(position.variant()));
        for origin in position.own() & kings {
            // A king's stages do not name its origin.
            if let Some(seen) = &mut self.seen {
                **seen = Seen::default();
            }
            let occupied = position.occupied() - origin.bitboard();
            let mut flight = Flight { origin, occupied, kings, halting, springboards: [Bitboard::EMPTY; WAYS] };
            for_each_way!(WAY => flight.springboards[WAY % WAYS] = springboards(Way(WAY), position.enemy(), !occupied));
            for_each_way!(WAY => self.jump_from::<WAY>(&flight, origin.bitboard(), Haul::BY_KING));
        }
    }

    /// Follows every jump from `starts` along one way.
    #[inline(always)]
    fn jump_from<const WAY: usize>(&mut self, flight: &Flight<WAYS>, starts: Bitboard, haul: Haul<WAYS>) {
        for start in starts & flight.springboards[WAY % WAYS] {
            let victim = look(start, Way(WAY), flight.occupied).1;
            if let Some(victim) = (victim - haul.victims).first() {
                self.land_king::<WAY>(flight, victim, haul.with(victim.bitboard(), flight.kings));
            }
        }
    }

    /// Going straight on is the same from every landing square, so it is tried once; turning is tried from each.
    fn land_king<const WAY: usize>(&mut self, flight: &Flight<WAYS>, victim: Square, haul: Haul<WAYS>) {
        let (behind, landings) = (Way(WAY).step(victim.bitboard()), look(victim, Way(WAY), flight.occupied).0);
        if behind.first().is_some_and(|behind| !self.enter(victim, behind, haul)) {
            return;
        }
        self.jump_from::<WAY>(flight, behind, haul);
        for_each_way!(TURN => if Way(TURN).offset().abs() != Way(WAY).offset().abs() {
            self.jump_from::<TURN>(flight, landings, haul);
        });
        if haul.rank >= self.rank {
            for landing in if flight.halting.contains(victim) { behind } else { landings } {
                self.offer(flight.origin, landing, haul);
            }
        }
    }
}

#[inline(always)]
fn beyond(from: Square, victim: Square) -> Square {
    Square::at((2 * victim.index() - from.index()) as u32)
}
