//! The tables against the rules as a game applies them, and the engine's play with them.

use std::collections::HashMap;
use std::sync::Arc;

use damier_board::{DrawCounters, Game, Position, Rules};
use damier_engine::endgame::{Ending, Outcome, Tablebases, random_position};
use damier_engine::{Engine, Limits, Line, Score, Settings};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn engine() -> Engine {
    Engine::new(Settings { threads: 1, table_size_log2: 14 }).unwrap()
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

fn outcome(tables: &Tablebases, game: &Game) -> Outcome {
    tables.probe_with_rules(game.position(), game.counters()).unwrap()
}

fn random_games(seed: u64) -> impl Iterator<Item = Game> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Game::new(random_position(rng.random_range(3..=4), &mut rng)))
}

fn has_lone_king(position: &Position) -> bool {
    [position.own(), position.enemy()].iter().any(|&side| side.count() == 1 && (side & position.kings()).any())
}

/// Plain minimax, which the 5-move rule keeps finite.
fn minimax(
    position: Position,
    counters: DrawCounters,
    seen: &mut HashMap<(Position, DrawCounters), Outcome>,
) -> Outcome {
    if position.has_move() && counters.draw().is_some() {
        return Outcome::Draw;
    }
    if let Some(&known) = seen.get(&(position, counters)) {
        return known;
    }
    let mut best = Outcome::Loss;
    for &mv in &position.legal_moves() {
        let after = position.play_unchecked(mv);
        best = best.max(minimax(after, counters.advanced(&position, mv, &after), seen).reversed());
    }
    seen.insert((position, counters), best);
    best
}

#[test]
fn the_five_move_rule_agrees_with_minimax() {
    let (tables, mut seen) = (Tablebases::built_in(), HashMap::new());
    let start = game("W:WK1,17:BK46");
    minimax(*start.position(), start.counters(), &mut seen);
    let mut spoiled = 0;
    for (&(position, counters), &expected) in &seen {
        assert_eq!(tables.probe_with_rules(&position, counters), Some(expected), "{position} {counters:?}");
        spoiled += usize::from(tables.probe(&position) != Some(expected));
    }
    assert!(spoiled > 100, "only {spoiled} of {} positions test the rule", seen.len());
}

/// As the counts only grow, agreement at every step back from the end of the game makes a value exact.
#[test]
fn every_value_under_running_counts_follows_from_the_moves() {
    let (tables, mut rng) = (Tablebases::built_in(), ChaCha8Rng::seed_from_u64(2));
    let mut spoiled_by = [0; 3];
    for mut game in random_games(1).take(6000) {
        while !game.verdict().is_over() {
            let (position, counters) = (*game.position(), game.counters());
            let moves = position.legal_moves();
            let endings = moves.iter().map(|&mv| tables.ending_after(&position, counters, mv).unwrap());
            let best = endings.map(Ending::merit).max().unwrap();
            assert_eq!(tables.ending(&position, counters).unwrap().merit(), best, "{position} {counters:?}");
            assert_eq!(outcome(&tables, &game), best.0, "{position} {counters:?}");
            if tables.probe(&position) != Some(best.0) {
                spoiled_by[counters.two_plies().map_or(usize::from(counters.three_plies().is_some()), |_| 2)] += 1;
            }
            // Quiet king moves run the counts down.
            let mut waiting = moves.clone();
            waiting.retain(|mv| position.is_reversible(mv) && !position.play_unchecked(mv).has_capture());
            game.play(*waiting.choose(&mut rng).or(moves.choose(&mut rng)).unwrap()).unwrap();
        }
    }
    assert!(spoiled_by.iter().all(|&count| count > 0), "the 25-, 16- and 5-move rules spoiled {spoiled_by:?}");
}

#[test]
fn the_long_diagonal_clause_gets_no_value_that_it_could_change() {
    let tables = Tablebases::built_in();
    let is_slow_win = |game: &Game| {
        let ending = tables.ending(game.position(), game.counters()).unwrap();
        game.counters().three_plies().is_some() && ending.plies > DrawCounters::TWO_PLIES_LIMIT
    };
    let position = *random_games(3).find(is_slow_win).unwrap().position();
    let counters = DrawCounters::new(&position, Rules::default().with_long_diagonal(true));
    assert_eq!(tables.probe_with_rules(&position, counters), None);
}

#[test]
fn won_endings_are_won_even_with_no_time_to_search() {
    let (tables, mut winner, mut defender) = (Tablebases::built_in(), engine(), engine());
    let is_slow_win = |game: &Game| {
        let ending = tables.ending(game.position(), game.counters()).unwrap();
        ending.outcome == Outcome::Win && (ending.plies > 2 || !has_lone_king(game.position()))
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
        let report = engine.search_silently(&game, &Limits { lines: 100, ..Limits::to_depth(3) });
        assert_eq!(report.lines.len(), game.position().legal_moves().len());
        let expected = |line: &Line| tables.ending_after(game.position(), game.counters(), line.moves[0]);
        for line in &report.lines {
            let agrees = match expected(line).unwrap().outcome {
                Outcome::Win => line.score.is_win(),
                Outcome::Draw => line.score == Score::DRAW,
                Outcome::Loss => line.score.is_loss(),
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
