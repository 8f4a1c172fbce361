//! Times each kind of search: `cargo run --release --example time_searches -- COLLECTION`.
//!
//! What is looked for comes from games at random. A search's time includes opening the file and the first 25 headings.

use std::path::PathBuf;
use std::time::Instant;

use damier_board::{Position, Side};
use damier_games::{Collection, Filter, Order};
use damier_pdn::Record;
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SEARCHES: usize = 44;
const HEADINGS: usize = 25;

/// The name and the value of a filter that a game passes, for the search of this number.
type Kind = fn(&Record, usize, &mut ChaCha8Rng) -> (&'static str, String);

const KINDS: [(&str, Kind); 6] = [
    ("explorer, first 10 plies", |game, number, _| ("fen", at(game, number % 11).to_string())),
    ("player", |game, _, _| ("player", game.tag("White").unwrap_or_default().to_owned())),
    ("position", |game, number, _| ("fen", at(game, 3 * number).to_string())),
    ("pattern", |game, number, random| ("pattern", pattern(&at(game, 2 * number), random))),
    ("material", |game, _, _| ("material", material(&game.last_position()))),
    ("shot", |_, _, _| ("shot", "true".to_owned())),
];

fn main() -> anyhow::Result<()> {
    let path = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    let (collection, mut random) = (Collection::open(&path)?, ChaCha8Rng::seed_from_u64(0));
    let all = collection.find(&Filter::default(), Order::default())?;
    println!("{} games, {} bytes each", all.len(), path.metadata()?.len() / all.len() as u64);
    for (title, kind) in KINDS {
        let mut times = Vec::new();
        for number in 0..SEARCHES {
            let (name, value) = kind(&collection.game(all[random.random_range(0..all.len())].id)?, number, &mut random);
            let (filter, began) = (Filter::from_pairs([(name, value.as_str())])?, Instant::now());
            search(&Collection::open(&path)?, &filter, title.starts_with("explorer"))?;
            times.push(began.elapsed());
        }
        times.sort();
        println!("{title}: median {:.1?}, longest {:.1?}", times[SEARCHES / 2], times[SEARCHES - 1]);
    }
    Ok(())
}

fn search(collection: &Collection, filter: &Filter, explores: bool) -> anyhow::Result<()> {
    if explores {
        collection.explore(filter)?;
        return Ok(());
    }
    for &found in collection.find(filter, "-date".parse()?)?.iter().take(HEADINGS) {
        collection.heading(found)?;
    }
    Ok(())
}

fn at(game: &Record, plies: usize) -> Position {
    game.position_after(plies.min(game.main.plies.len()))
}

/// Three men of each side.
fn pattern(position: &Position, random: &mut ChaCha8Rng) -> String {
    let [white, black] = Side::BOTH.map(|side| {
        let men = (position.pieces(side) - position.kings()).into_iter().choose_multiple(random, 3);
        men.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
    });
    format!("W{white}:B{black}")
}

fn material(position: &Position) -> String {
    let sets =
        Side::BOTH.map(|side| [position.pieces(side) & position.kings(), position.pieces(side) - position.kings()]);
    sets.as_flattened().iter().map(|set| set.count().min(9).to_string()).collect()
}
