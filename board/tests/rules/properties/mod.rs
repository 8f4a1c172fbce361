//! Properties of every position, tested on seeded random ones.

mod positions;
mod reference;

use std::collections::BTreeSet;

use damier_board::{
    AnyVariant, Captures, Direction, DrawCounters, Game, MoveList, NormalGame, Position, Rules, Ruleset, Square,
    Variant, Verdict,
};
use positions::{games, positions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reference::{Effect, Grid, Path, effect};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

fn effects(moves: &MoveList) -> Vec<Effect> {
    sorted(moves.iter().copied().map(effect))
}

fn reference_effects(position: &Position) -> Vec<Effect> {
    Grid::of(position).legal_paths().iter().map(Path::effect).collect::<BTreeSet<_>>().into_iter().collect()
}

fn numbers(squares: &[Square]) -> Vec<u32> {
    squares.iter().map(|square| square.number()).collect()
}

fn joined(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join("x")
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn moves_are_the_references_each_once(position in positions()) {
        prop_assert_eq!(effects(&position.legal_moves()), reference_effects(&position));
    }

    #[test]
    fn routes_are_the_references_each_once(position in positions()) {
        let moves = position.legal_moves();
        let routes = moves.iter().flat_map(|&mv| position.routes(mv));
        let paths = routes.map(|route| Path { stops: numbers(&route.stops), victims: numbers(&route.victims) });
        prop_assert_eq!(sorted(paths), sorted(Grid::of(&position).legal_paths()));
    }

    #[test]
    fn playing_a_move_does_what_the_reference_does(position in positions()) {
        for &mv in &position.legal_moves() {
            let after = position.play(mv).unwrap();
            prop_assert_eq!(Grid::of(&after), Grid::of(&position).after(&effect(mv)));
            prop_assert_eq!(position.crowns(mv), after.kings().count() > (position.kings() - mv.victims()).count());
            prop_assert_eq!(position.key_after(position.key(), mv), after.key());
            prop_assert_ne!(after.key(), position.passed().key());
        }
    }

    #[test]
    fn offers_are_the_steps_that_allow_a_new_jump(position in positions()) {
        let landings = |jumper: &Position, dir| (jumper.own().step(dir) & jumper.enemy()).step(dir) & jumper.empty();
        let (mut offers, mut expected) = (MoveList::new(), MoveList::new());
        position.for_each_offer(|mv| offers.push(mv));
        position.for_each_quiet_move(|mv| expected.push(mv));
        expected.retain(|mv| {
            let is_new = |dir| (landings(&position.play_unchecked(mv), dir) - landings(&position.passed(), dir)).any();
            !position.kings().contains(mv.origin()) && Direction::DIAGONALS.into_iter().any(is_new)
        });
        prop_assert_eq!(effects(&offers), effects(&expected));
    }

    #[test]
    fn shortcuts_agree_with_the_list(position in positions()) {
        let moves = position.legal_moves();
        prop_assert_eq!(position.has_move(), !moves.is_empty());
        prop_assert_eq!(position.has_capture(), moves.iter().any(|mv| mv.is_capture()));
        let captures = match moves[..] {
            _ if !position.has_capture() => Captures::None,
            [mv] => Captures::One(mv),
            _ => Captures::Several,
        };
        prop_assert_eq!(AnyVariant::count_captures(&position), captures);
        if !position.has_capture() {
            prop_assert_eq!(position.count_quiet_moves() as usize, moves.len());
        }
    }

    #[test]
    fn the_normal_games_own_operations_agree_with_the_general_ones(position in positions()) {
        let position = position.with_variant(Variant::Normal);
        let counters = DrawCounters::new(&position, Rules::default());
        for &mv in &position.legal_moves() {
            let after = position.play_unchecked(mv);
            prop_assert_eq!(NormalGame::play_unchecked(&position, mv), after);
            let advanced = counters.advanced(&position, mv, &after);
            prop_assert_eq!(NormalGame::advanced(counters, &position, mv, &after), advanced);
        }
    }

    #[test]
    fn both_colours_have_the_same_moves(position in positions()) {
        let turned = effects(&position.turned().legal_moves()).into_iter().map(|(origin, target, victims)| {
            (51 - origin, 51 - target, victims.into_iter().map(|victim| 51 - victim).collect())
        });
        prop_assert_eq!(sorted(turned), effects(&position.legal_moves()));
        prop_assert_eq!(position.turned().turned(), position);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_written_position_reads_back(position in positions()) {
        prop_assert_eq!(Position::from_fen(&position.to_string(), position.variant()), Ok(position));
        prop_assert_eq!(Position::from_hub(&position.to_hub()), Ok(position.with_variant(Variant::Normal)));
    }

    #[test]
    fn a_written_move_reads_back(position in positions()) {
        for &mv in position.legal_moves().iter().take(20) {
            let (origin, target, victims) = effect(mv);
            let descending = joined([origin, target].into_iter().chain(victims.into_iter().rev()));
            let routes = position.routes(mv).into_iter().take(4).map(|route| joined(numbers(&route.stops)));
            for text in [position.pdn_move(mv), mv.to_string(), descending].into_iter().chain(routes) {
                prop_assert_eq!(position.parse_move(&text), Ok(mv), "{}", text);
            }
        }
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[WBKwbeHF0-9:,.+ x\"\\[\\]é–-]{0,60}", position in positions()) {
        for fen in [format!("W:W{text}"), format!("W:WK1,9:BK2,8:+{text}")] {
            if let Ok(read) = Position::from_fen(&fen, position.variant()) {
                prop_assert_eq!(Position::from_fen(&read.to_string(), read.variant()), Ok(read));
            }
        }
        if let Ok(mv) = position.parse_move(&text) {
            prop_assert!(position.legal_moves().contains(&mv));
        }
    }

    #[test]
    fn whole_games_go_as_the_references(game in games()) {
        let mut grid = Grid::of(game.start());
        for (position, &mv) in game.positions().iter().zip(game.moves()) {
            prop_assert_eq!(effects(&position.legal_moves()), reference_effects(position));
            grid = grid.after(&effect(mv));
        }
        prop_assert_eq!(grid, Grid::of(game.position()));
    }

    #[test]
    fn undo_restores_the_game_with_its_keys_and_counters(mut game in games()) {
        let mut replay = Game::new(*game.start());
        let mut earlier = Vec::new();
        for &mv in game.moves() {
            earlier.push(replay.clone());
            replay.play(mv).unwrap();
            prop_assert_eq!(replay.key(), replay.position().key());
        }
        while game.undo().is_some() {
            prop_assert_eq!(Some(&game), earlier.last());
            earlier.pop();
        }
        prop_assert!(earlier.is_empty());
    }

    #[test]
    fn both_colours_get_the_same_verdicts(game in games()) {
        let mut turned = Game::new(game.start().turned());
        for after in &game.positions()[1..] {
            let (before, moves) = (*turned.position(), turned.position().legal_moves());
            turned.play(*moves.iter().find(|&&mv| before.play_unchecked(mv) == after.turned()).unwrap()).unwrap();
        }
        let verdict = game.verdict();
        prop_assert_eq!(turned.counters(), game.counters());
        prop_assert_eq!(turned.verdict(), verdict.winner().map_or(verdict, |side| Verdict::Win(side.opponent())));
    }
}

#[test]
fn crowded_positions_overflow_no_list() {
    for (fen, min_moves) in [
        ("W:WK1-5,K16,K25,K26,K35,K46-50:B", 100),
        ("W:WK1,K2,K5,K6,K27,K35,K38,K45,K46,K49,K50:B9,10,13,15,16,18,20,21,22,24,29,31,32,33,36,43", 209),
    ] {
        let position: Position = fen.parse().unwrap();
        assert_eq!(effects(&position.legal_moves()), reference_effects(&position), "{fen}");
        assert!(position.legal_moves().len() >= min_moves, "{fen}: {}", position.legal_moves().len());
    }
}
