//! Prints endings of 5 to 12 pieces, most of them with kings, as openings for the games that the chances are fitted to.
//! Whole games seldom reach such endings.
//!
//!     cargo run -p damier-analysis --example random_endings -- COUNT SEED [VARIANT]

use std::io::{self, Write};

use anyhow::bail;
use damier_board::{Game, Position};
use damier_engine::endgame::random_large_ending;
use damier_engine::{Config, Limits};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const SCREENING_NODES: u64 = 5000;
/// An ending that is level, or plainly won, says little about where a win begins.
const LEADS: std::ops::Range<i32> = 15..500;

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [count, seed, rest @ ..] = &args[..] else { bail!("usage: random_endings COUNT SEED [VARIANT]") };
    let variant = rest.first().map(|name| name.parse()).transpose()?.unwrap_or_default();
    let (mut random, mut engine) = (ChaCha8Rng::seed_from_u64(seed.parse()?), Config::default().engine()?);
    let mut is_open = |position: &Position| {
        let score = engine.search_silently(&Game::new(*position), &Limits::to_nodes(SCREENING_NODES)).score();
        LEADS.contains(&score.hundredths().abs())
    };
    let quiet = std::iter::repeat_with(|| random_large_ending(variant, &mut random));
    let quiet = quiet.filter(|position| !position.has_capture() && !position.passed().has_capture());
    for position in quiet.filter(|position| is_open(position)).take(count.parse()?) {
        writeln!(io::stdout(), "{position}")?;
    }
    Ok(())
}
