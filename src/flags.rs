//! Flags and values that several commands share.

use std::time::Duration;

use anyhow::Context;
use damier_board::{Game, Position, Rules};

/// The most threads that any command takes.
const MOST_THREADS: u64 = 256;

#[derive(clap::Args)]
pub struct Fen {
    /// The position, such as W:W31-50:B1-20 [default: the initial position]
    #[arg(long)]
    pub fen: Option<String>,
}

impl Fen {
    /// Read here rather than by clap, since a bad position is bad input (status 1) and not wrong usage (2).
    pub fn position(&self) -> anyhow::Result<Position> {
        self.fen.as_deref().map_or(Ok(Position::START), |fen| fen.parse().context("bad FEN"))
    }
}

#[derive(clap::Args)]
pub struct Setup {
    #[command(flatten)]
    pub start: Fen,
    /// Moves to play from there, in PDN or Hub notation, such as "32-28 19-23 28x19"
    #[arg(long)]
    pub moves: Option<String>,
}

impl Setup {
    pub fn game(&self, rules: Rules) -> anyhow::Result<Game> {
        let mut game = Game::with_rules(self.start.position()?, rules);
        for (ply, text) in (1..).zip(typed_moves(self.moves.as_deref().unwrap_or_default())) {
            let mv = game.position().parse_move(&text).with_context(|| format!("ply {ply}"))?;
            game.play(mv)?;
        }
        Ok(game)
    }
}

/// The moves of a typed or pasted line, without its move numbers and marks.
fn typed_moves(line: &str) -> Vec<String> {
    const SIGNS: [char; 2] = ['-', 'x'];
    let mut moves: Vec<String> = Vec::new();
    for word in line.split(|c: char| c.is_whitespace() || c == ',') {
        let unnumbered =
            word.rsplit_once('.').filter(|(number, _)| number.chars().all(|c| c == '.' || c.is_ascii_digit()));
        let word = unnumbered.map_or(word, |(_, rest)| rest).trim_end_matches(['!', '?']);
        match moves.last_mut() {
            // Printed games pad their moves, as in `1- 6`.
            Some(unfinished) if unfinished.ends_with(SIGNS) || word.starts_with(SIGNS) => unfinished.push_str(word),
            _ if word.is_empty() => {}
            _ => moves.push(word.to_owned()),
        }
    }
    moves
}

/// The value parser of a `--threads` flag.
pub fn thread_count() -> clap::builder::RangedU64ValueParser<usize> {
    clap::builder::RangedU64ValueParser::new().range(1..=MOST_THREADS)
}

/// The default of a `--threads` flag that uses the whole machine.
pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS as usize)
}

/// The value parser of a positive time in seconds, with a decimal point or comma.
pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    match text.trim().replace(',', ".").parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= YEAR => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected seconds above 0 and within a year, such as 0.5".to_owned()),
    }
}
