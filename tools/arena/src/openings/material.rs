//! A search that counts pieces and nothing else: enough to see that an opening does not give a man away.

use damier_board::{Position, Side};

const KING: i32 = 3;

/// Whether the side to move is not behind after `depth` plies of best play. Captures do not count as plies.
pub fn is_not_behind(position: &Position, depth: u32) -> bool {
    reaches(position, depth, 0)
}

/// Whether the side to move is ahead after `depth` plies of best play.
pub fn leads(position: &Position, depth: u32) -> bool {
    reaches(position, depth, 1)
}

fn reaches(position: &Position, depth: u32, lead: i32) -> bool {
    let has_capture = position.has_capture();
    if depth == 0 && !has_capture {
        return balance(position) >= lead;
    }
    let moves = position.legal_moves();
    let depth = if has_capture { depth } else { depth - 1 };
    moves.iter().any(|&mv| !reaches(&position.play_unchecked(mv), depth, 1 - lead))
}

fn balance(position: &Position) -> i32 {
    let material = |side: Side| {
        let pieces = position.pieces(side);
        pieces.count() as i32 + (KING - 1) * (pieces & position.kings()).count() as i32
    };
    material(position.turn()) - material(position.turn().opponent())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_is_seen() {
        let play = |position: Position, text| position.play_unchecked(position.parse_move(text).unwrap());
        let position = ["32-28", "18-23", "37-32"].into_iter().fold(Position::START, play);
        // 23-29 34x23 17-22 28x17 19x26 wins two men.
        assert!(leads(&position, 2) && !leads(&position, 1));
        assert!(!leads(&Position::START, 4) && is_not_behind(&Position::START, 4));
    }
}
