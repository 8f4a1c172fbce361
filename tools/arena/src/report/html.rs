//! The HTML report: one page that needs no other file and no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::charts;
use super::notes::notes;
use super::tables::{self, Rows};
use super::text::title;
use crate::scoreboard::Scoreboard;

const MAX_FAULTS: usize = 100;

pub fn html(scoreboard: &Scoreboard) -> String {
    let total = scoreboard.total(0);
    let headline = [("Score", total.tally.to_string()), ("Elo", tables::estimate(total.pairs.elo()))];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title(scoreboard)) }
            style { (PreEscaped(include_str!("report.css"))) }
            h1 { (title(scoreboard)) }
            p { "Figures and plots are for " (scoreboard.name(0)) ", with 95% intervals. Openings: " (scoreboard.config.openings) "." }
            @for note in notes(scoreboard) { p.note { "Note: " (note) "." } }
            dl {
                @for (name, value) in headline.into_iter().chain(tables::figures(scoreboard)) {
                    div { dt { (name) } dd { (value) } }
                }
            }
            div.plots { (charts(scoreboard)) }
            (section("Crosstable", "", &tables::crosstable(scoreboard)))
            (section("Time used", "", &tables::usage(scoreboard)))
            (section("Endings", "", &endings(scoreboard)))
            (section("Faults", "words", &faults(scoreboard)))
            (section("Engines", "words", &engines(scoreboard)))
        }
    };
    page.into_string() + "\n"
}

fn endings(scoreboard: &Scoreboard) -> Rows {
    let rows = scoreboard.endings().into_iter().map(|(ending, count)| vec![ending.to_string(), count.to_string()]);
    with_heading(&["Ending", "Games"], rows)
}

fn faults(scoreboard: &Scoreboard) -> Rows {
    let rows = scoreboard.games.iter().filter_map(|(number, game)| {
        let loser = scoreboard.name(game.engines[game.outcome.winner()?.opponent() as usize]);
        Some(vec![(number + 1).to_string(), loser.to_owned(), game.ending.to_string(), game.fault.clone()?])
    });
    let mut rows: Rows = with_heading(&["Game", "Loser", "Ending", "Cause"], rows);
    if let Some(more @ 1..) = rows.len().checked_sub(MAX_FAULTS + 1) {
        rows.truncate(MAX_FAULTS + 1);
        rows.push(vec![format!("and {more} more")]);
    }
    rows
}

fn engines(scoreboard: &Scoreboard) -> Rows {
    let rows = scoreboard.config.engines.iter().map(|engine| {
        let params: Vec<_> = engine.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
        vec![engine.name.clone(), engine.command.join(" "), params.join(" "), engine.limits.to_string()]
    });
    with_heading(&["Engine", "Command", "Parameters", "Limits"], rows)
}

fn with_heading(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Rows {
    std::iter::once(heading.iter().map(|&text| text.to_owned()).collect()).chain(rows).collect()
}

/// A titled table. It is left out if it has only a heading row.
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
