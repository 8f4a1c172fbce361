//! What to search for.

use std::time::Duration;

use damier_engine::{Clock, Limits, MAX_DEPTH, Skill};

use crate::Error;
use crate::error::within;

/// What to search for, and for how long. The first limit reached ends the search; with none, only a
/// [`Stop`](crate::Stop) is sure to. A value out of range is refused when the search begins.
///
/// ```
/// use std::time::Duration;
/// use damier_api::{Engine, Game, Search};
///
/// let search = Search::new().time(Duration::from_secs(5)).depth(6).lines(3);
/// assert_eq!(Engine::new()?.search(&Game::default(), &search)?.lines.len(), 3);
/// # Ok::<(), damier_api::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    limits: Limits,
    skill: Option<u32>,
    pub(crate) seed: Option<u64>,
}

impl Search {
    /// One line at full strength, with no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after this iteration, from 1 to 99.
    pub fn depth(mut self, depth: u32) -> Self {
        self.limits.depth = Some(depth);
        self
    }

    /// Ends at about this many nodes.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.limits.nodes = Some(nodes);
        self
    }

    /// Ends after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.limits.move_time = Some(time);
        self
    }

    /// Spends a fitting share of the mover's clock, which has `remaining` on it and gains `increment` after each move.
    /// A quarter of a second is kept in reserve, and a forced move comes at once.
    pub fn clock(mut self, remaining: Duration, increment: Duration) -> Self {
        self.limits.clock = Some(Clock { remaining, increment, ..Clock::default() });
        self.limits.playing = true;
        self
    }

    /// Gives each of this many best moves a line and a score (`MultiPV`).
    pub fn lines(mut self, lines: usize) -> Self {
        self.limits.multi_pv = lines;
        self
    }

    /// Plays from 1, a beginner, to 20, the full engine. Below 20 the search has small limits of its own, and the first
    /// line need not be the best.
    pub fn skill(self, skill: u32) -> Self {
        Self { skill: Some(skill), ..self }
    }

    /// Fixes the mistakes of a lower skill and the choice among book moves, which otherwise differ from game to game.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    pub(crate) fn checked_limits(&self) -> Result<&Limits, Error> {
        let limits = &self.limits;
        within("depth", limits.depth.unwrap_or(1), &(1..=MAX_DEPTH))?;
        for (name, is_zero) in [("nodes", limits.nodes == Some(0)), ("lines", limits.multi_pv == 0)] {
            if is_zero {
                return Err(Error::new(format_args!("{name} must be 1 or more")));
            }
        }
        Ok(limits)
    }

    pub(crate) fn checked_skill(&self) -> Result<Skill, Error> {
        let Some(number) = self.skill else { return Ok(Skill::FULL) };
        let range = u32::from(*Skill::RANGE.start())..=u32::from(*Skill::RANGE.end());
        u8::try_from(number).ok().and_then(Skill::new).ok_or_else(|| Error::outside("skill", &number, &range))
    }
}
