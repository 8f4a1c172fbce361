//! Flags that the learning commands share.

use std::sync::Arc;

use damier_engine::endgame::{MAX_PIECES, TableSource};
use damier_engine::network::Network;
use damier_trainer::duel::EngineSetup;

use crate::flags::{self, VariantFlag};
use crate::paths::{self, PathArg};
use crate::searching::{NetworkFlag, warn_of_table};

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to work on [default: all cores]
    #[arg(long, value_parser = flags::thread_count())]
    threads: Option<usize>,
}

impl Threads {
    /// Starts the global rayon pool, on which the rest of the command runs.
    pub fn start(&self) -> anyhow::Result<()> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or_else(flags::all_cores)).build_global()?)
    }
}

#[derive(clap::Args)]
pub struct Tables {
    /// A directory of endgame tables to play with [default: the built-in ones alone]
    #[arg(long, value_name = "DIR", value_parser = paths::tables_dir())]
    tables: Option<PathArg>,
}

impl Tables {
    pub fn setup(&self, network: Arc<Network>) -> anyhow::Result<EngineSetup> {
        let source = TableSource::BuiltIn.or_directory(self.tables.as_deref())?;
        // A damaged table is an error here, since playing without it would give other games for the same seed.
        Ok(EngineSetup { network, tables: source.open_strictly(MAX_PIECES, warn_of_table)? })
    }
}

#[derive(clap::Args)]
pub struct EngineSetupFlags {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    tables: Tables,
}

impl EngineSetupFlags {
    pub fn setup(&self) -> anyhow::Result<EngineSetup> {
        let chosen = self.network.config(Some(self.variant.get()))?.network;
        self.tables.setup(chosen.unwrap_or_else(|| Network::built_in_for(self.variant.get())))
    }
}

/// The value parser of a count of games, pairs or nodes.
pub fn count() -> clap::builder::RangedU64ValueParser<u64> {
    clap::builder::RangedU64ValueParser::new().range(1..=1_000_000_000)
}

/// The value parser of a number from 0 to 1.
pub fn fraction(text: &str) -> Result<f32, String> {
    let number = text.trim().replace(',', ".").parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or_else(|| "expected a number from 0 to 1".to_owned())
}
