//! Slices at a byte for each entry, as building and checking need them.

use damier_board::{Position, Side};
use damier_system::cpu::{Cpu, Level};
use damier_system::with_cpu;
use rayon::prelude::*;

use super::layout::{Layout, Placements};
use super::placement::Group;
use super::table::Table;
use super::tablebases::best_capture;
use super::value::{Clock, FORCED, Value};
use super::{BUILT_IN_PIECES, CheckError, Material, Slice, Tablebases};

/// The entries that a thread takes at a time.
pub(super) const CHUNK: usize = 1 << 14;

/// The values of all entries of a slice, captures included.
pub(super) struct Unpacked {
    pub layout: Layout,
    pub by_turn: [Vec<u8>; 2],
}

/// Tables to look successors up in. Most captures lead to the smallest ones, which are therefore kept unpacked.
pub(super) struct Known {
    pub tables: Tablebases,
    unpacked: Vec<Vec<Unpacked>>,
}

impl Known {
    pub fn new(tables: Tablebases) -> Self {
        Self { tables, unpacked: std::iter::repeat_with(Vec::new).take(Material::KEYS).collect() }
    }

    pub fn would_keep(material: Material) -> bool {
        material.pieces() <= BUILT_IN_PIECES
    }

    pub fn keep(&mut self, slice: Unpacked) {
        let material = slice.layout.material;
        if Self::would_keep(material) {
            self.unpacked[material.key()].push(slice);
        }
    }

    /// As [`Tablebases::value`], for the position after a move.
    #[inline(always)]
    pub fn value(&self, position: &Position, enough: u8) -> Option<Value> {
        if position.own().is_empty() {
            return Some(Value::NO_MOVE);
        }
        let (position, material) = Material::oriented(position);
        for slice in &self.unpacked[material.key()] {
            if let Some(index) = slice.layout.index(Group::ranks(&position)) {
                return Some(Value::unmarked(slice.by_turn[position.turn() as usize][index]));
            }
        }
        self.tables.value(&position, enough)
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
        let clock = placements.layout.material.clock();
        bytes.par_chunks_mut(CHUNK).enumerate().try_for_each(|(chunk, bytes)| {
            at_best_level(
                #[inline(always)]
                || {
                    for (byte, position) in bytes.iter_mut().zip(placements.positions(turn, chunk * CHUNK)) {
                        *byte = match position {
                            None => FORCED | Value::NONE.0,
                            Some(position) if position.has_capture() => FORCED | self.capture(&position, clock)?.0,
                            Some(position) => quiet(&position, Value(*byte))?.0,
                        };
                    }
                    Some(())
                },
            )
        })
    }

    #[inline(always)]
    fn capture(&self, position: &Position, clock: Clock) -> Option<Value> {
        best_capture(
            position,
            clock,
            #[inline(always)]
            |reply, enough| self.value(reply, enough),
        )
    }

    /// One side's values from a stored slice.
    pub fn unpack_side(&self, table: &Table, turn: Side) -> Result<Vec<u8>, CheckError> {
        let mut bytes = table.unpack(turn).ok_or(CheckError::Malformed(table.slice))?;
        let filled = self.fill(&Placements::of(Layout::of(table.slice)), turn, &mut bytes, |_, stored| Some(stored));
        filled.map(|()| bytes).ok_or(CheckError::LacksSuccessors(table.slice))
    }

    pub fn unpack(&self, slice: Slice) -> Result<Unpacked, CheckError> {
        let table = self.tables.table(slice).ok_or(CheckError::NoTable(slice))?;
        let by_turn = [self.unpack_side(table, Side::White)?, self.unpack_side(table, Side::Black)?];
        Ok(Unpacked { layout: Layout::of(slice), by_turn })
    }
}

/// Calls `work`, compiled for this machine's instructions as far as it is inlined.
#[inline(always)]
pub(super) fn at_best_level<R>(work: impl FnOnce() -> R) -> R {
    with_cpu!(Level::best(), |cpu| cpu.run(work))
}
