//! `damier bench`.

use std::io::{self, Write};
use std::process::ExitCode;

use damier_engine::{Config, MAX_DEPTH, bench};
use damier_system::cpu::InstructionSet;

use crate::flags::VariantFlag;
use crate::searching::NetworkFlag;
use crate::{flags, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Search threads; with one, the node count is the same on every machine
    #[arg(long, default_value_t = 1, value_parser = flags::thread_count())]
    threads: usize,
    /// The depth of each search
    #[arg(long, default_value_t = bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    network: NetworkFlag,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let variant = args.variant.get();
    let mut engine =
        Config { threads: args.threads, tt_size_log2: 20, ..args.network.config(Some(variant))? }.engine()?;
    let bar = terminal::progress_bar(bench::positions().count() as u64, "positions");
    let mut rows = Vec::new();
    let (nodes, elapsed) = bench::run(&mut engine, variant, args.depth, |position, report| {
        rows.push(format!("{:>10} nodes {:>+7}  {position}", report.nodes, report.score()));
        bar.inc(1);
    });
    drop(bar);
    let mut out = io::stdout().lock();
    writeln!(out, "{}\ncode path: {}", rows.join("\n"), InstructionSet::best().name())?;
    writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64().max(1e-6))?;
    Ok(ExitCode::SUCCESS)
}
