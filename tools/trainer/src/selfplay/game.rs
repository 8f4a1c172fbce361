//! One self-play game.
//!
//! Searches this short walk into a shot every few moves, and each one spoils the labels before it. So a move whose
//! score collapses is taken back and chosen again with more nodes: the long searches go only where they are needed.

use std::sync::LazyLock;

use damier_arena::{Conditions, Referee, ResignRule};
use damier_board::{Game, Outcome, Side, Variant};
use damier_engine::network::SCORE_PER_LOGIT;
use damier_engine::{Engine, Limits, Score};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::Plan;
use super::opening::{random_ending, random_start};
use crate::data::{GameRecord, Ply, expected_share};
use crate::duel::FAST;

/// An opening that scores beyond this teaches little.
const WIDEST_START: i32 = 130;
/// A random move is played only while the score is within this.
const LEVEL: i32 = 40;
/// A choice is regretted once its side's share of the points has fallen by this much.
const REGRET: f32 = 0.12;
/// A second thought gets this many times the nodes.
const SECOND_THOUGHT: u64 = 10;
const MAX_TAKE_BACKS: u32 = 40;
const BRANCH_PLIES: usize = 10;

/// Waits for a proven win.
static PATIENT: LazyLock<Conditions> = LazyLock::new(|| Conditions {
    resign: Some(ResignRule { score: Score::MAX_EVALUATION.hundredths() + 1, moves: 2 }),
    ..FAST.clone()
});

#[derive(Clone, Copy)]
struct Turn {
    ply: Ply,
    is_second_thought: bool,
}

/// A game under way.
struct Playout {
    game: Game,
    turns: Vec<Turn>,
    conditions: &'static Conditions,
    take_backs: u32,
}

pub(super) fn play(engine: &mut Engine, plan: &Plan, random: &mut impl Rng) -> GameRecord {
    let (variant, nodes) = (plan.player.variant(), plan.nodes);
    engine.new_game();
    // Whole games are judged long before they are down to a few pieces, yet searches get that far.
    let is_ending = random.random_ratio(1, 4);
    let game = if is_ending {
        Game::new(random_ending(variant, random))
    } else {
        playable_start(engine, variant, nodes, random)
    };
    // Some games go on to the end, or the network would never learn to tell a large lead from a larger one.
    let conditions = if is_ending || random.random_ratio(1, 8) { &PATIENT } else { &FAST };
    let mut surprise_at = random.random_ratio(1, 3).then(|| random.random_range(10..70));
    let mut playout = Playout::new(game, conditions);
    while playout.outcome().is_none() {
        let mut turn = playout.think(engine, varied(nodes, random));
        if !turn.ply.mv.is_capture()
            && turn.ply.score.is_some_and(|score| score.hundredths().abs() <= LEVEL)
            && surprise_at.take_if(|at| playout.turns.len() >= *at).is_some()
        {
            turn.ply = surprise(&playout.game, turn.ply, random);
        }
        playout.advance(turn);
    }
    let tries = if is_ending { 0 } else { plan.branches };
    let branches = (0..tries).filter_map(|_| branch(engine, &playout.game, nodes, random)).collect();
    GameRecord { branches, ..playout.record() }
}

/// From half to one and a half times as many, so that two games which meet soon part again.
fn varied(nodes: u64, random: &mut impl Rng) -> u64 {
    nodes - nodes / 2 + random.random_range(0..=nodes)
}

/// A few moves from a position in the tree of a search, since those are what the network is asked about.
fn branch(engine: &mut Engine, game: &Game, nodes: u64, random: &mut impl Rng) -> Option<GameRecord> {
    const TREE_NODES: u64 = 650;
    const WIDEST_BRANCH: i32 = 200;
    let root = game.positions().choose(random)?;
    let visited = engine.sample_tree(&Game::new(*root), &Limits::to_nodes(TREE_NODES));
    let mut leaves = visited.into_iter().rev().filter(|leaf| leaf != root && leaf.has_move() && !leaf.has_capture());
    let leaf = leaves.find(|leaf| engine.evaluate(leaf).hundredths().abs() <= WIDEST_BRANCH)?;
    let mut playout = Playout::new(Game::new(leaf.with_variant(leaf.variant())), &PATIENT);
    while playout.outcome().is_none() {
        let mut turn = playout.think(engine, nodes);
        // Labels look no further than a random move, which is right for the last one too.
        turn.ply.at_random = playout.turns.len() + 1 >= BRANCH_PLIES && turn.ply.score.is_some();
        playout.advance(turn);
        if turn.ply.at_random {
            break;
        }
    }
    Some(playout.record())
}

impl Playout {
    fn new(game: Game, conditions: &'static Conditions) -> Self {
        Self { game, turns: Vec::new(), conditions, take_backs: 0 }
    }

    fn advance(&mut self, turn: Turn) {
        self.turns.push(turn);
        self.game.play(turn.ply.mv).expect("the move comes from the position's own list");
    }

    fn outcome(&self) -> Option<Outcome> {
        let scores = self.turns.iter().map(|turn| turn.ply.score.map(Score::hundredths));
        Some(Referee { conditions: self.conditions, adjudicator: None }.judge(&self.game, &scores)?.outcome)
    }

    fn record(&self) -> GameRecord {
        let white_points = self.outcome().unwrap_or(Outcome::Draw).points(Side::White) as u8;
        let plies = self.turns.iter().map(|turn| turn.ply).collect();
        GameRecord { start: *self.game.start(), plies, white_points, branches: Vec::new() }
    }

    /// The next turn, after any moves that its score shows to be mistakes have been taken back.
    fn think(&mut self, engine: &mut Engine, nodes: u64) -> Turn {
        let mut turn = Turn { ply: choose(engine, &self.game, nodes), is_second_thought: false };
        while self.take_backs < MAX_TAKE_BACKS
            && let Some(place) = turn.ply.score.and_then(|score| regretted(&self.turns, score))
        {
            self.take_backs += 1;
            for _ in self.turns.drain(place..) {
                self.game.undo();
            }
            let ply = choose(engine, &self.game, nodes.saturating_mul(SECOND_THOUGHT));
            turn = Turn { ply, is_second_thought: true };
        }
        turn
    }
}

/// The place of a side's last choice, if `score`, that of the position after `turns`, shows it to be a mistake. A
/// random move is meant to be one, so it stands, and so does all before it.
fn regretted(turns: &[Turn], score: Score) -> Option<usize> {
    let share = |score: Score| expected_share(score, SCORE_PER_LOGIT as u16);
    let regret_of = |plies_ago: usize, score_now: Score| {
        let open = turns.iter().enumerate().rev().take_while(|(_, turn)| !turn.ply.at_random);
        let mut own = open.skip(plies_ago - 1).step_by(2);
        let (place, score_then) = own.find_map(|(place, turn)| Some((place, turn.ply.score?)))?;
        (!turns[place].is_second_thought && share(score_then) - share(score_now) > REGRET).then_some(place)
    };
    regret_of(1, -score).max(regret_of(2, score))
}

/// Gives up after some tries, since a poor network may find nothing level.
fn playable_start(engine: &mut Engine, variant: Variant, nodes: u64, random: &mut impl Rng) -> Game {
    const TRIES: usize = 50;
    let mut starts = std::iter::repeat_with(|| Game::new(random_start(variant, random))).take(TRIES);
    starts
        .find(|game| engine.search_silently(game, &limits(nodes)).score().hundredths().abs() <= WIDEST_START)
        .unwrap_or_else(|| Game::new(variant.start()))
}

fn limits(nodes: u64) -> Limits {
    Limits { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(16)), ..Limits::default() }
}

fn choose(engine: &mut Engine, game: &Game, nodes: u64) -> Ply {
    let (mv, score): (_, Option<Score>) = if let [mv] = game.position().legal_moves()[..] {
        (mv, None)
    } else {
        let report = engine.search_silently(game, &limits(nodes));
        (report.lines[0].moves[0], Some(report.score()))
    };
    Ply { mv, score, at_random: false }
}

/// A random move that leaves nothing to be taken at once, if there is one.
fn surprise(game: &Game, planned: Ply, random: &mut impl Rng) -> Ply {
    let mut moves = game.position().legal_moves();
    moves.retain(|mv| mv != planned.mv && !game.position().play_unchecked(mv).has_capture());
    moves.choose(random).map_or(planned, |&mv| Ply { mv, at_random: true, ..planned })
}

#[cfg(test)]
mod tests {
    use damier_board::Position;

    use super::*;

    fn turns(scores: &[Option<i32>]) -> Vec<Turn> {
        let turn = |score: &Option<i32>| {
            let ply = Ply { mv: Position::START.legal_moves()[0], score: score.map(Score::new), at_random: false };
            Turn { ply, is_second_thought: false }
        };
        scores.iter().map(turn).collect()
    }

    #[test]
    fn the_side_whose_score_fell_regrets_its_last_choice() {
        let level = turns(&[Some(0), Some(0), Some(0), None, Some(0), None]);
        assert_eq!([-100, 10, 100].map(|score| regretted(&level, Score::new(score))), [Some(4), None, Some(1)]);
        assert_eq!(regretted(&turns(&[Some(900), Some(-900)]), Score::new(400)), None);
    }

    #[test]
    fn a_second_thought_stands_and_so_does_all_before_a_random_move() {
        let level = turns(&[Some(0); 4]);
        let changed = |change: fn(&mut [Turn])| {
            let mut turns = level.clone();
            change(&mut turns);
            regretted(&turns, -Score::MAN)
        };
        assert_eq!(changed(|turns| turns[1].ply.at_random = true), Some(2));
        assert_eq!(changed(|turns| turns[3].ply.at_random = true), None);
        assert_eq!(changed(|turns| turns[2].is_second_thought = true), None);
    }
}
