//! What to search for, and when to end.

use std::time::Duration;

use damier_board::Move;

/// The deepest iteration.
pub const MAX_DEPTH: u32 = 99;

/// The first limit reached ends the search. With none, it runs until it is stopped or has nothing left to find.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The maximum depth. Depth 1 is always searched.
    pub depth: Option<u32>,
    /// Stop at about this many nodes.
    pub nodes: Option<u64>,
    /// A soft limit: finish the current iteration, but start no new one after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Think for this long and no longer.
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// How many of the best moves get a line and an exact score (`MultiPV`).
    pub multi_pv: usize,
    /// Consider these moves alone. If none of them is legal, all moves are considered.
    pub search_moves: Vec<Move>,
    /// Set in a game, where the move matters and not its score: a forced move is then played at once.
    pub playing: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            soft_nodes: None,
            move_time: None,
            clock: None,
            multi_pv: 1,
            search_moves: Vec::new(),
            playing: false,
        }
    }
}

impl Limits {
    pub fn to_depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn to_nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn for_time(move_time: Duration) -> Self {
        Self { move_time: Some(move_time), ..Self::default() }
    }
}

/// The engine's own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left, including any increment that is credited before this move.
    pub remaining: Duration,
    /// What each later move adds.
    pub increment: Duration,
    /// The moves until the clock is refilled, this one included; `None` or 0 for the rest of the game.
    pub moves_to_go: Option<u32>,
    /// The time that each move loses between the engine and the clock. A [`Player`](crate::Player) sets it.
    pub overhead: Duration,
}
