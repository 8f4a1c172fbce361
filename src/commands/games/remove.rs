//! `damier games remove`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use damier_games::{Filter, Removed};

use super::CollectionFile;
use super::filters::Filters;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders or archives that were imported, as for --source
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let mut filter = args.filters.get()?;
    filter.sources.extend_from_slice(&args.sources);
    let takes_all = Filter { reversed: false, ..filter.clone() } == Filter::default();
    ensure!(!takes_all, "name a source or a filter: with neither, every game would go");
    let Removed { games, kept } = file.change()?.remove(&filter)?;
    if kept > 0 {
        let _ = writeln!(io::stderr(), "note: {kept} games stay, since they came from another source too");
    }
    writeln!(io::stdout(), "{games} removed")?;
    Ok(ExitCode::SUCCESS)
}
