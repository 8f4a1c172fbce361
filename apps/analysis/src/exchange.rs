//! The captures in a line of play: where they end, and what they gain.

use damier_board::{Move, Position, Side};
use damier_engine::Score;

/// The position after some legal moves.
pub fn after(start: &Position, line: &[Move]) -> Position {
    line.iter().fold(*start, |position, &mv| position.play_unchecked(mv))
}

/// A search's line can end with a capture due. Of several, the one that allows the smallest reply is taken.
pub fn with_captures_played_out(start: &Position, line: &[Move]) -> Vec<Move> {
    let (mut moves, mut position) = (line.to_vec(), after(start, line));
    let reply = |position: Position| position.legal_moves().first().map_or(0, |mv| mv.victims().count());
    while let Some(&mv) = position.legal_moves().iter().min_by_key(|&&mv| reply(position.play_unchecked(mv)))
        && mv.is_capture()
    {
        moves.push(mv);
        position = position.play_unchecked(mv);
    }
    moves
}

/// The first place, at `least` plies or more, where a line is at rest: neither of the next two moves takes a piece.
pub fn first_rest(line: &[Move], least: usize) -> usize {
    let is_rest = |&plies: &usize| !line[plies..].iter().take(2).any(|mv| mv.is_capture());
    (least..line.len()).find(is_rest).unwrap_or(line.len())
}

/// As much of a line as a reader needs: `least` plies and the captures then under way, or all captures if it decides
/// the game.
pub fn shown_part(start: &Position, line: &[Move], score: Score, least: usize) -> Vec<Move> {
    let mut line = with_captures_played_out(start, line);
    let last_capture = line.iter().rposition(|mv| mv.is_capture()).filter(|_| score.is_decisive());
    line.truncate(first_rest(&line, least.max(last_capture.unwrap_or(0))));
    line
}

/// The pieces that the side to move takes less those that it loses, until the line first comes to rest.
pub fn pieces_won(start: &Position, line: &[Move]) -> i32 {
    let line = with_captures_played_out(start, line);
    let victims = line[..first_rest(&line, 1)].iter().map(|mv| mv.victims().count() as i32);
    victims.zip([1, -1].into_iter().cycle()).map(|(count, sign)| count * sign).sum()
}

/// One side's lead in material, with a king as three men. Where pieces are a burden, the side with fewer leads.
pub fn lead(position: &Position, side: Side) -> i32 {
    let material = |side| position.pieces(side).count() + 2 * (position.pieces(side) & position.kings()).count();
    let surplus = material(side) as i32 - material(side.opponent()) as i32;
    if position.variant().material_is_asset() { surplus } else { -surplus }
}
