//! Judges a game from its last move back to its first.
//!
//! A move is worth what the position after it turned out to be worth, so a combination that was played is seen to its
//! end however long it is. Only the other moves need a search.

use std::time::Duration;

use damier_board::{Game, Move, Position, Side};
use damier_engine::{Engine, Limits, Line, Score, Signals};
use damier_protocol::pdn::MoveNumber;

use super::{Judgement, MoveReview, Review};
use crate::shot::with_captures_played_out;
use crate::{Evaluation, Shot, WrittenMove};

/// The searches that confirm a mistake, and that of the last position, get so many times the effort.
const CLOSER_LOOK: u32 = 2;
/// Confirmations are rationed, which bounds the time for a game that is full of mistakes.
const FIRST_CONFIRMATIONS: usize = 4;
const PLIES_TO_EARN_A_CONFIRMATION: usize = 8;
/// A line is cut here, unless a shot or an exchange is under way.
const PLIES_SHOWN: usize = 8;
const PLIES_KEPT: usize = 40;

/// What the search of one position gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Time(Duration),
    /// The review is reproducible if one engine with one thread does all of it, starting afresh.
    Nodes(u64),
}

impl Effort {
    /// The default for a game of so many plies: a short game or a composition gets more for each move.
    pub fn for_game(plies: usize) -> Self {
        Self::Time(Duration::from_millis((4000 / plies.max(1) as u64).clamp(40, 300)))
    }

    fn limits(self, times: u32) -> Limits {
        match self {
            Self::Time(time) => Limits::for_time(time.saturating_mul(times)),
            Self::Nodes(nodes) => Limits::to_nodes(nodes.saturating_mul(times.into())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the review was cancelled")]
pub struct Cancelled;

/// A review under way.
#[derive(Clone, Debug)]
pub struct Reviewer {
    /// Taken back as far as the last position that was judged.
    game: Game,
    effort: Effort,
    first_number: MoveNumber,
    /// Best play from that position, once it is known. Its moves are empty where the game is over.
    outlook: Option<Line>,
    /// Last move first.
    judged: Vec<MoveReview>,
    confirmations: usize,
}

impl Reviewer {
    pub fn new(game: &Game, effort: Effort) -> Self {
        let first_number = MoveNumber::first(game.start().turn());
        Self { game: game.clone(), effort, first_number, outlook: None, judged: Vec::new(), confirmations: 0 }
    }

    /// For a game that does not begin with move 1.
    pub fn numbered_from(self, first_number: MoveNumber) -> Self {
        Self { first_number, ..self }
    }

    /// One for each move and one for the last position; none for a game with no move.
    pub fn steps_left(&self) -> usize {
        let plies = self.game.moves().len();
        plies + usize::from(plies > 0 && self.outlook.is_none())
    }

    /// Judges one position, with at most five times the effort. A step that `signals` stops changes nothing.
    pub fn step(&mut self, engine: &mut Engine, signals: &Signals) -> Result<(), Cancelled> {
        let mut search = Search { engine, signals, effort: self.effort };
        let Some(outlook) = &self.outlook else {
            self.outlook = Some(search.last_position(&self.game)?);
            return Ok(());
        };
        let mut game = self.game.clone();
        let Some(mv) = game.undo() else { return Ok(()) };
        let may_confirm = self.confirmations < FIRST_CONFIRMATIONS + self.judged.len() / PLIES_TO_EARN_A_CONFIRMATION;
        let mut choice = Choice { position: *game.position(), played: preceded_by(mv, outlook), other: None };
        search.weigh(&game, &mut choice, 1)?;
        if may_confirm && choice.judgement().is_some() {
            search.weigh(&game, &mut choice, CLOSER_LOOK)?;
            search.give_second_chance(&game, &mut choice)?;
            self.confirmations += 1;
        }
        self.judged.push(choice.review(self.first_number.after(game.moves().len())));
        self.outlook = Some(choice.best().clone());
        self.game = game;
        Ok(())
    }

    /// The moves that have been judged: the whole game once no step is left, and its last moves before that.
    pub fn review(&self) -> Review {
        Review::new(self.judged.iter().rev().cloned().collect())
    }
}

struct Search<'a> {
    engine: &'a mut Engine,
    signals: &'a Signals,
    effort: Effort,
}

impl Search<'_> {
    fn last_position(&mut self, game: &Game) -> Result<Line, Cancelled> {
        let verdict = game.verdict();
        if verdict.is_over() {
            let score = if verdict.winner().is_some() { -Score::win_in(0) } else { Score::DRAW };
            return Ok(Line { score, moves: Vec::new() });
        }
        self.best_of(game, game.position().legal_moves().to_vec(), CLOSER_LOOK)
    }

    /// Finds the best of the moves that were not played, unless none can be better.
    fn weigh(&mut self, game: &Game, choice: &mut Choice, times: u32) -> Result<(), Cancelled> {
        let mut others = game.position().legal_moves().to_vec();
        others.retain(|&mv| mv != choice.played.moves[0]);
        if !others.is_empty() && !choice.played.score.is_win() {
            choice.other = Some(self.best_of(game, others, times)?);
        }
        Ok(())
    }

    /// A move that is not proven to lose gets the benefit of a search like the one that its rival had.
    fn give_second_chance(&mut self, game: &Game, choice: &mut Choice) -> Result<(), Cancelled> {
        if choice.judgement().is_some() && !choice.played.score.is_loss() {
            let line = self.best_of(game, vec![choice.played.moves[0]], CLOSER_LOOK)?;
            if line.score > choice.played.score {
                choice.played = line;
            }
        }
        Ok(())
    }

    fn best_of(&mut self, game: &Game, only_moves: Vec<Move>, times: u32) -> Result<Line, Cancelled> {
        let limits = Limits { only_moves, ..self.effort.limits(times) };
        let mut completed = None;
        let report =
            self.engine.search(game, &limits, self.signals, &mut |done| completed = done.lines.first().cloned());
        let last = report.lines.into_iter().next().filter(|_| !self.signals.is_stopped()).ok_or(Cancelled)?;
        // An unfinished iteration can leave a bare move, where the one before it has the line that explains it.
        let is_fuller = |line: &Line| line.moves[0] == last.moves[0] && last.moves.len() == 1;
        Ok(match completed.filter(is_fuller) {
            Some(line) => Line { moves: line.moves, ..last },
            None => last,
        })
    }
}

/// The line that begins one move earlier.
fn preceded_by(mv: Move, line: &Line) -> Line {
    let one_ply_further = if line.score.is_decisive() { line.score.hundredths().signum() } else { 0 };
    let moves = std::iter::once(mv).chain(line.moves.iter().copied()).take(PLIES_KEPT).collect();
    Line { score: -(line.score - one_ply_further), moves }
}

/// The move played and the best of the others, each with best play after it.
struct Choice {
    position: Position,
    played: Line,
    other: Option<Line>,
}

impl Choice {
    fn best(&self) -> &Line {
        self.other.as_ref().filter(|other| other.score > self.played.score).unwrap_or(&self.played)
    }

    fn evaluation(&self, line: &Line) -> Evaluation {
        Evaluation::new(line.score, &self.position)
    }

    fn cost(&self) -> f64 {
        (self.evaluation(self.best()).expected() - self.evaluation(&self.played).expected()).max(0.0)
    }

    fn shot(&self, line: &Line) -> Option<Shot> {
        Shot::find(&self.position, &line.moves, line.score)
    }

    /// A combination that leaves its player clearly ahead is no mistake, even if a better one exists.
    fn judgement(&self) -> Option<Judgement> {
        const CLEARLY_AHEAD: f64 = 0.7;
        let is_sound_shot =
            || self.evaluation(&self.played).expected() >= CLEARLY_AHEAD && self.shot(&self.played).is_some();
        Judgement::of(self.cost()).filter(|_| !is_sound_shot())
    }

    fn review(&self, number: MoveNumber) -> MoveReview {
        let for_white = |line: &Line| match self.position.turn() {
            Side::White => self.evaluation(line),
            Side::Black => self.evaluation(line).reversed(),
        };
        let (mv, judgement) = (self.played.moves[0], self.judgement());
        let reply = &self.played.moves[if judgement.is_some() { 1.. } else { self.played.moves.len().. }];
        let after = self.position.play_unchecked(mv);
        let missed_shot = judgement.and_then(|_| self.shot(self.best()));
        let allowed_shot = judgement.and_then(|_| Shot::find(&after, reply, -self.played.score));
        MoveReview {
            number,
            position: self.position,
            played: WrittenMove::new(&self.position, mv),
            forced: self.position.legal_moves().len() == 1,
            before: for_white(self.best()),
            after: for_white(&self.played),
            cost: (1000.0 * self.cost()).round() / 1000.0,
            judgement,
            best: shown(&self.position, &self.best().moves, missed_shot),
            missed_shot,
            allowed_shot,
            refutation: if judgement.is_some() { shown(&after, reply, allowed_shot) } else { Vec::new() },
        }
    }
}

fn shown(start: &Position, line: &[Move], shot: Option<Shot>) -> Vec<WrittenMove> {
    let line = with_captures_played_out(start, line);
    let least = shot.map_or(0, |shot| shot.plies).max(PLIES_SHOWN).min(line.len());
    let exchange = line[least..].iter().take_while(|mv| mv.is_capture()).count();
    WrittenMove::line(start, &line[..least + exchange])
}
