//! The figures that the text and the HTML report share, as rows of cells. The first row is the heading.

use crate::scoreboard::{MatchScore, Scoreboard};
use crate::stats::{Decision, Estimate, SprtDriver};

pub type Rows = Vec<Vec<String>>;

const UNKNOWN: &str = "n/a";

/// A row for each engine: its total score, and then its score against each opponent.
pub fn crosstable(scoreboard: &Scoreboard) -> Rows {
    let ranking = scoreboard.ranking();
    let heading = ["Engine", "Elo", "Points", "Games", "Draws"].map(str::to_owned).into_iter();
    let row = |(rank, &engine): (usize, &usize)| {
        let MatchScore { tally, pairs } = scoreboard.total(engine);
        let name = format!("{rank}. {}", scoreboard.name(engine));
        let totals = [
            name,
            estimate(pairs.elo()),
            tally.points().to_string(),
            tally.games().to_string(),
            percent(tally.draw_rate()),
        ];
        let tallies = ranking.iter().map(|&opponent| scoreboard.versus(engine, opponent).tally);
        let cells = tallies.map(|tally| if tally.games() > 0 { tally.to_string() } else { "·".to_owned() });
        totals.into_iter().chain(cells).collect()
    };
    let heading = heading.chain((1..=ranking.len()).map(|rank| format!("v {rank}"))).collect();
    std::iter::once(heading).chain((1..).zip(&ranking).map(row)).collect()
}

pub fn usage(scoreboard: &Scoreboard) -> Rows {
    let heading = ["Engine", "Seconds", "Per move", "Longest", "Depth", "Mnodes/s", "Faults"].map(str::to_owned);
    let rows = scoreboard.usage.iter().enumerate().map(|(engine, usage)| {
        vec![
            scoreboard.name(engine).to_owned(),
            format!("{:.1}", usage.time.as_secs_f64()),
            format!("{:.4}", usage.seconds_per_move()),
            format!("{:.3}", usage.longest.as_secs_f64()),
            or_unknown(usage.mean_depth().map(|depth| format!("{depth:.1}"))),
            or_unknown(usage.nodes_per_second().map(|speed| format!("{:.2}", speed / 1e6))),
            usage.faults.to_string(),
        ]
    });
    std::iter::once(heading.to_vec()).chain(rows).collect()
}

/// The first engine's statistics other than its score and Elo, each with its label.
pub fn figures(scoreboard: &Scoreboard) -> Vec<(&'static str, String)> {
    let MatchScore { tally, pairs } = scoreboard.total(0);
    let mut figures = vec![
        ("Games", games(scoreboard)),
        ("Draws", percent(tally.draw_rate())),
        ("Pentanomial", format!("{:?}", pairs.0)),
        ("Normalised Elo", estimate(pairs.normalised_elo())),
        ("LOS", or_unknown(pairs.los().map(percent))),
    ];
    figures.extend(scoreboard.sprt.as_ref().map(|sprt| ("SPRT", sprt_status(sprt))));
    figures
}

fn games(scoreboard: &Scoreboard) -> String {
    let is_open_ended = scoreboard.sprt.is_some();
    if is_open_ended || scoreboard.is_finished() {
        scoreboard.played().to_string()
    } else {
        format!("{} of {}", scoreboard.played(), scoreboard.planned())
    }
}

fn sprt_status(sprt: &SprtDriver) -> String {
    let verdict = match sprt.decision() {
        Some(Decision::Stronger) => "H1 accepted",
        Some(Decision::NotStronger) => "H0 accepted",
        None => "undecided",
    };
    format!("{}, {}, {verdict} after {} games", sprt.sprt(), llr(sprt), 2 * sprt.pairs().pairs())
}

pub fn llr(sprt: &SprtDriver) -> String {
    let (lower, upper) = sprt.sprt().thresholds();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr())
}

pub fn estimate(estimate: Option<Estimate>) -> String {
    or_unknown(estimate.map(|estimate| estimate.to_string()))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| UNKNOWN.to_owned())
}
