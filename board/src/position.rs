//! Pieces on the board and the side to move.

use crate::{Bitboard, Move, Piece, Rank, Side, Square};

/// The pieces and the side to move, with no history. It parses from FEN and prints as FEN.
///
/// No square holds two pieces and no man stands on its crowning row. The number of pieces is free.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    own: Bitboard,
    enemy: Bitboard,
    kings: Bitboard,
    turn: Side,
}

/// Why a set of pieces is no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Two pieces share a square.
    #[error("square {0} is listed twice")]
    ListedTwice(Square),
    /// A square is marked as a king, but belongs to neither side.
    #[error("the king on {0} belongs to neither side")]
    KingWithoutSide(Square),
    /// A man stands where it would have been crowned.
    #[error("a man stands on its crowning row, on {0}: if it is a king, mark it as one")]
    Uncrowned(Square),
}

/// A move that the position does not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a legal move")]
pub struct IllegalMove(pub Move);

impl Position {
    /// The initial position: `W:W31-50:B1-20`.
    pub const START: Self = {
        let black = Bitboard::from_bits((1 << 26) - 1);
        Self { own: black.turned(), enemy: black, kings: Bitboard::EMPTY, turn: Side::White }
    };

    /// A position from each side's pieces and the kings among them.
    #[inline]
    pub fn new(turn: Side, white: Bitboard, black: Bitboard, kings: Bitboard) -> Result<Self, SetupError> {
        if let Some(square) = (white & black).first() {
            return Err(SetupError::ListedTwice(square));
        }
        if let Some(square) = (kings - white - black).first() {
            return Err(SetupError::KingWithoutSide(square));
        }
        let arrived = white & Side::White.crowning_row() | black & Side::Black.crowning_row();
        if let Some(square) = (arrived - kings).first() {
            return Err(SetupError::Uncrowned(square));
        }
        let (own, enemy) = if turn == Side::White { (white, black) } else { (black, white) };
        Ok(Self { own, enemy, kings, turn })
    }

    /// A position from its pieces, in any order.
    pub fn from_pieces(turn: Side, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Result<Self, SetupError> {
        let (mut sides, mut kings) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
        for (square, piece) in pieces {
            if (sides[0] | sides[1]).contains(square) {
                return Err(SetupError::ListedTwice(square));
            }
            sides[piece.side as usize] |= square.bitboard();
            if piece.rank == Rank::King {
                kings |= square.bitboard();
            }
        }
        Self::new(turn, sides[0], sides[1], kings)
    }

    /// The side to move.
    #[inline(always)]
    pub const fn turn(&self) -> Side {
        self.turn
    }

    /// The pieces of the side to move.
    #[inline(always)]
    pub const fn own(&self) -> Bitboard {
        self.own
    }

    /// The pieces of the side that waits.
    #[inline(always)]
    pub const fn enemy(&self) -> Bitboard {
        self.enemy
    }

    /// One side's men and kings.
    #[inline(always)]
    pub fn pieces(&self, side: Side) -> Bitboard {
        if side == self.turn { self.own } else { self.enemy }
    }

    /// The kings of both sides.
    #[inline(always)]
    pub const fn kings(&self) -> Bitboard {
        self.kings
    }

    /// The men of both sides.
    #[inline(always)]
    pub fn men(&self) -> Bitboard {
        self.occupied() - self.kings
    }

    /// The squares with a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.own | self.enemy
    }

    /// The squares without a piece.
    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        !self.occupied()
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let side = Side::BOTH.into_iter().find(|&side| self.pieces(side).contains(square))?;
        Some(Piece { side, rank: if self.kings.contains(square) { Rank::King } else { Rank::Man } })
    }

    /// Whether a legal move ends with a man on its crowning row.
    #[inline(always)]
    pub fn crowns(&self, mv: Move) -> bool {
        self.turn.crowning_row().contains(mv.target()) && !self.kings.contains(mv.origin())
    }

    /// Whether a legal move is a king's and takes nothing: the only kind after which a position can recur.
    #[inline(always)]
    pub fn is_reversible(&self, mv: Move) -> bool {
        self.kings.contains(mv.origin()) && !mv.is_capture()
    }

    /// The position after a move, if the move is legal.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.legal_moves().contains(&mv) { Ok(self.play_unchecked(mv)) } else { Err(IllegalMove(mv)) }
    }

    /// The position after a move that is known to be legal. Any other move gives a meaningless result.
    #[inline(always)]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let (origin, target, victims) = (mv.origin().bitboard(), mv.target().bitboard(), mv.victims());
        let king_at_target = if (self.kings & origin).any() { target } else { target & self.turn.crowning_row() };
        Self {
            own: self.enemy - victims,
            enemy: (self.own - origin) | target,
            kings: (self.kings - origin - victims) | king_at_target,
            turn: self.turn.opponent(),
        }
    }

    /// The same pieces with the other side to move. Passing is no legal move, but it shows what is threatened.
    #[inline(always)]
    pub const fn passed(&self) -> Self {
        Self { own: self.enemy, enemy: self.own, kings: self.kings, turn: self.turn.opponent() }
    }

    /// The board turned by half with the colours swapped: the same game for the side to move.
    #[inline(always)]
    pub const fn turned(&self) -> Self {
        Self {
            own: self.own.turned(),
            enemy: self.enemy.turned(),
            kings: self.kings.turned(),
            turn: self.turn.opponent(),
        }
    }
}
