//! A filter's conditions on positions.

use damier_board::Variant;

use crate::board::Board;
use crate::codec::Replay;
use crate::{Filter, Material, Pattern};

/// Each target is there twice: as it is given, and with the colours reversed if the filter allows that.
pub struct Targets {
    position: Option<[Board; 2]>,
    pattern: Option<[Pattern; 2]>,
    material: Option<[Material; 2]>,
}

impl Targets {
    pub fn of(filter: &Filter) -> Self {
        fn both<T: Copy>(given: Option<T>, is_reversed: bool, reverse: fn(&T) -> T) -> Option<[T; 2]> {
            given.map(|given| [given, if is_reversed { reverse(&given) } else { given }])
        }
        Self {
            position: both(filter.position, filter.reversed, damier_board::Position::turned)
                .map(|both| both.each_ref().map(Board::of)),
            pattern: both(filter.pattern, filter.reversed, Pattern::reversed),
            material: both(filter.material, filter.reversed, Material::reversed),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.position.is_none() && self.pattern.is_none() && self.material.is_none()
    }

    /// Whether a game has each target at some time. If so, it is returned at the first occurrence of the position, or
    /// else of the pattern, or else of the material.
    #[inline]
    pub fn find<'a>(&self, variant: Variant, moves: &'a [u8]) -> Option<Replay<'a>> {
        let (start, mut found) = (Replay::new(variant, moves), None);
        if let Some([given, reversed]) = &self.position {
            let is_one = |board: &Board, wanted: &Board| board.white == wanted.white && board == wanted;
            found =
                Some(start.clone().find(given.pieces(), |at| is_one(&at.board, given) || is_one(&at.board, reversed))?);
        }
        if let Some([given, reversed]) = &self.pattern {
            let at = start.clone().find(given.pieces(), |at| given.is_on(&at.board) || reversed.is_on(&at.board))?;
            found.get_or_insert(at);
        }
        if let Some([given, reversed]) = &self.material {
            let pieces = given.pieces();
            let has_it = |at: &Replay| at.pieces == pieces && (given.is_on(&at.board) || reversed.is_on(&at.board));
            found.get_or_insert(start.clone().find(pieces, has_it)?);
        }
        found.or(Some(start))
    }
}
