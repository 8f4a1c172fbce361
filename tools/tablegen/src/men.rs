//! Retrograde analysis of a slice, backwards from its most advanced men.
//!
//! Men never move back, so a cell (one placement of the men, with all placements of the kings) needs only the cells
//! whose men are one step further. The cells of one level of advance are independent, and are solved in parallel.

use damier_board::{Bitboard, Direction, Position, Side};
use damier_endgame::layout::Layout;
use damier_endgame::metric::Metric;
use damier_endgame::placement::Group;
use damier_endgame::value::Value;
use rayon::prelude::*;

use crate::entries::{Placement, Placements};
use crate::kings::KingSolver;
use crate::unpacked::{TableCache, Unpacked};

/// A cell, given by the offset of each side's placement of men in the slice.
type Cell = [u32; 2];

/// Solves a slice. `None` if `tables` lacks a table that the slice leads to.
pub fn solve(layout: Layout, tables: &TableCache) -> Option<Unpacked> {
    let placements = Placements::of(layout);
    let mut slice = Unpacked { layout, by_turn: [vec![0; layout.len()], vec![0; layout.len()]] };
    for turn in Side::BOTH {
        tables.fill(
            &placements,
            turn,
            &mut slice.by_turn[turn as usize],
            #[inline(always)]
            |position, _| best_move_out_of_slice(position, &layout, tables),
        )?;
    }
    let kings = KingSolver::new(&placements);
    let by_advance = Side::BOTH.map(|side| by_advance(placements.of_group(Group::men(side)), side));
    for level in (0..by_advance[0].len() + by_advance[1].len()).rev() {
        solve_level(&cells_at(level, &by_advance), &placements, &kings, &mut slice);
    }
    Some(slice)
}

/// The value of the best man's move that leaves the slice, by crowning or by entering another part of the material.
#[inline(always)]
fn best_move_out_of_slice(position: &Position, layout: &Layout, tables: &TableCache) -> Option<Value> {
    let (turn, men) = (position.turn(), position.own() - position.kings());
    let (group, metric) = (Group::men(turn), layout.material.metric());
    let crowning = turn.crowning_row();
    let may_leave = layout.is_split_by(group) || forward(turn).iter().any(|&step| (men.step(step) & crowning).any());
    let mut best = Some(Value::NO_MOVE);
    if may_leave {
        with_men_alone(position, men)?.for_each_quiet_move(
            #[inline(always)]
            |mv| {
                let Some(so_far) = best.filter(|&so_far| so_far < Value::BEST) else {
                    return;
                };
                let moved = men ^ mv.origin().bitboard() ^ mv.target().bitboard();
                if position.crowns(mv) || layout.offset(group, group.rank(moved)).is_none() {
                    let value = metric.after_move(
                        position,
                        mv,
                        #[inline(always)]
                        |reply, exact_above| tables.value(layout.material.family(), reply, exact_above),
                    );
                    best = value.map(|value| so_far.max(value));
                }
            },
        );
    }
    best
}

/// The position with the mover's kings given to the opponent, so that only its `men` have moves.
#[inline(always)]
fn with_men_alone(position: &Position, men: Bitboard) -> Option<Position> {
    let others = position.occupied() - men;
    let (white, black) = if position.turn() == Side::White { (men, others) } else { (others, men) };
    Position::new(position.turn(), white, black, position.kings()).ok()
}

#[inline(always)]
const fn forward(side: Side) -> [Direction; 2] {
    match side {
        Side::White => [Direction::UpLeft, Direction::UpRight],
        Side::Black => [Direction::DownLeft, Direction::DownRight],
    }
}

/// The offsets of a side's placements, grouped by the number of steps that its men have made from the back row.
fn by_advance(placements: &[Placement], side: Side) -> Vec<Vec<u32>> {
    let mut groups = Vec::new();
    for (offset, &Placement { pieces: men, .. }) in (0..).zip(placements) {
        let men = if side == Side::White { men.turned() } else { men };
        let advance = men.into_iter().map(|man| man.row() as usize).sum::<usize>();
        groups.resize(groups.len().max(advance + 1), Vec::new());
        groups[advance].push(offset);
    }
    groups
}

fn cells_at(level: usize, [white, black]: &[Vec<Vec<u32>>; 2]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (advance, whites) in white.iter().enumerate().take(level + 1) {
        let blacks = black.get(level - advance).map_or(&[][..], Vec::as_slice);
        cells.extend(whites.iter().flat_map(|&white| blacks.iter().map(move |&black| [white, black])));
    }
    cells
}

fn solve_level(cells: &[Cell], placements: &Placements, kings: &KingSolver, slice: &mut Unpacked) {
    let layout = slice.layout;
    let len = layout.strides[Group::BlackMen as usize];
    let mut solved = vec![0; 2 * len * cells.len()];
    solved.par_chunks_mut(2 * len).zip(cells).for_each(|(out, &cell)| {
        let (white, black) = out.split_at_mut(len);
        best_conversions(cell, Side::White, placements, slice, white);
        best_conversions(cell, Side::Black, placements, slice, black);
        kings.solve(white, black);
    });
    for (solved, &cell) in solved.chunks(2 * len).zip(cells) {
        for (all, solved) in slice.by_turn.iter_mut().zip(solved.chunks(len)) {
            all[start_of(cell, &layout)..][..len].copy_from_slice(solved);
        }
    }
}

fn start_of([white, black]: Cell, layout: &Layout) -> usize {
    white as usize * layout.strides[Group::WhiteMen as usize]
        + black as usize * layout.strides[Group::BlackMen as usize]
}

/// Writes to `best` the values of a cell's entries if only captures and men's moves could be played.
fn best_conversions(cell: Cell, turn: Side, placements: &Placements, slice: &Unpacked, best: &mut [u8]) {
    let (layout, group) = (&slice.layout, Group::men(turn));
    let entries = |cell, turn: Side| &slice.by_turn[turn as usize][start_of(cell, layout)..];
    best.copy_from_slice(&entries(cell, turn)[..best.len()]);
    let men = |side: Side| placements.of_group(Group::men(side))[cell[side as usize] as usize].pieces;
    let (own, barred) = (men(turn), men(Side::White) | men(Side::Black) | turn.crowning_row());
    if (own & men(turn.opponent())).any() {
        return;
    }
    for (man, step) in own.into_iter().flat_map(|man| forward(turn).map(|step| (man.bitboard(), step))) {
        let target = man.step(step) - barred;
        if let Some(offset) = target.any().then(|| layout.offset(group, group.rank(own ^ man ^ target))).flatten() {
            let mut next = cell;
            next[turn as usize] = offset as u32;
            maximize_every_streak(best, entries(next, turn.opponent()), layout, Group::kings(turn));
        }
    }
}

/// As [`maximize`]. A man's move ends any streak of its side's `kings`, so every streak leads to the rank with none.
fn maximize_every_streak(best: &mut [u8], replies: &[u8], layout: &Layout, kings: Group) {
    let (metric, stride) = (layout.material.metric(), layout.strides[kings as usize]);
    match kings.streak_count(layout.material) {
        1 => maximize(best, replies, metric),
        streaks => {
            for (best, replies) in best.chunks_mut(streaks * stride).zip(replies.chunks(streaks * stride)) {
                best.chunks_mut(stride).for_each(|best| maximize(best, replies, metric));
            }
        }
    }
}

/// Raises each value to that of a man's move. If a king blocks the move, its reply is illegal and changes nothing.
fn maximize(best: &mut [u8], replies: &[u8], metric: Metric) {
    for (best, &reply) in best.iter_mut().zip(replies) {
        *best = metric.after(metric.men_moves_zero(), Value::unflagged(reply)).0.max(*best);
    }
}

#[cfg(test)]
mod tests {
    use damier_endgame::{Family, Material, Tablebases, Wait};

    use super::*;
    use crate::wdl::PackedWdl;

    /// Real materials are split only when they are too large for a test, so this uses a smaller limit.
    #[test]
    fn a_material_that_is_split_into_parts_gets_the_same_values() {
        for (family, digits) in [(Family::Normal, "1101"), (Family::Normal, "0210"), (Family::Frisian, "1101")] {
            let material = digits.parse::<Material>().unwrap().in_family(family).unwrap();
            let (built_in, mut tables) = (Tablebases::built_in(), TableCache::new(Tablebases::none()));
            for slice in built_in.slices(family).into_iter().take_while(|slice| slice.material() != material) {
                tables.insert(TableCache::new(built_in.clone()).unpack(slice).unwrap());
            }
            let parts = Layout::parts_within(material, Layout::parts_within(material, usize::MAX)[0].len() / 12);
            assert!(parts.len() >= 12);
            for layout in parts {
                let part = solve(layout, &tables).unwrap();
                for turn in Side::BOTH {
                    let placements = Placements::of(layout);
                    for (&byte, position) in part.by_turn[turn as usize].iter().zip(placements.positions(turn, 0)) {
                        let expected = position.map_or(Value::ILLEGAL, |position| {
                            built_in.value(family, &position, 0, Wait::Yes).unwrap()
                        });
                        assert_eq!(Value::unflagged(byte), expected);
                    }
                }
                if material.metric().men_moves_zero() {
                    for (turn, bytes) in Side::BOTH.into_iter().zip(&part.by_turn) {
                        tables.insert_wdl(turn, PackedWdl::new(layout, bytes));
                    }
                } else {
                    tables.insert(part);
                }
            }
        }
    }
}
