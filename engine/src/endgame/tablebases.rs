//! A set of tables, and its probes.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use damier_board::{DrawCounters, Move, MoveList, Position, Rules};

use super::directory::{self, LeftOut};
use super::layout::Cut;
use super::placement::Group;
use super::table::{Bytes, FORMAT, Table};
use super::value::{Clock, Value};
use super::{Material, Outcome, Slice};

/// The files of `damier tb build --pieces 4`, one after the other.
static BUILT_IN: LazyLock<Vec<Arc<Table>>> = LazyLock::new(|| {
    let mut rest: &[u8] = include_bytes!("built_in.dtb");
    let mut tables = Vec::new();
    while let Ok((_, after)) = FORMAT.open_first(rest) {
        tables.extend(Table::parse(Bytes::BuiltIn(&rest[..rest.len() - after.len()])).map(Arc::new));
        rest = after;
    }
    tables
});

/// How a position ends under the rules that count moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    /// The plies that the winner needs against the longest defence; 0 in a draw.
    pub plies: u32,
    /// Whether those plies end the game. Otherwise they end with a capture or a man's move, by either side.
    pub to_the_end: bool,
}

impl Ending {
    /// More is better for the side to move: the quickest win, or the slowest loss.
    pub const fn merit(self) -> (Outcome, i32) {
        (self.outcome, if matches!(self.outcome, Outcome::Win) { -(self.plies as i32) } else { self.plies as i32 })
    }
}

/// The slices of one material.
#[derive(Clone)]
struct Shelf {
    cut: Cut,
    parts: Vec<Option<Arc<Table>>>,
}

/// Endgame tables. A probe takes no lock and allocates nothing, so any number of threads can share one set.
#[derive(Clone)]
pub struct Tablebases {
    shelves: Vec<Option<Box<Shelf>>>,
    max_pieces: u32,
}

impl Tablebases {
    /// No table at all.
    pub fn none() -> Self {
        Self { shelves: vec![None; Material::KEYS], max_pieces: 0 }
    }

    /// The tables inside the binary.
    pub fn built_in() -> Self {
        Self::built_in_up_to(u32::MAX)
    }

    /// Those built-in tables that have at most `most_pieces` pieces.
    pub fn built_in_up_to(most_pieces: u32) -> Self {
        let mut tables = Self::none();
        let wanted = BUILT_IN.iter().filter(|table| table.slice.material().pieces() <= most_pieces);
        wanted.cloned().for_each(|table| tables.insert(table));
        tables
    }

    /// The built-in tables and those in `dir`, of at most `most_pieces` pieces, and the files that cannot be used.
    ///
    /// A directory that does not exist is taken as empty. A file counts as missing if the directory has others with as
    /// many pieces or more.
    pub fn open(dir: &Path, most_pieces: u32) -> (Self, Vec<LeftOut>) {
        let mut tables = Self::built_in_up_to(most_pieces);
        let (found, left_out) = directory::scan(dir, most_pieces);
        for table in found {
            tables.insert(Arc::new(table));
        }
        (tables, left_out)
    }

    pub fn chosen_or_installed(dir: Option<&Path>, most_pieces: u32) -> (Self, Vec<LeftOut>) {
        dir.map_or_else(|| Self::installed(most_pieces), |dir| Self::open(dir, most_pieces))
    }

    /// As [`open`](Self::open), in the directory where `damier tb build` writes by default.
    pub fn installed(most_pieces: u32) -> (Self, Vec<LeftOut>) {
        match directory::default_dir() {
            Some(dir) => Self::open(&dir, most_pieces),
            None => (Self::built_in_up_to(most_pieces), Vec::new()),
        }
    }

    pub(super) fn insert(&mut self, table: Arc<Table>) {
        let (material, part) = (table.slice.material(), table.slice.part());
        let cut = Cut::of(material);
        let empty = || Box::new(Shelf { cut, parts: vec![None; cut.parts] });
        self.shelves[material.key()].get_or_insert_with(empty).parts[part] = Some(table);
        self.max_pieces = self.max_pieces.max(material.pieces());
    }

    pub(super) fn table(&self, slice: Slice) -> Option<&Table> {
        self.shelves[slice.material().key()].as_ref()?.parts[slice.part()].as_deref()
    }

    /// The slices in this set, each after all that it can turn into.
    pub fn slices(&self) -> Vec<Slice> {
        Slice::up_to(self.max_pieces).into_iter().filter(|&slice| self.table(slice).is_some()).collect()
    }

    /// The most pieces in any table; 0 with no table. No position with more has a value.
    #[inline(always)]
    pub fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// The result if no rule counted moves. `None` if no table has the position.
    pub fn probe(&self, position: &Position) -> Option<Outcome> {
        self.value(position, Value::LONGEST).map(Value::ignoring_rules)
    }

    /// The result under the 5-, 16- and 25-move rules, with the counts as they stand. Repetitions play no part.
    ///
    /// `None` if no table has the position, or if the long-diagonal clause is on and might cut a win short.
    pub fn probe_with_rules(&self, position: &Position, counters: DrawCounters) -> Option<Outcome> {
        self.judge(position, counters, false).map(|ending| ending.outcome)
    }

    /// As [`probe_with_rules`](Self::probe_with_rules), with the distance that shows progress. It costs a little more.
    pub fn ending(&self, position: &Position, counters: DrawCounters) -> Option<Ending> {
        self.judge(position, counters, true)
    }

    /// The ending if the side to move starts with the legal move `mv`, which counts towards the distance.
    pub fn ending_after(&self, position: &Position, counters: DrawCounters, mv: Move) -> Option<Ending> {
        let after = position.play_unchecked(mv);
        let reply = self.ending(&after, counters.advanced(position, mv, &after))?;
        if reply.outcome == Outcome::Draw {
            return Some(reply);
        }
        let to_the_end = Material::of(position).clock().runs_to_the_end;
        let plies = if to_the_end || position.is_reversible(mv) { reply.plies + 1 } else { 1 };
        Some(Ending { outcome: reply.outcome.reversed(), plies, to_the_end: to_the_end || reply.plies == 0 })
    }

    #[inline(always)]
    fn judge(&self, position: &Position, counters: DrawCounters, exact: bool) -> Option<Ending> {
        let (left, diagonal_clause) = (plies_left(counters), counters.rules() != Rules::default());
        let value = self.value(position, if exact || diagonal_clause { 0 } else { left })?;
        let Some(distance) = value.distance().filter(|&distance| distance <= left) else {
            return Some(Ending { outcome: Outcome::Draw, plies: 0, to_the_end: false });
        };
        let to_the_end = distance == 0 || Material::of(position).clock().runs_to_the_end;
        let outcome = value.ignoring_rules();
        if diagonal_clause {
            let winner = if outcome == Outcome::Win { position.own() } else { position.enemy() };
            if winner.count() >= 3 && !(to_the_end && u32::from(distance) <= DrawCounters::TWO_PLIES_LIMIT) {
                return None;
            }
        }
        Some(Ending { outcome, plies: distance.into(), to_the_end })
    }

    /// The value with fresh counts. A distance that is sure to be at most `enough` may come back as 1.
    pub(super) fn value(&self, position: &Position, enough: u8) -> Option<Value> {
        let (position, material) = Material::oriented(position);
        if material.pieces() > self.max_pieces {
            return None;
        }
        if position.own().is_empty() || position.enemy().is_empty() {
            return Some(if position.has_move() { Value::BEST } else { Value::NO_MOVE });
        }
        if position.has_capture() {
            return best_capture(&position, material.clock(), |reply, enough| self.value(reply, enough));
        }
        let Shelf { cut, parts } = self.shelves[material.key()].as_deref()?;
        let ranks = Group::ranks(&position);
        let part = if cut.parts == 1 { 0 } else { ranks[cut.group as usize] / cut.ranks_per_part };
        parts[part].as_ref()?.value(position.turn(), ranks, enough)
    }
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebases").field("max_pieces", &self.max_pieces).finish_non_exhaustive()
    }
}

/// The longest distance that still wins. The count of king moves is harmless where distances run to the end of the
/// game: either another count is on and runs out first, or a side has only men, and loses well within 49 plies.
#[inline(always)]
fn plies_left(counters: DrawCounters) -> u8 {
    let left = |limit: u32, used: Option<u32>| used.map_or(u8::MAX, |used| limit.saturating_sub(used) as u8);
    left(DrawCounters::KING_PLIES_LIMIT, Some(counters.king_plies()))
        .min(left(DrawCounters::THREE_PLIES_LIMIT, counters.three_plies()))
        .min(left(DrawCounters::TWO_PLIES_LIMIT, counters.two_plies()))
}

/// The value of a position with a capture due, from a probe of the positions that follow.
#[inline(always)]
pub(super) fn best_capture(
    position: &Position,
    clock: Clock,
    probe: impl Fn(&Position, u8) -> Option<Value>,
) -> Option<Value> {
    let mut captures = MoveList::new();
    position.captures_into(&mut captures);
    let mut best = Value::NO_MOVE;
    for &capture in &captures {
        best = best
            .max(clock.after_conversion(probe(&position.play_unchecked(capture), clock.enough_after_conversion())?));
        if best == Value::BEST {
            break;
        }
    }
    Some(best)
}
