//! The multi-PV analysis of one position.

use damier_board::{Game, Move, Position};
use damier_engine::Report;
use damier_engine::endgame::Tablebases;
use damier_pdn::Line;
use serde::Serialize;

use crate::exchange::{shown_part, with_captures_played_out};
use crate::search::extended_by_tables;
use crate::{Evaluation, Shot, as_text};

/// A search report prepared for display. Scores and chances are those of the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    #[serde(rename = "fen", serialize_with = "as_text")]
    pub position: Position,
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
    /// Best first. Empty if there is no legal move.
    pub lines: Vec<ScoredLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScoredLine {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    pub moves: Vec<WrittenMove>,
    /// The combination that the line begins with.
    pub shot: Option<Shot>,
}

/// A move in Hub notation and in PDN.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WrittenMove {
    #[serde(rename = "hub", serialize_with = "as_text")]
    pub mv: Move,
    pub pdn: String,
}

impl Analysis {
    pub fn new(game: &Game, report: &Report, tables: &Tablebases) -> Self {
        let position = game.position();
        let lines = report.lines.iter().map(|line| extended_by_tables(line.clone(), game, tables));
        let lines = lines.map(|line| ScoredLine {
            evaluation: Evaluation::new(line.score, position),
            moves: WrittenMove::line(position, &with_captures_played_out(position, &line.moves)),
            shot: Shot::find(position, &line.moves, line.score),
        });
        let Report { depth, nodes, elapsed, .. } = *report;
        Self { position: *position, depth, nodes, seconds: elapsed.as_millis() as f64 / 1000.0, lines: lines.collect() }
    }
}

impl ScoredLine {
    /// The moves to display: `min_plies` or the whole shot if that is longer, plus any exchange under way.
    pub fn shown(&self, start: &Position, min_plies: usize) -> Vec<Move> {
        let min_plies = self.shot.map_or(0, |shot| shot.plies).max(min_plies);
        shown_part(start, &WrittenMove::moves(&self.moves), self.evaluation.score, min_plies)
    }
}

impl WrittenMove {
    pub fn new(position: &Position, mv: Move) -> Self {
        Self { mv, pdn: position.pdn_move(mv) }
    }

    pub fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        Line::of(start, moves).plies.iter().map(|ply| Self::new(&ply.position, ply.mv)).collect()
    }

    pub fn moves(line: &[Self]) -> Vec<Move> {
        line.iter().map(|written| written.mv).collect()
    }
}
