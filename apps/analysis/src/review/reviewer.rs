//! Judges a game from its last move back to its first.
//!
//! The move played first takes the score already found for the position after it, so only the alternatives need a
//! search. That clears most moves. The others are searched again, more deeply, while their mark is in doubt.

use damier_board::Game;
use damier_engine::{Engine, Line, Signals};
use damier_pdn::MoveNumber;

use super::comparison::MoveComparison;
use super::{MoveReview, Review};
use crate::search::{Analyser, Cancelled, Effort, moves_except, preceded_by};

// The budget of each pass over a move, as a multiple of the `Effort`.
const FIRST_PASS: f64 = 0.5;
const SECOND_PASS: f64 = 2.5;
const DEEP_PASS: f64 = 25.0;
/// The number of deep passes is limited, which bounds the time for a game that is full of mistakes.
const BASE_DEEP_PASSES: usize = 4;
const PLIES_PER_DEEP_PASS: usize = 16;

/// A review under way.
#[derive(Clone, Debug)]
pub struct Reviewer {
    /// The game, undone as far as the position that was judged last.
    game: Game,
    effort: Effort,
    first_number: MoveNumber,
    /// The PV of that position, once it is known. It has no moves if the game is over there.
    pv: Option<Line>,
    /// The moves judged so far, the game's last move first.
    judged: Vec<MoveReview>,
    deep_passes: usize,
}

impl Reviewer {
    pub fn new(game: &Game, effort: Effort) -> Self {
        let first_number = MoveNumber::first(game.start().turn());
        Self { game: game.clone(), effort, first_number, pv: None, judged: Vec::new(), deep_passes: 0 }
    }

    /// Sets the number of the first move, for a game that does not begin with move 1.
    pub fn numbered_from(self, first_number: MoveNumber) -> Self {
        Self { first_number, ..self }
    }

    /// There is one step for each move and one for the final position, and none in a game with no moves.
    pub fn steps_left(&self) -> usize {
        let plies = self.game.moves().len();
        plies + usize::from(plies > 0 && self.pv.is_none())
    }

    /// Judges one position, with about 55 times the effort at most. A step that `signals` stops changes nothing.
    pub fn step(&mut self, engine: &mut Engine, signals: &Signals) -> Result<(), Cancelled> {
        let mut search = Analyser { engine, signals, effort: self.effort };
        let Some(pv) = &self.pv else {
            self.pv = Some(search.pv(&self.game, SECOND_PASS)?);
            return Ok(());
        };
        let mut game = self.game.clone();
        let Some(mv) = game.undo() else { return Ok(()) };
        let mut compared = MoveComparison::new(game.position(), preceded_by(mv, pv));
        let others = moves_except(game.position(), mv);
        if !others.is_empty() && !compared.is_proved_to_win() {
            compared.other = Some(search.best_of(&game, &others, FIRST_PASS)?);
        }
        if compared.is_suspect() {
            deepen(&mut search, &game, &mut compared, SECOND_PASS)?;
            if compared.is_in_doubt() && self.deep_passes < BASE_DEEP_PASSES + self.judged.len() / PLIES_PER_DEEP_PASS {
                deepen(&mut search, &game, &mut compared, DEEP_PASS)?;
                self.deep_passes += 1;
            }
        }
        self.judged.push(compared.review(self.first_number.after(game.moves().len())));
        self.pv = Some(compared.best().clone());
        self.game = game;
        Ok(())
    }

    /// The moves that have been judged: the whole game once no step is left, and its last moves before that.
    pub fn review(&self) -> Review {
        Review::new(self.judged.iter().rev().cloned().collect())
    }
}

/// Searches the move played and its alternatives with equal budgets, except where a result is already proved.
fn deepen(search: &mut Analyser, game: &Game, compared: &mut MoveComparison, factor: f64) -> Result<(), Cancelled> {
    let mv = compared.played().moves[0];
    if !compared.played().score.is_decisive() {
        compared.searched = Some(search.best_of(game, &[mv], factor)?);
    }
    if compared.other.as_ref().is_some_and(|other| !other.score.is_decisive()) {
        compared.other = Some(search.best_of(game, &moves_except(game.position(), mv), factor)?);
    }
    Ok(())
}
