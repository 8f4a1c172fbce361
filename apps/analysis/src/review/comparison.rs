//! Compares the move played with the best alternative, and derives its mark (`?!`, `?` or `??`).

use damier_board::{Move, Position, Side};
use damier_engine::{Line, Score};
use damier_pdn::MoveNumber;

use super::{Judgement, MoveReview, Remark};
use crate::exchange::{after, first_quiet_ply, pieces_won, shown_part};
use crate::{Evaluation, Shot, WrittenMove};

/// A displayed line is cut after this many plies, unless an exchange is under way.
const PLIES_SHOWN: usize = 8;

pub struct MoveComparison {
    position: Position,
    /// The move played, followed by the PV that the review found for the next position.
    hindsight: Line,
    /// The PV of a search restricted to the move played, once one has been made.
    pub searched: Option<Line>,
    /// The PV of the best alternative to the move played.
    pub other: Option<Line>,
}

impl MoveComparison {
    pub fn new(position: &Position, hindsight: Line) -> Self {
        Self { position: *position, hindsight, searched: None, other: None }
    }

    pub fn is_proved_to_win(&self) -> bool {
        self.hindsight.score.is_win()
    }

    /// The line by which the move played is judged. Its own search is preferred, since the alternatives get an equal
    /// one, unless that search missed a long combination that the rest of the game shows.
    pub fn played(&self) -> &Line {
        let Some(searched) = &self.searched else { return &self.hindsight };
        let shot_in_game = match self.hindsight.score - searched.score {
            100.. => self.shot(&self.hindsight),
            ..=-100 => self.shot_in_reply(&self.hindsight),
            _ => None,
        };
        if shot_in_game.is_some() && !searched.score.is_decisive() { &self.hindsight } else { searched }
    }

    pub fn best(&self) -> &Line {
        let played = self.played();
        self.other.as_ref().filter(|other| other.score > played.score && !self.transposes(other)).unwrap_or(played)
    }

    /// Whether a deeper search might give the move a mark.
    pub fn is_suspect(&self) -> bool {
        self.cost() >= 0.7 * Judgement::Inaccuracy.min_cost()
    }

    /// Whether a deeper search might give the move a `?` or `??`, or take it away.
    pub fn is_in_doubt(&self) -> bool {
        const CLEAR_INACCURACY: f64 = 0.08;
        const CLEAR_BLUNDER: f64 = 0.47;
        (CLEAR_INACCURACY..CLEAR_BLUNDER).contains(&self.result_lost())
    }

    pub fn review(&self, number: MoveNumber) -> MoveReview {
        let for_white = |line: &Line| {
            let evaluation = Evaluation::new(line.score, &self.position);
            if self.position.turn() == Side::White { evaluation } else { evaluation.reversed() }
        };
        let (played, best, judgement) = (self.played(), self.best(), self.judgement());
        let next = self.position.play_unchecked(played.moves[0]);
        let mut reviewed = MoveReview {
            number,
            position: self.position,
            played: WrittenMove::new(&self.position, played.moves[0]),
            forced: self.position.legal_moves().len() == 1,
            before: for_white(best),
            after: for_white(played),
            cost: (1000.0 * self.cost()).round() / 1000.0,
            judgement,
            best: shown(&self.position, &best.moves, best.score, self.shot(best)),
            missed_shot: None,
            allowed_shot: None,
            refutation: Vec::new(),
            remarks: Vec::new(),
        };
        if judgement.is_some() {
            reviewed.missed_shot = self.missed_shot();
            reviewed.allowed_shot = self.shot_in_reply(played);
            reviewed.refutation = shown(&next, &played.moves[1..], played.score, reviewed.allowed_shot);
            reviewed.remarks = Remark::on(&reviewed, self.pieces_lost());
        }
        reviewed
    }

    /// A combination that leaves its player clearly ahead is no mistake, even if a better one exists.
    fn judgement(&self) -> Option<Judgement> {
        const CLEARLY_AHEAD: f64 = 0.7;
        let is_sound_shot = || expected(self.played()) >= CLEARLY_AHEAD && self.shot(self.played()).is_some();
        Judgement::of(self.cost()).filter(|_| !is_sound_shot())
    }

    /// The expected result that the move loses, with a minimum for a move that gives pieces away, even in a decided
    /// game. The minimum is lower in an ending, where the loser often has to give men to get through.
    fn cost(&self) -> f64 {
        const MAX_PIECES_IN_AN_ENDING: u32 = 18;
        let for_pieces = match self.pieces_lost() {
            0 => 0.0,
            _ if self.position.occupied().count() <= MAX_PIECES_IN_AN_ENDING => Judgement::Inaccuracy.min_cost(),
            1 => Judgement::Mistake.min_cost(),
            _ => Judgement::Blunder.min_cost(),
        };
        self.result_lost().max(for_pieces)
    }

    fn result_lost(&self) -> f64 {
        expected(self.best()) - expected(self.played())
    }

    /// The pieces lost in the exchange after the move, if the best move loses fewer and scores clearly better.
    fn pieces_lost(&self) -> u32 {
        const CLEARLY_BETTER: i32 = 50;
        let (played, best) = (self.played(), self.best());
        let min_gap = if Evaluation::new(best.score, &self.position).is_hopeless() { 1 } else { CLEARLY_BETTER };
        if best.score - played.score < min_gap || played.score.is_win() || !self.position.variant().material_is_asset()
        {
            return 0;
        }
        let won = pieces_won(&self.position, &played.moves);
        if won < pieces_won(&self.position, &best.moves) { won.min(0).unsigned_abs() } else { 0 }
    }

    /// Whether `other` transposes to the position that the move played reaches after its exchange.
    fn transposes(&self, other: &Line) -> bool {
        let played = &self.played().moves;
        let plies = first_quiet_ply(played, 1);
        let reached = after(&self.position, &played[..plies]);
        other.moves.get(..plies).is_some_and(|moves| after(&self.position, moves) == reached)
    }

    /// The best line's shot, unless the move played begins one that gains as much.
    fn missed_shot(&self) -> Option<Shot> {
        let gain = |shot: Shot| shot.takes as i32 - shot.gives as i32;
        let played = self.shot(self.played());
        self.shot(self.best()).filter(|&best| played.is_none_or(|played| gain(played).abs() < gain(best).abs()))
    }

    fn shot(&self, line: &Line) -> Option<Shot> {
        Shot::find(&self.position, &line.moves, line.score)
    }

    fn shot_in_reply(&self, line: &Line) -> Option<Shot> {
        Shot::find(&self.position.play_unchecked(line.moves[0]), &line.moves[1..], -line.score)
    }
}

/// The expected result between humans, who convert an advantage less reliably than the engine does. The curve is
/// steepest near a score of 0, where a deeper search changes scores least.
fn expected(line: &Line) -> f64 {
    const SCORE_PER_LOGIT: f64 = 70.0;
    1.0 / (1.0 + (-f64::from(line.score.hundredths()) / SCORE_PER_LOGIT).exp())
}

fn shown(start: &Position, line: &[Move], score: Score, shot: Option<Shot>) -> Vec<WrittenMove> {
    WrittenMove::line(start, &shown_part(start, line, score, shot.map_or(0, |shot| shot.plies).max(PLIES_SHOWN)))
}
