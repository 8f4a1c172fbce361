//! One slice in its stored form.
//!
//! Inside the envelope come the material's four digits and the part's number, a byte each. Then, for White and for
//! Black to move, come the results and the distances: each as four bytes for the order of the groups, and a stream of
//! runs. Entries that are [`FORCED`](super::value::FORCED), and the distances of draws, hold whatever packs best.

use damier_board::Side;
use damier_system::sealed::{Format, HEADER_BYTES};
use memmap2::Mmap;
use rayon::prelude::*;

use super::layout::{Layout, Order};
use super::placement::{Group, PerGroup};
use super::runs::Stream;
use super::value::Value;
use super::{FileFault, Material, Slice};

pub(super) const FORMAT: Format = Format { name: "endgame table", magic: *b"DMR-ENDG", version: 1 };
const NAME_BYTES: usize = 5;

/// The start of a slice's contents.
pub(super) fn name_bytes(slice: Slice) -> Vec<u8> {
    [&slice.material().digits()[..], &[slice.part() as u8]].concat()
}

#[derive(Debug)]
pub(super) enum Bytes {
    BuiltIn(&'static [u8]),
    Mapped(Mmap),
}

impl Bytes {
    #[inline(always)]
    fn all(&self) -> &[u8] {
        match self {
            Self::BuiltIn(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

/// One symbol for each entry of a slice.
#[derive(Debug)]
struct Column {
    layout: Layout,
    stream: Stream,
}

impl Column {
    /// Reads the column at `offset`, and moves `offset` past it.
    fn read(bytes: &[u8], offset: &mut usize, slice: Slice) -> Option<Self> {
        let numbers: [u8; 4] = *bytes.get(*offset..)?.first_chunk()?;
        if !(0..4).all(|group| numbers.contains(&group)) {
            return None;
        }
        let order: Order = numbers.map(|group| Group::ALL[usize::from(group)]);
        let layout = Layout::of(slice).reordered(order);
        let stream = Stream::locate(bytes, *offset + numbers.len(), layout.len())?;
        *offset = stream.end();
        Some(Self { layout, stream })
    }

    #[inline(always)]
    fn get(&self, bytes: &[u8], ranks: PerGroup<usize>) -> Option<u8> {
        self.stream.get(bytes, self.layout.index(ranks)?)
    }

    fn unpack(&self, bytes: &[u8], layout: &Layout) -> Option<Vec<u8>> {
        const CHUNK: usize = 1 << 18;
        let stored = self.stream.unpack(bytes)?;
        let mut symbols = vec![0; stored.len()];
        let chunks = symbols.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, out)| layout.gather(chunk * CHUNK, out, &self.layout, &stored));
        Some(symbols)
    }
}

#[derive(Debug)]
struct Columns {
    results: Column,
    distances: Column,
    longest: u8,
}

#[derive(Debug)]
pub(super) struct Table {
    pub slice: Slice,
    bytes: Bytes,
    by_turn: [Columns; 2],
}

impl Table {
    pub fn open(bytes: Bytes) -> Result<Self, FileFault> {
        FORMAT.open(bytes.all())?;
        Self::parse(bytes).ok_or(FileFault::Malformed)
    }

    /// Reads an envelope whose checksum has been checked.
    pub fn parse(bytes: Bytes) -> Option<Self> {
        let [digits @ .., part] = *bytes.all().get(HEADER_BYTES..)?.first_chunk::<NAME_BYTES>()?;
        let slice = Slice::new(Material::from_digits(digits).ok()?, part.into())?;
        let mut offset = HEADER_BYTES + NAME_BYTES;
        let mut columns = || {
            let results = Column::read(bytes.all(), &mut offset, slice)?;
            let distances = Column::read(bytes.all(), &mut offset, slice)?;
            Some(Columns { longest: distances.stream.greatest_symbol().max(1), results, distances })
        };
        let by_turn = [columns()?, columns()?];
        (offset == bytes.all().len()).then_some(Self { slice, bytes, by_turn })
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.all()
    }

    /// The value of a position with no capture due. A distance that is sure to be at most `enough` may come back as 1.
    #[inline(always)]
    pub fn value(&self, turn: Side, ranks: PerGroup<usize>, enough: u8) -> Option<Value> {
        let (columns, bytes) = (&self.by_turn[turn as usize], self.bytes.all());
        let result = Value(columns.results.get(bytes, ranks)?);
        if result.distance().is_none() || columns.longest <= enough {
            return Some(result);
        }
        Some(result.at_distance(columns.distances.get(bytes, ranks)?))
    }

    /// What [`value`](Self::value) gives for each entry, in the layout for building.
    pub fn unpack(&self, turn: Side) -> Option<Vec<u8>> {
        let (columns, layout) = (&self.by_turn[turn as usize], Layout::of(self.slice));
        let mut values = columns.results.unpack(self.bytes(), &layout)?;
        for (value, distance) in values.iter_mut().zip(columns.distances.unpack(self.bytes(), &layout)?) {
            *value = Value::unmarked(*value).at_distance(distance).0;
        }
        Some(values)
    }
}
