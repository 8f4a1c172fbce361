//! Seeded random collections, in which every kind of search must give what a plain replay of the PDN gives.

#[expect(dead_code, reason = "only its games are used here")]
#[path = "../../../../tests/support/messy_pdn.rs"]
mod messy_pdn;
mod random;
mod replay;

use std::collections::BTreeMap;

use damier_board::Variant;
use damier_games::{Collection, Filter, ImportOptions, Order, Source, Totals};
use damier_pdn::{Reader, Record};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use replay::Query;

fn read(text: &str) -> Vec<Record> {
    Reader::new(text.as_bytes()).filter_map(|entry| entry.unwrap().record.ok()).collect()
}

fn import(collection: &mut Collection, name: &str, text: &str) -> Totals {
    collection.import(vec![Source::text(name, text)], &ImportOptions::default()).unwrap()
}

/// Checks `find` and `explore`, and returns the number of games that were found. `games` are by their ids.
fn check(collection: &Collection, games: &BTreeMap<u64, Record>, query: &Query) -> usize {
    let filter = query.filter();
    let expected: Vec<_> = games.iter().filter_map(|(&id, game)| Some((id, query.ply_in(game)?))).collect();
    let found = collection.find(&filter, Order::default()).unwrap();
    assert_eq!(found.iter().map(|it| (it.id, it.ply as usize)).collect::<Vec<_>>(), expected, "{query:?}");
    if filter.position.is_some() && filter.variant.is_some() {
        let explored = collection.explore(&filter).unwrap();
        let tallies = explored.moves.iter().map(|it| (it.mv.to_string(), [it.games, it.wins, it.draws, it.losses]));
        let replayed = query.tallies(expected.iter().map(|(id, ply)| (&games[id], *ply)));
        assert_eq!((explored.games as usize, tallies.collect()), (expected.len(), replayed), "{query:?}");
    }
    expected.len()
}

fn check_random_queries(collection: &Collection, games: &BTreeMap<u64, Record>, count: usize, random: &mut ChaCha8Rng) {
    let records: Vec<_> = games.values().collect();
    let counts = (0..count).map(|_| check(collection, games, &random::query(random, &records)));
    let selective = counts.filter(|found| (1..games.len()).contains(found)).count();
    assert!(selective > count / 3, "only {selective} of {count} searches tell games apart");
}

#[test]
fn every_search_agrees_with_a_replay_before_and_after_a_removal() {
    for seed in 0..3 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let text = random::games(&mut random, 300, Variant::ALL, 160);
        let mut games: BTreeMap<_, _> = (1..).zip(read(&text)).collect();
        let mut collection = Collection::in_memory().unwrap();
        assert_eq!(import(&mut collection, "first", &text), Totals { added: 300, ..Totals::default() });
        assert_eq!(import(&mut collection, "again", &text), Totals { already_there: 300, ..Totals::default() });
        for (&id, record) in &games {
            assert_eq!(collection.game(id).unwrap().to_string(), record.to_string());
        }
        check_random_queries(&collection, &games, 120, &mut random);

        let removed = Query { result: Some("1-1"), ..Query::default() };
        games.retain(|_, game| removed.ply_in(game).is_none());
        assert_eq!(collection.remove(&removed.filter()).unwrap().games, 300 - games.len() as u64);
        check_random_queries(&collection, &games, 40, &mut random);
    }
}

#[test]
fn the_index_and_the_threads_agree_with_a_replay_across_blocks() {
    let (dir, mut random) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(7));
    let parts = [16_000, 1000].map(|count| random::games(&mut random, count, &[Variant::Normal, Variant::Killer], 12));
    let mut collection = Collection::create(&dir.path().join("games.db")).unwrap();
    collection.set_threads(3);
    let added = parts.iter().map(|text| import(&mut collection, "part", text).added).sum::<u64>();
    assert_eq!(added, 17_000);
    check_random_queries(&collection, &(1..).zip(read(&parts.concat())).collect(), 24, &mut random);
}

#[test]
fn annotated_games_come_out_as_they_are_formatted() {
    for seed in 0..200 {
        let (text, mut collection) = (messy_pdn::games(seed, 1), Collection::in_memory().unwrap());
        import(&mut collection, "messy", &text);
        assert_eq!(import(&mut collection, "messy", &text).added, 0, "{text}");
        let found = collection.find(&Filter::default(), Order::default()).unwrap();
        let exported: String = found.iter().map(|it| collection.game(it.id).unwrap().to_string()).collect();
        assert_eq!(exported, read(&text).iter().map(ToString::to_string).collect::<String>(), "{text}");
    }
}

/// Run by hand on other files: `PDN=FOLDER cargo test -p damier-games --test oracle -- --ignored`.
#[test]
#[ignore = "needs a folder of PDN files"]
fn the_files_of_a_folder_agree_with_a_replay() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for file in std::fs::read_dir(std::env::var("PDN").unwrap()).unwrap() {
        let (path, mut collection) = (file.unwrap().path(), Collection::in_memory().unwrap());
        collection.import(vec![Source::Path(path.clone())], &ImportOptions::default()).unwrap();
        let entries: Vec<_> = Reader::new(std::fs::File::open(&path).unwrap()).map_while(Result::ok).collect();
        let record = |id| entries[collection.origin(id).unwrap().1 as usize - 1].record.clone().unwrap();
        let games: BTreeMap<_, _> = (1..=collection.count().unwrap()).map(|id| (id, record(id))).collect();
        let same = games.iter().filter(|&(&id, game)| collection.game(id).unwrap().to_string() == game.to_string());
        let good = entries.iter().filter(|entry| entry.record.is_ok()).count();
        println!("{}: {good} good, {} stored, {} come out the same", path.display(), games.len(), same.count());
        let records: Vec<_> = games.values().collect();
        for _ in 0..if games.is_empty() { 0 } else { 300 } {
            let query = Query {
                player: None,
                white: None,
                opponent: None,
                event: None,
                ..random::query(&mut random, &records)
            };
            let result = query.result.filter(|result| !["win", "loss"].contains(result));
            check(&collection, &games, &Query { result, ..query });
        }
        for (id, game) in &games {
            let white = game.tag("White").filter(|name| name.contains(char::is_alphabetic) && *name != "N.N.");
            let found =
                collection.find(&Filter { white: white.map(str::to_owned), ..Filter::default() }, Order::default());
            assert!(found.unwrap().iter().any(|found| found.id == *id), "{white:?}");
        }
    }
}
