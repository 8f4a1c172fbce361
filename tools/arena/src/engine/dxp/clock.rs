//! Converts the time left on a clock to the time control of a DXP game request.

use std::time::Duration;

use damier_protocol::dxp::TimeControl;

use crate::clock::Clock;

const MINUTE: Duration = Duration::from_secs(60);
/// The shortest time that the three characters of a request can hold: `.01` minutes.
const MIN_FRACTION: Duration = Duration::from_millis(600);
/// The number of moves assumed to remain under a sudden-death time control.
const SUDDEN_DEATH_MOVES: u32 = 50;

pub fn is_whole_minutes(time: Duration) -> bool {
    time.as_millis().is_multiple_of(MINUTE.as_millis())
}

/// The time control to request for the rest of the game. It is rounded so as never to give more time per move.
pub fn time_control(clock: &Clock, needs_whole_minutes: bool) -> TimeControl {
    let Some((control, left, moves)) = clock.remaining() else {
        return TimeControl::Period { time: MINUTE, moves: 0 };
    };
    if !control.increment.is_zero() {
        return TimeControl::Fischer { time: left, increment: control.increment };
    }
    let min = if needs_whole_minutes { MINUTE } else { MIN_FRACTION };
    if left < min {
        // A request cannot state so little time, so raise the number of moves to keep the time per move.
        let moves = f64::from(moves.unwrap_or(SUDDEN_DEATH_MOVES)) * min.div_duration_f64(left);
        return TimeControl::Period { time: min, moves: moves.ceil() as u32 };
    }
    // An engine that was given whole minutes may read nothing else, so a fraction is the last resort.
    let stays_whole = left >= MINUTE && is_whole_minutes(control.time);
    let time = if stays_whole { MINUTE * left.div_duration_f64(MINUTE) as u32 } else { left };
    TimeControl::Period { time, moves: moves.unwrap_or(0) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn a_continued_game_is_granted_no_more_than_is_left() {
        for (control, spent, needs_whole_minutes, time, moves) in [
            ("120", 10_000, false, 60_000, 0),
            ("60", 45_000, false, 15_000, 0),
            ("11/60", 45_000, false, 15_000, 10),
            ("11/60", 45_000, true, 60_000, 40),
            ("60", 30_000, true, 60_000, 100),
            ("11/3", 2700, false, 600, 20),
        ] {
            let mut clock = Clock::new(Limits { clock: control.parse().ok(), ..Limits::default() }, None);
            clock.charge(Duration::from_millis(spent));
            let expected = TimeControl::Period { time: Duration::from_millis(time), moves };
            assert_eq!(time_control(&clock, needs_whole_minutes), expected, "{control}");
        }
    }
}
