//! Slices, and the index of each position in its slice.

use std::fmt;

use crate::placement::{Group, PerGroup};
use crate::{Family, Material};

/// A material is split into slices of at most this many entries for each side to move, if it has men to split by. That
/// bounds the builder's memory. Changing it changes the file format.
const MAX_ENTRIES: usize = 1 << 28;

/// The part of a material that is built at once and kept in one file. A small material is one slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    material: Material,
    part: usize,
}

/// How a material is split into slices: by ranges of the rank of the group of men that has more placements.
#[derive(Clone, Copy, Debug)]
pub struct Partition {
    pub group: Group,
    pub ranks_per_part: usize,
    pub parts: usize,
}

impl Partition {
    pub fn of(material: Material) -> Self {
        Self::within(material, MAX_ENTRIES)
    }

    fn within(material: Material, max_entries: usize) -> Self {
        let sizes = Group::ALL.map(|group| group.rank_count(material));
        let group = if sizes[0] >= sizes[1] { Group::WhiteMen } else { Group::BlackMen };
        let ranks = sizes[group as usize];
        let entries_per_rank = Group::ALL.iter().filter(|&&other| other != group).map(|&other| sizes[other as usize]);
        let ranks_per_part = (max_entries / entries_per_rank.product::<usize>()).clamp(1, ranks);
        Self { group, ranks_per_part, parts: ranks.div_ceil(ranks_per_part) }
    }
}

impl Slice {
    pub fn new(material: Material, part: usize) -> Option<Self> {
        (material.is_stored() && part < Partition::of(material).parts).then_some(Self { material, part })
    }

    /// The slices of a stored material, each after those that its men's moves lead to.
    pub fn of(material: Material) -> impl Iterator<Item = Self> {
        (0..Partition::of(material).parts).rev().map(move |part| Self { material, part })
    }

    /// Every slice of up to `pieces` pieces, in an order in which they can be built.
    pub fn up_to(family: Family, pieces: u32) -> Vec<Self> {
        Material::up_to(family, pieces).into_iter().flat_map(Self::of).collect()
    }

    /// The slices of a material and of all materials that it leads to, in an order in which they can be built.
    pub fn needed_for(material: Material) -> Vec<Self> {
        let all = Self::up_to(material.family(), material.pieces());
        all.into_iter().filter(|slice| material.can_become(slice.material)).collect()
    }

    pub const fn material(self) -> Material {
        self.material
    }

    pub const fn part(self) -> usize {
        self.part
    }

    /// The number of entries for both sides to move. It includes illegal ones, in which two pieces share a square.
    pub fn entries(self) -> u64 {
        2 * Layout::of(self).len() as u64
    }

    pub fn file_name(self) -> String {
        format!("{self}.dtb")
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Partition::of(self.material).parts {
            1 => write!(f, "{}", self.material),
            _ => write!(f, "{}-{:02}", self.material, self.part),
        }
    }
}

/// The order of an array's dimensions, from the group that varies slowest to the one that varies fastest.
pub type Order = [Group; 4];

/// A slice as an array of four dimensions, one for each group's rank.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub material: Material,
    pub first: PerGroup<usize>,
    pub sizes: PerGroup<usize>,
    pub order: Order,
    pub strides: PerGroup<usize>,
    split_by: Option<Group>,
}

impl Layout {
    /// The layout for building. The kings vary fastest, so each placement of the men is a contiguous *cell*.
    pub fn of(slice: Slice) -> Self {
        Self::of_part(slice.material, Partition::of(slice.material), slice.part)
    }

    fn of_part(material: Material, Partition { group, ranks_per_part, parts }: Partition, part: usize) -> Self {
        let (mut first, mut sizes) = ([0; 4], Group::ALL.map(|group| group.rank_count(material)));
        first[group as usize] = part * ranks_per_part;
        sizes[group as usize] = ranks_per_part.min(sizes[group as usize] - part * ranks_per_part);
        let split_by = (parts > 1).then_some(group);
        Self { material, first, sizes, order: Group::ALL, strides: [0; 4], split_by }.reordered(Group::ALL)
    }

    /// The layouts of a material's parts under another size limit, in the order of building. Tests use small limits.
    pub fn parts_within(material: Material, max_entries: usize) -> Vec<Self> {
        let partition = Partition::within(material, max_entries);
        (0..partition.parts).rev().map(|part| Self::of_part(material, partition, part)).collect()
    }

    pub fn reordered(self, order: Order) -> Self {
        let (mut strides, mut stride) = ([0; 4], 1);
        for group in order.into_iter().rev() {
            strides[group as usize] = stride;
            stride *= self.sizes[group as usize];
        }
        Self { order, strides, ..self }
    }

    #[expect(clippy::len_without_is_empty, reason = "no slice is empty")]
    pub fn len(&self) -> usize {
        self.sizes.iter().product()
    }

    /// Whether some of this group's placements are in other slices.
    #[inline(always)]
    pub fn is_split_by(&self, group: Group) -> bool {
        self.split_by == Some(group)
    }

    /// A group's rank relative to the first one in the slice, or `None` if it is outside the slice.
    #[inline(always)]
    pub fn offset(&self, group: Group, rank: usize) -> Option<usize> {
        Some(rank.wrapping_sub(self.first[group as usize])).filter(|&offset| offset < self.sizes[group as usize])
    }

    #[inline(always)]
    pub fn index(&self, ranks: PerGroup<usize>) -> Option<usize> {
        let mut index = 0;
        for group in Group::ALL {
            index += self.offset(group, ranks[group as usize])? * self.strides[group as usize];
        }
        Some(index)
    }
}
