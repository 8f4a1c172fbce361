//! Finds the combination that decided a game, from its moves alone.

use damier_board::{Move, Position, Side};
use damier_pdn::{GameResult, Record};

/// The plies before the winner's deciding combination: a run of moves that the loser must answer by capturing, after
/// which the winner is ahead in material for the first time, and stays ahead. Captures that are due when the game ends
/// are played out.
pub fn deciding_shot(record: &Record) -> Option<usize> {
    let GameResult::Win(winner) = record.outcome() else { return None };
    let mut plies: Vec<(Position, Move)> = record.main.plies.iter().map(|ply| (ply.position, ply.mv)).collect();
    let mut last = record.main.plies.last()?.position_after();
    while let Some(&mv) = last.legal_moves().first().filter(|mv| mv.is_capture()) {
        plies.push((last, mv));
        last = last.play_unchecked(mv);
    }
    if lead(&last, winner) <= 0 && last.winner() != Some(winner) {
        return None;
    }
    // In the middle of an exchange, material says nothing. The loser's quiet moves show where none is under way.
    let is_calm = |&(position, mv): &(Position, Move)| position.turn() != winner && !mv.is_capture();
    let level = plies.iter().rposition(|ply| is_calm(ply) && lead(&ply.0, winner) <= 0);
    let first = level.map_or(usize::from(plies[0].0.turn() != winner), |calm| calm + 1);
    let run = &plies[first..];
    let run = &run[..run.iter().position(is_calm).unwrap_or(run.len())];
    let sacrifice = run.iter().position(|(position, _)| position.turn() != winner)?;
    let strikes_back = run[sacrifice..].iter().any(|(position, mv)| position.turn() == winner && mv.is_capture());
    // A capture, a recapture and one more only collect what the loser left hanging.
    let is_offered = run.iter().any(|(_, mv)| !mv.is_capture()) || run.len() > 4;
    let is_shot = lead(&run[0].0, winner) <= 0 && is_offered && (strikes_back || !last.variant().material_is_asset());
    is_shot.then_some(first)
}

/// A side's lead in material, with a king as three men. In Losing, the side with less leads.
fn lead(position: &Position, side: Side) -> i32 {
    let material = |side| position.pieces(side).count() + 2 * (position.pieces(side) & position.kings()).count();
    let surplus = material(side) as i32 - material(side.opponent()) as i32;
    if position.variant().material_is_asset() { surplus } else { -surplus }
}
