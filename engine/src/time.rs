//! How long to think.

use std::time::{Duration, Instant};

use damier_board::Position;

use crate::{Clock, Limits, Signals};

/// What one move may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// No iteration begins after this, scaled by how hard the choice is.
    target: Duration,
    /// The search stops here, wherever it is.
    most: Duration,
}

impl Budget {
    /// Forced moves cost nothing, so the choices left are fewer than the moves left.
    fn choices_left(position: &Position) -> u32 {
        10 + position.occupied().count() / 2
    }

    fn from_clock(clock: &Clock, position: &Position) -> Self {
        let period = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(u32::MAX);
        let moves = Self::choices_left(position).min(period);
        let usable = clock.remaining.saturating_sub(clock.overhead);
        let later = clock.increment.saturating_mul(moves - 1);
        let share = usable.saturating_add(later).saturating_sub(clock.overhead.saturating_mul(moves - 1)) / moves;
        // Part of the clock always stays, for a machine that stalls.
        let most = share.saturating_mul(4).min(if moves == 1 { usable / 5 * 4 } else { usable / 2 });
        Self { target: (share / 4 * 3).min(most), most }
    }
}

/// How settled the choice of move is after an iteration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stability {
    /// Iterations in a row with the same best move.
    pub same_best: u32,
    /// The best move's part of all nodes, from 0 to 1.
    pub best_effort: f64,
    /// What the score lost since the last iteration, in hundredths of a man.
    pub score_drop: i32,
}

impl Stability {
    fn time_factor(self) -> f64 {
        let by_changes = 1.4 - 0.1 * f64::from(self.same_best.min(6));
        let by_effort = 1.6 - 1.1 * self.best_effort;
        let by_score = 1.0 + f64::from(self.score_drop.clamp(0, 20)) / 25.0;
        by_changes * by_effort * by_score
    }
}

pub(crate) struct Timer<'a> {
    signals: &'a Signals,
    started: Instant,
    /// When our own time began to run: at the start, or at the ponder hit.
    on_our_time: Option<Instant>,
    target: Option<Duration>,
    most: Option<Duration>,
}

impl<'a> Timer<'a> {
    /// What it takes to notice the deadline and answer.
    const WIND_DOWN: Duration = Duration::from_micros(300);

    pub fn start(limits: &Limits, position: &Position, signals: &'a Signals) -> Self {
        let started = Instant::now();
        let budget = limits.clock.map(|clock| Budget::from_clock(&clock, position));
        let fixed = limits.move_time.map(|time| time.saturating_sub(Self::WIND_DOWN.min(time / 8)));
        Self {
            signals,
            started,
            on_our_time: (!signals.is_pondering()).then_some(started),
            target: budget.map(|budget| budget.target),
            most: fixed.into_iter().chain(budget.map(|budget| budget.most)).min(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_out_of_time(&mut self) -> bool {
        self.most.is_some_and(|most| self.own_time_spent().is_some_and(|spent| spent >= most))
    }

    /// Time spent pondering counts towards the target, since that thinking is done.
    pub fn has_thought_enough(&mut self, stability: Stability) -> bool {
        self.target.is_some_and(|target| {
            self.own_time_spent().is_some()
                && self.elapsed().as_secs_f64() >= target.as_secs_f64() * stability.time_factor()
        })
    }

    fn own_time_spent(&mut self) -> Option<Duration> {
        if self.on_our_time.is_none() && !self.signals.is_pondering() {
            self.on_our_time = Some(Instant::now());
        }
        self.on_our_time.map(|since| since.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(remaining_ms: u64, increment_ms: u64, moves_to_go: Option<u32>) -> Clock {
        let millis = Duration::from_millis;
        Clock { remaining: millis(remaining_ms), increment: millis(increment_ms), moves_to_go, overhead: millis(5) }
    }

    #[test]
    fn a_budget_leaves_time_on_the_clock() {
        for remaining in [0, 1, 10, 1000, 600_000, u64::MAX] {
            for increment in [0, 10, 60_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(75), Some(u32::MAX)] {
                    let clock = clock(remaining, increment, moves_to_go);
                    let budget = Budget::from_clock(&clock, &Position::START);
                    assert!(budget.target <= budget.most && budget.most <= clock.remaining / 5 * 4, "{clock:?}");
                }
            }
        }
    }

    #[test]
    fn an_increment_or_a_near_refill_buys_time() {
        let target = |clock| Budget::from_clock(&clock, &Position::START).target;
        assert!(target(clock(60_000, 1000, None)) > target(clock(60_000, 0, None)));
        assert!(target(clock(60_000, 0, Some(3))) > 5 * target(clock(60_000, 0, None)));
    }
}
