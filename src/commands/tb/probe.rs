//! `damier tb probe`.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use damier_board::{Game, Variant};
use damier_engine::endgame::{Family, ProbeResult, Tablebases, Wdl};

use super::{build_command, open};
use crate::flags::{RuleFlags, Setup};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("position").args(["fen", "moves"]).multiple(true).required(true))]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    /// A probe of a bare position gets the result without the move-count rules, as published tables give it.
    fn is_bare_position(&self) -> bool {
        self.setup.moves.is_none() && !self.rules.long_diagonal && self.rules.draw_rules.is_none()
    }
}

pub fn run(args: &Args, variant: Variant, dir: Option<&Path>) -> anyhow::Result<ExitCode> {
    let (family, game) = (Family::of(variant)?, args.setup.game(variant, args.rules.get())?);
    let (position, counters) = (game.position(), game.counters());
    let (pieces, max) = (position.occupied().count(), family.max_pieces());
    let tables = open(dir, family, if pieces <= max { pieces.max(2) } else { 0 })?;
    let mut out = io::stdout().lock();
    let Some(outcome) = tables.probe(position) else {
        if pieces <= max {
            writeln!(out, "no table has this position: see `{}`", build_command(family, pieces))?;
        } else {
            writeln!(out, "the position has {pieces} pieces, and tables have at most {max}")?;
        }
        writeln!(out, "unknown")?;
        return Ok(ExitCode::SUCCESS);
    };
    let mut moves = position.legal_moves();
    moves.sort_by_key(|mv| (mv.origin(), mv.target(), mv.victims().bits()));
    let mut rows: Vec<_> = (moves.iter())
        .map(|&mv| (mv, tables.probe(&position.play_unchecked(mv)).map(Wdl::reversed)))
        .map(|(mv, outcome)| (position.pdn_move(mv), outcome, tables.probe_dtz_after(position, counters, mv)))
        .collect();
    rows.sort_by_key(|&(_, outcome, ending)| Reverse((outcome, ending.map(ProbeResult::rank))));
    for (text, outcome, ending) in rows {
        writeln!(out, "{text:<6} {}", describe(outcome, ending))?;
    }
    let ending = tables.probe_dtz(position, counters);
    if outcome != Wdl::Draw {
        writeln!(out, "position: {}", describe(Some(outcome), ending))?;
    }
    if let Some(line) = best_line(&tables, &game) {
        writeln!(out, "line: {line}")?;
    }
    match ending {
        _ if family == Family::Normal && args.is_bare_position() => writeln!(out, "{outcome}")?,
        Some(ending) => writeln!(out, "{}", ending.outcome)?,
        None => writeln!(out, "unknown")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn best_line(tables: &Tablebases, game: &Game) -> Option<String> {
    let (mut position, mut words) = (*game.position(), Vec::new());
    for mv in tables.best_line(game) {
        words.push(position.pdn_move(mv));
        position = position.play_unchecked(mv);
    }
    (!words.is_empty()).then(|| words.join(" "))
}

/// Describes a result that ignores the move-count rules, adding its distance or that those rules make it a draw.
fn describe(outcome: Option<Wdl>, ending: Option<ProbeResult>) -> String {
    let plies = |ending: ProbeResult| match ending.plies {
        1 => "1 ply".to_owned(),
        count if ending.is_far() => format!("{count} plies or more"),
        count => format!("{count} plies"),
    };
    match (outcome, ending) {
        (None, _) => "unknown".to_owned(),
        (Some(outcome @ Wdl::Draw), _) | (Some(outcome), None) => outcome.to_string(),
        (Some(outcome), Some(ending)) => match ending.outcome {
            Wdl::Draw => format!("{outcome} (but drawn by a move-count rule)"),
            _ if ending.to_the_end => format!("{outcome} ({} to the end)", plies(ending)),
            _ if ending.needs_fresh_count => format!("{outcome} ({} to a fresh count)", plies(ending)),
            _ => format!("{outcome} ({} to a capture or a man's move)", plies(ending)),
        },
    }
}
