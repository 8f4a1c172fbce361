//! From flags and a TOML file to a match.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use clap::error::ErrorKind;
use clap::{Args, FromArgMatches};
use damier_arena::config::{Config, Settings};
use damier_arena::openings::Openings;
use damier_arena::stats::Outcome;
use damier_arena::{Adjudicator, Conditions, EngineSpec, Files, MOST_GAMES, Setup, Shard};
use damier_engine::endgame::{self, Tablebases};

use super::flags::Match;

const USUAL_GAMES: u64 = 100;
const MOST_ENGINES: usize = 256;

/// The flags once more, with those of the file before them.
pub fn with_config(path: &Path, config: &Config) -> anyhow::Result<Match> {
    let parse = |words: Vec<OsString>| {
        let parser = Match::augment_args(clap::Command::new("match")).no_binary_name(true).args_override_self(true);
        Match::from_arg_matches(&parser.disable_help_flag(true).try_get_matches_from(words)?)
    };
    let typed = std::env::args_os().skip_while(|word| word != "match").skip(1);
    parse(config.flags.iter().map(OsString::from).chain(typed).collect()).map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
        let cause: Vec<_> = cause.map(str::trim).filter(|line| !line.is_empty()).collect();
        anyhow!("{}: {}", path.display(), cause.join("; ").trim_start_matches("error: "))
    })
}

pub fn build(flags: &Match, config: &Config) -> anyhow::Result<Setup> {
    let engines = engines(flags, config)?;
    let sprt = flags.test.sprt().unwrap_or_else(|error| wrong_usage(error));
    if !(2..=MOST_ENGINES).contains(&engines.len()) {
        let repeat = if flags.resume { "; to resume one, give the flags that it began with" } else { "" };
        wrong_usage(format_args!("a match needs 2 to {MOST_ENGINES} engines, each as --engine \"damier hub\"{repeat}"));
    }
    if sprt.is_some() && engines.len() > 2 {
        wrong_usage("an SPRT compares two engines, not more");
    }
    if sprt.is_some() && flags.shard.is_some() && flags.games.is_none() {
        wrong_usage("a shard cannot tell when the SPRT has decided, so it needs --games");
    }
    let mut openings = Openings::load(&flags.openings.source, flags.openings.seed, flags.openings.opening_plies)?;
    if flags.openings.shuffle {
        openings.shuffle(flags.openings.seed);
    }
    let adjudication = &flags.adjudication;
    Ok(Setup {
        engines,
        limits: flags.time.limits(),
        games: flags.games.unwrap_or(if sprt.is_some() { MOST_GAMES } else { USUAL_GAMES }),
        gauntlet: flags.gauntlet,
        openings,
        conditions: Conditions { time_margin: flags.time.time_margin, ..adjudication.conditions() },
        adjudicator: adjudication
            .tables
            .map(|pieces| tables(pieces, adjudication.tables_dir.as_deref()))
            .transpose()?,
        sprt,
        shard: flags.shard.unwrap_or(Shard::WHOLE),
        concurrency: flags.concurrency,
        timeout: flags.time.timeout,
        files: Files {
            state: flags.state.clone(),
            log: flags.log.clone(),
            resume: flags.resume,
            ..flags.reports.files()
        },
    })
}

/// Those of the file, then those of the flags.
fn engines(flags: &Match, config: &Config) -> anyhow::Result<Vec<EngineSpec>> {
    let file = flags.config.as_deref().unwrap_or(Path::new("")).display();
    let mut common = EngineSpec::default();
    config.each.apply(&mut common).with_context(|| format!("{file}: [each]"))?;
    flags.each.iter().try_for_each(|line| common.read(line)).context("--each")?;
    let from_table = |(number, settings): (u32, &Settings)| {
        let mut spec = common.clone();
        settings.apply(&mut spec).map(|()| spec).with_context(|| format!("{file}: engine {number}"))
    };
    let from_flag = |line: &String| {
        let mut spec = common.clone();
        spec.read(line).map(|()| spec).with_context(|| format!("--engine \"{line}\""))
    };
    (1..).zip(&config.engines).map(from_table).chain(flags.engine.iter().map(from_flag)).collect()
}

/// A missing table is an error, since shards of one match must judge alike.
fn tables(pieces: u32, dir: Option<&Path>) -> anyhow::Result<Box<Adjudicator>> {
    let (tables, left_out) = Tablebases::chosen_or_installed(dir, pieces);
    if let Some(table) = left_out.first() {
        bail!("cannot adjudicate by tables: {table}");
    }
    ensure!(tables.max_pieces() == pieces, "there are no tables of {pieces} pieces: `damier tb build` makes them");
    Ok(Box::new(move |game| {
        tables.probe_with_rules(game.position(), game.counters()).map(|outcome| match outcome {
            endgame::Outcome::Loss => Outcome::Loss,
            endgame::Outcome::Draw => Outcome::Draw,
            endgame::Outcome::Win => Outcome::Win,
        })
    }))
}

fn wrong_usage(cause: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}
