//! Capture generation. Victims stay on the board until the move ends, and the origin counts as empty.
//!
//! `DIRS` is the number of directions: 4, or 8 in variants where captures also run along rows and columns.

use super::rays::{RayDir, jump_starts, scan_ray};
use super::visited::{CaptureState, VisitedSet};
use crate::bitboard::shift;
use crate::{Bitboard, Move, MoveList, Position, Square, Variant};

const DIAGONAL: usize = RayDir::DIAGONALS;
const ALL_DIRS: usize = RayDir::ALL.len();

/// How many legal captures the side to move has, with the move if there is exactly one.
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
            self.men_that_can_jump::<ALL_DIRS>().any() || self.king_can_jump::<ALL_DIRS>()
        } else {
            !self.has_ended_by_crowning(variant)
                && (self.men_that_can_jump::<DIAGONAL>().any() || self.king_can_jump::<DIAGONAL>())
        }
    }

    #[inline(always)]
    pub(crate) fn captures_in(&self, variant: Variant, moves: &mut MoveList) {
        moves.clear();
        if variant.captures_orthogonally() {
            self.add_captures::<ALL_DIRS>(moves, Some(&mut VisitedSet::default()));
        } else if !self.has_ended_by_crowning(variant) {
            self.add_captures::<DIAGONAL>(moves, None);
        }
    }

    /// Counts without a move list in the common case: there are no kings, and no man has a choice of jumps.
    #[inline(always)]
    pub(crate) fn count_captures_in(&self, variant: Variant) -> Captures {
        if variant.captures_orthogonally() || self.kings().any() {
            return if self.has_capture_in(variant) { self.count_listed_captures() } else { Captures::None };
        }
        let (mut found, mut best) = (Captures::None, 0);
        for origin in self.men_that_can_jump::<DIAGONAL>() {
            let enemy = Jumpable::<DIAGONAL>::new(self.enemy(), self.empty() | origin.bitboard());
            let (mut at, mut victims) = (origin, Bitboard::EMPTY);
            let mut next = enemy.beside(at);
            while let Some(victim) = next.first() {
                if next != victim.bitboard() {
                    return self.count_listed_captures();
                }
                (at, victims) = (landing_square(at, victim), victims | next);
                next = enemy.beside(at) - victims;
            }
            if victims.count() >= best {
                found = if victims.count() > best {
                    Captures::One(Move::new(origin, at, victims))
                } else {
                    Captures::Several
                };
                best = victims.count();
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

    /// The pieces right behind which a king must stop if it captures them last: in Killer, the kings.
    #[inline(always)]
    pub(crate) fn halting_victims(&self, variant: Variant) -> Bitboard {
        if variant.halts_behind_king() { self.kings() } else { Bitboard::EMPTY }
    }

    #[inline(always)]
    fn add_captures<const DIRS: usize>(&self, moves: &mut MoveList, visited: Option<&mut VisitedSet>) {
        let mut best = BestCaptures::<DIRS> { moves, score: 1, visited };
        for origin in self.men_that_can_jump::<DIRS>() {
            let enemy = Jumpable::new(self.enemy(), self.empty() | origin.bitboard());
            best.follow_man(origin, origin, enemy, Chain::NONE, self.kings());
        }
        if self.king_can_jump::<DIRS>() {
            best.follow_kings(self);
        }
    }

    #[inline(always)]
    fn men_that_can_jump<const DIRS: usize>(&self) -> Bitboard {
        let (enemy, empty) = (self.enemy().bits(), self.empty().bits());
        let mut starts = 0;
        for dir in 0..DIRS {
            starts |= shift(enemy & shift(empty, RayDir(dir).offset()), RayDir(dir).offset());
        }
        (self.own() - self.kings()) & Bitboard::raw(starts)
    }

    #[inline(always)]
    fn king_can_jump<const DIRS: usize>(&self) -> bool {
        let kings = self.own() & self.kings();
        if kings.is_empty() {
            return false;
        }
        let mut starts = Bitboard::EMPTY;
        for dir in 0..DIRS {
            starts |= jump_starts(RayDir(dir), self.enemy(), self.empty());
        }
        (starts & kings).any()
    }
}

/// For each line, the enemy pieces that a man can jump: those with an empty square on both sides. A man never lands
/// where a victim stood, so these sets stay valid for its whole move.
#[derive(Clone, Copy)]
struct Jumpable<const DIRS: usize>([u64; 4]);

impl<const DIRS: usize> Jumpable<DIRS> {
    /// The step along each line: the two diagonals, a row and a column.
    const STEPS: [u32; 4] = [6, 7, 1, 13];

    #[inline(always)]
    fn new(enemy: Bitboard, empty: Bitboard) -> Self {
        let (enemy, empty, mut sets) = (enemy.bits(), empty.bits(), [0; 4]);
        for (set, step) in sets.iter_mut().zip(Self::STEPS).take(DIRS / 2) {
            *set = enemy & empty << step & empty >> step;
        }
        Self(sets)
    }

    #[inline(always)]
    fn beside(self, square: Square) -> Bitboard {
        let (at, mut beside) = (square.bitboard().bits(), 0);
        for line in 0..DIRS / 2 {
            beside |= (at << Self::STEPS[line] | at >> Self::STEPS[line]) & self.0[line];
        }
        Bitboard::raw(beside)
    }
}

/// A chain of jumps so far: its victims and its score. Only the captures of the highest score are legal.
#[derive(Clone, Copy)]
struct Chain<const DIRS: usize> {
    victims: Bitboard,
    score: u32,
}

impl<const DIRS: usize> Chain<DIRS> {
    const NONE: Self = Self { victims: Bitboard::EMPTY, score: 0 };
    /// The score is the number of victims. In Frisian it is their value, 100 for a man and 199 for a king, which is
    /// doubled here so that adding 1 puts a king's capture before a man's of the same value.
    const MAN: u32 = if DIRS == DIAGONAL { 1 } else { 200 };
    const KING: u32 = if DIRS == DIAGONAL { 1 } else { 398 };
    const BY_KING: Self = Self { score: if DIRS == DIAGONAL { 0 } else { 1 }, ..Self::NONE };
    /// Below this score, only one order of jumps can give a move, so no check for duplicates is needed.
    const MIN_WITH_TWO_ORDERS: u32 = if DIRS == DIAGONAL { 4 } else { 2 * Self::MAN };

    #[inline(always)]
    fn with(self, victim: Bitboard, kings: Bitboard) -> Self {
        let value = if (victim & kings).any() { Self::KING } else { Self::MAN };
        Self { victims: self.victims | victim, score: self.score + value }
    }
}

/// Collects the captures of the highest score found so far.
struct BestCaptures<'a, const DIRS: usize> {
    moves: &'a mut MoveList,
    score: u32,
    /// `None` if all jumps are diagonal, as there are then too few routes for the set to pay off.
    visited: Option<&'a mut VisitedSet>,
}

/// The data that stays constant while the captures of one king are generated.
struct KingContext<const DIRS: usize> {
    origin: Square,
    occupied: Bitboard,
    kings: Bitboard,
    halting: Bitboard,
    jump_starts: [Bitboard; DIRS],
}

/// Unrolls a loop over the `DIRS` directions, with `$dir` as a constant so that the body does not branch on it.
macro_rules! for_each_dir {
    ($dir:ident => $body:expr) => {
        for_each_dir!($dir in 0 1 2 3 4 5 6 7 => $body)
    };
    ($dir:ident in $($index:literal)* => $body:expr) => {
        $(if $index < DIRS {
            const $dir: usize = $index;
            $body;
        })*
    };
}

impl<const DIRS: usize> BestCaptures<'_, DIRS> {
    /// Shorter captures are not recorded as visited, since their routes seldom transpose.
    const MIN_RECORDED: u32 = 5 * Chain::<DIRS>::MAN;

    #[inline(always)]
    fn add_if_best(&mut self, origin: Square, target: Square, Chain { victims, score }: Chain<DIRS>) {
        if score > self.score {
            self.moves.clear();
            self.score = score;
        }
        let new = if DIRS == DIAGONAL { Move::new } else { Move::with_any_victims };
        let mv = new(origin, target, victims);
        if score == self.score && (score < Chain::<DIRS>::MIN_WITH_TWO_ORDERS || !self.moves.contains(&mv)) {
            self.moves.push(mv);
        }
    }

    /// Records a state, and returns false if another route has already reached the same squares with the same victims.
    #[inline(always)]
    fn enter(&mut self, first: Square, second: Square, chain: Chain<DIRS>) -> bool {
        if DIRS == DIAGONAL || chain.score < Self::MIN_RECORDED {
            return true;
        }
        self.visited.as_mut().is_none_or(|visited| visited.enter(CaptureState::new(first, second, chain.victims)))
    }

    /// Follows a man's jumps in a loop, and recurses only where it has a choice, which is rare.
    #[inline(always)]
    fn follow_man(&mut self, origin: Square, at: Square, enemy: Jumpable<DIRS>, chain: Chain<DIRS>, kings: Bitboard) {
        let (mut at, mut chain) = (at, chain);
        loop {
            let next = enemy.beside(at) - chain.victims;
            let Some(victim) = next.first() else {
                return self.add_if_best(origin, at, chain);
            };
            if next != victim.bitboard() {
                return self.fork_man(origin, at, enemy, chain, kings);
            }
            (at, chain) = (landing_square(at, victim), chain.with(next, kings));
        }
    }

    #[inline(never)]
    fn fork_man(&mut self, origin: Square, at: Square, enemy: Jumpable<DIRS>, chain: Chain<DIRS>, kings: Bitboard) {
        if !self.enter(origin, at, chain) {
            return;
        }
        for victim in enemy.beside(at) - chain.victims {
            self.follow_man(origin, landing_square(at, victim), enemy, chain.with(victim.bitboard(), kings), kings);
        }
    }

    #[inline(never)]
    fn follow_kings(&mut self, position: &Position) {
        let (kings, halting) = (position.kings(), position.halting_victims(position.variant()));
        for origin in position.own() & kings {
            // A king's states do not include its origin, so each king needs an empty set.
            if let Some(visited) = &mut self.visited {
                **visited = VisitedSet::default();
            }
            let occupied = position.occupied() - origin.bitboard();
            let mut king = KingContext { origin, occupied, kings, halting, jump_starts: [Bitboard::EMPTY; DIRS] };
            for_each_dir!(DIR => king.jump_starts[DIR % DIRS] = jump_starts(RayDir(DIR), position.enemy(), !occupied));
            for_each_dir!(DIR => self.jump_from::<DIR>(&king, origin.bitboard(), Chain::BY_KING));
        }
    }

    /// Follows every jump that the king can make in direction `DIR` from one of `starts`.
    #[inline(always)]
    fn jump_from<const DIR: usize>(&mut self, king: &KingContext<DIRS>, starts: Bitboard, chain: Chain<DIRS>) {
        for start in starts & king.jump_starts[DIR % DIRS] {
            let victim = scan_ray(start, RayDir(DIR), king.occupied).1;
            if let Some(victim) = (victim - chain.victims).first() {
                self.land_king::<DIR>(king, victim, chain.with(victim.bitboard(), king.kings));
            }
        }
    }

    /// Continues after a jump. Going straight on is tried once for all landing squares, and turning from each of them.
    fn land_king<const DIR: usize>(&mut self, king: &KingContext<DIRS>, victim: Square, chain: Chain<DIRS>) {
        let (behind, landings) = (RayDir(DIR).step(victim.bitboard()), scan_ray(victim, RayDir(DIR), king.occupied).0);
        if behind.first().is_some_and(|behind| !self.enter(victim, behind, chain)) {
            return;
        }
        self.jump_from::<DIR>(king, behind, chain);
        for_each_dir!(TURN => if RayDir(TURN).offset().abs() != RayDir(DIR).offset().abs() {
            self.jump_from::<TURN>(king, landings, chain);
        });
        if chain.score >= self.score {
            for landing in if king.halting.contains(victim) { behind } else { landings } {
                self.add_if_best(king.origin, landing, chain);
            }
        }
    }
}

#[inline(always)]
fn landing_square(from: Square, victim: Square) -> Square {
    Square::at((2 * victim.index() - from.index()) as u32)
}
