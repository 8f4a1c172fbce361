//! Counting a table's results, and checking each position against its successors.
//!
//! The check shares no move logic with the solver: it takes its moves from the board's own generator.

use damier_board::{Position, Side};
use damier_endgame::metric::Metric;
use damier_endgame::placement::Group;
use damier_endgame::value::{NOT_STORED, Value};
use damier_endgame::{Material, Slice, Tablebases, Wdl};
use rayon::prelude::*;

use crate::entries::Placements;
use crate::unpacked::{CHUNK, TableCache, Unpacked, with_best_cpu};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    #[error("there is no table {0}")]
    NoTable(Slice),
    #[error("table {0} leads to a table that is not there")]
    MissingSuccessors(Slice),
    #[error("table {0} is damaged: its parts do not fit together")]
    Malformed(Slice),
    #[error("table {slice} is wrong: it has {position} as {stored}, but the moves make it {derived}")]
    Wrong { slice: Slice, position: Position, stored: String, derived: String },
}

impl CheckError {
    #[inline(always)]
    pub(crate) fn ensure_equal(slice: Slice, position: &Position, stored: Value, derived: Value) -> Result<(), Self> {
        if stored == derived {
            return Ok(());
        }
        Err(Self::Wrong { slice, position: *position, stored: stored.to_string(), derived: derived.to_string() })
    }
}

/// How many positions have each result, ignoring the rules that count moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WdlCounts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The cursed wins and blessed losses, which `wins` and `losses` include.
    pub drawn_by_rule: u64,
    /// The longest distance of any other win or loss, in plies.
    pub longest: u32,
}

impl WdlCounts {
    pub const fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn add(&mut self, bytes: &[u8]) {
        let mut tally = [0u64; 256];
        for &byte in bytes {
            tally[usize::from(byte)] += 1;
        }
        let found = (0..=u8::MAX).map(Value::unflagged).zip(tally);
        for (value, count) in found.filter(|&(value, count)| value != Value::ILLEGAL && count > 0) {
            match value.ignoring_rules() {
                Wdl::Win => self.wins += count,
                Wdl::Draw => self.draws += count,
                Wdl::Loss => self.losses += count,
            }
            match value.distance() {
                Some(distance) => self.longest = self.longest.max(distance.into()),
                None if value != Value::DRAW => self.drawn_by_rule += count,
                None => {}
            }
        }
    }
}

/// Counts and verifies whole tables. It is fastest if it is given slices in the order of [`Tablebases::slices`].
pub struct Checker(TableCache);

impl Checker {
    pub fn new(tables: Tablebases) -> Self {
        Self(TableCache::new(tables))
    }

    /// The results of all positions with this material and White to move.
    pub fn count(&self, material: Material) -> Result<WdlCounts, CheckError> {
        let (stored, turn) =
            if material.is_stored() { (material, Side::White) } else { (material.swapped(), Side::Black) };
        let mut counts = WdlCounts::default();
        for slice in Slice::of(stored) {
            let table = self.0.tables.table(slice).ok_or(CheckError::NoTable(slice))?;
            counts.add(&self.0.unpack_side(table, turn)?);
        }
        Ok(counts)
    }

    /// Checks that every result and distance follows from the position's moves, and counts the slice's positions.
    pub fn verify(&mut self, slice: Slice) -> Result<WdlCounts, CheckError> {
        let unpacked = self.0.unpack(slice)?;
        let check = SliceCheck { slice, metric: slice.material().metric(), unpacked: &unpacked, tables: &self.0 };
        let placements = Placements::of(unpacked.layout);
        let mut counts = WdlCounts::default();
        for turn in Side::BOTH {
            let bytes = &unpacked.by_turn[turn as usize];
            let error = bytes.par_chunks(CHUNK).enumerate().find_map_first(|(chunk, bytes)| {
                with_best_cpu(
                    #[inline(always)]
                    || check.check_chunk(chunk * CHUNK, bytes, placements.positions(turn, chunk * CHUNK)).err(),
                )
            });
            error.map_or(Ok(()), Err)?;
            counts.add(bytes);
        }
        if TableCache::is_small(slice.material()) {
            self.0.insert(unpacked);
        }
        Ok(counts)
    }
}

struct SliceCheck<'a> {
    slice: Slice,
    metric: Metric,
    unpacked: &'a Unpacked,
    tables: &'a TableCache,
}

impl SliceCheck<'_> {
    /// Checks the entries from `start`, except positions with a capture, which unpacking derived from their moves.
    #[inline(always)]
    fn check_chunk(
        &self,
        start: usize,
        bytes: &[u8],
        mut positions: impl Iterator<Item = Option<Position>>,
    ) -> Result<(), CheckError> {
        for (index, &byte) in (start..).zip(bytes) {
            let Some(position) = positions.next().flatten().filter(|_| byte < NOT_STORED) else { continue };
            let derived = self.best_quiet_move(&position, index).ok_or(CheckError::MissingSuccessors(self.slice))?;
            CheckError::ensure_equal(self.slice, &position, Value(byte), derived)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn best_quiet_move(&self, position: &Position, index: usize) -> Option<Value> {
        let movers = [Group::men(position.turn()), Group::kings(position.turn())];
        let movers = movers.map(|group| (group, group.rank_in(position)));
        let (mut best, mut complete) = (Value::NO_MOVE, true);
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| {
                if best == Value::BEST {
                    return;
                }
                let mover = movers[usize::from(position.is_reversible(mv))];
                let value = self.metric.after_move(
                    position,
                    mv,
                    #[inline(always)]
                    |after, exact_above| self.reply(after, index, mover, position.crowns(mv), exact_above),
                );
                best = best.max(value.unwrap_or(Value::ILLEGAL));
                complete &= value.is_some();
            },
        );
        complete.then_some(best)
    }

    /// The value after a move. Within the slice only the moved group's rank changes, unless kings have streaks.
    #[inline(always)]
    fn reply(
        &self,
        after: &Position,
        index: usize,
        (group, rank): (Group, usize),
        crowned: bool,
        exact_above: u8,
    ) -> Option<Value> {
        let layout = &self.unpacked.layout;
        let index = if crowned {
            None
        } else if after.variant().limits_king_streaks() {
            layout.index(Group::ranks(after))
        } else {
            let (moved, stride) = (group.rank(group.pieces(after)), layout.strides[group as usize]);
            layout.offset(group, moved).map(|_| index + moved * stride - rank * stride)
        };
        match index {
            Some(index) => Some(Value::unflagged(self.unpacked.by_turn[after.turn() as usize][index])),
            None => self.tables.value(layout.material.family(), after, exact_above),
        }
    }
}
