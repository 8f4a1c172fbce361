//! Plays one game between two engines' processes, on their clocks.

mod slot;

use damier_board::{Game, Outcome, Position, Side};
pub use slot::EngineSlot;

use crate::clock::Clock;
use crate::config::ScheduledGame;
use crate::engine::{Action, Fault};
use crate::error::MatchError;
use crate::record::{GameRecord, Ply, Termination};
use crate::referee::{Referee, Ruling};

/// Plays a game to its end. `slots` has one entry for each engine of the match.
pub fn play(
    referee: Referee,
    scheduled: ScheduledGame,
    start: Position,
    slots: &mut [EngineSlot],
) -> Result<GameRecord, MatchError> {
    let mut game = referee.new_game(start);
    let mut clocks = scheduled.engines.map(|engine| Clock::new(slots[engine].limits, referee.conditions.time_margin));
    // The side to move gets its new game last, since a DXP engine starts to think at once.
    for side in [start.turn().opponent(), start.turn()] {
        slots[scheduled.engines[side as usize]].start_game(&game, side, &clocks[side as usize])?;
    }
    let mut plies = Vec::new();
    let (ruling, fault) = loop {
        let mover = game.position().turn();
        let (slot, clock) = (&mut slots[scheduled.engines[mover as usize]], &mut clocks[mover as usize]);
        let outcome = Outcome::Win(mover.opponent());
        match take_turn(slot, clock, &mut game, &mut plies) {
            Ok(None) => {}
            Ok(Some(claim)) if claim == outcome => break (Ruling { outcome, ending: Termination::Resignation }, None),
            Ok(Some(claim)) => break (Ruling { outcome: claim, ending: Termination::Claim }, None),
            Err(fault) => break (Ruling { outcome, ending: termination_for(&fault, clock)? }, Some(fault)),
        }
        if let Some(ruling) = referee.judge(&game, &plies.iter().map(Ply::score)) {
            break (ruling, None);
        }
    };
    for side in Side::BOTH {
        slots[scheduled.engines[side as usize]].end_game(ruling.outcome, side);
    }
    Ok(GameRecord {
        number: scheduled.number,
        engines: scheduled.engines,
        date: chrono::Utc::now().format("%Y.%m.%d").to_string(),
        fen: start.to_string(),
        plies,
        outcome: ruling.outcome,
        ending: ruling.ending,
        fault: fault.map(|fault| fault.to_string()),
    })
}

/// Plays the engine's move, or returns the result that it claims in place of one.
fn take_turn(
    slot: &mut EngineSlot,
    clock: &mut Clock,
    game: &mut Game,
    plies: &mut Vec<Ply>,
) -> Result<Option<Outcome>, Fault> {
    match slot.go(game, clock)? {
        (Action::Move(mv, info), time) => {
            game.play(mv).map_err(|illegal| Fault::Illegal(illegal.to_string()))?;
            clock.charge(time);
            plies.push(Ply { notation: mv.to_string(), time, info });
            Ok(None)
        }
        (Action::Claim(outcome), _) => Ok(Some(outcome)),
    }
}

fn termination_for(fault: &Fault, clock: &Clock) -> Result<Termination, MatchError> {
    Ok(match fault {
        Fault::Stopped => return Err(MatchError::Interrupted),
        Fault::Crash(_) => Termination::Crash,
        Fault::Timeout(_) if clock.time_limit().is_some() => Termination::TimeForfeit,
        Fault::Timeout(_) => Termination::Hang,
        Fault::Flood => Termination::Flood,
        Fault::Illegal(_) => Termination::IllegalMove,
        Fault::Refused(_) => Termination::FalseClaim,
    })
}
