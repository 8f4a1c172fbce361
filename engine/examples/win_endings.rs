//! Plays out random won endings: the winner has 0.05 s a move, and the defender the same tables and 0.5 s.
//!
//! `cargo run --release -p damier-engine --example win_endings` plays 200 of up to 4 pieces, and 100 of 5 pieces if
//! `damier tb build --pieces 5` has made those tables. It fails unless every one is won.

use std::error::Error;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use damier_board::{Game, Position};
use damier_engine::endgame::{TableSource, Tablebases, Wdl, random_position};
use damier_engine::{Config, Engine, Limits};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WINNER_TIME: Duration = Duration::from_millis(50);
const TRIALS: [(RangeInclusive<u32>, usize); 2] = [(2..=4, 200), (5..=5, 100)];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let tables = TableSource::Installed.open(5, drop);
    let config = Config { tt_size_log2: 16, tables: Arc::clone(&tables), ..Config::default() };
    let mut engines = [config.engine()?, config.engine()?];
    let (mut out, mut rng, mut all_won) = (io::stdout(), ChaCha8Rng::seed_from_u64(1), true);
    for (pieces, games) in TRIALS.into_iter().filter(|(pieces, _)| *pieces.end() <= tables.max_pieces()) {
        let (mut won, mut longest) = (0, 0);
        for _ in 0..games {
            let start = won_position(&tables, rng.random_range(pieces.clone()), &mut rng);
            let game = play_out(start, &mut engines)?;
            if game.verdict().winner() == Some(start.turn()) {
                (won, longest) = (won + 1, longest.max(game.moves().len()));
            } else {
                writeln!(out, "{start}: {}", game.verdict())?;
            }
        }
        writeln!(out, "up to {} pieces: {won} of {games} won, the longest in {longest} plies", pieces.end())?;
        all_won &= won == games;
    }
    Ok(if all_won { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// With no capture due, which would often be the whole win.
fn won_position(tables: &Tablebases, pieces: u32, rng: &mut ChaCha8Rng) -> Position {
    loop {
        let position = random_position(pieces, rng);
        let outcome = tables.probe_with_rules(&position, Game::new(position).counters());
        if outcome == Some(Wdl::Win) && !position.has_capture() {
            return position;
        }
    }
}

fn play_out(start: Position, engines: &mut [Engine; 2]) -> Result<Game, Box<dyn Error>> {
    let mut game = Game::new(start);
    while !game.verdict().is_over() {
        let mover = game.moves().len() % 2;
        let limits = Limits { playing: true, ..Limits::for_time([WINNER_TIME, 10 * WINNER_TIME][mover]) };
        game.play(engines[mover].search_silently(&game, &limits).best_move().ok_or("the engine found no move")?)?;
    }
    Ok(game)
}
