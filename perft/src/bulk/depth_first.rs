//! A plain recursive perft, for Frisian positions with kings, since a batch does not store king streaks.

use damier_board::{MoveList, Position};
use damier_system::cpu::Cpu;

pub fn count<C: Cpu>(cpu: C, position: &Position, depth: u32) -> u64 {
    let Some(below) = depth.checked_sub(1) else { return 1 };
    cpu.run(
        #[inline(always)]
        || {
            if below == 0 {
                return count_moves(position);
            }
            let mut leaves = 0;
            for &mv in &position.legal_moves() {
                let after = position.play_unchecked(mv);
                leaves += if below == 1 { count_moves(&after) } else { count(cpu, &after, below) };
            }
            leaves
        },
    )
}

#[inline(always)]
fn count_moves(position: &Position) -> u64 {
    let mut captures = MoveList::new();
    position.captures_into(&mut captures);
    if captures.is_empty() { position.count_quiet_moves().into() } else { captures.len() as u64 }
}
