//! A person's game against the computer: how it ends and what it scores, in the browser and in the terminal alike.

use std::fmt;

use damier_board::{Game, Move, Side, Verdict};
use damier_protocol::pdn;
use serde::Serialize;

use crate::level::Level;

/// The house limit: a game that is still going after this many moves each is a draw.
pub const MOVE_LIMIT: usize = 120;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    NoPieces,
    Blocked,
    Resigned,
    Repetition,
    #[serde(rename = "25-moves")]
    Rule25,
    #[serde(rename = "16-moves")]
    Rule16,
    #[serde(rename = "5-moves")]
    Rule5,
    MoveLimit,
}

/// How a game went for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Win,
    Draw,
    Loss,
}

/// The end of a game, with the sum that makes its score: `points = base + per_piece * pieces`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Ending {
    pub outcome: Outcome,
    pub reason: Reason,
    pub base: u32,
    pub per_piece: u32,
    /// The player's pieces left after a win, and otherwise the pieces that the player took.
    pub pieces: u32,
    pub points: u32,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.reason, self.outcome) {
            (Reason::NoPieces, Outcome::Win) => f.write_str("You win: the computer has no pieces left"),
            (Reason::NoPieces, _) => f.write_str("You lose: you have no pieces left"),
            (Reason::Blocked, Outcome::Win) => f.write_str("You win: the computer cannot move"),
            (Reason::Blocked, _) => f.write_str("You lose: you cannot move"),
            (Reason::Resigned, _) => f.write_str("You lose: you resigned"),
            (Reason::Repetition, _) => f.write_str("Draw: the same position stood three times"),
            (Reason::Rule25, _) => f.write_str("Draw: only kings moved for 25 moves"),
            (Reason::Rule16, _) => f.write_str("Draw: a lone king held out for 16 moves"),
            (Reason::Rule5, _) => f.write_str("Draw: a lone king held out for 5 moves"),
            (Reason::MoveLimit, _) => write!(f, "Draw: the limit of {MOVE_LIMIT} moves each was reached"),
        }
    }
}

/// Why a contest refuses an action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContestError {
    #[error("the game is over")]
    Over,
    #[error("there is no move to take back")]
    NothingToTakeBack,
    #[error(transparent)]
    Move(#[from] damier_board::MoveError),
    #[error(transparent)]
    Illegal(#[from] damier_board::IllegalMove),
}

/// A game between a player and the computer, which takes no move once it has ended.
#[derive(Clone, Debug)]
pub struct Contest {
    game: Game,
    player: Side,
    resigned: bool,
}

impl Contest {
    pub fn new(game: Game, player: Side) -> Self {
        Self { game, player, resigned: false }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn player(&self) -> Side {
        self.player
    }

    pub fn is_resigned(&self) -> bool {
        self.resigned
    }

    pub fn awaits_computer(&self) -> bool {
        self.game.position().turn() != self.player && self.ending().is_none()
    }

    /// Plays a move for the side whose turn it is.
    pub fn play(&mut self, mv: Move) -> Result<(), ContestError> {
        self.check_ongoing()?;
        Ok(self.game.play(mv)?)
    }

    /// As [`play`](Self::play), for a move in PDN or Hub notation.
    pub fn play_text(&mut self, text: &str) -> Result<(), ContestError> {
        self.check_ongoing()?;
        self.play(self.game.position().parse_move(text)?)
    }

    pub fn resign(&mut self) -> Result<(), ContestError> {
        self.check_ongoing()?;
        self.resigned = true;
        Ok(())
    }

    pub fn can_take_back(&self) -> bool {
        let played_in = &self.game.positions()[..self.game.moves().len()];
        !self.resigned && played_in.iter().any(|position| position.turn() == self.player)
    }

    /// Takes back the player's last move, and the reply to it.
    pub fn take_back(&mut self) -> Result<(), ContestError> {
        if !self.can_take_back() {
            return Err(if self.resigned { ContestError::Over } else { ContestError::NothingToTakeBack });
        }
        while self.game.undo().is_some() && self.game.position().turn() != self.player {}
        Ok(())
    }

    /// How many pieces `side` has captured.
    pub fn taken_by(&self, side: Side) -> u32 {
        self.game.start().pieces(side.opponent()).count() - self.game.position().pieces(side.opponent()).count()
    }

    pub fn check_ongoing(&self) -> Result<(), ContestError> {
        if self.ending().is_some() { Err(ContestError::Over) } else { Ok(()) }
    }

    pub fn ending(&self) -> Option<Ending> {
        let (outcome, reason) = self.result()?;
        let (base, per_piece, pieces) = match outcome {
            Outcome::Win => (100, 4, self.game.position().pieces(self.player).count()),
            Outcome::Draw => (50, 2, self.taken_by(self.player)),
            Outcome::Loss => (0, 2, self.taken_by(self.player)),
        };
        Some(Ending { outcome, reason, base, per_piece, pieces, points: base + per_piece * pieces })
    }

    /// The game as PDN, with the player under `name`.
    pub fn record(&self, name: &str, level: Level) -> pdn::Record {
        let named = |side| if side == self.player { name.to_owned() } else { format!("Damier ({level})") };
        let record = pdn::Record::from_game(&self.game);
        let record = record.with_tag("White", named(Side::White)).with_tag("Black", named(Side::Black));
        match self.result() {
            Some((Outcome::Win, _)) => record.with_outcome(pdn::Outcome::Win(self.player)),
            Some((Outcome::Loss, _)) => record.with_outcome(pdn::Outcome::Win(self.player.opponent())),
            Some((Outcome::Draw, _)) => record.with_outcome(pdn::Outcome::Draw),
            None => record,
        }
    }

    /// The FMJD's rules come before the house limit, so that a win on the last move is a win.
    fn result(&self) -> Option<(Outcome, Reason)> {
        Some(match self.game.verdict() {
            Verdict::Win(winner) => (
                if winner == self.player { Outcome::Win } else { Outcome::Loss },
                if self.game.position().own().is_empty() { Reason::NoPieces } else { Reason::Blocked },
            ),
            Verdict::DrawRepetition => (Outcome::Draw, Reason::Repetition),
            Verdict::Draw25Moves => (Outcome::Draw, Reason::Rule25),
            Verdict::Draw16Moves => (Outcome::Draw, Reason::Rule16),
            Verdict::Draw5Moves => (Outcome::Draw, Reason::Rule5),
            Verdict::Ongoing if self.resigned => (Outcome::Loss, Reason::Resigned),
            Verdict::Ongoing if self.game.moves().len() >= 2 * MOVE_LIMIT => (Outcome::Draw, Reason::MoveLimit),
            Verdict::Ongoing => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contest(fen: &str, moves: &str, player: Side) -> Contest {
        let mut contest = Contest::new(Game::new(fen.parse().unwrap()), player);
        moves.split_whitespace().for_each(|text| contest.play_text(text).unwrap());
        contest
    }

    fn summary(contest: &Contest) -> (Outcome, Reason, u32) {
        contest.ending().map(|ending| (ending.outcome, ending.reason, ending.points)).unwrap()
    }

    #[test]
    fn a_win_counts_the_pieces_left_and_a_loss_the_pieces_taken() {
        let (fen, moves) = ("W:W28,32,37,50:B19,29", "28-23 19x28 32x34");
        assert_eq!(summary(&contest(fen, moves, Side::White)), (Outcome::Win, Reason::NoPieces, 112));
        assert_eq!(summary(&contest(fen, moves, Side::Black)), (Outcome::Loss, Reason::NoPieces, 2));
        assert_eq!(summary(&contest("W:W46,47:B36", "46-41", Side::White)), (Outcome::Win, Reason::Blocked, 108));
    }

    #[test]
    fn a_draw_counts_the_pieces_taken() {
        let moves = format!("32x21 {}", "4-9 47-42 9-4 42-47 ".repeat(2));
        let drawn = contest("W:W32,K47:BK4,15,27", &moves, Side::White);
        assert_eq!(summary(&drawn), (Outcome::Draw, Reason::Repetition, 52));
    }

    #[test]
    fn resigning_is_a_loss_and_final() {
        let mut contest = contest("W:W31-50:B1-20", "32-28 19-23 28x19 14x23", Side::White);
        assert_eq!(contest.ending(), None);
        contest.resign().unwrap();
        assert_eq!(summary(&contest), (Outcome::Loss, Reason::Resigned, 2));
        assert_eq!(contest.play_text("37-32"), Err(ContestError::Over));
        assert_eq!(contest.take_back(), Err(ContestError::Over));
    }

    #[test]
    fn a_take_back_returns_to_the_players_last_turn() {
        let mut contest = contest("W:W31-50:B1-20", "32-28 19-23 28x19", Side::Black);
        contest.take_back().unwrap();
        assert_eq!(contest.game().moves().len(), 1);
        assert_eq!(contest.take_back(), Err(ContestError::NothingToTakeBack));
    }
}
