//! The subcommands. Each module has its flags in `Args` and its work in `run`.

mod analyze;
mod annotate;
mod batch;
mod bench;
mod book;
mod completions;
mod dxp;
mod exercises;
mod games;
mod hub;
mod matches;
mod menu;
mod pdn;
mod perft;
mod play;
mod selfplay;
mod serve;
mod show;
mod solve;
mod tb;
mod train;
mod tune;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one is ever made")]
pub enum Command {
    /// Speak the Hub protocol on standard input and output (the default)
    Hub(hub::Args),
    /// Play over the DXP protocol
    Dxp(dxp::Args),
    /// Play in the browser
    Serve(serve::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Draw a position, with its legal moves and its verdict
    Show(show::Args),
    /// Find the best lines of a position
    Analyze(analyze::Args),
    /// Mark the mistakes in the games of PDN files
    Annotate(annotate::Args),
    /// Find exercises in the games of PDN files
    Exercises(exercises::Args),
    /// Solve compositions, and check that they are sound
    Solve(solve::Args),
    /// Check or rewrite PDN files
    Pdn(pdn::Args),
    /// Keep games in a collection, search it, and prepare against a player
    Games(games::Args),
    /// Run a match or a tournament between engines
    Match(matches::Args),
    /// Count the positions at a given depth
    Perft(perft::Args),
    /// Run fixed searches, and report their nodes and speed
    Bench(bench::Args),
    /// Build, probe and check endgame tables
    Tb(tb::Args),
    /// Build or look into an opening book
    Book(book::Args),
    /// Play the engine against itself, to make training data
    Selfplay(selfplay::Args),
    /// Fit a network to training data
    Train(train::Args),
    /// Tune the search's constants by playing games
    Tune(tune::Args),
    /// Print a shell's completion script, or the manual page
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Hub(args) => hub::run(&args),
            Self::Dxp(args) => dxp::run(&args),
            Self::Serve(args) => serve::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Show(args) => show::run(&args),
            Self::Analyze(args) => analyze::run(&args),
            Self::Annotate(args) => annotate::run(&args),
            Self::Exercises(args) => exercises::run(&args),
            Self::Solve(args) => solve::run(&args),
            Self::Pdn(args) => pdn::run(&args),
            Self::Games(args) => games::run(&args),
            Self::Match(args) => matches::run(&args),
            Self::Perft(args) => perft::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Tb(args) => tb::run(&args),
            Self::Book(args) => book::run(&args),
            Self::Selfplay(args) => selfplay::run(&args),
            Self::Train(args) => train::run(&args),
            Self::Tune(args) => tune::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}

/// What `damier` does with no argument, which is how a GUI starts it.
pub fn speak_hub() -> anyhow::Result<ExitCode> {
    if menu::was_double_clicked() {
        return menu::run();
    }
    hub::run(&hub::Args::default())
}
