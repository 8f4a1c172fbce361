//! One page that needs no other file, and no script.

use super::plot::{self, Point};
use super::tables::{self, Rows};
use super::text::title;
use crate::Scoreboard;
use crate::stats::{Outcome, Pentanomial};

const MOST_POINTS: usize = 400;
const MOST_FAULTS: usize = 100;

pub fn html(board: &Scoreboard) -> String {
    let (title, style) = (escape(&title(board)), include_str!("report.css"));
    let (name, figures, plots) = (escape(board.name(0)), figures(board), plots(board));
    let sections = [
        section("Crosstable", "", &tables::crosstable(board)),
        section("Time used", "", &tables::usage(board)),
        section("Endings", "", &endings(board)),
        section("Faults", "words", &faults(board)),
        section("Engines", "words", &engines(board)),
    ]
    .concat();
    let openings = escape(&board.plan.openings);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<p>Figures and plots are for {name}, with 95% intervals. Openings: {openings}.</p>
<dl>{figures}</dl>
<div class="plots">{plots}</div>
{sections}</html>
"#
    )
}

fn figures(board: &Scoreboard) -> String {
    let total = board.total(0);
    let headline = [("Score", total.tally.to_string()), ("Elo", tables::estimate(total.pairs.elo()))];
    let card = |(name, value): (&str, String)| format!("<div><dt>{name}</dt><dd>{}</dd></div>", escape(&value));
    headline.into_iter().chain(tables::figures(board)).map(card).collect::<Vec<_>>().join("\n")
}

fn plots(board: &Scoreboard) -> String {
    let history: Vec<Pentanomial> = board.history().collect();
    let elo = thin_out(&history, |pairs| pairs.elo().map(|elo| [elo.low, elo.value, elo.high]));
    let mut plots = vec![plot::course("Elo", &elo, &[0.0])];
    if let Some(test) = &board.test {
        let llr = thin_out(&history[..test.pairs.pairs() as usize], |pairs| Some([test.sprt.llr(pairs); 3]));
        plots.push(plot::course("Log-likelihood ratio", &llr, &<[f64; 2]>::from(test.sprt.thresholds())));
    }
    let pairs: Vec<_> = (0..).zip(board.total(0).pairs.0).map(|(points, count)| (format!("{points}"), count)).collect();
    plots.push(plot::bars("Pairs of games", "points out of 4", &pairs));
    plots.push(plot::bars("Length of games", "moves", &lengths(board)));
    plots.concat()
}

/// Evenly spaced points that end with the last. `measure` gives the low end, the value and the high end.
fn thin_out(history: &[Pentanomial], measure: impl Fn(&Pentanomial) -> Option<[f64; 3]>) -> Vec<Point> {
    let chosen = history.iter().rev().step_by(history.len().div_ceil(MOST_POINTS).max(1)).rev();
    let point = |pairs: &Pentanomial| {
        measure(pairs).map(|[low, value, high]| Point { games: 2.0 * pairs.pairs() as f64, value, low, high })
    };
    chosen.filter_map(point).collect()
}

fn lengths(board: &Scoreboard) -> Vec<(String, u64)> {
    const BARS: usize = 7;
    let moves = || board.games.values().map(|game| game.plies.div_ceil(2));
    let width = (moves().max().unwrap_or(0) + 1).div_ceil(BARS).next_multiple_of(5);
    let bar = |bar: usize| {
        let count = moves().filter(|length| length / width == bar).count();
        (format!("{}–{}", bar * width, (bar + 1) * width - 1), count as u64)
    };
    (0..BARS).map(bar).collect()
}

fn endings(board: &Scoreboard) -> Rows {
    let rows = board.endings().into_iter().map(|(ending, count)| vec![ending.to_string(), count.to_string()]);
    with_heading(&["Ending", "Games"], rows)
}

fn faults(board: &Scoreboard) -> Rows {
    let rows = board.games.iter().filter_map(|(number, game)| {
        let loser = board.name(game.engines[usize::from(game.outcome == Outcome::Win)]);
        Some(vec![(number + 1).to_string(), loser.to_owned(), game.ending.to_string(), game.fault.clone()?])
    });
    let mut rows: Rows = with_heading(&["Game", "Loser", "Ending", "Cause"], rows);
    if let Some(more @ 1..) = rows.len().checked_sub(MOST_FAULTS + 1) {
        rows.truncate(MOST_FAULTS + 1);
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
fn section(name: &str, class: &str, rows: &Rows) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: Vec<_> = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
        format!("<tr>{}</tr>\n", cells.concat())
    };
    if rows.len() < 2 {
        return String::new();
    }
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("<h2>{name}</h2>\n<div class=\"table {class}\"><table>\n{rows}</table></div>\n")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
