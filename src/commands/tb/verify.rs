//! `damier tb verify`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use damier_engine::endgame::{Family, MAX_PIECES, Material, Slice};
use damier_tablegen::{Checker, verify_sample};

use super::{open_where, piece_count, progress_bar};

#[derive(clap::Args)]
pub struct Args {
    /// Check only the tables of up to this many pieces
    #[arg(long, value_parser = piece_count(), default_value_t = MAX_PIECES)]
    pieces: u32,
    /// Check only this many random positions of each slice, beside its checksum
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, requires = "sample", default_value_t = 1)]
    seed: u64,
}

/// Without `--variant`, this checks the normal game's tables, and those of other variants that are files.
pub fn run(args: &Args, chosen: Option<Family>, dir: Option<&Path>) -> anyhow::Result<ExitCode> {
    if let Some(dir) = dir {
        dir.read_dir().with_context(|| format!("cannot read {}", dir.display()))?;
    }
    let wanted = |it: Material| it.pieces() <= args.pieces && chosen.is_none_or(|family| family == it.family());
    let (tables, mut failed) = open_where(dir, wanted, u64::MAX)?;
    let is_file = |slice: Slice| tables.table(slice).is_some_and(|table| !table.is_built_in());
    let mut slices: Vec<_> = Family::IN_FILES.into_iter().flat_map(|family| tables.slices(family)).collect();
    slices.retain(|&slice| slice.material().family() == chosen.unwrap_or(Family::Normal) || is_file(slice));
    let entries = |slice: &Slice| args.sample.unwrap_or_else(|| slice.entries());
    let (mut checker, mut passed) = (Checker::new(tables.clone()), 0);
    let (mut out, bar) = (io::stdout().lock(), progress_bar(slices.iter().map(entries).sum()));
    for slice in slices {
        bar.set_message(slice.to_string());
        let outcome = match args.sample {
            Some(count) => verify_sample(&tables, slice, count, args.seed).map(|()| format!("{count} random")),
            None => checker.verify(slice).map(|counts| counts.positions().to_string()),
        };
        match outcome {
            Ok(count) => {
                passed += 1;
                bar.suspend(|| writeln!(out, "{slice}: {count} positions agree with their moves"))?;
            }
            Err(error) => {
                failed += 1;
                bar.suspend(|| writeln!(io::stderr(), "error: {error}"))?;
            }
        }
        bar.inc(entries(&slice));
    }
    drop(bar);
    writeln!(out, "{passed} passed, {failed} failed")?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
