//! Judges a game from its last move back to its first.
//!
//! The move played first takes the score already found for the position after it, so only the alternatives need a
//! search. That clears most moves. The others are searched again, more deeply, while their mark is in doubt.

use damier_board::Game;
use damier_engine::{Engine, Line, Signals};
use damier_pdn::MoveNumber;

use super::choice::Choice;
use super::{MoveReview, Review};
use crate::search::{Cancelled, Effort, Search, moves_but, preceded_by};

// The budget of each pass over a move, as a multiple of the `Effort`.
const FIRST_LOOK: f64 = 0.5;
const SECOND_LOOK: f64 = 2.5;
const LAST_LOOK: f64 = 25.0;
/// The number of deep passes is limited, which bounds the time for a game that is full of mistakes.
const FIRST_LAST_LOOKS: usize = 4;
const PLIES_TO_EARN_A_LAST_LOOK: usize = 16;

/// A review under way.
#[derive(Clone, Debug)]
pub struct Reviewer {
    /// The game, undone as far as the position that was judged last.
    game: Game,
    effort: Effort,
    first_number: MoveNumber,
    /// The PV of that position, once it is known. It has no moves if the game is over there.
    outlook: Option<Line>,
    /// The moves judged so far, the game's last move first.
    judged: Vec<MoveReview>,
    last_looks: usize,
}

impl Reviewer {
    pub fn new(game: &Game, effort: Effort) -> Self {
        let first_number = MoveNumber::first(game.start().turn());
        Self { game: game.clone(), effort, first_number, outlook: None, judged: Vec::new(), last_looks: 0 }
    }

    /// Sets the number of the first move, for a game that does not begin with move 1.
    pub fn numbered_from(self, first_number: MoveNumber) -> Self {
        Self { first_number, ..self }
    }

    /// There is one step for each move and one for the final position, and none in a game with no moves.
    pub fn steps_left(&self) -> usize {
        let plies = self.game.moves().len();
        plies + usize::from(plies > 0 && self.outlook.is_none())
    }

    /// Judges one position, with about 55 times the effort at most. A step that `signals` stops changes nothing.
    pub fn step(&mut self, engine: &mut Engine, signals: &Signals) -> Result<(), Cancelled> {
        let mut search = Search { engine, signals, effort: self.effort };
        let Some(outlook) = &self.outlook else {
            self.outlook = Some(search.outlook(&self.game, SECOND_LOOK)?);
            return Ok(());
        };
        let mut game = self.game.clone();
        let Some(mv) = game.undo() else { return Ok(()) };
        let mut choice = Choice::new(game.position(), preceded_by(mv, outlook));
        let others = moves_but(game.position(), mv);
        if !others.is_empty() && !choice.is_proved_to_win() {
            choice.other = Some(search.best_of(&game, &others, FIRST_LOOK)?);
        }
        if choice.is_suspect() {
            look_again(&mut search, &game, &mut choice, SECOND_LOOK)?;
            if choice.is_in_doubt()
                && self.last_looks < FIRST_LAST_LOOKS + self.judged.len() / PLIES_TO_EARN_A_LAST_LOOK
            {
                look_again(&mut search, &game, &mut choice, LAST_LOOK)?;
                self.last_looks += 1;
            }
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

/// Searches the move played and its alternatives with equal budgets, except where a result is already proved.
fn look_again(search: &mut Search, game: &Game, choice: &mut Choice, times: f64) -> Result<(), Cancelled> {
    let mv = choice.played().moves[0];
    if !choice.played().score.is_decisive() {
        choice.searched = Some(search.best_of(game, &[mv], times)?);
    }
    if choice.other.as_ref().is_some_and(|other| !other.score.is_decisive()) {
        choice.other = Some(search.best_of(game, &moves_but(game.position(), mv), times)?);
    }
    Ok(())
}
