//! The input and output of the subcommands that change a deep network.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use damier_engine::network::{Body, Network};

use crate::paths::{self, Kind, PathArg};

#[derive(clap::Args)]
pub struct DeepFiles {
    /// A deep network
    #[arg(value_name = "FILE", value_parser = paths::input())]
    network: PathArg,
    /// The network to write
    #[arg(long, value_name = "FILE", value_parser = paths::output(Kind::Network))]
    out: PathArg,
}

impl DeepFiles {
    pub fn load(&self) -> anyhow::Result<Network> {
        let network = Network::load(&self.network)?;
        ensure!(
            matches!(network.weights().body, Body::Deep(_)),
            "{} is flat, and this command needs a deep network",
            self.network.display()
        );
        Ok(network)
    }

    pub fn save(&self, network: &Network) -> anyhow::Result<ExitCode> {
        network.save(&self.out)?;
        writeln!(io::stdout(), "wrote {}", self.out.display())?;
        Ok(ExitCode::SUCCESS)
    }
}
