//! A position as SVG, with White below.

use damier_board::{Bitboard, Move, Position, Rank, Side, Square};
use maud::{Markup, html};

/// The board and the pieces, which every diagram on the page refers to.
pub fn shapes() -> Markup {
    html! {
        svg.shapes aria-hidden="true" {
            defs {
                g #board {
                    rect width="100" height="100" fill="#efe0c3" {}
                    @for square in Bitboard::ALL {
                        @let (x, y) = corner(square);
                        rect x=(x) y=(y) width="10" height="10" fill="#a97d55" {}
                        text x=(f64::from(x) + 0.4) y=(f64::from(y) + 2.4) font-size="2.4" fill="#2b1a0a" { (square) }
                    }
                }
                @for (side, fill, line) in [(Side::White, "#fffdf6", "#5d4a33"), (Side::Black, "#26221f", "#b9ab98")] {
                    g id=(shape_id(side, Rank::Man)) {
                        circle cx="5.3" cy="5.5" r="3.7" fill=(fill) stroke="#26221f" stroke-width="0.3" {}
                        circle cx="5.3" cy="5.5" r="2.5" fill="none" stroke=(line) stroke-width="0.2" {}
                    }
                    g id=(shape_id(side, Rank::King)) {
                        circle cx="5.3" cy="5.5" r="3.7" fill=(fill) stroke="#26221f" stroke-width="0.3" {}
                        path d="M3.3 7l-.4-3 1.4 1.2 1-1.8 1 1.8 1.4-1.2-.4 3z" fill="#d9a013" {}
                    }
                }
                @for (id, colour) in [("played", "#d02f24"), ("best", "#0f8a3c")] {
                    marker id={ (id) "-head" } viewBox="0 0 4 4" refX="2.4" refY="2" markerWidth="3" markerHeight="3" orient="auto" {
                        path d="M0 0L4 2L0 4z" fill=(colour) {}
                    }
                }
            }
        }
    }
}

pub fn diagram(position: &Position, played: Move, best: Move) -> Markup {
    let pieces = position.occupied().into_iter().filter_map(|square| Some((square, position.piece_at(square)?)));
    html! {
        svg.diagram viewBox="0 0 100 100" role="img" aria-label={ "Position " (position) } {
            use href="#board" {}
            @for (square, piece) in pieces {
                @let (x, y) = corner(square);
                use href={ "#" (shape_id(piece.side, piece.rank)) } x=(x) y=(y) {}
            }
            @for (class, mv) in [("played", played), ("best", best)] {
                polyline class=(class) points=(route(position, mv)) marker-end={ "url(#" (class) "-head)" } {}
            }
        }
    }
}

fn shape_id(side: Side, rank: Rank) -> String {
    format!("{side}-{}", if rank == Rank::King { "king" } else { "man" }).to_lowercase()
}

fn corner(square: Square) -> (u32, u32) {
    (10 * square.column(), 10 * square.row())
}

fn route(position: &Position, mv: Move) -> String {
    let stops = position.routes(mv).into_iter().take(1).flat_map(|route| route.stops);
    stops.map(corner).map(|(x, y)| format!("{},{}", x + 5, y + 5)).collect::<Vec<_>>().join(" ")
}
