//! Writes the games of the benchmark: `cargo run --release --example make_games -- COUNT > games.pdn`.
//!
//! The engine plays them at a few nodes a move, after a few weighted random plies. The players are made up, and a few of
//! them play many games.

use std::io::Write;

use damier_board::{Game, Side};
use damier_engine::{Config, Engine, Limits, Score};
use damier_pdn::{GameResult, Record};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const NODES: u64 = 20;
const PLAYERS: f64 = 30_000.0;
const GAMES_PER_EVENT: u64 = 90;
const GAMES_PER_TASK: u64 = 500;
const FIRST_NAMES: &str =
    "Kees Jan Anna Zoë René Aleksej Tamara Wouter Nina Jean-Marc Guntis Daria Pim Łucja Moussa Viktor";
const SYLLABLES: &str = "bo ver ga lin sma rik do mé stra hof ka zin wiel nov tra berg ou sen mar ti kow ré dijk lo";
const TOWNS: &str =
    "Huissen Heerhugowaard Zwartewaterland Tallinn Ufa Abidjan Orléans Minsk Kraków Riga Brunssum Nijmegen";

fn main() -> anyhow::Result<()> {
    let count: u64 = std::env::args().nth(1).unwrap_or_default().parse()?;
    let firsts: Vec<_> = (0..count).step_by(GAMES_PER_TASK as usize).collect();
    for firsts in firsts.chunks(64) {
        let texts = firsts.par_iter().map(|&first| {
            let mut engine = Config::default().sized_for(NODES).engine()?;
            Ok((first..count.min(first + GAMES_PER_TASK)).map(|number| game(&mut engine, number).to_string()).collect())
        });
        std::io::stdout().write_all(texts.collect::<anyhow::Result<Vec<String>>>()?.concat().as_bytes())?;
    }
    Ok(())
}

fn game(engine: &mut Engine, number: u64) -> Record {
    let (mut random, event) = (ChaCha8Rng::seed_from_u64(number), number / GAMES_PER_EVENT);
    let (game, result) = play(engine, &mut random);
    let (town, year, round) = (word(TOWNS, event), 1960 + event * 7 % 66, 1 + number % GAMES_PER_EVENT / 10);
    let mut record = Record::from_game(&game)
        .with_tag(
            "Event",
            format!("{town} {} {year}, group {}", word("Open Masters Cup Championship", event / 12), event / 792 + 1),
        )
        .with_tag("Site", town)
        .with_tag("Date", format!("{year}.{:02}.{:02}", 1 + event / 5 % 12, 10 + round))
        .with_tag("Round", round.to_string())
        .with_outcome(result);
    for side in Side::BOTH {
        let player = (PLAYERS * random.random::<f64>().powi(2)) as u64;
        record.set_tag(&side.to_string(), name(player));
        record.set_tag(&format!("{side}Rating"), (2450 - player / 30 + random.random_range(0..60)).to_string());
    }
    record
}

fn play(engine: &mut Engine, random: &mut ChaCha8Rng) -> (Game, GameResult) {
    let (mut game, mut hopeless) = (Game::default(), 0);
    let agreed_after = random.random_range(95..150);
    while game.ending().is_none() {
        let is_varied = game.moves().len() < 6 || game.moves().len() < 30 && random.random_ratio(1, 4);
        let limits = Limits { multi_pv: if is_varied { 4 } else { 1 }, soft_nodes: Some(NODES), ..Limits::default() };
        let report = engine.search_silently(&game, &limits);
        hopeless = if report.score().hundredths().abs() > 150 { hopeless + 1 } else { 0 };
        if hopeless > 8 && report.score() < Score::DRAW {
            let winner = game.position().turn().opponent();
            return (game, GameResult::Win(winner));
        }
        if game.moves().len() > agreed_after && hopeless == 0 {
            return (game, GameResult::Draw);
        }
        let playable = report.lines.iter().take_while(|line| report.score() - line.score < 25).count();
        let chosen = (playable as f64 * random.random::<f64>().powi(2)) as usize;
        game.play(report.lines[chosen].moves[0]).expect("the search gives legal moves");
    }
    let result = game.verdict().into();
    (game, result)
}

fn name(player: u64) -> String {
    let mut surname = [player, player / 24, player / 576 + player].map(|index| word(SYLLABLES, index)).concat();
    surname[..1].make_ascii_uppercase();
    let particle = ["", "", "", " de", " van"][(player % 5) as usize];
    format!("{surname}, {}{particle}", word(FIRST_NAMES, player / 7))
}

fn word(words: &str, index: u64) -> &str {
    words.split(' ').nth(index as usize % words.split(' ').count()).unwrap_or_default()
}
