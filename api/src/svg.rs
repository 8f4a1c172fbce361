//! Diagrams.

use damier_board::Game;
use damier_pdn::diagram::{Arrow, Colour, Diagram};

/// The current position as one `<svg>` element, with the squares' numbers and an arrow for the last move.
///
/// ```
/// assert!(damier_api::svg(&damier_api::Game::default()).starts_with("<svg"));
/// ```
pub fn svg(game: &Game) -> String {
    let last = game.positions().iter().zip(game.moves()).next_back();
    let arrows = last.map(|(before, &mv)| Arrow::of_move(before, mv, Colour::Green)).into_iter().collect();
    Diagram { numbers: true, arrows, ..Diagram::new(game.position()) }.to_string()
}
