//! `damier pdn`.

pub mod source;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use damier_board::Variant;
use source::Source;

use crate::flags::EncodingFlag;
use crate::paths::{self, PathArg};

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
        #[arg(required = true, value_name = "FILE", value_parser = paths::input())]
        files: Vec<PathArg>,
        #[command(flatten)]
        flags: ReadFlags,
    },
    /// Write the games again as strict PDN 3.0, on standard output
    Format {
        /// A PDN file, or - for standard input
        #[arg(value_parser = paths::input())]
        file: PathArg,
        #[command(flatten)]
        flags: ReadFlags,
    },
}

#[derive(clap::Args)]
struct ReadFlags {
    /// The variant of games whose tags do not name one: normal, killer, breakthrough, losing, frisian or frysk
    #[arg(long, value_name = "NAME", default_value_t)]
    variant: Variant,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl ReadFlags {
    fn open(&self, path: &PathArg) -> anyhow::Result<Source> {
        Ok(Source::new(path, self.encoding.get())?.assuming(self.variant))
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let all_good = match &args.action {
        Action::Check { files, flags } => check(files, flags)?,
        Action::Format { file, flags } => format(flags.open(file)?)?,
    };
    Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Default)]
struct Totals {
    games: u64,
    plies: u64,
    bad: u64,
}

impl Totals {
    fn count(&mut self, mut source: Source) -> anyhow::Result<()> {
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

fn check(paths: &[PathArg], flags: &ReadFlags) -> anyhow::Result<bool> {
    let (mut totals, mut all_read) = (Totals::default(), true);
    for path in paths {
        if let Err(error) = flags.open(path).and_then(|source| totals.count(source)) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            all_read = false;
        }
    }
    writeln!(io::stdout(), "{} games, {} plies, {} bad", totals.games, totals.plies, totals.bad)?;
    Ok(all_read && totals.bad == 0)
}

fn format(mut source: Source) -> anyhow::Result<bool> {
    let mut all_good = true;
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(entry) = source.next_entry()? {
        source.report(&entry);
        all_good &= entry.record.is_ok();
        write!(out, "{entry}")?;
    }
    out.flush()?;
    Ok(all_good)
}
