//! Time management: how long to think about a move.

use std::time::Duration;

use damier_board::Position;
use web_time::Instant;

use crate::{Clock, Limits, Signals};

/// What one move may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// The soft limit: no iteration begins after this times [`Stability::time_factor`].
    optimum: Duration,
    /// The search stops here, wherever it is.
    maximum: Duration,
}

impl Budget {
    /// A guess at how many more moves will need thought. Forced moves take no time, so they do not count.
    fn unforced_moves_left(position: &Position) -> u32 {
        10 + position.occupied().count() / 2
    }

    /// A high guess at the moves left. Each one pays the overhead, so a game that outlasts the guess is lost on time.
    fn max_moves_left(position: &Position) -> u32 {
        60 + position.occupied().count()
    }

    fn from_clock(clock: &Clock, position: &Position) -> Self {
        let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(u32::MAX);
        let unforced_moves = Self::unforced_moves_left(position).min(moves_to_go);
        let budget = Self::spare_time(clock, position, moves_to_go, unforced_moves);
        let future_increments = clock.increment.saturating_sub(clock.overhead).saturating_mul(unforced_moves - 1);
        let share = budget.saturating_add(future_increments) / unforced_moves;
        // Always leave some time on the clock, in case the machine stalls.
        let maximum = share.saturating_mul(4).min(if unforced_moves == 1 { budget / 5 * 4 } else { budget / 2 });
        Self { optimum: (share / 4 * 3).min(maximum), maximum }
    }

    /// What is left for thinking once the overhead of the moves to come is set aside.
    fn spare_time(clock: &Clock, position: &Position, moves_to_go: u32, unforced_moves: u32) -> Duration {
        let moves = Self::max_moves_left(position).min(moves_to_go);
        let usable = clock.remaining.saturating_sub(clock.overhead);
        let future_overhead = clock.overhead.saturating_sub(clock.increment).saturating_mul(moves - 1);
        let spare = usable.saturating_sub(future_overhead);
        let is_refill_in_reach = moves == moves_to_go && future_overhead / 5 * 4 <= usable;
        // If the overhead alone would use up the clock, moving instantly only delays the loss by a few moves. So a move
        // still gets half the overhead to think.
        if is_refill_in_reach { spare } else { spare.max((clock.overhead / 2).min(usable / 60) * unforced_moves) }
    }
}

/// How settled the choice of move is after an iteration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stability {
    /// Iterations in a row with the same best move.
    pub stable_iterations: u32,
    /// The best move's share of all nodes, from 0 to 1.
    pub best_effort: f64,
    /// What the score lost since the last iteration, in hundredths of a man.
    pub score_drop: i32,
}

impl Stability {
    fn time_factor(self) -> f64 {
        let by_changes = 1.4 - 0.1 * f64::from(self.stable_iterations.min(6));
        let by_effort = 1.6 - 1.1 * self.best_effort;
        let by_score = 1.0 + f64::from(self.score_drop.clamp(0, 20)) / 25.0;
        by_changes * by_effort * by_score
    }
}

pub(crate) struct Timer<'a> {
    signals: &'a Signals,
    started: Instant,
    /// When our own time began to run: at the start, or at the ponder hit.
    clock_started: Option<Instant>,
    optimum: Option<Duration>,
    maximum: Option<Duration>,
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
            clock_started: (!signals.is_pondering()).then_some(started),
            optimum: budget.map(|budget| budget.optimum),
            maximum: fixed.into_iter().chain(budget.map(|budget| budget.maximum)).min(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_out_of_time(&mut self) -> bool {
        self.own_time_spent().zip(self.maximum).is_some_and(|(spent, maximum)| spent >= maximum)
    }

    /// Time spent pondering counts towards the optimum, since that thinking is done.
    pub fn is_past_optimum(&mut self, stability: Stability) -> bool {
        self.optimum.is_some_and(|optimum| {
            self.own_time_spent().is_some()
                && self.elapsed().as_secs_f64() >= optimum.as_secs_f64() * stability.time_factor()
        })
    }

    fn own_time_spent(&mut self) -> Option<Duration> {
        if self.clock_started.is_none() && !self.signals.is_pondering() {
            self.clock_started = Some(Instant::now());
            // If pondering has already used this move's budget, stop at once.
            if self.optimum.into_iter().chain(self.maximum).any(|share| self.elapsed() >= share) {
                self.maximum = Some(Duration::ZERO);
            }
        }
        self.clock_started.map(|since| since.elapsed())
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
                    assert!(budget.optimum <= budget.maximum && budget.maximum <= clock.remaining / 5 * 4, "{clock:?}");
                }
            }
        }
    }

    fn remote(remaining_ms: u64, increment_ms: u64, moves_to_go: Option<u32>) -> Clock {
        Clock { overhead: Duration::from_millis(300), ..clock(remaining_ms, increment_ms, moves_to_go) }
    }

    /// How many of `moves` moves are played in time, if each takes `spend` and the overhead, and each side loses a man
    /// every three moves.
    fn moves_in_time(mut clock: Clock, moves: u32, spend: fn(Budget) -> Duration) -> u32 {
        let play = |played: &u32| {
            let men = 20_u32.saturating_sub(played / 3).max(3);
            let position = format!("W:W{}-50:B1-{men}", 51 - men).parse().unwrap();
            let cost = spend(Budget::from_clock(&clock, &position)) + clock.overhead;
            let Some(left) = clock.remaining.checked_sub(cost) else { return false };
            clock.remaining = left + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            true
        };
        (0..moves).take_while(play).count() as u32
    }

    #[test]
    fn a_large_overhead_leaves_a_fair_share() {
        let optimum = Budget::from_clock(&remote(9000, 0, None), &Position::START).optimum;
        assert!((100..300).contains(&optimum.as_millis()), "{optimum:?}");
    }

    #[test]
    fn an_overhead_that_every_move_really_costs_loses_no_game() {
        let (usual, longest) = (|budget: Budget| budget.optimum, |budget: Budget| budget.maximum);
        assert_eq!(moves_in_time(remote(60_000, 0, None), 100, usual), 100);
        assert_eq!(moves_in_time(remote(180_000, 0, None), 120, usual), 120);
        // Nine seconds pay for 30 moves with no thinking at all.
        assert_eq!(moves_in_time(remote(9000, 0, None), 24, usual), 24);
        assert_eq!(moves_in_time(remote(9000, 0, Some(29)), 29, longest), 29);
        assert_eq!(moves_in_time(remote(25_000, 0, Some(75)), 75, longest), 75);
        assert_eq!(moves_in_time(remote(9000, 300, None), 300, longest), 300);
    }

    #[test]
    fn time_runs_from_the_ponder_hit_unless_the_share_is_used_up() {
        let by_clock = Limits { clock: Some(clock(600_000, 0, None)), ..Limits::default() };
        for limits in [by_clock, Limits::for_time(Duration::from_secs(15))] {
            for (pondered, is_used_up) in [(1, false), (16, true)] {
                let signals = Signals::pondering();
                let mut timer = Timer::start(&limits, &Position::START, &signals);
                timer.started -= Duration::from_secs(pondered);
                assert!(!timer.is_out_of_time());
                signals.ponder_hit();
                assert_eq!(timer.is_out_of_time(), is_used_up);
            }
        }
    }

    #[test]
    fn an_increment_or_a_near_refill_buys_time() {
        let optimum = |clock| Budget::from_clock(&clock, &Position::START).optimum;
        assert!(optimum(clock(60_000, 1000, None)) > optimum(clock(60_000, 0, None)));
        assert!(optimum(clock(60_000, 0, Some(3))) > 5 * optimum(clock(60_000, 0, None)));
    }
}
