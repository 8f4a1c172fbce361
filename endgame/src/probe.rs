//! Probes: they combine a table's value, which assumes draw counts of zero, with the counts of the game.

use damier_board::{DrawCounters, Game, Move, Outcome, Position};

use crate::value::Value;
use crate::{Family, Material, Tablebases, Wait, Wdl};

/// The result of a probe: how a position ends with best play, under the draw rules that count moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeResult {
    pub outcome: Wdl,
    /// The result if no rule counted moves. It differs from `outcome` only for a cursed win or a blessed loss.
    pub outcome_without_counts: Wdl,
    /// The plies that the winner needs against the longest defence; 0 in a draw. See also [`is_far`](Self::is_far).
    pub plies: u32,
    /// Whether those plies end the game. Otherwise they are a DTZ: they end with a zeroing move by either side.
    pub to_the_end: bool,
    /// Whether the game cannot be won within the running count, and the plies end with a capture that restarts it.
    pub needs_fresh_count: bool,
}

impl ProbeResult {
    const fn new(outcome: Wdl, outcome_without_counts: Wdl) -> Self {
        Self { outcome, outcome_without_counts, plies: 0, to_the_end: false, needs_fresh_count: false }
    }

    /// A sort key for root moves. Higher is better for the side to move: the quickest win, or the slowest loss.
    pub const fn rank(self) -> (Wdl, i32) {
        let slowness = self.plies as i32 + if self.needs_fresh_count { Value::MAX_DISTANCE as i32 } else { 0 };
        (self.outcome, if matches!(self.outcome, Wdl::Win) { -slowness } else { slowness })
    }

    /// Whether the distance is beyond what a table can hold, so that `plies` is only a lower bound.
    pub const fn is_far(self) -> bool {
        self.plies > Value::MAX_DISTANCE as u32
    }
}

/// Probes a set of tables, either waiting for files that are not loaded yet or failing on them.
#[derive(Clone, Copy, Debug)]
pub struct Prober<'a> {
    pub tables: &'a Tablebases,
    pub wait: Wait,
}

impl Prober<'_> {
    /// A WDL probe: faster than [`Tablebases::probe_dtz`], but the distance that it returns is not reliable.
    #[inline(always)]
    pub fn probe_wdl(self, position: &Position, counters: DrawCounters) -> Option<ProbeResult> {
        self.probe(position, counters, false)
    }

    /// As [`Tablebases::probe_dtz_after`].
    pub fn probe_dtz_after(self, position: &Position, counters: DrawCounters, mv: Move) -> Option<ProbeResult> {
        let after = position.play_unchecked(mv);
        let reply = self.probe(&after, counters.advanced(position, mv, &after), true)?;
        let result = ProbeResult::new(reply.outcome.reversed(), reply.outcome_without_counts.reversed());
        Some(if result.outcome == Wdl::Draw {
            result
        } else if reply.plies == 0 {
            ProbeResult { plies: 1, to_the_end: true, ..result }
        } else if Material::of(Family::of(position.variant()).ok()?, position).metric().is_zeroed_by(position, mv) {
            ProbeResult { plies: 1, ..result }
        } else if reply.plies >= plies_left(counters).into() {
            ProbeResult { plies: 1, needs_fresh_count: true, ..result }
        } else {
            let plies = reply.plies + u32::from(!reply.is_far());
            ProbeResult {
                plies,
                outcome: result.outcome,
                outcome_without_counts: result.outcome_without_counts,
                ..reply
            }
        })
    }

    #[inline(always)]
    fn probe(self, position: &Position, counters: DrawCounters, exact: bool) -> Option<ProbeResult> {
        let (family, left) = (Family::of(position.variant()).ok()?, plies_left(counters));
        let diagonal_limit = counters.long_diagonal_limit(position);
        let exact_above = if exact || diagonal_limit.is_some() { 0 } else { left };
        let value = self.tables.value(family, position, exact_above, self.wait)?;
        let outcome = value.ignoring_rules();
        let Some(distance) = value.distance() else { return Some(ProbeResult::new(Wdl::Draw, outcome)) };
        if distance > left {
            return self.probe_beyond_limit(position, counters, outcome);
        }
        let to_the_end = distance == 0 || Material::of(family, position).metric().runs_to_the_end();
        let may_be_cut_short = diagonal_limit.is_some_and(|limit| !to_the_end || u32::from(distance) > limit);
        (!may_be_cut_short).then_some(ProbeResult {
            plies: distance.into(),
            to_the_end,
            ..ProbeResult::new(outcome, outcome)
        })
    }

    /// A win or loss that takes longer than the count allows is a draw, unless a capture can restart the count in time.
    #[cold]
    fn probe_beyond_limit(self, position: &Position, counters: DrawCounters, outcome: Wdl) -> Option<ProbeResult> {
        let draw = ProbeResult::new(Wdl::Draw, outcome);
        let can_restart = counters.rules().draw_rules() == Family::Lidraughts.draw_rules()
            && position.variant() == Family::Lidraughts.variant()
            && Material::of(Family::Lidraughts, position).family() == Family::Lidraughts;
        if !can_restart {
            return Some(draw);
        }
        let distance = self.tables.value(Family::Lidraughts, position, 0, self.wait)?.distance()?;
        if distance > plies_left(counters) {
            return Some(draw);
        }
        let may_be_cut_short = counters.long_diagonal_limit(position).is_some();
        (!may_be_cut_short).then_some(ProbeResult { outcome, plies: distance.into(), needs_fresh_count: true, ..draw })
    }
}

impl Tablebases {
    const fn prober(&self) -> Prober<'_> {
        Prober { tables: self, wait: Wait::Yes }
    }

    /// The WDL value if no rule counted moves. `None` if no table of the position's variant has it.
    pub fn probe(&self, position: &Position) -> Option<Wdl> {
        self.value(Family::of(position.variant()).ok()?, position, u8::MAX, Wait::Yes).map(Value::ignoring_rules)
    }

    /// The result under the rules that count moves, with the counts as they stand. Repetitions play no part.
    ///
    /// `None` if no table has the position, or if the long-diagonal clause is on and might cut a win short.
    pub fn probe_with_rules(&self, position: &Position, counters: DrawCounters) -> Option<Wdl> {
        self.prober().probe_wdl(position, counters).map(|result| result.outcome)
    }

    /// How the game ends with best play, as [`probe_with_rules`](Self::probe_with_rules) sees it.
    pub fn adjudicate(&self, game: &Game) -> Option<Outcome> {
        Some(self.probe_with_rules(game.position(), game.counters())?.for_game(game.position().turn()))
    }

    /// As [`probe_with_rules`](Self::probe_with_rules), but with the exact distance, which costs a little more.
    pub fn probe_dtz(&self, position: &Position, counters: DrawCounters) -> Option<ProbeResult> {
        self.prober().probe(position, counters, true)
    }

    /// The ending if the side to move starts with the legal move `mv`, which counts towards the distance.
    pub fn probe_dtz_after(&self, position: &Position, counters: DrawCounters, mv: Move) -> Option<ProbeResult> {
        self.prober().probe_dtz_after(position, counters, mv)
    }

    /// Best play by both sides from a won or lost position, to the end of the game or as far as the tables lead.
    pub fn best_line(&self, game: &Game) -> Vec<Move> {
        let (mut game, played) = (game.clone(), game.moves().len());
        while game.ending().is_none() && self.best_move(&game).is_some_and(|mv| game.play(mv).is_ok()) {}
        game.moves()[played..].to_vec()
    }

    fn best_move(&self, game: &Game) -> Option<Move> {
        let (position, counters) = (game.position(), game.counters());
        let result = self.probe_dtz(position, counters).filter(|it| it.outcome != Wdl::Draw && !it.is_far())?;
        // Moves of equal rank are ordered by the distance that is left after them.
        let sort_key = |mv: Move| {
            let after = position.play_unchecked(mv);
            let reply = self.probe_dtz(&after, counters.advanced(position, mv, &after))?;
            let ends_well = reply.to_the_end == (reply.outcome == Wdl::Loss);
            Some((self.probe_dtz_after(position, counters, mv)?.rank(), ends_well, -reply.rank().1))
        };
        let moves = position.legal_moves();
        let ((best, ..), mv) = moves.iter().filter_map(|&mv| Some((sort_key(mv)?, mv))).max_by_key(|&(key, _)| key)?;
        (best.0 == result.outcome).then_some(mv)
    }
}

/// The plies until a draw count runs out. Including the 25-move count is harmless where distances run to the end of the
/// game: either another count runs out first, or a side has only men and loses well within 49 plies.
#[inline(always)]
fn plies_left(counters: DrawCounters) -> u8 {
    counters.running().map(|count| count.limit.saturating_sub(count.plies) as u8).min().unwrap_or(u8::MAX)
}
