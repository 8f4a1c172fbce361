//! The tables against the rules as a game applies them.

use std::collections::HashMap;

use damier_board::{DrawCounters, DrawRules, Game, Position, Rules, Variant};
use damier_endgame::{ProbeResult, Tablebases, Wdl, random_position};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn lidraughts() -> Rules {
    Rules::default().with_draw_rules(DrawRules::Lidraughts)
}

fn outcome(tables: &Tablebases, game: &Game) -> Wdl {
    tables.probe_with_rules(game.position(), game.counters()).unwrap()
}

fn random_games(seed: u64) -> impl Iterator<Item = Game> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Game::new(random_position(rng.random_range(3..=4), &mut rng)))
}

/// Calls `visit` in each position of random games that prefer quiet king moves, so that the draw counts run down.
fn play_slowly(games: impl Iterator<Item = Game>, mut visit: impl FnMut(&Game)) {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for mut game in games {
        while game.ending().is_none() && game.moves().len() < 60 {
            visit(&game);
            let (position, moves) = (game.position(), game.position().legal_moves());
            let mut waiting = moves.clone();
            waiting.retain(|mv| position.is_reversible(mv) && !position.play_unchecked(mv).has_capture());
            game.play(*waiting.choose(&mut rng).or(moves.choose(&mut rng)).unwrap()).unwrap();
        }
    }
}

fn best_move(tables: &Tablebases, game: &Game) -> (Wdl, i32) {
    let moves = game.position().legal_moves();
    let endings = moves.iter().map(|&mv| tables.probe_dtz_after(game.position(), game.counters(), mv).unwrap());
    endings.map(ProbeResult::rank).max().unwrap()
}

fn assert_line_wins(tables: &Tablebases, game: &Game) {
    let (mut end, mover) = (game.clone(), game.position().turn());
    tables.best_line(game).into_iter().for_each(|mv| end.play(mv).unwrap());
    let winner = if outcome(tables, game) == Wdl::Win { mover } else { mover.opponent() };
    assert_eq!(end.position().winner(), Some(winner), "{} {:?}", game.start(), end.moves());
}

/// Plain minimax, which the 5-move rule keeps finite.
fn minimax(position: Position, counters: DrawCounters, seen: &mut HashMap<(Position, DrawCounters), Wdl>) -> Wdl {
    if position.has_move() && counters.draw().is_some() {
        return Wdl::Draw;
    }
    if let Some(&known) = seen.get(&(position, counters)) {
        return known;
    }
    let mut best = Wdl::Loss;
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
    let start = Game::new("W:WK1,17:BK46".parse().unwrap());
    minimax(*start.position(), start.counters(), &mut seen);
    let mut cursed = 0;
    for (&(position, counters), &expected) in &seen {
        assert_eq!(tables.probe_with_rules(&position, counters), Some(expected), "{position} {counters:?}");
        cursed += usize::from(tables.probe(&position) != Some(expected));
    }
    assert!(cursed > 100, "only {cursed} of {} positions test the rule", seen.len());
}

/// The counts only grow, so if every value agrees with its successors, all are exact by induction from the game's end.
#[test]
fn every_value_under_running_counts_follows_from_the_moves() {
    let (tables, mut cursed_by) = (Tablebases::built_in(), [0; 3]);
    play_slowly(random_games(1).take(6000), |game| {
        let (position, counters, best) = (game.position(), game.counters(), best_move(&tables, game));
        assert_eq!(tables.probe_dtz(position, counters).unwrap().rank(), best, "{position} {counters:?}");
        assert_eq!(outcome(&tables, game), best.0, "{position} {counters:?}");
        if tables.probe(position) != Some(best.0) {
            cursed_by[counters.two_plies().map_or(usize::from(counters.three_plies().is_some()), |_| 2)] += 1;
        }
    });
    assert!(cursed_by.iter().all(|&count| count > 0), "the 25-, 16- and 5-move rules drew {cursed_by:?}");
}

#[test]
fn the_long_diagonal_clause_gets_no_value_that_it_could_change() {
    let tables = Tablebases::built_in();
    let is_slow_win = |game: &Game| {
        let ending = tables.probe_dtz(game.position(), game.counters()).unwrap();
        game.counters().three_plies().is_some() && ending.plies > DrawCounters::TWO_PLIES_LIMIT
    };
    let position = *random_games(3).find(is_slow_win).unwrap().position();
    let counters = DrawCounters::new(&position, Rules::default().with_long_diagonal(true));
    assert_eq!(tables.probe_with_rules(&position, counters), None);
}

#[test]
fn under_the_counts_of_lidraughts_every_result_follows_from_the_moves() {
    let tables = Tablebases::built_in();
    let (mut drawn_by_count, mut won_by_fresh_count) = (0, [0; 2]);
    let games = random_games(4).map(|game| Game::with_rules(*game.start(), lidraughts()));
    play_slowly(games.take(8000), |game| {
        let ending = tables.probe_dtz(game.position(), game.counters()).unwrap();
        assert_eq!(ending.outcome, best_move(&tables, game).0, "{} {:?}", game.start(), game.moves());
        assert_eq!(ending.outcome, outcome(&tables, game));
        drawn_by_count += usize::from(ending.outcome != ending.outcome_without_counts);
        if ending.needs_fresh_count {
            won_by_fresh_count[usize::from(game.counters().three_plies().is_some())] += 1;
            assert_line_wins(&tables, game);
        }
    });
    assert!(drawn_by_count > 0 && won_by_fresh_count.iter().all(|&count| count > 0), "{won_by_fresh_count:?}");
}

#[test]
fn in_the_variants_every_value_follows_from_the_moves() {
    let (tables, mut rng) = (Tablebases::built_in(), ChaCha8Rng::seed_from_u64(5));
    for variant in [Variant::Killer, Variant::Frisian, Variant::Frysk] {
        let (mut changed_by_streak, mut drawn_by_count) = (0, 0);
        let games = std::iter::repeat_with(|| Game::new(random_position(3, &mut rng).with_variant(variant)));
        play_slowly(games.take(3000), |game| {
            let (position, ending) = (game.position(), tables.probe_dtz(game.position(), game.counters()).unwrap());
            assert_eq!(ending.rank(), best_move(&tables, game), "{variant} {} {:?}", game.start(), game.moves());
            changed_by_streak += usize::from(tables.probe(position) != tables.probe(&position.with_variant(variant)));
            drawn_by_count += usize::from(ending.outcome != ending.outcome_without_counts);
        });
        assert_eq!([changed_by_streak > 0, drawn_by_count > 0], [variant != Variant::Killer; 2], "{variant}");
    }
}

#[test]
fn a_position_is_answered_from_its_own_variants_tables_alone() {
    let tables = Tablebases::built_in();
    let probe = |fen: &str, variant| tables.probe(&Position::from_fen(fen, variant).unwrap());
    for variant in [Variant::Losing, Variant::Breakthrough] {
        assert_eq!(["W:W46:B1", "W:W32:B27", "W:W:B1"].map(|fen| probe(fen, variant)), [None; 3]);
    }
    assert_eq!(probe("W:WK1,K2:BK46", Variant::Normal), Some(Wdl::Draw));
    assert_eq!(probe("W:WK1,K2:BK46", Variant::Killer), Some(Wdl::Win));
    assert_eq!(probe("W:WK1,K2,K3:BK46", Variant::Normal), Some(Wdl::Draw));
    assert_eq!(probe("W:WK1,K2,K3:BK46", Variant::Killer), None);
}

#[test]
fn the_best_line_goes_to_the_end_of_the_game() {
    let tables = Tablebases::built_in();
    for game in random_games(6).take(1000) {
        match outcome(&tables, &game) {
            Wdl::Draw => assert!(tables.best_line(&game).is_empty()),
            _ => assert_line_wins(&tables, &game),
        }
    }
}
