//! Random games, and searches that some of them pass.

use damier_board::{Game, Variant};
use damier_pdn::Record;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::replay::{Query, letters, positions};

/// Each player's spelling in games, and one in searches.
pub const PLAYERS: [(&str, &str); 5] = [
    ("Groot,K. de", "Kees de Groot"),
    ("Zoë Lefèvre", "LEFEVRE, zoe"),
    ("O'Neil; DROP TABLE games", "o'neil; drop"),
    ("Чижов, Алексей", "Chizhov"),
    ("<b>Ann</b> 100%", "100% ann"),
];
pub const EVENTS: [&str; 3] = ["Open Zürich", "Club_%", "World Cup"];

pub fn games(random: &mut ChaCha8Rng, count: usize, variants: &[Variant], max_plies: usize) -> String {
    (0..count).map(|_| game(random, variants, max_plies).to_string()).collect()
}

fn game(random: &mut ChaCha8Rng, variants: &[Variant], max_plies: usize) -> Record {
    let mut game = Game::new(variants.choose(random).unwrap().start());
    for ply in 0..random.random_range(0..=max_plies) {
        // Few choices at first make games share their openings, also by other orders of moves.
        let moves = game.position().legal_moves();
        let Some(&mv) = moves[..moves.len().min(2 + ply / 2)].choose(random) else { break };
        game.play(mv).unwrap();
    }
    if random.random_ratio(1, 8) {
        let middle = *game.positions().choose(random).unwrap();
        game = Game::new(if random.random() { middle.turned() } else { middle });
        if let Some(&mv) = game.position().legal_moves().first() {
            game.play(mv).unwrap();
        }
    }
    let mut record = Record::from_game(&game).with_tag("Round", random.random::<u64>().to_string());
    for (side, player) in ["White", "Black"].into_iter().zip(PLAYERS.choose_multiple(random, 2)) {
        record.set_tag(side, player.0);
        if random.random_ratio(3, 4) {
            record.set_tag(&format!("{side}Rating"), random.random_range(1000..2400).to_string());
        }
    }
    let date = format!("{}.{:02}.15", random.random_range(2000..2010), random.random_range(1..=12));
    record.set_tag("Date", if random.random_ratio(9, 10) { date } else { "????.??.??".to_owned() });
    record.set_tag("Event", *EVENTS.choose(random).unwrap());
    record.with_tag("Result", *["2-0", "1-1", "0-2", "*"].choose(random).unwrap())
}

pub fn query(random: &mut ChaCha8Rng, games: &[&Record]) -> Query {
    let seen = positions(games.choose(random).unwrap());
    let early = &seen[..if random.random() { seen.len().min(6) } else { seen.len() }];
    let position = *early.choose(random).unwrap();
    let (mut query, board) = (Query { reversed: random.random_ratio(1, 4), ..Query::default() }, letters(&position));
    let player = |random: &mut ChaCha8Rng| Some(random.random_range(0..PLAYERS.len()));
    for _ in 0..random.random_range(1..=2) {
        match random.random_range(0..16) {
            0..4 => {
                query.position = Some(if query.reversed { position.turned() } else { position });
                query.variant = Some(position.variant()).filter(|_| random.random_ratio(3, 4));
            }
            4..7 => query.pattern = rand::seq::index::sample(random, 50, 5).iter().map(|it| (it, board[it])).collect(),
            7 => {
                query.material =
                    Some(['W', 'w', 'B', 'b'].map(|letter| board.iter().filter(|&&it| it == letter).count().min(9)));
            }
            8 => {
                (query.player, query.result) =
                    (player(random), *[None, Some("win"), Some("loss")].choose(random).unwrap());
            }
            9 => (query.white, query.opponent) = (player(random), player(random)),
            10 => query.event = Some(random.random_range(0..EVENTS.len())),
            11 => query.years = Some((random.random_range(2000..2005), random.random_range(2003..2010))),
            12 => query.ratings = Some((random.random_range(1000..1500), random.random_range(1800..2400))),
            13 => query.moves = Some((random.random_range(0..5), random.random_range(3..60))),
            14 => query.result = Some(["2-0", "1-1", "0-2", "*"].choose(random).unwrap()),
            _ => query.variant = Some(position.variant()),
        }
    }
    // With both, it is not plain whose opponent is meant.
    Query { player: query.player.filter(|_| query.white.is_none()), ..query }
}
