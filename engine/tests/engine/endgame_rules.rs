//! The engine's play with the tables, under the rules as a game applies them.

use std::sync::Arc;

use damier_board::{DrawRules, Game, Position, Rules, Side, Variant};
use damier_engine::endgame::{Tablebases, Wdl, random_position};
use damier_engine::{Config, Engine, Limits, Line, Score};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn engine() -> Engine {
    Config { tt_size_log2: 14, ..Config::default() }.engine().unwrap()
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

fn outcome(tables: &Tablebases, game: &Game) -> Wdl {
    tables.probe_with_rules(game.position(), game.counters()).unwrap()
}

fn random_games(seed: u64) -> impl Iterator<Item = Game> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Game::new(random_position(rng.random_range(3..=4), &mut rng)))
}

fn has_lone_king(position: &Position) -> bool {
    [position.own(), position.enemy()].iter().any(|&side| side.count() == 1 && (side & position.kings()).any())
}

#[test]
fn won_endings_are_won_even_with_no_time_to_search() {
    let (tables, mut winner, mut defender) = (Tablebases::built_in(), engine(), engine());
    let is_slow_win = |game: &Game| {
        let ending = tables.probe_dtz(game.position(), game.counters()).unwrap();
        ending.outcome == Wdl::Win && (ending.plies > 2 || !has_lone_king(game.position()))
    };
    let against_a_king = random_games(5).filter(|game| has_lone_king(game.position())).filter(is_slow_win).take(60);
    for mut game in random_games(4).filter(is_slow_win).take(60).chain(against_a_king) {
        while !game.verdict().is_over() {
            let report = match game.moves().len() % 2 {
                0 => winner.search_silently(&game, &Limits::to_depth(1)),
                _ => defender.search_silently(&game, &Limits::to_nodes(2000)),
            };
            assert!(report.score().is_decisive(), "{}", game.position());
            game.play(report.best_move().unwrap()).unwrap();
        }
        assert_eq!(game.verdict().winner(), Some(game.start().turn()), "{}", game.start());
    }
}

#[test]
fn every_line_has_the_result_of_its_move_and_the_first_is_the_best() {
    let (tables, mut engine) = (Tablebases::built_in(), engine());
    for game in random_games(6).filter(|game| game.position().has_move()).take(150) {
        let report = engine.search_silently(&game, &Limits { multi_pv: 100, ..Limits::to_depth(3) });
        assert_eq!(report.lines.len(), game.position().legal_moves().len());
        let expected = |line: &Line| tables.probe_dtz_after(game.position(), game.counters(), line.moves[0]);
        for line in &report.lines {
            let agrees = match expected(line).unwrap().outcome {
                Wdl::Win => line.score.is_win(),
                Wdl::Draw => line.score == Score::DRAW,
                Wdl::Loss => line.score.is_loss(),
            };
            assert!(agrees, "{}: {line:?}", game.position());
        }
        assert_eq!(expected(&report.lines[0]).unwrap().outcome, outcome(&tables, &game));
    }
}

#[test]
fn a_win_in_three_plies_is_not_put_off_for_a_mans_move() {
    let (mut with_tables, mut without) = (engine(), engine());
    without.set_tables(Arc::new(Tablebases::none()));
    let limits = Limits::to_depth(5);
    let quick = random_games(7).filter(|game| without.search_silently(game, &limits).score() == Score::win_in(3));
    for game in quick.take(40) {
        assert_eq!(with_tables.search_silently(&game, &limits).score(), Score::win_in(3), "{}", game.position());
    }
}

#[test]
fn the_search_sees_tables_below_the_root() {
    // White must take on 27, which leaves two kings against two.
    let game = game("W:WK36,K50:BK5,K6,27");
    let mut engine = engine();
    assert_eq!(engine.search_silently(&game, &Limits::to_depth(1)).score(), Score::DRAW);
    let game = self::game("W:WK36,K50:B1,2,27");
    assert_eq!(engine.search_silently(&game, &Limits::to_depth(1)).score(), Score::table_win_in(1));
    engine.set_tables(Arc::new(Tablebases::built_in_up_to(3)));
    assert!(!engine.search_silently(&game, &Limits::to_depth(1)).score().is_decisive());
}

/// The same moves under other rules.
fn under(draw_rules: DrawRules, game: &Game) -> Game {
    let mut replayed = Game::with_rules(*game.start(), Rules::default().with_draw_rules(draw_rules));
    game.moves().iter().for_each(|&mv| replayed.play(mv).unwrap());
    replayed
}

#[test]
fn a_lone_king_holds_drawn_endings_on_lidraughts_whichever_rules_it_is_told() {
    let (tables, mut engine) = (Tablebases::built_in(), engine());
    let is_drawn_hunt = |game: &Game| {
        let position = game.position();
        game.counters().three_plies().is_some() && !position.has_capture() && outcome(&tables, game) == Wdl::Draw
    };
    for start in random_games(8).filter(is_drawn_hunt).take(100) {
        for told in DrawRules::ALL {
            let mut game = under(DrawRules::Lidraughts, &start);
            let defender = Side::BOTH.into_iter().find(|&side| game.position().pieces(side).count() == 1);
            while game.ending().is_none() {
                let seen = if Some(game.position().turn()) == defender { &under(*told, &game) } else { &game };
                game.play(engine.search_silently(seen, &Limits::to_depth(2)).best_move().unwrap()).unwrap();
                assert_eq!(tables.probe(game.position()), Some(Wdl::Draw), "{} {:?}", game.start(), game.moves());
            }
        }
    }
}

#[test]
fn won_endings_of_the_variants_are_won() {
    let (tables, mut engine, mut rng) = (Tablebases::built_in(), engine(), ChaCha8Rng::seed_from_u64(9));
    for variant in [Variant::Killer, Variant::Frisian, Variant::Frysk] {
        let games = std::iter::repeat_with(|| Game::new(random_position(3, &mut rng).with_variant(variant)));
        let is_slow_win = |game: &Game| {
            let ending = tables.probe_dtz(game.position(), game.counters()).unwrap();
            ending.outcome == Wdl::Win && ending.plies > 2
        };
        for mut game in games.filter(is_slow_win).take(30) {
            while game.ending().is_none() && game.moves().len() < 200 {
                game.play(engine.search_silently(&game, &Limits::to_depth(1)).best_move().unwrap()).unwrap();
            }
            assert_eq!(game.position().winner(), Some(game.start().turn()), "{variant} {}", game.start());
        }
    }
}
