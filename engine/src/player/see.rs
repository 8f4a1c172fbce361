//! Static exchange evaluation (SEE): plays out the immediate captures, and looks no further.

use damier_board::{Move, Position};

const MAN: i32 = 100;
const KING: i32 = 250;

/// The mover's lead in material, in hundredths of a man, after `mv` and at most `captures` forced captures. In Losing
/// the side with less leads.
pub fn material_after(position: &Position, mv: Move, captures: u32) -> i32 {
    let next = position.play_unchecked(mv);
    let replies = next.legal_moves();
    let followed = replies.iter().filter(|reply| captures > 0 && reply.is_capture());
    -followed.map(|&reply| material_after(&next, reply, captures - 1)).max().unwrap_or_else(|| material(&next))
}

fn material(position: &Position) -> i32 {
    let lead = |pieces| (position.own() & pieces).count() as i32 - (position.enemy() & pieces).count() as i32;
    let lead = MAN * lead(position.men()) + KING * lead(position.kings());
    if position.variant().material_is_asset() { lead } else { -lead }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_capture_that_is_followed_changes_the_picture() {
        let position: Position = "W:W28,32,37:B19,29".parse().unwrap();
        let mv = position.parse_move("28-23").unwrap();
        assert_eq!([0, 1].map(|captures| material_after(&position, mv, captures)), [100, 0]);

        let position: Position = "W:W28,32,38:B13,18".parse().unwrap();
        let mv = position.parse_move("28-22").unwrap();
        assert_eq!([0, 1, 2].map(|captures| material_after(&position, mv, captures)), [100, 0, 100]);
    }
}
