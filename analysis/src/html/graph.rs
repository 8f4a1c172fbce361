//! White's expected result through a game, as SVG.

use damier_board::Side;
use maud::{Markup, html};

use super::{class_of, percent, ply_id};
use crate::{Evaluation, Judgement, MoveReview};

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 160.0;
const MOST_LABELS: usize = 14;

pub fn graph(game: u64, moves: &[MoveReview]) -> Markup {
    let Some(first) = moves.first() else { return html! {} };
    let step = WIDTH / moves.len() as f64;
    let x = |plies: usize| format!("{:.1}", step * plies as f64);
    let y = |evaluation: Evaluation| format!("{:.1}", HEIGHT * (1.0 - evaluation.expected()));
    let evaluations = std::iter::once(first.before).chain(moves.iter().map(|reviewed| reviewed.after));
    let points: Vec<_> = evaluations.enumerate().map(|(plies, at)| format!("{},{}", x(plies), y(at))).collect();
    let label_every =
        if moves.len() <= 2 * MOST_LABELS { 1 } else { 5 * moves.len().div_ceil(10 * MOST_LABELS) as u32 };
    html! {
        svg.graph viewBox={ "-8 -8 " (WIDTH + 16.0) " " (HEIGHT + 32.0) } role="group" aria-label="Score graph" {
            rect.black-share width=(WIDTH) height=(HEIGHT) {}
            polygon.white-share points={ "0," (HEIGHT) " " (points.join(" ")) " " (WIDTH) "," (HEIGHT) } {}
            path.level d={ "M0 " (HEIGHT / 2.0) "H" (WIDTH) } {}
            rect.frame width=(WIDTH) height=(HEIGHT) {}
            @for (ply, reviewed) in moves.iter().enumerate() {
                @if reviewed.number.side == Side::White && reviewed.number.number % label_every == 0 {
                    text x=(x(ply + 1)) y=(HEIGHT + 19.0) { (reviewed.number.number) }
                }
                a href={ "#" (ply_id(game, ply)) } tabindex="-1" {
                    title { (tooltip(reviewed)) }
                    rect.column x=(x(ply)) width=(x(1)) height=(HEIGHT) {}
                }
            }
            @for (ply, reviewed) in moves.iter().enumerate() {
                @if let Some(judgement) = reviewed.judgement {
                    a href={ "#" (ply_id(game, ply)) } {
                        title { (tooltip(reviewed)) }
                        circle class=(class_of(judgement)) cx=(x(ply + 1)) cy=(y(reviewed.after)) r="6" {}
                    }
                }
            }
        }
    }
}

fn tooltip(reviewed: &MoveReview) -> String {
    let MoveReview { number, played, after, .. } = reviewed;
    let mark = reviewed.judgement.map_or("", Judgement::mark);
    format!("{number} {}{mark}: {after}, {} for White", played.pdn, percent(after.expected()))
}
