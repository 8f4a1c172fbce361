//! `damier pdn`.

pub mod source;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use source::Source;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Replay every game, and report those whose main line is not legal
    Check {
        /// PDN files, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Write the games again as strict PDN 3.0, on standard output
    Format {
        /// A PDN file, or - for standard input
        file: PathBuf,
    },
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let all_good = match &args.action {
        Action::Check { files } => check(files)?,
        Action::Format { file } => format(file)?,
    };
    Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Default)]
struct Tally {
    games: u64,
    plies: u64,
    bad: u64,
}

impl Tally {
    fn count(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut source = Source::open(path)?;
        while let Some(entry) = source.next_entry()? {
            source.report(&entry);
            self.games += 1;
            match entry.record {
                Ok(record) => self.plies += record.main.plies.len() as u64,
                Err(_) => self.bad += 1,
            }
        }
        Ok(())
    }
}

fn check(paths: &[PathBuf]) -> anyhow::Result<bool> {
    let (mut tally, mut all_read) = (Tally::default(), true);
    for path in paths {
        if let Err(error) = tally.count(path) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            all_read = false;
        }
    }
    writeln!(io::stdout(), "{} games, {} plies, {} bad", tally.games, tally.plies, tally.bad)?;
    Ok(all_read && tally.bad == 0)
}

fn format(path: &Path) -> anyhow::Result<bool> {
    let (mut source, mut all_good) = (Source::open(path)?, true);
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(entry) = source.next_entry()? {
        source.report(&entry);
        all_good &= entry.record.is_ok();
        write!(out, "{entry}")?;
    }
    out.flush()?;
    Ok(all_good)
}
