//! Slices at a byte for each entry, as building and checking need them.

use damier_board::{Position, Side};
use damier_endgame::layout::Layout;
use damier_endgame::placement::Group;
use damier_endgame::table::Table;
use damier_endgame::value::{FORCED, Value};
use damier_endgame::{BUILT_IN_PIECES, Family, Material, Slice, Tablebases, Wait};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;
use rayon::prelude::*;

use crate::CheckError;
use crate::entries::{Placements, gather};
use crate::results::Results;

/// The entries that a thread takes at a time.
pub const CHUNK: usize = 1 << 14;

/// The values of all entries of a slice, captures included.
pub struct Unpacked {
    pub layout: Layout,
    pub by_turn: [Vec<u8>; 2],
}

/// What is kept of one material.
#[derive(Default)]
struct Kept {
    whole: Vec<Unpacked>,
    results: [Vec<Results>; 2],
}

/// Tables to look successors up in. Those that are read most are kept unpacked, which is several times faster.
pub struct Known {
    pub tables: Tablebases,
    kept: Vec<Kept>,
}

impl Known {
    pub fn new(tables: Tablebases) -> Self {
        Self { tables, kept: std::iter::repeat_with(Kept::default).take(Material::KEYS).collect() }
    }

    /// Whether it can be kept whole.
    pub fn is_small(material: Material) -> bool {
        material.pieces() <= BUILT_IN_PIECES
    }

    pub fn has_kept(&self, material: Material) -> bool {
        let Kept { whole, results } = &self.kept[material.key()];
        !whole.is_empty() || results.iter().all(|slices| !slices.is_empty())
    }

    pub fn keep(&mut self, slice: Unpacked) {
        self.kept[slice.layout.material.key()].whole.push(slice);
    }

    /// Keeps one side's results, of only the last few slices of a material.
    pub fn keep_results(&mut self, turn: Side, results: Results) {
        /// Few moves of a man reach further.
        const MAX_SLICES: usize = 4;
        let slices = &mut self.kept[results.layout.material.key()].results[turn as usize];
        slices.truncate(MAX_SLICES - 1);
        slices.insert(0, results);
    }

    pub fn forget(&mut self, material: Material) {
        self.kept[material.key()] = Kept::default();
    }

    /// As [`Tablebases::value`], for the position after a move.
    #[inline(always)]
    pub fn value(&self, family: Family, position: &Position, enough: u8) -> Option<Value> {
        if position.own().is_empty() {
            return Some(Value::NO_MOVE);
        }
        let (position, material) = Material::oriented(family, position);
        let (Kept { whole, results }, turn) = (&self.kept[material.key()], position.turn() as usize);
        let results = if enough == u8::MAX { &results[turn][..] } else { &[] };
        if !(whole.is_empty() && results.is_empty()) {
            let ranks = Group::ranks(&position);
            for slice in whole {
                if let Some(index) = slice.layout.index(ranks) {
                    return Some(Value::unmarked(slice.by_turn[turn][index]));
                }
            }
            for slice in results {
                if let Some(value) = slice.get(ranks) {
                    return Some(value);
                }
            }
        }
        self.tables.value(family, &position, enough, Wait::Yes)
    }

    /// Gives each entry of one side's `bytes` that is [`FORCED`] its marked value, and each other one what `quiet`
    /// makes of its position and its byte. `None` if a table is lacking.
    pub fn fill(
        &self,
        placements: &Placements,
        turn: Side,
        bytes: &mut [u8],
        quiet: impl Fn(&Position, Value) -> Option<Value> + Sync,
    ) -> Option<()> {
        let (family, clock) = (placements.layout.material.family(), placements.layout.material.clock());
        bytes.par_chunks_mut(CHUNK).enumerate().try_for_each(|(chunk, bytes)| {
            at_best_level(
                #[inline(always)]
                || {
                    // Not zipped, as that would not be inlined.
                    let mut positions = placements.positions(turn, chunk * CHUNK);
                    for byte in bytes {
                        *byte = match positions.next()? {
                            None => FORCED | Value::NONE.0,
                            Some(position) if position.has_capture() => {
                                let best = clock.best_capture(
                                    &position,
                                    #[inline(always)]
                                    |reply, enough| self.value(family, reply, enough),
                                );
                                FORCED | best?.0
                            }
                            Some(position) => quiet(&position, Value(*byte))?.0,
                        };
                    }
                    Some(())
                },
            )
        })
    }

    /// One side's values from a stored slice.
    pub fn unpack_side(&self, table: &Table, turn: Side) -> Result<Vec<u8>, CheckError> {
        let mut bytes = stored_values(table, turn).ok_or(CheckError::Malformed(table.slice))?;
        let filled = self.fill(&Placements::of(Layout::of(table.slice)), turn, &mut bytes, |_, stored| Some(stored));
        filled.map(|()| bytes).ok_or(CheckError::LacksSuccessors(table.slice))
    }

    pub fn unpack(&self, slice: Slice) -> Result<Unpacked, CheckError> {
        let table = self.tables.table(slice).ok_or(CheckError::NoTable(slice))?;
        let by_turn = [self.unpack_side(table, Side::White)?, self.unpack_side(table, Side::Black)?];
        Ok(Unpacked { layout: Layout::of(slice), by_turn })
    }
}

/// What a probe would read for each of one side's entries, in the layout for building.
fn stored_values(table: &Table, turn: Side) -> Option<Vec<u8>> {
    let layout = Layout::of(table.slice);
    let mut columns = table.columns(turn).map(|column| {
        let (stored_layout, stored) = column?;
        let mut symbols = vec![0; stored.len()];
        let chunks = symbols.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, out)| gather(&layout, chunk * CHUNK, out, &stored_layout, &stored));
        Some(symbols)
    });
    let mut values = columns.next()??;
    for (value, distance) in values.iter_mut().zip(columns.next()??) {
        *value = Value::unmarked(*value).at_distance(distance).0;
    }
    Some(values)
}

/// Calls `work`, compiled for this machine's instructions as far as it is inlined.
#[inline(always)]
pub fn at_best_level<R>(work: impl FnOnce() -> R) -> R {
    with_cpu!(InstructionSet::best(), |cpu| cpu.run(work))
}
