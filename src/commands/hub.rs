//! `damier hub`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use damier_play::hub::HubEngine;
use damier_protocol::hub::Dialect;

use crate::flags::{RuleFlags, VariantFlag};
use crate::searching::NetworkFlag;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Speak version 1 of the protocol, as Scan 2.0 does and JoclyBoard needs
    #[arg(long)]
    hub1: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
}

/// The parameters that other commands have flags for.
#[derive(clap::Args, Default)]
pub struct ParameterFlags {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl ParameterFlags {
    pub fn engine(&self) -> anyhow::Result<HubEngine> {
        let (mut engine, rules) = (HubEngine::new()?, self.rules.get());
        engine.set("variant", self.variant.get().name())?;
        engine.set("long-diagonal", &rules.long_diagonal().to_string())?;
        engine.set("draw-rules", rules.draw_rules().name())?;
        if let Some(path) = &self.network.network {
            self.network.config(self.variant.variant)?;
            engine.set("network", &path.to_string_lossy())?;
        }
        Ok(engine)
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // A client must find standard error silent, even one that was itself started in a terminal.
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        let hint =
            "damier is waiting for Hub commands from a GUI. Type quit, then see `damier --help` for what else it does.";
        writeln!(io::stderr(), "{hint}")?;
    }
    damier_play::hub::speak(args.parameters.engine()?, if args.hub1 { Dialect::Hub1 } else { Dialect::Hub2 })?;
    Ok(ExitCode::SUCCESS)
}
