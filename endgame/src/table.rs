//! The file format of one slice.
//!
//! The file's envelope starts with the slice's name: the family's name, a zero byte, then the material's four digits
//! and the part's number, a byte each. Version 1, which is only read, has no family and is of the normal game. A WDL
//! column and a distance column follow for White to move, then for Black. Each is four bytes for the order of the
//! groups, and a run-length stream.
//!
//! [`NOT_STORED`](crate::value::NOT_STORED) entries and the distances of draws hold whatever compresses best.

use damier_board::Side;
use damier_system::sealed::{Format, HEADER_BYTES};
use memmap2::Mmap;

use crate::layout::{Layout, Order};
use crate::placement::{Group, PerGroup};
use crate::runs::Stream;
use crate::value::Value;
use crate::{Family, Material, Slice, TableFileError};

pub const FORMAT: Format = Format { name: "endgame table", magic: *b"DMR-ENDG", version: 2 };
/// An upper bound on the size of the envelope's header and the slice's name together.
pub const HEAD_BYTES: usize = HEADER_BYTES + 32;

/// The bytes of a slice's file, given its four encoded columns.
pub fn seal(slice: Slice, columns: &[u8]) -> Vec<u8> {
    let family = format!("{}\0", slice.material().family());
    FORMAT.seal(&[family.as_bytes(), &slice.material().digits(), &[slice.part() as u8], columns].concat())
}

/// The slice that a file holds, and where its columns start.
pub fn read_name(file: &[u8]) -> Option<(Slice, usize)> {
    let (header, contents) = file.split_at_checked(HEADER_BYTES)?;
    let named = |family: Family| Some((family, contents.strip_prefix(family.name().as_bytes())?.strip_prefix(b"\0")?));
    let is_version_1 = Format { version: 1, ..FORMAT }.contents_length(header).is_ok();
    let (family, rest) =
        if is_version_1 { (Family::Normal, contents) } else { Family::ALL.into_iter().find_map(named)? };
    let (&[digits @ .., part], columns) = rest.split_first_chunk::<5>()?;
    let material = Material::from_digits(digits).and_then(|material| material.in_family(family)).ok()?;
    Some((Slice::new(material, part.into())?, file.len() - columns.len()))
}

#[derive(Debug)]
pub enum Bytes {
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

/// A compressed array with one symbol for each entry of a slice: its WDL value or its distance.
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
}

#[derive(Debug)]
struct Columns {
    wdl: Column,
    distances: Column,
    max_distance: u8,
}

#[derive(Debug)]
pub struct Table {
    pub slice: Slice,
    bytes: Bytes,
    by_turn: [Columns; 2],
}

impl Table {
    pub fn open(bytes: Bytes) -> Result<Self, TableFileError> {
        FORMAT.open(bytes.all())?;
        Self::parse(bytes).ok_or(TableFileError::Malformed)
    }

    /// Reads a file without verifying its checksum.
    pub fn parse(bytes: Bytes) -> Option<Self> {
        let (slice, mut offset) = read_name(bytes.all())?;
        let mut columns = || {
            let wdl = Column::read(bytes.all(), &mut offset, slice)?;
            let distances = Column::read(bytes.all(), &mut offset, slice)?;
            Some(Columns { max_distance: distances.stream.max_symbol().max(1), wdl, distances })
        };
        let by_turn = [columns()?, columns()?];
        (offset == bytes.all().len()).then_some(Self { slice, bytes, by_turn })
    }

    pub const fn is_built_in(&self) -> bool {
        matches!(self.bytes, Bytes::BuiltIn(_))
    }

    /// The value of a position with no capture. A distance of at most `exact_above` may be returned as 1.
    #[inline(always)]
    pub fn value(&self, turn: Side, ranks: PerGroup<usize>, exact_above: u8) -> Option<Value> {
        let (columns, bytes) = (&self.by_turn[turn as usize], self.bytes.all());
        let result = Value(columns.wdl.get(bytes, ranks)?);
        if result.distance().is_none() || columns.max_distance <= exact_above {
            return Some(result);
        }
        Some(result.at_distance(columns.distances.get(bytes, ranks)?))
    }

    /// Decodes one side's WDL and distance columns, each with its layout. A malformed column gives `None`.
    pub fn columns(&self, turn: Side) -> impl Iterator<Item = Option<(Layout, Vec<u8>)>> {
        let Columns { wdl, distances, .. } = &self.by_turn[turn as usize];
        [wdl, distances].into_iter().map(|column| Some((column.layout, column.stream.unpack(self.bytes.all())?)))
    }
}
