//! The figures that the text and the HTML report share, as rows of cells. The first row is the heading.

use crate::scoreboard::{Score, Scoreboard};
use crate::stats::{Decision, Estimate, SprtDriver};

pub type Rows = Vec<Vec<String>>;

const UNKNOWN: &str = "n/a";

/// Each engine against the field, and then against each other one.
pub fn crosstable(board: &Scoreboard) -> Rows {
    let ranking = board.ranking();
    let heading = ["Engine", "Elo", "Points", "Games", "Draws"].map(str::to_owned).into_iter();
    let row = |(rank, &engine): (usize, &usize)| {
        let Score { tally, pairs } = board.total(engine);
        let name = format!("{rank}. {}", board.name(engine));
        let totals = [
            name,
            estimate(pairs.elo()),
            tally.points().to_string(),
            tally.games().to_string(),
            percent(tally.draw_rate()),
        ];
        let duels = ranking.iter().map(|&opponent| board.duel(engine, opponent).tally);
        let duels = duels.map(|duel| if duel.games() > 0 { duel.to_string() } else { "·".to_owned() });
        totals.into_iter().chain(duels).collect()
    };
    let heading = heading.chain((1..=ranking.len()).map(|rank| format!("v {rank}"))).collect();
    std::iter::once(heading).chain((1..).zip(&ranking).map(row)).collect()
}

pub fn usage(board: &Scoreboard) -> Rows {
    let heading = ["Engine", "Seconds", "Per move", "Longest", "Depth", "Mnodes/s", "Faults"].map(str::to_owned);
    let rows = board.usage.iter().enumerate().map(|(engine, usage)| {
        vec![
            board.name(engine).to_owned(),
            format!("{:.1}", usage.time.as_secs_f64()),
            format!("{:.4}", usage.seconds_a_move()),
            format!("{:.3}", usage.longest.as_secs_f64()),
            or_unknown(usage.mean_depth().map(|depth| format!("{depth:.1}"))),
            or_unknown(usage.nodes_a_second().map(|speed| format!("{:.2}", speed / 1e6))),
            usage.faults.to_string(),
        ]
    });
    std::iter::once(heading.to_vec()).chain(rows).collect()
}

/// What is known of the first engine, beside its score and Elo.
pub fn figures(board: &Scoreboard) -> Vec<(&'static str, String)> {
    let Score { tally, pairs } = board.total(0);
    let mut figures = vec![
        ("Games", games(board)),
        ("Draws", percent(tally.draw_rate())),
        ("Pentanomial", format!("{:?}", pairs.0)),
        ("Normalised Elo", estimate(pairs.normalised_elo())),
        ("LOS", or_unknown(pairs.los().map(percent))),
    ];
    figures.extend(board.test.as_ref().map(|test| ("SPRT", sprt(test))));
    figures
}

fn games(board: &Scoreboard) -> String {
    let is_open_ended = board.test.is_some();
    if is_open_ended || board.is_finished() {
        board.played().to_string()
    } else {
        format!("{} of {}", board.played(), board.planned())
    }
}

fn sprt(test: &SprtDriver) -> String {
    let verdict = match test.decision() {
        Some(Decision::Stronger) => "H1 accepted",
        Some(Decision::NotStronger) => "H0 accepted",
        None => "undecided",
    };
    format!("{}, {}, {verdict} after {} games", test.sprt(), llr(test), 2 * test.pairs().pairs())
}

pub fn llr(test: &SprtDriver) -> String {
    let (fails, passes) = test.sprt().thresholds();
    format!("LLR {:.2} ({fails:.2}, {passes:.2})", test.llr())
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
