//! Why a position or a game cannot be read: an English message, plus fields from which the page translates it.

use std::fmt::Display;

use damier_board::{FenError, MoveError, ReplayError, SetupError, UnknownVariant};
use damier_pdn::{Cause, Problem, ReadError};
use serde::Serialize;

use crate::stored_game::side_name;

#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    #[serde(skip)]
    message: String,
    kind: &'static str,
    /// The move, square or word at fault, if there is one.
    text: String,
    line: Option<u64>,
    number: Option<u32>,
    side: Option<&'static str>,
}

impl InputError {
    pub fn new(kind: &'static str, message: impl Display) -> Self {
        Self::quoting((kind, String::new()), message)
    }

    pub fn quoting((kind, text): (&'static str, String), message: impl Display) -> Self {
        Self { message: message.to_string(), kind, text, line: None, number: None, side: None }
    }
}

impl From<FenError> for InputError {
    fn from(error: FenError) -> Self {
        Self::quoting(of_fen(&error), format_args!("bad FEN: {error}"))
    }
}

impl From<MoveError> for InputError {
    fn from(error: MoveError) -> Self {
        Self::quoting(of_move(&error), error)
    }
}

impl From<ReplayError> for InputError {
    fn from(error: ReplayError) -> Self {
        Self::quoting(of_move(&error.cause), format_args!("ply {}: {}", error.ply, error.cause))
    }
}

impl From<UnknownVariant> for InputError {
    fn from(error: UnknownVariant) -> Self {
        Self::new("other-variant", error)
    }
}

impl From<ReadError> for InputError {
    fn from(error: ReadError) -> Self {
        Self::new("no-game", error)
    }
}

impl From<&Problem> for InputError {
    fn from(problem: &Problem) -> Self {
        let (number, side) = problem.at.map(|at| (at.number, side_name(at.side))).unzip();
        Self { line: Some(problem.line), number, side, ..Self::quoting(of_pdn(&problem.cause), problem) }
    }
}

fn of_fen(error: &FenError) -> (&'static str, String) {
    match error {
        FenError::OffBoard(square) => ("off-board", square.clone()),
        FenError::Stray(text) | FenError::UnfinishedCapture(text) => ("no-square", text.clone()),
        FenError::Setup(SetupError::ListedTwice(square)) => ("listed-twice", square.to_string()),
        FenError::Setup(SetupError::Uncrowned(square)) => ("uncrowned", square.to_string()),
        FenError::Setup(SetupError::StreakInVariant(_)) => ("other-variant", String::new()),
        FenError::Crowded(..) => ("crowded", String::new()),
        _ => ("bad-fen", String::new()),
    }
}

fn of_move(error: &MoveError) -> (&'static str, String) {
    match error {
        MoveError::Illegal { text, .. } => ("illegal", text.clone()),
        MoveError::Ambiguous { text, .. } => ("ambiguous", text.clone()),
        MoveError::OffBoard(square) => ("off-board", square.clone()),
        MoveError::Unreadable(text) => ("no-move", text.clone()),
        _ => ("unreadable", String::new()),
    }
}

fn of_pdn(cause: &Cause) -> (&'static str, String) {
    let (kind, text) = match cause {
        Cause::Move(error) => return of_move(error),
        Cause::Fen(error) => return of_fen(error),
        Cause::UnusableFile(cause) => return of_pdn(cause),
        Cause::Variant(_) | Cause::TwoVariants(..) => ("other-variant", ""),
        Cause::OpenComment => ("missing", "}"),
        Cause::OpenVariation => ("missing", ")"),
        Cause::OpenTag => ("missing", "]"),
        Cause::StrayBrace => ("stray", "}"),
        Cause::StrayParenthesis => ("stray", ")"),
        Cause::LongComment | Cause::LongTag | Cause::LongGame | Cause::DeepNesting => ("too-long", ""),
        _ => ("unreadable", ""),
    };
    (kind, text.to_owned())
}
