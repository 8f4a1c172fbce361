//! Indexing: the placements of a group of like pieces are numbered from 0, and a placement's number is its *rank*.
//!
//! In Frisian a placement of the kings has several consecutive ranks: one for no king streak, and then one for each
//! streak that one of the kings can have.

use damier_board::{Bitboard, KingStreak, Position, Side, Square};

use crate::{MAX_PIECES, Material};

/// The men or the kings of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    WhiteMen,
    BlackMen,
    WhiteKings,
    BlackKings,
}

/// An array with one element for each group, in the order of [`Group::ALL`].
pub type PerGroup<T> = [T; 4];

/// `CHOOSE[k][n]` is the number of ways to put `k` pieces on `n` squares.
static CHOOSE: [[u32; 64]; MAX_PIECES as usize] = {
    let mut choose = [[0; 64]; MAX_PIECES as usize];
    choose[0] = [1; 64];
    let mut entry = 64;
    while entry < choose.len() * 64 {
        let (pieces, squares) = (entry / 64, entry % 64);
        if squares > 0 {
            choose[pieces][squares] = choose[pieces][squares - 1] + choose[pieces - 1][squares - 1];
        }
        entry += 1;
    }
    choose
};

/// Kings' squares are numbered along the long diagonal and its parallels, where values change least, for longer runs.
const KING_SQUARES: [u8; 50] = [
    1, 6, 16, 11, 7, 2, 3, 8, 12, 17, 21, 26, 36, 31, 27, 22, 18, 13, 9, 4, 5, 10, 14, 19, 23, 28, 32, 37, 41, 46, 47,
    42, 38, 33, 29, 24, 20, 15, 25, 30, 34, 39, 43, 48, 49, 44, 40, 35, 45, 50,
];

/// For each group and bit index, the square's place in the group's order.
static PLACES: PerGroup<[u8; 64]> = {
    let mut places = [[0; 64]; 4];
    let mut entry = 0;
    while entry < 4 * 50 {
        let (group, place) = (entry / 50, entry % 50);
        places[group][Group::ALL[group].square(place).index()] = place as u8;
        entry += 1;
    }
    places
};

impl Group {
    pub const ALL: PerGroup<Self> = [Self::WhiteMen, Self::BlackMen, Self::WhiteKings, Self::BlackKings];

    #[inline(always)]
    pub const fn men(side: Side) -> Self {
        Self::ALL[side as usize]
    }

    #[inline(always)]
    pub const fn kings(side: Side) -> Self {
        Self::ALL[2 + side as usize]
    }

    #[inline(always)]
    pub const fn side(self) -> Side {
        Side::BOTH[self as usize % 2]
    }

    #[inline(always)]
    const fn is_men(self) -> bool {
        matches!(self, Self::WhiteMen | Self::BlackMen)
    }

    /// Men's squares are in the order of their advance, so that a man's move always raises its group's rank.
    const fn square(self, place: usize) -> Square {
        let number = match self {
            Self::WhiteMen => 50 - place as u32,
            Self::BlackMen => 1 + place as u32,
            Self::WhiteKings | Self::BlackKings => KING_SQUARES[place] as u32,
        };
        Square::from_number(number).expect("a place is below 50")
    }

    const fn square_count(self) -> usize {
        if self.is_men() { 45 } else { 50 }
    }

    fn piece_count(self, material: Material) -> usize {
        let [white_kings, white_men, black_kings, black_men] = material.digits();
        [white_men, black_men, white_kings, black_kings][self as usize].into()
    }

    /// The number of ranks for each placement: 1, or the number of possible king streaks.
    pub fn streak_count(self, material: Material) -> usize {
        let has_men = Self::men(self.side()).piece_count(material) > 0;
        let is_limited = material.family().variant().limits_king_streaks() && has_men && !self.is_men();
        if is_limited { streak_count(self.piece_count(material)) } else { 1 }
    }

    pub fn rank_count(self, material: Material) -> usize {
        CHOOSE[self.piece_count(material)][self.square_count()] as usize * self.streak_count(material)
    }

    /// Every placement, in the order of [`rank`](Self::rank).
    pub fn placements(self, material: Material) -> Vec<Bitboard> {
        let mut placements = vec![Bitboard::EMPTY];
        for earlier in 0..self.piece_count(material) {
            let ending_on = |place: usize| {
                let below = &placements[..CHOOSE[earlier][place] as usize];
                below.iter().map(move |&others| others | self.square(place).bitboard())
            };
            placements = (0..self.square_count()).flat_map(ending_on).collect();
        }
        placements
    }

    /// The rank of a placement, in the combinatorial number system.
    #[inline(always)]
    pub fn rank(self, pieces: Bitboard) -> usize {
        let mut places = pieces.into_iter().fold(0u64, |set, square| set | 1 << PLACES[self as usize][square.index()]);
        let mut rank = 0;
        for choose in &CHOOSE[1..] {
            if places == 0 {
                break;
            }
            rank += choose[places.trailing_zeros() as usize];
            places &= places - 1;
        }
        rank as usize
    }

    #[inline(always)]
    pub fn pieces(self, position: &Position) -> Bitboard {
        let pieces = position.pieces(self.side());
        if self.is_men() { pieces - position.kings() } else { pieces & position.kings() }
    }

    #[inline(always)]
    pub fn ranks(position: &Position) -> PerGroup<usize> {
        let [first, second, third, fourth] = Self::ALL;
        [first.rank_in(position), second.rank_in(position), third.rank_in(position), fourth.rank_in(position)]
    }

    /// The rank of a side's kings together with their streak, for a Frisian side that has a man.
    pub fn rank_with_streak(self, kings: Bitboard, streak: Option<KingStreak>) -> usize {
        let streak = streak.map_or(0, |KingStreak { king, moves }| {
            KingStreak::LIMIT * (kings.bits() & (king.bitboard().bits() - 1)).count_ones() + moves
        });
        self.rank(kings) * streak_count(kings.count() as usize) + streak as usize
    }

    #[inline(always)]
    pub fn rank_in(self, position: &Position) -> usize {
        if !self.is_men() && position.variant().limits_king_streaks() && Self::men(self.side()).pieces(position).any() {
            return self.rank_with_streak(self.pieces(position), position.king_streak(self.side()));
        }
        self.rank(self.pieces(position))
    }
}

const fn streak_count(kings: usize) -> usize {
    1 + KingStreak::LIMIT as usize * kings
}

/// The streaks that these kings can have, starting with `None`, in the order of their ranks.
pub fn streaks(kings: Bitboard) -> impl Iterator<Item = Option<KingStreak>> {
    let of_king = |king| (1..=KingStreak::LIMIT).map(move |moves| Some(KingStreak { king, moves }));
    std::iter::once(None).chain(kings.into_iter().flat_map(of_king))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_the_placements_in_order() {
        for material in ["1302", "3111"].map(|digits| digits.parse::<Material>().unwrap()) {
            for group in Group::ALL {
                let placements = group.placements(material);
                assert_eq!(placements.len(), group.rank_count(material));
                assert!(placements.iter().enumerate().all(|(rank, &pieces)| group.rank(pieces) == rank));
            }
        }
    }
}
