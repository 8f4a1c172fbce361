//! `damier train`.

mod deep_files;
mod endings;
mod generations;
mod heads;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use damier_board::Variant;
use damier_engine::network::{BLOCK, Body, Network, Weights};
use damier_trainer::data::Labelling;
use damier_trainer::train::{self, CalibrationSamples, Dataset, Progress, TrainConfig};

use crate::flags::VariantFlag;
use crate::paths::{self, Kind, PathArg};
use crate::{learning, terminal};

const BESIDE_NETWORK: &[(&str, Option<Kind>)] =
    &[(".checkpoint", Some(Kind::Checkpoint)), (".loss.svg", Some(Kind::Svg))];

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Files of games from `damier selfplay`
    #[arg(required = true, value_name = "FILE", value_parser = paths::input())]
    data: Vec<PathArg>,
    /// The network to write. FILE.loss.svg gets the plot, and FILE.checkpoint lets the same command resume
    #[arg(long, required = true, value_name = "FILE", value_parser = paths::output(Kind::Network).with_suffixes(BESIDE_NETWORK))]
    out: Option<PathArg>,
    /// Slower games, to which the network's calibration is fitted [default: the starting network's is kept]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    calibrate_on: Option<PathArg>,
    #[command(flatten)]
    training: TrainFlags,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Repeat self-play, training, a test against the best network so far, and promotion
    Loop(generations::Args),
    /// Correct a deep network's scores of endings with kings, from slow games that are played out. It drops the uncertainty heads
    Endings(endings::Args),
    /// Fit the heads that tell the search how far a deep network's score may be off
    Heads(heads::Args),
}

#[derive(clap::Args)]
struct TrainFlags {
    /// The network to go on from: a file, or `built-in` [default: one that only counts material]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    from: Option<PathArg>,
    #[command(flatten)]
    variant: VariantFlag,
    /// Units of the first layer: a multiple of 128, and no fewer than the starting network has [default: 128, or 256 for a flat network of the normal game]
    #[arg(long)]
    width: Option<usize>,
    /// Give a flat network 12 layer stacks, one for each stage of the game. It needs far more data
    #[arg(long)]
    staged: bool,
    /// Train a deep network, as the normal game has. If the starting one is flat, it begins with random weights
    #[arg(long)]
    deep: bool,
    /// Passes over the data
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    epochs: u32,
    /// The learning rate at the start; it decays linearly to zero
    #[arg(long, default_value_t = 0.004, value_parser = learning::fraction)]
    learning_rate: f32,
    /// The weight in a label of the game's later scores, against the position's own (TD lambda)
    #[arg(long, default_value_t = Labelling::default().lookahead, value_parser = learning::fraction)]
    lookahead: f32,
    /// The weight in a label of the game's result
    #[arg(long, default_value_t = Labelling::default().result_weight, value_parser = learning::fraction)]
    result_weight: f32,
    /// The random seed of the initial weights and the order of the data, and in a loop of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: learning::Threads,
}

impl TrainFlags {
    fn config(&self, variant: Variant) -> anyhow::Result<TrainConfig> {
        let from = match &self.from {
            None => Arc::new(Network::new(Weights::material_for(variant))?),
            Some(path) if path.as_os_str() == "built-in" => Network::built_in_for(variant),
            Some(path) => Network::load_for(path, variant)?,
        };
        let width = self.width.unwrap_or(match &from.weights().body {
            Body::Deep(deep) => deep.width,
            Body::Flat(_) if self.deep => BLOCK,
            Body::Flat(flat) => flat.width.max(if variant == Variant::Normal { 2 * BLOCK } else { BLOCK }),
        });
        let Self { staged, deep, epochs, learning_rate, seed, .. } = *self;
        let config = TrainConfig {
            width,
            staged,
            deep,
            epochs,
            learning_rate,
            seed,
            from,
            slow_games: CalibrationSamples::default(),
        };
        config.check()?;
        Ok(config)
    }

    fn labelling(&self) -> Labelling {
        Labelling { lookahead: self.lookahead, result_weight: self.result_weight }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.command {
        Some(Command::Loop(args)) => generations::run(args),
        Some(Command::Endings(args)) => endings::run(args),
        Some(Command::Heads(args)) => heads::run(args),
        None => train_once(args),
    }
}

fn train_once(args: &Args) -> anyhow::Result<ExitCode> {
    let out = args.out.as_deref().context("--out is missing")?;
    args.training.width.map(Weights::check_width).transpose()?;
    args.training.threads.start()?;
    let data = Dataset::open(&args.data, args.training.labelling(), args.training.variant.variant)?;
    let slow_games = CalibrationSamples::load(args.calibrate_on.as_slice(), data.variant())?;
    let config = TrainConfig { slow_games, ..args.training.config(data.variant())? };
    let (stop, bar) = (terminal::interrupt_flag()?, terminal::progress_bar(0, "steps"));
    train::run(&config, &data, out, &stop, &|progress| match progress {
        Progress::Step { done, steps } => {
            bar.set_length(steps);
            bar.set_position(done);
        }
        Progress::Epoch { number, loss } => {
            let line = format!("epoch {number}: loss {:.6}, held out {:.6}", loss.training, loss.validation);
            // A closed pipe must not abort the training. Writing the last line reports the error.
            let _ = bar.suspend(|| writeln!(io::stdout(), "{line}"));
        }
    })?;
    drop(bar);
    writeln!(io::stdout(), "wrote {} from {} positions", out.display(), data.positions())?;
    Ok(ExitCode::SUCCESS)
}
