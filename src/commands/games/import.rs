//! `damier games import`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, ensure};
use damier_board::Variant;
use damier_games::{Event, ImportOptions, Source, Totals};

use super::CollectionFile;
use crate::commands::pdn::source::report;
use crate::flags::EncodingFlag;
use crate::paths::{self, PathArg};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// PDN files, zip archives, folders with either, or - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = paths::input())]
    files: Vec<PathArg>,
    /// The variant of games whose tags do not name one: normal, killer, breakthrough, losing, frisian or frysk
    #[arg(long, value_name = "NAME", default_value_t)]
    variant: Variant,
    #[command(flatten)]
    encoding: EncodingFlag,
}

pub fn run(args: &Args, file: &CollectionFile) -> anyhow::Result<ExitCode> {
    let sources: Vec<_> = args.files.iter().map(|path| source(path)).collect();
    let (mut collection, stop) = (file.create()?, terminal::interrupt_flag()?);
    let bar = terminal::progress_bar(sources.iter().map(Source::size).sum(), "bytes");
    let say = |level: &str, text: String| drop(bar.suspend(|| writeln!(io::stderr(), "{level}: {text}")));
    let listener = |event: Event| match event {
        Event::Read(bytes) => bar.inc(bytes),
        Event::Problems { source, entry } => bar.suspend(|| report(source, entry)),
        Event::Unreadable { source, cause } => say("error", format!("cannot read {source}: {cause}")),
        Event::Guessed { source, guesses } => {
            say("note", format!("{source}: {}", guesses.notice("--encoding").unwrap_or_default()));
        }
    };
    let (variant, encoding) = (args.variant, args.encoding.get());
    let totals =
        collection.import(sources, &ImportOptions { variant, encoding, stop: Some(&stop), report: Some(&listener) });
    bar.finish_and_clear();
    let Totals { added, already_there, bad, unreadable } =
        totals.with_context(|| format!("cannot add to {}, which the same command will complete", file.0.display()))?;
    writeln!(io::stdout(), "{added} added, {already_there} already there, {bad} bad")?;
    ensure!(!stop.load(Relaxed), "interrupted: run the same command to add the rest");
    Ok(if bad + unreadable == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn source(path: &Path) -> Source {
    if path == Path::new("-") {
        Source::Stream { name: "standard input".to_owned(), input: Box::new(io::stdin()) }
    } else {
        Source::Path(path.to_owned())
    }
}
