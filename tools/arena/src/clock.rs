//! One side's clock and search limits during one game.

use std::time::Duration;

use damier_protocol::hub::SearchLimits;

use crate::limits::{Limits, TimeControl};

/// How far an engine may overstep its clock, unless `--time-margin` is given.
const CLOCK_MARGIN: Duration = Duration::from_millis(100);
/// The margin on a move time is wider, since engines take it as a target and many finish an iteration first.
const MOVE_TIME_MARGIN: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Clock {
    limits: Limits,
    margin: Option<Duration>,
    /// The time left, without the increment, which is credited as a move begins.
    left: Duration,
    moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(limits: Limits, margin: Option<Duration>) -> Self {
        let (left, moves_to_go) = limits.clock.map(|control| (control.time, control.moves)).unwrap_or_default();
        Self { limits, margin, left, moves_to_go }
    }

    /// The longest that the next move may take, margin included. None if there is no time limit.
    pub fn time_limit(&self) -> Option<Duration> {
        let by_clock = self.limits.clock.map(|clock| self.left + clock.increment + self.margin.unwrap_or(CLOCK_MARGIN));
        let by_move = self.limits.move_time.map(|time| time + self.margin.unwrap_or(MOVE_TIME_MARGIN));
        by_clock.into_iter().chain(by_move).min()
    }

    pub fn charge(&mut self, spent: Duration) {
        let Some(control) = self.limits.clock else { return };
        self.left = (self.left + control.increment).saturating_sub(spent);
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.left += control.time;
            self.moves_to_go = control.moves;
        }
    }

    /// The time control, the time left and the moves left in this period.
    pub fn remaining(&self) -> Option<(TimeControl, Duration, Option<u32>)> {
        Some((self.limits.clock?, self.left, self.moves_to_go))
    }

    pub fn hub_limits(&self) -> SearchLimits {
        let Limits { clock, move_time, nodes, depth } = self.limits;
        SearchLimits {
            depth,
            nodes,
            move_time: move_time.map(|time| time.as_secs_f64()),
            time: clock.map(|_| self.left.as_secs_f64()),
            inc: clock.map(|clock| clock.increment.as_secs_f64()).filter(|&increment| increment > 0.0),
            moves: self.moves_to_go,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(control: &str) -> Clock {
        Clock::new(Limits { clock: control.parse().ok(), ..Limits::default() }, Some(Duration::ZERO))
    }

    #[test]
    fn the_increment_may_be_spent_at_once() {
        let mut clock = clock("10+2");
        assert_eq!(clock.time_limit(), Some(Duration::from_secs(12)));
        clock.charge(Duration::from_secs(11));
        assert_eq!(clock.hub_limits().to_string(), "level time=1 inc=2");
    }

    #[test]
    fn time_left_over_is_carried_into_the_next_period() {
        let mut clock = clock("2/10");
        clock.charge(Duration::from_secs(3));
        assert_eq!(clock.hub_limits().to_string(), "level moves=1 time=7");
        clock.charge(Duration::from_secs(3));
        assert_eq!(clock.hub_limits().to_string(), "level moves=2 time=14");
    }
}
