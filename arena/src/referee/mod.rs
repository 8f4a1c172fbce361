//! Runs one game, and alone decides how it ends.

mod clock;
mod conditions;
mod seat;

use std::time::SystemTime;

pub use clock::Clock;
pub use conditions::{Adjudicator, Conditions, DrawRule, ResignRule};
use damier_board::{Game, Position, Rules, Side};
pub use seat::Seat;

use crate::MatchError;
use crate::plan::Fixture;
use crate::player::{Answer, Fault};
use crate::record::{Ending, GameRecord, Ply};
use crate::stats::Outcome;

#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub conditions: &'a Conditions,
    pub adjudicator: Option<&'a Adjudicator>,
}

/// How a game ended for the side to move.
struct Ruling {
    outcome: Outcome,
    ending: Ending,
    fault: Option<String>,
}

impl From<(Outcome, Ending)> for Ruling {
    fn from((outcome, ending): (Outcome, Ending)) -> Self {
        Self { outcome, ending, fault: None }
    }
}

impl Referee<'_> {
    /// `seats` has all the engines of the match.
    pub fn play(&self, fixture: Fixture, start: Position, seats: &mut [Seat]) -> Result<GameRecord, MatchError> {
        let mut game = Game::with_rules(start, Rules::default().with_long_diagonal(self.conditions.long_diagonal));
        let mut clocks = fixture.engines.map(|engine| Clock::new(seats[engine].limits, self.conditions.time_margin));
        // The side to move is asked last, since over DXP it starts to think at once.
        for side in [start.turn().opponent(), start.turn()] {
            seats[fixture.engines[side as usize]].begin(&game, side, &clocks[side as usize])?;
        }
        let mut plies = Vec::new();
        let ruling = loop {
            let mover = game.position().turn() as usize;
            let ruling = take_turn(&mut seats[fixture.engines[mover]], &mut clocks[mover], &mut game, &mut plies)?;
            if let Some(ruling) = ruling.or_else(|| self.judge(&game, &plies).map(Ruling::from)) {
                break ruling;
            }
        };
        let record = GameRecord {
            number: fixture.number,
            engines: fixture.engines,
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string()[..10].replace('-', "."),
            fen: start.to_string(),
            plies,
            outcome: if game.position().turn() == Side::White { ruling.outcome } else { ruling.outcome.reversed() },
            ending: ruling.ending,
            fault: ruling.fault,
        };
        for side in Side::BOTH {
            seats[fixture.engines[side as usize]].end(record.outcome_of(side));
        }
        Ok(record)
    }

    fn judge(&self, game: &Game, plies: &[Ply]) -> Option<(Outcome, Ending)> {
        let verdict = game.verdict();
        let outcome = if verdict.winner().is_some() { Outcome::Loss } else { Outcome::Draw };
        let by_rules = Ending::by_rules(verdict).map(|ending| (outcome, ending));
        by_rules.or_else(|| Some((self.adjudicator?(game)?, Ending::Tables))).or_else(|| self.conditions.judge(plies))
    }
}

/// Plays the engine's move, or rules on what it did in place of one.
fn take_turn(
    seat: &mut Seat,
    clock: &mut Clock,
    game: &mut Game,
    plies: &mut Vec<Ply>,
) -> Result<Option<Ruling>, MatchError> {
    let fault = match seat.think(game, clock) {
        Ok((Answer::Move(mv, insight), time)) => match game.play(mv) {
            Ok(()) => {
                clock.charge(time);
                plies.push(Ply { notation: mv.to_string(), time, insight });
                return Ok(None);
            }
            Err(illegal) => Fault::Illegal(illegal.to_string()),
        },
        Ok((Answer::Claim(Outcome::Loss), _)) => return Ok(Some((Outcome::Loss, Ending::Resignation).into())),
        Ok((Answer::Claim(outcome), _)) => return Ok(Some((outcome, Ending::Claim).into())),
        Err(fault) => fault,
    };
    let ending = match fault {
        Fault::Stopped => return Err(MatchError::Interrupted),
        Fault::Crash(_) => Ending::Crash,
        Fault::Late(_) if clock.allowance().is_some() => Ending::TimeForfeit,
        Fault::Late(_) => Ending::Hang,
        Fault::Flood => Ending::Flood,
        Fault::Illegal(_) => Ending::IllegalMove,
        Fault::Refusal(_) => Ending::FalseClaim,
    };
    Ok(Some(Ruling { outcome: Outcome::Loss, ending, fault: Some(fault.to_string()) }))
}
