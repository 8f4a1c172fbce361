//! The flag of every command that searches.

use std::sync::Arc;

use damier_board::Variant;
use damier_engine::Config;
use damier_engine::network::Network;

use crate::paths::{self, PathArg};

#[derive(clap::Args, Default)]
pub struct NetworkFlag {
    /// The network to search with [default: the variant's built-in one]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    pub network: Option<PathArg>,
}

impl NetworkFlag {
    /// The default engine with this network, which must be that of `variant` if the command has one.
    pub fn config(&self, variant: Option<Variant>) -> anyhow::Result<Config> {
        let load = |path| match variant {
            Some(variant) => Network::load_for(path, variant),
            None => Network::load(path).map(Arc::new),
        };
        Ok(Config { network: self.network.as_deref().map(load).transpose()?, ..Config::default() })
    }
}
