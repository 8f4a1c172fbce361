//! The limits of one search.

use std::fmt;

use super::line::{Arguments, HubError, write_some};

/// The arguments of `level`, with times in seconds. The default sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchLimits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<f64>,
    /// The time left on the engine's clock before `inc` is added, so it may be negative.
    pub time: Option<f64>,
    pub inc: Option<f64>,
    /// The moves until the next time control. It is never 0: `moves=0` is read as `None`.
    pub moves: Option<u32>,
}

impl SearchLimits {
    pub(super) fn read(arguments: &Arguments) -> Result<Self, HubError> {
        Ok(Self {
            depth: arguments.count_u32("depth")?,
            nodes: arguments.count("nodes")?,
            move_time: arguments.decimal("move-time")?,
            time: arguments.decimal("time")?,
            inc: arguments.decimal("inc")?,
            moves: arguments.count_u32("moves")?.filter(|&moves| moves > 0),
        })
    }

    /// Whether these limits make a search end by itself. `moves` alone does not.
    pub fn is_limited(self) -> bool {
        Self { moves: None, ..self } != Self::default()
    }

    /// Merges these limits with those of a later `level` line, whose values take precedence.
    pub fn and(self, later: Self) -> Self {
        Self {
            depth: later.depth.or(self.depth),
            nodes: later.nodes.or(self.nodes),
            move_time: later.move_time.or(self.move_time),
            time: later.time.or(self.time),
            inc: later.inc.or(self.inc),
            moves: later.moves.or(self.moves),
        }
    }
}

impl fmt::Display for SearchLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return f.write_str("level infinite");
        }
        let microseconds = |seconds: Option<f64>| seconds.map(|seconds| (seconds * 1e6).round() / 1e6);
        f.write_str("level")?;
        write_some(f, "depth", self.depth)?;
        write_some(f, "nodes", self.nodes)?;
        write_some(f, "move-time", microseconds(self.move_time))?;
        write_some(f, "moves", self.moves.filter(|&moves| moves > 0))?;
        write_some(f, "time", microseconds(self.time))?;
        write_some(f, "inc", microseconds(self.inc))
    }
}
