//! Fixed searches. With one thread their node count is a signature of the search and the network.

use std::time::Duration;

use damier_board::{Game, Position, Variant};

use crate::{Engine, Limits, Report};

pub const DEPTH: u32 = 20;

/// Openings, middle games and endings with and without kings.
const POSITIONS: [&str; 10] = [
    "W:W31-50:B1-20",
    "W:W27,28,31-34,36-40,42-45,47-49:B2-4,6-9,11-14,16,18-20,23,24,26",
    "B:W24,29,33-39,41-44,47-49:B2-4,6-9,11-13,15,17,18,22,25,26",
    "W:W26,27,31-33,36-39,42-45,48:B3,6,8,9,11-13,15-19,22,24",
    "W:W25,27,28,30,32-35,37,38:B12-14,16,18,19,21,23,24,26",
    "B:W27,32,33,35,37-40,43,45,48:B3,8,9,13,14,16,18,19,23,24,26",
    "W:W28,32,33,35,37,39,43,44:B8,12,13,16,17,19,24,25",
    "W:W24,29,32,36,38,45:B9,13,15,17,21,26",
    "B:WK3,29,35,37,45:B15,16,18,26,K49",
    "W:WK2,K47,35,36,44:B6,15,25,K46",
];

pub fn positions() -> impl Iterator<Item = Position> {
    POSITIONS.iter().flat_map(|fen| fen.parse())
}

/// Searches each position with a cleared transposition table, and returns the total nodes and time.
pub fn run(
    engine: &mut Engine,
    variant: Variant,
    depth: u32,
    mut searched: impl FnMut(&Position, &Report),
) -> (u64, Duration) {
    engine.warm_up();
    positions().map(|position| position.with_variant(variant)).fold(
        (0, Duration::ZERO),
        |(nodes, elapsed), position| {
            engine.new_game();
            let report = engine.search_silently(&Game::new(position), &Limits::to_depth(depth));
            searched(&position, &report);
            (nodes + report.nodes, elapsed + report.elapsed)
        },
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_position_is_readable() {
        assert_eq!(super::positions().count(), super::POSITIONS.len());
    }
}
