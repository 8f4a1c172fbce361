//! What the examples in the documentation leave out. The bindings' tests compare the library with the binary.

use std::time::Duration;

use damier_api::pdn::{Reader, Record};
use damier_api::{Engine, Game, Options, Outcome, Position, Search, Side, Stop, Variant, perft, perft_until, selfplay};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data");

fn small_engine() -> Engine {
    Engine::with_options(&Options::new().hash_mib(1)).unwrap()
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

#[test]
fn a_value_out_of_range_is_refused_by_name() {
    let mut engine = small_engine();
    let search = || Search::new().nodes(100);
    for (search, cause) in [
        (search().depth(0), "depth must be within 1-99, not 0"),
        (search().depth(100), "depth must be within 1-99, not 100"),
        (search().nodes(0), "nodes must be 1 or more"),
        (search().lines(0), "lines must be 1 or more"),
        (search().skill(0), "skill must be within 1-20, not 0"),
        (search().skill(257), "skill must be within 1-20, not 257"),
    ] {
        assert_eq!(engine.search(&Game::default(), &search).unwrap_err().to_string(), cause);
    }
    for (options, cause) in [
        (Options::new().threads(0), "threads"),
        (Options::new().hash_mib(0), "MiB"),
        (Options::new().hash_mib(usize::MAX), "MiB"),
        (Options::new().network("absent.net"), "absent.net"),
        (Options::new().tables("absent-tables"), "absent-tables"),
    ] {
        assert!(Engine::with_options(&options).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(perft(&Position::START, 101).is_err());
}

#[test]
fn extreme_limits_still_give_a_move() {
    let mut engine = small_engine();
    for time in [Duration::ZERO, Duration::MAX] {
        for search in [Search::new().time(time), Search::new().clock(time, time), Search::new().lines(usize::MAX)] {
            assert!(engine.search(&Game::default(), &search.nodes(5000)).unwrap().best().is_some());
        }
    }
}

#[test]
fn a_network_serves_its_own_variant_alone() {
    let options = Options::new().hash_mib(1).network(format!("{DATA}/format-1.net"));
    let mut engine = Engine::with_options(&options).unwrap();
    let position = "W:W28,32,33,35,37:B8,12,13,16".parse().unwrap();
    assert_ne!(engine.evaluate(&position).unwrap(), small_engine().evaluate(&position).unwrap());
    let refusal = engine.search(&Game::new(Variant::Frysk.start()), &Search::new().depth(1)).unwrap_err();
    assert_eq!(refusal.to_string(), "the network is for normal draughts, not frysk");
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    for (variant, is_won) in [(Variant::Normal, false), (Variant::Losing, true)] {
        let game = Game::new(Position::from_fen("W:W:B1", variant).unwrap());
        let report = small_engine().search(&game, &Search::new()).unwrap();
        assert_eq!((report.best(), report.score.is_win(), report.score.is_loss()), (None, is_won, !is_won));
    }
}

#[test]
fn a_seed_fixes_the_mistakes_of_a_lower_skill() {
    let choice = |seed| small_engine().search(&Game::default(), &Search::new().skill(1).seed(seed)).unwrap().best();
    let choices: Vec<_> = (0..6).map(choice).collect();
    assert_eq!(choices, (0..6).map(choice).collect::<Vec<_>>());
    assert!(choices.iter().any(|&other| other != choices[0]));
}

#[test]
fn a_condition_stops_a_search_or_a_count() {
    let report = small_engine().search_until(&Game::default(), &Search::new(), &Stop::when(|| true), |_| {});
    assert!(report.unwrap().best().is_some());
    assert!(perft_until(&Position::START, 50, &Stop::when(|| true)).is_err());
    assert_eq!(perft(&Position::START, 8).unwrap(), 6_483_961);
}

#[test]
fn the_tables_name_the_winner() {
    let engine = small_engine();
    assert_eq!(engine.probe(&game("W:WK46:B5")), Some(Outcome::Win(Side::White)));
    assert_eq!(engine.probe(&game("W:W46:BK5")), Some(Outcome::Win(Side::Black)));
    assert_eq!(engine.probe(&Game::default()), None);
}

#[test]
fn every_variant_comes_back_from_its_pdn() {
    for &variant in Variant::ALL {
        let mut game = Game::new(variant.start());
        while game.moves().len() < 30 && game.ending().is_none() {
            game.play(game.position().legal_moves()[0]).unwrap();
        }
        let name = ("White".to_owned(), "Zoë \"Z\" O]Neil".to_owned());
        let text = Record::new(game.clone(), vec![name.clone()]).to_string();
        let record = Reader::from_text(&text).next().unwrap().unwrap();
        assert_eq!(record.game, game);
        assert!(record.tags.contains(&name), "{text}");
    }
}

#[test]
fn an_open_result_gives_way_to_the_verdict() {
    let result_of = |tag: &str| {
        let text = Record::new(game("W:W:B1"), vec![("Result".to_owned(), tag.to_owned())]).to_string();
        text.lines().find(|line| line.starts_with("[Result")).unwrap().to_owned()
    };
    assert_eq!(["*", "1-1"].map(result_of), ["[Result \"0-2\"]", "[Result \"1-1\"]"]);
}

#[test]
fn a_bad_game_does_not_end_the_reading() {
    let text =
        "[Event \"a\"]\n1. 32-23 *\n[Event \"b\"]\n1. 32-28 /FEN \"W:W28:B1\"/ 28-22 *\n[Event \"c\"]\n1. 32-28 *";
    let games: Vec<_> = Reader::from_text(text).map(|record| record.map_err(|error| error.to_string())).collect();
    assert!(games[0].as_ref().unwrap_err().starts_with("game 1: line 2: move 1 of White: 32-23 is illegal"));
    assert_eq!(games[1].as_ref().unwrap_err(), "game 2: a position is set up between its moves");
    assert_eq!(games[2].as_ref().unwrap().game.moves().len(), 1);
}

#[test]
fn self_play_gives_its_choices_and_a_foreign_file_one_error() {
    let samples = selfplay::Reader::open(format!("{DATA}/format-1.games")).unwrap();
    let samples: Vec<_> = samples.map(Result::unwrap).collect();
    assert!(samples.iter().any(|sample| sample.best.is_some()));
    for sample in samples {
        let moves = sample.position.legal_moves();
        assert!(moves.len() > 1 && sample.best.is_none_or(|best| moves.contains(&best)));
    }
    let foreign = selfplay::Reader::open(format!("{DATA}/format-1.net")).unwrap();
    assert_eq!(foreign.map(|sample| sample.is_err()).collect::<Vec<_>>(), [true]);
}
