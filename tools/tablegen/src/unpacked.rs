//! Slices unpacked to a byte for each entry, which is the form that building and verifying work on.

use damier_board::{Position, Side};
use damier_endgame::layout::Layout;
use damier_endgame::placement::Group;
use damier_endgame::table::Table;
use damier_endgame::value::{NOT_STORED, Value};
use damier_endgame::{BUILT_IN_PIECES, Family, Material, Slice, Tablebases, Wait};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;
use rayon::prelude::*;

use crate::CheckError;
use crate::entries::{Placements, gather};
use crate::wdl::PackedWdl;

/// The entries that a thread takes at a time.
pub const CHUNK: usize = 1 << 14;

/// The values of all entries of a slice, captures included.
pub struct Unpacked {
    pub layout: Layout,
    pub by_turn: [Vec<u8>; 2],
}

/// The slices of one material that are cached in memory: in full, or only as WDL values for each side to move.
#[derive(Default)]
struct CachedSlices {
    whole: Vec<Unpacked>,
    wdl: [Vec<PackedWdl>; 2],
}

/// The tables in which successors are probed. The most used are cached unpacked, which is several times faster.
pub struct TableCache {
    pub tables: Tablebases,
    cached: Vec<CachedSlices>,
}

impl TableCache {
    pub fn new(tables: Tablebases) -> Self {
        Self { tables, cached: std::iter::repeat_with(CachedSlices::default).take(Material::KEYS).collect() }
    }

    /// Whether a material is small enough to be cached in full.
    pub fn is_small(material: Material) -> bool {
        material.pieces() <= BUILT_IN_PIECES
    }

    pub fn contains(&self, material: Material) -> bool {
        let CachedSlices { whole, wdl } = &self.cached[material.key()];
        !whole.is_empty() || wdl.iter().all(|slices| !slices.is_empty())
    }

    pub fn insert(&mut self, slice: Unpacked) {
        self.cached[slice.layout.material.key()].whole.push(slice);
    }

    /// Caches one side's WDL values. Only the latest few slices of a material are kept.
    pub fn insert_wdl(&mut self, turn: Side, wdl: PackedWdl) {
        /// Few moves of a man lead to a slice further away than this.
        const MAX_SLICES: usize = 4;
        let slices = &mut self.cached[wdl.layout.material.key()].wdl[turn as usize];
        slices.truncate(MAX_SLICES - 1);
        slices.insert(0, wdl);
    }

    pub fn evict(&mut self, material: Material) {
        self.cached[material.key()] = CachedSlices::default();
    }

    /// As [`Tablebases::value`], for the position after a move.
    #[inline(always)]
    pub fn value(&self, family: Family, position: &Position, exact_above: u8) -> Option<Value> {
        if position.own().is_empty() {
            return Some(Value::NO_MOVE);
        }
        let (position, material) = Material::oriented(family, position);
        let (CachedSlices { whole, wdl }, turn) = (&self.cached[material.key()], position.turn() as usize);
        let wdl = if exact_above == u8::MAX { &wdl[turn][..] } else { &[] };
        if !(whole.is_empty() && wdl.is_empty()) {
            let ranks = Group::ranks(&position);
            for slice in whole {
                if let Some(index) = slice.layout.index(ranks) {
                    return Some(Value::unflagged(slice.by_turn[turn][index]));
                }
            }
            for slice in wdl {
                if let Some(value) = slice.get(ranks) {
                    return Some(value);
                }
            }
        }
        self.tables.value(family, &position, exact_above, Wait::Yes)
    }

    /// Fills one side's `bytes`. Illegal entries and positions with a capture get their value, flagged [`NOT_STORED`].
    /// Any other entry gets what `quiet` returns for its position and its byte. `None` if a table is missing.
    pub fn fill(
        &self,
        placements: &Placements,
        turn: Side,
        bytes: &mut [u8],
        quiet: impl Fn(&Position, Value) -> Option<Value> + Sync,
    ) -> Option<()> {
        let (family, metric) = (placements.layout.material.family(), placements.layout.material.metric());
        bytes.par_chunks_mut(CHUNK).enumerate().try_for_each(|(chunk, bytes)| {
            with_best_cpu(
                #[inline(always)]
                || {
                    // `zip` is avoided because it would not be inlined, and so not compiled for this CPU.
                    let mut positions = placements.positions(turn, chunk * CHUNK);
                    for byte in bytes {
                        *byte = match positions.next()? {
                            None => NOT_STORED | Value::ILLEGAL.0,
                            Some(position) if position.has_capture() => {
                                let best = metric.best_capture(
                                    &position,
                                    #[inline(always)]
                                    |reply, exact_above| self.value(family, reply, exact_above),
                                );
                                NOT_STORED | best?.0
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
        filled.map(|()| bytes).ok_or(CheckError::MissingSuccessors(table.slice))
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
        *value = Value::unflagged(*value).at_distance(distance).0;
    }
    Some(values)
}

/// Calls `work`, which is compiled for this CPU's best instruction set if it is inlined.
#[inline(always)]
pub fn with_best_cpu<R>(work: impl FnOnce() -> R) -> R {
    with_cpu!(InstructionSet::best(), |cpu| cpu.run(work))
}
