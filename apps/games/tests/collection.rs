//! Copies of one game, aliases, sources, shots and orders.

use std::io::Write;

use damier_games::{Collection, Error, Filter, ImportOptions, Order, Source, Totals};

const SHORT_DRAW: &str = "1. 32-28 19-23 2. 28x19 14x23 1-1";

fn collection_of(texts: &[&str]) -> Collection {
    let mut collection = Collection::in_memory().unwrap();
    let sources = texts.iter().enumerate().map(|(index, text)| Source::text(&format!("source-{index}"), text));
    assert_eq!(collection.import(sources.collect(), &ImportOptions::default()).unwrap().bad, 0);
    collection
}

fn filter(pairs: &[(&str, &str)]) -> Filter {
    Filter::from_pairs(pairs.iter().copied()).unwrap()
}

fn ids(collection: &Collection, pairs: &[(&str, &str)]) -> Vec<u64> {
    collection.find(&filter(pairs), Order::default()).unwrap().iter().map(|found| found.id).collect()
}

#[test]
fn two_copies_of_a_game_are_one_and_keep_all_their_notes() {
    let one = r#"[White "Kees de Groot"] [Black "Zoë Lefèvre"] [Date "2003.05.??"] 1. 32-28 {first} 19-23! 2. 28x19 14x23 1-1"#;
    let other = r#"[White "Groot,K. de"] [Black "LEFEVRE, Zoe"] [Date "17-05-2003"] [Event "Open"] [Annotator "Ann"]
        {intro} 1. 32-28 {second} 19-23? (1... 18-23 {also}) 2. 28x19 14x23 1-1"#;
    let collection = collection_of(&[one, other, other, one]);
    let text = collection.game(1).unwrap().to_string();
    assert_eq!(collection.count().unwrap(), 1);
    for kept in
        ["intro", "first", "second", "also", "19-23!", "{?}", "2003.05.17", "Open", "Annotator", "Kees de Groot"]
    {
        assert_eq!(text.matches(kept).count(), 1, "{kept} in {text}");
    }
}

#[test]
fn two_games_with_the_same_moves_stay_two() {
    let first =
        format!(r#"[White "Ann Berg"] [Black "Bob Smit"] [Event "Open"] [Date "2003.05.??"] [Round "1"] {SHORT_DRAW}"#);
    for (tag, value) in
        [("White", "Ann Smit"), ("Black", "Bas Smit"), ("Event", "Cup"), ("Date", "2004.05.??"), ("Round", "2")]
    {
        let old = first.split('[').find(|part| part.starts_with(tag)).unwrap().split(']').next().unwrap();
        let second = first.replace(old, &format!("{tag} \"{value}\""));
        assert_eq!(collection_of(&[&first, &second, &first, &second]).count().unwrap(), 2, "{second}");
    }
}

#[test]
fn players_are_joined_only_when_asked() {
    let games = ["Groot,K. de", "Kees de Groot", "Karel de Groot"]
        .map(|name| format!("[White \"{name}\"] [Round \"{}\"] {SHORT_DRAW}", name.len()));
    let mut collection = collection_of(&games.each_ref().map(String::as_str));
    assert_eq!(ids(&collection, &[("player", "Kees de Groot")]), [1, 2]);
    assert_eq!(ids(&collection, &[("player", "=de groot, kees")]), [2]);
    assert_eq!(collection.ambiguities(&filter(&[("player", "groot")])).unwrap()[0].players.len(), 3);
    assert!(matches!(collection.remove(&filter(&[("player", "groot")])), Err(Error::Ambiguous(_))));
    assert_eq!(collection.alias("Kees de Groot", "Groot,K. de").unwrap().games, 2);
    assert_eq!(ids(&collection, &[("player", "=Kees de Groot")]), [1, 2]);
    assert_eq!(collection.career("Groot,K. de", &Filter::default()).unwrap().games.len(), 2);
    assert_eq!(collection.unalias("Kees de Groot").unwrap().len(), 2);
    assert_eq!(ids(&collection, &[("player", "=Kees de Groot")]), [2]);
}

#[test]
fn a_game_goes_with_the_last_of_its_sources() {
    let mut collection = collection_of(&[&format!("{SHORT_DRAW} 1. 31-26 *"), SHORT_DRAW]);
    let removed = collection.remove(&filter(&[("source", "source-0")])).unwrap();
    assert_eq!((removed.games, removed.kept, ids(&collection, &[])), (1, 1, vec![1]));
    assert_eq!(collection.remove(&filter(&[("source", "source-1")])).unwrap().games, 1);
    assert_eq!(collection.explore(&Filter::default()).unwrap().games, 0);
}

#[test]
fn a_shot_is_found_where_it_begins() {
    let shot = "1. 32-28 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26";
    let blunder = "1. 32-28 18-22 2. 28-23 19x28 3. 31-26 0-2";
    let collection = collection_of(&[&format!("{shot} 0-2"), &format!("{shot} 5. 33-28 1-1"), blunder, SHORT_DRAW]);
    let found = collection.find(&filter(&[("shot", "true")]), Order::default()).unwrap();
    assert_eq!(found.iter().map(|it| (it.id, it.ply)).collect::<Vec<_>>(), [(1, 3)]);
}

#[test]
fn games_sort_by_each_key() {
    let games = [("Émile", "2001", "1. 32-28"), ("zoe", "2000", "1. 32-28 18-23"), ("Ann", "2002", "")];
    let texts = games.map(|(name, year, moves)| format!("[White \"{name}\"] [Date \"{year}\"] {moves} *"));
    let collection = collection_of(&texts.each_ref().map(String::as_str));
    for (order, expected) in
        [("white", [3, 1, 2]), ("-date", [3, 1, 2]), ("date", [2, 1, 3]), ("-length", [2, 1, 3]), ("-id", [3, 2, 1])]
    {
        let found = collection.find(&Filter::default(), order.parse().unwrap()).unwrap();
        assert_eq!(found.iter().map(|it| it.id).collect::<Vec<_>>(), expected, "{order}");
    }
}

#[test]
fn folders_and_archives_are_read_to_their_depth() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("inner")).unwrap();
    for (name, text) in [("a.PDN", "1. 31-26 * 1. 31-22 *"), ("notes.txt", "1. 31-27 *"), ("._a.pdn", "\0\u{5}")] {
        std::fs::write(dir.path().join(name), text).unwrap();
    }
    let mut archive = zip::ZipWriter::new(std::fs::File::create(dir.path().join("inner/b.zip")).unwrap());
    for (name, text) in [("x/c.pdn", "1. 32-28 *"), ("readme", "hello"), ("d.pdn", "1. 31-26 *")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let mut collection = Collection::in_memory().unwrap();
    let totals = collection.import(vec![Source::Path(dir.path().to_owned())], &ImportOptions::default()).unwrap();
    assert_eq!(totals, Totals { added: 2, already_there: 1, bad: 1, unreadable: 0 });
    assert_eq!(ids(&collection, &[("source", "c.pdn")]), [2]);
}

#[test]
fn another_database_is_refused_and_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("other.db");
    rusqlite::Connection::open(&path).unwrap().execute_batch("CREATE TABLE games (id)").unwrap();
    let before = std::fs::read(&path).unwrap();
    assert!(matches!(Collection::create(&path), Err(Error::Foreign)));
    assert!(matches!(Collection::open(&path), Err(Error::Foreign)));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_search_stops_at_its_deadline() {
    let mut collection = collection_of(&[SHORT_DRAW]);
    collection.set_deadline(std::time::Instant::now().checked_sub(std::time::Duration::from_secs(1)).unwrap());
    assert!(matches!(collection.find(&Filter::default(), Order::default()), Err(Error::TooSlow)));
}
