//! How long an engine may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stored::{Micros, OptionalMicros};

const YEAR: f64 = 365.0 * 24.0 * 3600.0;

/// The search limits for each move. The first that is reached ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub clock: Option<TimeControl>,
    #[serde(with = "OptionalMicros")]
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limits {
    /// The limits of a match that sets none.
    pub const DEFAULT: Self =
        Self { clock: None, move_time: Some(Duration::from_millis(100)), nodes: None, depth: None };

    /// These limits, or `fallback` if they set none.
    pub fn or(self, fallback: Self) -> Self {
        if self == Self::default() { fallback } else { self }
    }

    /// These limits with their times and nodes multiplied by `odds`.
    pub(crate) fn scaled(self, odds: f64) -> Self {
        let scale = |time: Duration| Duration::from_micros((time.as_secs_f64() * odds * 1e6).round() as u64);
        let scale_clock = |tc: TimeControl| TimeControl { time: scale(tc.time), increment: scale(tc.increment), ..tc };
        Self {
            clock: self.clock.map(scale_clock),
            move_time: self.move_time.map(scale),
            nodes: self.nodes.map(|nodes| (nodes as f64 * odds).round().max(1.0) as u64),
            depth: self.depth,
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.clock.map(|clock| format!("clock {clock}")),
            self.move_time.map(|time| format!("{} s a move", Seconds(time))),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.pad(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// A time control, written `[MOVES/]SECONDS[+INCREMENT]`. With `MOVES`, the time is added again after that many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub moves: Option<u32>,
    #[serde(with = "Micros")]
    pub time: Duration,
    #[serde(with = "Micros")]
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.trim().parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
            let (time, increment) = (seconds(minutes)? * 60 + seconds(time)?, seconds(increment)?);
            (!(time + increment).is_zero()).then_some(Self { moves, time, increment })
        };
        read().ok_or("expected [MOVES/]SECONDS[+INCREMENT], such as 10+0.1, 75/300 or 5:00+3")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", Seconds(self.time))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", Seconds(self.increment)) }
    }
}

/// Prints a time to the microsecond, with no needless digits.
pub struct Seconds(pub Duration);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.as_micros() as f64 / 1e6).fmt(f)
    }
}

/// Parses a number with a decimal point or comma.
pub fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}

/// Parses a number of seconds, from zero to a year.
pub fn seconds(text: &str) -> Option<Duration> {
    decimal(text).filter(|seconds| (0.0..=YEAR).contains(seconds)).map(Duration::from_secs_f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_read_as_people_write_them() {
        for (text, read) in [("10+0.1", "10+0.1"), ("75/5:00", "75/300"), (" 40 / 1,5 + 0 ", "40/1.5"), ("0+1", "0+1")]
        {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), read);
        }
        for text in ["", "0", "0/10", "-1", "10+", "nan", "1e99", "1/2/3", "10s"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn odds_scale_times_and_nodes() {
        let limits = Limits { clock: "40/10+0.1".parse().ok(), nodes: Some(1000), depth: Some(8), ..Limits::DEFAULT };
        assert_eq!(limits.scaled(0.3).to_string(), "clock 40/3+0.03, 0.03 s a move, 300 nodes, depth 8");
    }
}
