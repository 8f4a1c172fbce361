//! `damier show`.

use std::io::Write;
use std::process::ExitCode;

use damier_board::{DrawCounters, Rules, Side};

use crate::{diagram, flags};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: flags::Setup,
    /// Apply the FMJD's 2024 clause: 5 moves, not 16, against a lone king that holds the long diagonal
    #[arg(long)]
    long_diagonal: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let game = args.setup.game(Rules::default().with_long_diagonal(args.long_diagonal))?;
    let (position, counters) = (game.position(), game.counters());
    let mut moves = position.legal_moves();
    moves.sort_by_key(|mv| (mv.origin(), mv.target(), mv.victims().bits()));
    let (pdn, hub): (Vec<_>, Vec<_>) = moves.iter().map(|&mv| (position.pdn_move(mv), mv.to_string())).unzip();

    let mut out = anstream::stdout().lock();
    diagram::draw(&mut out, position, Side::White)?;
    writeln!(out, "\nFEN: {position}\nto move: {}", position.turn())?;
    writeln!(out, "{}", format!("moves ({}): {}", moves.len(), pdn.join(" ")).trim_end())?;
    if hub != pdn {
        writeln!(out, "Hub notation: {}", hub.join(" "))?;
    }
    for (rule, plies, limit) in [
        (25, Some(counters.king_plies()).filter(|&plies| plies > 0), DrawCounters::KING_PLIES_LIMIT),
        (16, counters.three_plies(), DrawCounters::THREE_PLIES_LIMIT),
        (5, counters.two_plies(), DrawCounters::TWO_PLIES_LIMIT),
    ] {
        if let Some(plies) = plies {
            writeln!(out, "{rule}-move rule: {plies} of {limit} plies")?;
        }
    }
    writeln!(out, "{}", game.verdict())?;
    Ok(ExitCode::SUCCESS)
}
