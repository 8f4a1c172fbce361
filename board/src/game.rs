//! A position with its history.

use std::fmt;

use crate::{DrawCounters, IllegalMove, Key, Move, Position, Rules, Side};

/// How a game stands. It prints as `ongoing`, `white-wins`, `draw-repetition`, `draw-25-moves` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Play goes on.
    Ongoing,
    /// The other side has no move.
    Win(Side),
    /// The same position stands for the third time.
    DrawRepetition,
    /// Only kings have moved for 25 moves each, and taken nothing.
    Draw25Moves,
    /// Three pieces have not beaten a lone king in 16 moves.
    Draw16Moves,
    /// One or two pieces have not beaten a lone king in 5 moves.
    Draw5Moves,
}

impl Verdict {
    /// Whether the game has ended.
    pub const fn is_over(self) -> bool {
        !matches!(self, Self::Ongoing)
    }

    /// The winner, if there is one.
    pub const fn winner(self) -> Option<Side> {
        if let Self::Win(side) = self { Some(side) } else { None }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ongoing => "ongoing",
            Self::Win(Side::White) => "white-wins",
            Self::Win(Side::Black) => "black-wins",
            Self::DrawRepetition => "draw-repetition",
            Self::Draw25Moves => "draw-25-moves",
            Self::Draw16Moves => "draw-16-moves",
            Self::Draw5Moves => "draw-5-moves",
        })
    }
}

/// A set-up position and the moves played from it.
///
/// Moves can be played past a draw, since recorded games and GUIs do so: ask for the [`verdict`](Self::verdict)
/// after each one to stop there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    // These three have one entry more than `moves`, and so are never empty.
    positions: Vec<Position>,
    keys: Vec<Key>,
    counters: Vec<DrawCounters>,
    moves: Vec<Move>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl Game {
    /// A game from this position, with no history.
    pub fn new(start: Position) -> Self {
        Self::with_rules(start, Rules::default())
    }

    /// A game with optional clauses of the rules.
    pub fn with_rules(start: Position, rules: Rules) -> Self {
        let counters = vec![DrawCounters::new(&start, rules)];
        Self { positions: vec![start], keys: vec![start.key()], counters, moves: Vec::new() }
    }

    /// The set-up position.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The current position's key.
    pub fn key(&self) -> Key {
        self.keys[self.moves.len()]
    }

    /// The current draw counts.
    pub fn counters(&self) -> DrawCounters {
        self.counters[self.moves.len()]
    }

    /// The moves played, oldest first.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Every position from the set-up to the current one: `moves()[i]` was played in `positions()[i]`.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The keys of [`positions`](Self::positions).
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Plays a move if it is legal.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let before = *self.position();
        let after = before.play(mv)?;
        self.keys.push(before.key_after(self.key(), mv));
        self.counters.push(self.counters().advanced(&before, mv, &after));
        self.positions.push(after);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, with all that it did to the draw counts, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        self.keys.pop();
        self.counters.pop();
        Some(mv)
    }

    /// How the current position stands. A loss comes before any draw.
    pub fn verdict(&self) -> Verdict {
        let position = self.position();
        if !position.has_move() {
            return Verdict::Win(position.turn().opponent());
        }
        let can_recur = self.positions.iter().rev().take(self.counters().king_plies() as usize + 1);
        if can_recur.filter(|&earlier| earlier == position).count() >= 3 {
            return Verdict::DrawRepetition;
        }
        self.counters().draw().unwrap_or(Verdict::Ongoing)
    }
}
