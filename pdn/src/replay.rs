//! Resolves the written moves of one line to legal moves, and backtracks over ambiguous captures.

use damier_board::{MoveError, MoveList, Position, Square};

use crate::lexer::{Kind, Token, numbers};
use crate::problem::{RawProblem, Warnings, excerpt};
use crate::setup::SetupCommand;
use crate::{Cause, MoveNumber, Ply};

/// The maximum number of interpretations of a line's ambiguous captures that are tried.
const MAX_INTERPRETATIONS: usize = 64;

/// A token in the place of a move, which may turn out not to be a legal one.
pub struct Step<'a> {
    pub token: Token<'a>,
    /// The set-ups between the previous move and this one.
    pub setups: Vec<SetupCommand>,
}

/// Replays a line. Where a short capture fits several moves, the later moves show which was played.
pub fn replay(
    start: Position,
    first: MoveNumber,
    steps: &[Step],
    warnings: &mut Warnings,
) -> Result<Vec<Ply>, RawProblem> {
    let mut replayer = Replayer { start, steps, plies: Vec::with_capacity(steps.len()), alternatives: Vec::new() };
    let problem = |index: usize, cause: Cause| RawProblem::new(steps[index].token.offset, cause).at(first.after(index));
    let mut best = replayer.finish().map(|()| replayer.take_plies());
    for _ in 1..MAX_INTERPRETATIONS {
        let Some((index, ply)) = replayer.alternatives.pop() else { break };
        let position = ply.position;
        replayer.plies.truncate(index);
        replayer.plies.push(ply);
        match (replayer.finish(), &best) {
            (Ok(()), Ok(plies)) => {
                let index = plies.iter().zip(&replayer.plies).position(|(a, b)| a.mv != b.mv).unwrap_or(index);
                let position = plies.get(index).map_or(position, |ply| ply.position);
                if let Err(routes) = position.parse_move(&normalised_move(&steps[index].token)) {
                    warnings.add(problem(index, Cause::FirstReading(routes)));
                }
                break;
            }
            (Ok(()), Err(_)) => best = Ok(replayer.take_plies()),
            (Err(failure), Err(furthest)) if failure.0 > furthest.0 => best = Err(failure),
            (Err(_), _) => {}
        }
    }
    best.map_err(|(index, cause)| problem(index, cause))
}

struct Replayer<'a> {
    start: Position,
    steps: &'a [Step<'a>],
    plies: Vec<Ply>,
    /// The other interpretations of ambiguous moves that are still to be tried, each with the index of its step.
    alternatives: Vec<(usize, Ply)>,
}

impl Replayer<'_> {
    /// Plays on to the end of the line, or to the step that fails.
    fn finish(&mut self) -> Result<(), (usize, Cause)> {
        for (index, step) in self.steps.iter().enumerate().skip(self.plies.len()) {
            let reached = self.plies.last().map_or(self.start, Ply::position_after);
            let position = step.setups.iter().fold(reached, |before, setup| setup.applied_to(before));
            let moves = matching_moves(&position, &step.token).map_err(|cause| (index, cause))?;
            self.alternatives.extend(moves[1..].iter().rev().map(|&mv| (index, Ply::new(position, mv))));
            self.plies.push(Ply::new(position, moves[0]));
        }
        Ok(())
    }

    fn take_plies(&mut self) -> Vec<Ply> {
        if self.alternatives.is_empty() { std::mem::take(&mut self.plies) } else { self.plies.clone() }
    }
}

/// The legal moves that a token can mean: at least one.
fn matching_moves(position: &Position, token: &Token) -> Result<MoveList, Cause> {
    match token.kind {
        Kind::Move | Kind::Unseparated => {}
        Kind::Algebraic => return Err(Cause::Variant(format!("{} is a move of another variant", excerpt(token.text)))),
        _ => return Err(MoveError::Unreadable(excerpt(token.text)).into()),
    }
    let along = |numbers: &mut dyn Iterator<Item = u32>| {
        position.moves_along(&numbers.map(Square::from_number).collect::<Option<Vec<_>>>().unwrap_or_default())
    };
    let mut moves = along(&mut squares(token));
    // `116` is 1-16 or 11-6.
    if (token.kind, token.text.len()) == (Kind::Unseparated, 3) {
        along(&mut numbers(&token.text[..2]).chain(numbers(&token.text[2..]))).iter().for_each(|&mv| moves.push(mv));
    }
    if moves.is_empty() {
        // `parse_move` also reads Hub notation, and its error explains why a move is illegal.
        moves.push(position.parse_move(&normalised_move(token))?);
    }
    Ok(moves)
}

/// The square numbers of a move. In a move with no separators, all but the first have two digits.
pub fn squares<'a>(token: &Token<'a>) -> impl Iterator<Item = u32> + use<'a> {
    let (text, width) = (token.text, if token.kind == Kind::Unseparated { 2 } else { token.text.len() });
    (0..text.len().div_ceil(width)).rev().flat_map(move |later| {
        let end = text.len() - later * width;
        numbers(&text[end.saturating_sub(width)..end])
    })
}

/// A written move without spaces or leading zeros, and with `-` or `x` as its separator.
pub fn normalised_move(token: &Token) -> String {
    let squares: Vec<String> = squares(token).map(|number| number.to_string()).collect();
    squares.join(if squares.len() > 2 || token.text.contains(['x', 'X', ':', '×']) { "x" } else { "-" })
}
