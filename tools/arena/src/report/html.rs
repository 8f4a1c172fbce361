//! One page that needs no other file, and no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::charts;
use super::notes::notes;
use super::tables::{self, Rows};
use super::text::title;
use crate::scoreboard::Scoreboard;

const MAX_FAULTS: usize = 100;

pub fn html(board: &Scoreboard) -> String {
    let total = board.total(0);
    let headline = [("Score", total.tally.to_string()), ("Elo", tables::estimate(total.pairs.elo()))];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title(board)) }
            style { (PreEscaped(include_str!("report.css"))) }
            h1 { (title(board)) }
            p { "Figures and plots are for " (board.name(0)) ", with 95% intervals. Openings: " (board.plan.openings) "." }
            @for note in notes(board) { p.note { "Note: " (note) "." } }
            dl {
                @for (name, value) in headline.into_iter().chain(tables::figures(board)) {
                    div { dt { (name) } dd { (value) } }
                }
            }
            div.plots { (charts(board)) }
            (section("Crosstable", "", &tables::crosstable(board)))
            (section("Time used", "", &tables::usage(board)))
            (section("Endings", "", &endings(board)))
            (section("Faults", "words", &faults(board)))
            (section("Engines", "words", &engines(board)))
        }
    };
    page.into_string() + "\n"
}

fn endings(board: &Scoreboard) -> Rows {
    let rows = board.endings().into_iter().map(|(ending, count)| vec![ending.to_string(), count.to_string()]);
    with_heading(&["Ending", "Games"], rows)
}

fn faults(board: &Scoreboard) -> Rows {
    let rows = board.games.iter().filter_map(|(number, game)| {
        let loser = board.name(game.engines[game.outcome.winner()?.opponent() as usize]);
        Some(vec![(number + 1).to_string(), loser.to_owned(), game.ending.to_string(), game.fault.clone()?])
    });
    let mut rows: Rows = with_heading(&["Game", "Loser", "Ending", "Cause"], rows);
    if let Some(more @ 1..) = rows.len().checked_sub(MAX_FAULTS + 1) {
        rows.truncate(MAX_FAULTS + 1);
        rows.push(vec![format!("and {more} more")]);
    }
    rows
}

fn engines(board: &Scoreboard) -> Rows {
    let rows = board.plan.engines.iter().map(|engine| {
        let params: Vec<_> = engine.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        vec![engine.name.clone(), engine.command.join(" "), params.join(" "), engine.limits.to_string()]
    });
    with_heading(&["Engine", "Command", "Parameters", "Limits"], rows)
}

fn with_heading(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Rows {
    std::iter::once(heading.iter().map(|&text| text.to_owned()).collect()).chain(rows).collect()
}

/// Nothing, if there is only a heading.
fn section(name: &str, class: &str, rows: &Rows) -> Markup {
    html! {
        @if rows.len() > 1 {
            h2 { (name) }
            div.table.(class) {
                table {
                    tr { @for cell in &rows[0] { th { (cell) } } }
                    @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
                }
            }
        }
    }
}
