//! Iterating over the entries of a slice, and turning their indices into positions.

use damier_board::{Bitboard, KingStreak, Position, Side};
use damier_endgame::layout::Layout;
use damier_endgame::placement::{Group, PerGroup, streaks};

fn offsets_of(layout: &Layout, index: usize) -> PerGroup<usize> {
    std::array::from_fn(|group| index / layout.strides[group] % layout.sizes[group])
}

/// Increments the offsets like an odometer: along one dimension, with a carry into the slower ones.
#[inline(always)]
fn advance(layout: &Layout, offsets: &mut PerGroup<usize>, dimension: usize) {
    for &group in layout.order[..=dimension].iter().rev() {
        offsets[group as usize] += 1;
        if offsets[group as usize] < layout.sizes[group as usize] {
            return;
        }
        offsets[group as usize] = 0;
    }
}

/// Fills `out` with a layout's entries from `start` on, taking them from an array in the layout `from`.
pub fn gather(layout: &Layout, start: usize, mut out: &mut [u8], from: &Layout, source: &[u8]) {
    let fastest = layout.order.iter().rposition(|&group| layout.sizes[group as usize] > 1).unwrap_or(0);
    let group = layout.order[fastest] as usize;
    let mut offsets = offsets_of(layout, start);
    while !out.is_empty() {
        let first: usize = offsets.iter().zip(from.strides).map(|(offset, stride)| offset * stride).sum();
        let (row, rest) = out.split_at_mut(out.len().min(layout.sizes[group] - offsets[group]));
        for (step, entry) in row.iter_mut().enumerate() {
            *entry = source[first + step * from.strides[group]];
        }
        offsets[group] += row.len() - 1;
        advance(layout, &mut offsets, fastest);
        out = rest;
    }
}

/// The pieces of one group, and their king streak, that a rank stands for.
#[derive(Clone, Copy)]
pub struct Placement {
    pub pieces: Bitboard,
    pub streak: Option<KingStreak>,
}

/// The placement of every rank of a layout, for turning indices into positions.
pub struct Placements {
    pub layout: Layout,
    groups: PerGroup<Vec<Placement>>,
}

impl Placements {
    pub fn of(layout: Layout) -> Self {
        let groups = Group::ALL.map(|group| {
            let count = group.streak_count(layout.material);
            let with_streaks = |pieces| streaks(pieces).take(count).map(move |streak| Placement { pieces, streak });
            let all = group.placements(layout.material).into_iter().flat_map(with_streaks);
            all.skip(layout.first[group as usize]).take(layout.sizes[group as usize]).collect()
        });
        Self { layout, groups }
    }

    #[inline(always)]
    pub fn of_group(&self, group: Group) -> &[Placement] {
        &self.groups[group as usize]
    }

    /// An endless iterator over the positions from index `start`, with `None` where two pieces would share a square.
    pub fn positions(&self, turn: Side, start: usize) -> Positions<'_> {
        Positions { placements: self, turn, offsets: offsets_of(&self.layout, start) }
    }
}

pub struct Positions<'a> {
    placements: &'a Placements,
    turn: Side,
    offsets: PerGroup<usize>,
}

impl Iterator for Positions<'_> {
    type Item = Option<Position>;

    #[inline(always)]
    fn next(&mut self) -> Option<Option<Position>> {
        let placement = |group: Group| self.placements.of_group(group)[self.offsets[group as usize]];
        let (white_men, white_kings) = (placement(Group::WhiteMen).pieces, placement(Group::WhiteKings));
        let (black_men, black_kings) = (placement(Group::BlackMen).pieces, placement(Group::BlackKings));
        advance(&self.placements.layout, &mut self.offsets, Group::ALL.len() - 1);
        if (white_men & white_kings.pieces | black_men & black_kings.pieces).any() {
            return Some(None);
        }
        let (white, black) = (white_men | white_kings.pieces, black_men | black_kings.pieces);
        let Ok(position) = Position::new(self.turn, white, black, white_kings.pieces | black_kings.pieces) else {
            return Some(None);
        };
        let mut position = position.with_variant(self.placements.layout.material.family().variant());
        for (side, kings) in [(Side::White, white_kings), (Side::Black, black_kings)] {
            if let Some(streak) = kings.streak {
                position = position.with_king_streak(side, streak).ok()?;
            }
        }
        Some(Some(position))
    }
}
