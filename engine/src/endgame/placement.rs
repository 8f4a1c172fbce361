//! Numbers for the ways to place a group of like pieces.

use damier_board::{Bitboard, Position, Side, Square};

use super::{MOST_PIECES, Material};

/// The pieces of one colour and rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    WhiteMen,
    BlackMen,
    WhiteKings,
    BlackKings,
}

/// One thing for each group, in the order of [`Group::ALL`].
pub(super) type PerGroup<T> = [T; 4];

/// `CHOOSE[k][n]` is the number of ways to put `k` pieces on `n` squares.
static CHOOSE: [[u32; 64]; MOST_PIECES as usize] = {
    let mut choose = [[0; 64]; MOST_PIECES as usize];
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

/// Kings' squares are numbered along the long diagonal and its parallels, as values change least along a diagonal.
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
        if matches!(self, Self::WhiteMen | Self::BlackMen) { 45 } else { 50 }
    }

    fn piece_count(self, material: Material) -> usize {
        let [white_kings, white_men, black_kings, black_men] = material.digits();
        [white_men, black_men, white_kings, black_kings][self as usize].into()
    }

    pub fn placement_count(self, material: Material) -> usize {
        CHOOSE[self.piece_count(material)][self.square_count()] as usize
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

    /// The number of a placement, in the combinatorial number system.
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
        let pieces = position.pieces(Side::BOTH[self as usize % 2]);
        if matches!(self, Self::WhiteMen | Self::BlackMen) {
            pieces - position.kings()
        } else {
            pieces & position.kings()
        }
    }

    #[inline(always)]
    pub fn ranks(position: &Position) -> PerGroup<usize> {
        let [first, second, third, fourth] = Self::ALL;
        [first.rank_in(position), second.rank_in(position), third.rank_in(position), fourth.rank_in(position)]
    }

    #[inline(always)]
    pub fn rank_in(self, position: &Position) -> usize {
        self.rank(self.pieces(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_the_placements_in_order() {
        for material in ["1302", "3111"].map(|digits| digits.parse::<Material>().unwrap()) {
            for group in Group::ALL {
                let placements = group.placements(material);
                assert_eq!(placements.len(), group.placement_count(material));
                assert!(placements.iter().enumerate().all(|(rank, &pieces)| group.rank(pieces) == rank));
            }
        }
    }
}
