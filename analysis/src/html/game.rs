//! One game of the report.

use damier_board::Side;
use damier_protocol::pdn::{Line, MoveNumber, Outcome, Record};
use maud::{Markup, html};

use super::diagram::diagram;
use super::graph::graph;
use super::moves::{main_line, variation};
use super::{marked_move, percent};
use crate::{Evaluation, MoveReview, Review, Reviewed, WrittenMove, annotated};

const MOST_DIAGRAMS: usize = 6;

pub fn article(Reviewed { entry, review }: &Reviewed) -> Markup {
    html! {
        article id={ "game-" (entry.number) } {
            @match (&entry.record, review) {
                (Err(bad), _) => {
                    h2 { "Game " (entry.number) " cannot be replayed" }
                    p.blunder { (bad.problem) }
                    pre { (bad.text) }
                }
                (Ok(record), None) => {
                    (heading(record))
                    p { "The run was interrupted before this game was annotated." }
                }
                (Ok(record), Some(review)) => {
                    (heading(record))
                    (players(record, review))
                    (graph(entry.number, &review.moves))
                    div.turning-points { @for reviewed in turning_points(review) { (turning_point(reviewed)) } }
                    (main_line(entry.number, &annotated(record, review), review))
                }
            }
        }
    }
}

pub fn index_head() -> Markup {
    html! { thead { tr { th { "Game" } th { "Players" } th { "Result" } th { "Accuracy" } th { "Costliest move" } } } }
}

pub fn index_row(Reviewed { entry, review }: &Reviewed) -> Markup {
    let record = entry.record.as_ref().ok();
    let worst =
        review.as_ref().and_then(|review| turning_points(review).into_iter().max_by(|a, b| a.cost.total_cmp(&b.cost)));
    html! {
        tr {
            td { (entry.number) }
            td { a href={ "#game-" (entry.number) } { (record.map_or_else(|| html! { "cannot be replayed" }, pairing)) } }
            td { (record.map(result).unwrap_or_default()) }
            td { @if let Some(review) = review { (accuracy(review, Side::White)) " – " (accuracy(review, Side::Black)) } }
            td { @if let Some(worst) = worst { (marked_move(worst)) } }
        }
    }
}

/// The value of a tag, unless it is empty or says that it is unknown.
fn known<'a>(record: &'a Record, tag: &str) -> Option<&'a str> {
    record.tag(tag).map(str::trim).filter(|value| !value.chars().all(|c| "?.-*".contains(c)))
}

fn name(record: &Record, side: Side) -> Markup {
    let colour = side.to_string();
    html! { bdi { (known(record, &colour).unwrap_or(&colour)) } }
}

fn pairing(record: &Record) -> Markup {
    html! { (name(record, Side::White)) " – " (name(record, Side::Black)) }
}

fn result(record: &Record) -> String {
    match record.outcome() {
        Outcome::Unknown => known(record, "Result").unwrap_or_default().to_owned(),
        outcome => outcome.to_string(),
    }
}

fn accuracy(review: &Review, side: Side) -> String {
    review.player(side).accuracy.map_or_else(|| "n/a".to_owned(), |accuracy| format!("{accuracy:.1}%"))
}

fn heading(record: &Record) -> Markup {
    let round = known(record, "Round").map(|round| format!("round {round}"));
    let occasion = [known(record, "Event"), known(record, "Site"), round.as_deref(), known(record, "Date")];
    html! {
        h2 { (pairing(record)) " " span.result { (result(record)) } }
        p.occasion { (occasion.into_iter().flatten().collect::<Vec<_>>().join(" · ")) }
    }
}

fn players(record: &Record, review: &Review) -> Markup {
    html! {
        table.players {
            tr {
                th { "Player" } th { "Accuracy" }
                th.inaccuracy title="Inaccuracies" { "?!" } th.mistake title="Mistakes" { "?" } th.blunder title="Blunders" { "??" }
                th { "Missed shots" }
            }
            @for side in Side::BOTH {
                @let player = review.player(side);
                tr {
                    td { span class={ "disc " (side.to_string().to_lowercase()) } {} (name(record, side)) }
                    td { (accuracy(review, side)) }
                    @for count in [player.inaccuracies, player.mistakes, player.blunders, player.missed_shots] { td { (count) } }
                }
            }
        }
    }
}

/// The costliest mistakes, in the order of the game.
fn turning_points(review: &Review) -> Vec<&MoveReview> {
    let mut marked: Vec<_> = review.moves.iter().enumerate().filter(|(_, mv)| mv.judgement.is_some()).collect();
    marked.sort_by(|(_, a), (_, b)| b.cost.total_cmp(&a.cost));
    marked.truncate(MOST_DIAGRAMS);
    marked.sort_by_key(|&(ply, _)| ply);
    marked.into_iter().map(|(_, reviewed)| reviewed).collect()
}

fn turning_point(reviewed: &MoveReview) -> Markup {
    let MoveReview { number, position, played, best, refutation, .. } = reviewed;
    let own = |evaluation: Evaluation| if number.side == Side::White { evaluation } else { evaluation.reversed() };
    let line = |start, first: MoveNumber, moves| variation(&Line::of(start, &WrittenMove::moves(moves)), first);
    let after = position.play_unchecked(played.mv);
    html! {
        figure {
            (diagram(position, played.mv, best[0].mv))
            figcaption {
                h3 { (marked_move(reviewed)) }
                p {
                    (reviewed.verdict().unwrap_or_default()) " " (number.side) "’s expected result falls from "
                    (percent(own(reviewed.before).expected())) " to " (percent(own(reviewed.after).expected())) "."
                }
                p { b.best { "Best (" (reviewed.before) "): " } (line(position, *number, best)) }
                @if !refutation.is_empty() {
                    p { b.played { "After the move played (" (reviewed.after) "): " } (line(&after, number.after(1), refutation)) }
                }
            }
        }
    }
}
