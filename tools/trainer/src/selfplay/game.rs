//! One self-play game.
//!
//! Searches as short as these overlook a shot (a tactical combination) every few moves, and each such blunder spoils
//! the labels of the positions before it. So a move whose score then collapses is taken back and searched again with
//! more nodes. That spends long searches only where they are needed.

use std::sync::LazyLock;

use damier_arena::{Conditions, Referee, ResignRule};
use damier_board::{Game, Outcome, Position, Side, Variant};
use damier_engine::network::SCORE_PER_LOGIT;
use damier_engine::{Engine, Limits, Score};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::SelfPlayConfig;
use super::opening::{random_ending, random_start};
use crate::data::{GameRecord, Ply, expected_share};
use crate::duel::EARLY_ADJUDICATION;

/// Starting positions with a larger score, for either side, are dropped, since they teach little.
const MAX_START_SCORE: i32 = 130;
/// A random move is played only in a position whose score is at most this, for either side.
const MAX_RANDOM_MOVE_SCORE: i32 = 40;
/// A move counts as a blunder once its side's expected share of the points has fallen by this much.
const BLUNDER_DROP: f32 = 0.12;
/// The search after a take-back gets this many times the nodes.
const RESEARCH_FACTOR: u64 = 10;
const MAX_TAKE_BACKS: u32 = 40;
const BRANCH_PLIES: usize = 10;

/// Adjudication that gives a win only when the search has proved it.
pub(super) static LATE_ADJUDICATION: LazyLock<Conditions> = LazyLock::new(|| Conditions {
    resign: Some(ResignRule { score: Score::MAX_EVALUATION.hundredths() + 1, moves: 2 }),
    ..EARLY_ADJUDICATION.clone()
});

#[derive(Clone, Copy)]
struct Turn {
    ply: Ply,
    /// The move comes from the longer search after a take-back, and is not taken back again.
    is_researched: bool,
}

/// A game under way.
struct Playout {
    game: Game,
    turns: Vec<Turn>,
    conditions: &'static Conditions,
    take_backs: u32,
}

pub(super) fn play(engine: &mut Engine, config: &SelfPlayConfig, random: &mut impl Rng) -> GameRecord {
    let (variant, nodes) = (config.setup.variant(), config.nodes);
    engine.new_game();
    // Some games start from an ending. Whole games are adjudicated long before few pieces are left, yet searches must
    // evaluate such positions.
    let is_ending = random.random_ratio(1, 4);
    let game = if is_ending {
        Game::new(random_ending(variant, random))
    } else {
        balanced_start(engine, variant, nodes, random)
    };
    // Some games are played to a proven result, or the network would never learn to tell a large lead from a larger
    // one.
    let conditions = if is_ending || random.random_ratio(1, 8) { &LATE_ADJUDICATION } else { &EARLY_ADJUDICATION };
    let mut random_move_at = random.random_ratio(1, 3).then(|| random.random_range(10..70));
    let mut playout = Playout::new(game, conditions);
    while playout.outcome().is_none() {
        let mut turn = playout.next_turn(engine, varied_nodes(nodes, random));
        if !turn.ply.mv.is_capture()
            && turn.ply.score.is_some_and(|score| score.hundredths().abs() <= MAX_RANDOM_MOVE_SCORE)
            && random_move_at.take_if(|at| playout.turns.len() >= *at).is_some()
        {
            turn.ply = random_move(&playout.game, turn.ply, random);
        }
        playout.advance(turn);
    }
    let tries = if is_ending { 0 } else { config.branches };
    let branches = (0..tries).filter_map(|_| branch(engine, &playout.game, nodes, random)).collect();
    GameRecord { branches, ..playout.record() }
}

/// Plays a game from this position, with no take-back and no random move.
pub(super) fn play_from(
    engine: &mut Engine,
    start: Position,
    conditions: &'static Conditions,
    nodes: u64,
    random: &mut impl Rng,
) -> GameRecord {
    let mut playout = Playout::new(Game::new(start), conditions);
    while playout.outcome().is_none() {
        let ply = choose(engine, &playout.game, varied_nodes(nodes, random));
        playout.advance(Turn { ply, is_researched: false });
    }
    playout.record()
}

/// A random node limit from 0.5 to 1.5 times `nodes`, so that two games which reach the same position soon diverge.
fn varied_nodes(nodes: u64, random: &mut impl Rng) -> u64 {
    nodes - nodes / 2 + random.random_range(0..=nodes)
}

/// Plays a short side line from a quiet position inside a search tree, since those are the positions that the network
/// is asked to evaluate.
fn branch(engine: &mut Engine, game: &Game, nodes: u64, random: &mut impl Rng) -> Option<GameRecord> {
    const TREE_NODES: u64 = 650;
    const MAX_BRANCH_SCORE: i32 = 200;
    let root = game.positions().choose(random)?;
    let visited = engine.sample_tree(&Game::new(*root), &Limits::to_nodes(TREE_NODES));
    let mut leaves = visited.into_iter().rev().filter(|leaf| leaf != root && leaf.has_move() && !leaf.has_capture());
    let leaf = leaves.find(|leaf| engine.evaluate(leaf).hundredths().abs() <= MAX_BRANCH_SCORE)?;
    // `with_variant` clears any king streak, which the file cannot store for a start position.
    let mut playout = Playout::new(Game::new(leaf.with_variant(leaf.variant())), &LATE_ADJUDICATION);
    while playout.outcome().is_none() {
        let mut turn = playout.next_turn(engine, nodes);
        // The line is cut off with no result. Marking its last move as random keeps the labels from looking past it.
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

    /// Searches for the next move. If its score shows an earlier move to be a blunder, the game is taken back to there,
    /// and that move's replacement is returned.
    fn next_turn(&mut self, engine: &mut Engine, nodes: u64) -> Turn {
        let mut turn = Turn { ply: choose(engine, &self.game, nodes), is_researched: false };
        while self.take_backs < MAX_TAKE_BACKS
            && let Some(place) = turn.ply.score.and_then(|score| find_blunder(&self.turns, score))
        {
            self.take_backs += 1;
            for _ in self.turns.drain(place..) {
                self.game.undo();
            }
            let ply = choose(engine, &self.game, nodes.saturating_mul(RESEARCH_FACTOR));
            turn = Turn { ply, is_researched: true };
        }
        turn
    }
}

/// Checks each side's last searched move against `score`, the current position's score. Returns the index of the later
/// one that is a blunder. A random move is meant to be bad, so neither it nor any move before it is taken back.
fn find_blunder(turns: &[Turn], score: Score) -> Option<usize> {
    let share = |score: Score| expected_share(score, SCORE_PER_LOGIT as u16);
    let blunder_of = |plies_ago: usize, score_now: Score| {
        let open = turns.iter().enumerate().rev().take_while(|(_, turn)| !turn.ply.at_random);
        let mut own = open.skip(plies_ago - 1).step_by(2);
        let (place, score_then) = own.find_map(|(place, turn)| Some((place, turn.ply.score?)))?;
        (!turns[place].is_researched && share(score_then) - share(score_now) > BLUNDER_DROP).then_some(place)
    };
    blunder_of(1, -score).max(blunder_of(2, score))
}

/// A random starting position with a roughly level score. A poor network may find none, so after some tries this gives
/// the initial position.
fn balanced_start(engine: &mut Engine, variant: Variant, nodes: u64, random: &mut impl Rng) -> Game {
    const TRIES: usize = 50;
    let mut starts = std::iter::repeat_with(|| Game::new(random_start(variant, random))).take(TRIES);
    starts
        .find(|game| engine.search_silently(game, &limits(nodes)).score().hundredths().abs() <= MAX_START_SCORE)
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

/// A random move that is not the planned one and gives the opponent no capture. If there is none, the planned move
/// stays.
fn random_move(game: &Game, planned: Ply, random: &mut impl Rng) -> Ply {
    let mut moves = game.position().legal_moves();
    moves.retain(|mv| mv != planned.mv && !game.position().play_unchecked(mv).has_capture());
    moves.choose(random).map_or(planned, |&mv| Ply { mv, at_random: true, ..planned })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(scores: &[Option<i32>]) -> Vec<Turn> {
        let turn = |score: &Option<i32>| {
            let ply = Ply { mv: Position::START.legal_moves()[0], score: score.map(Score::new), at_random: false };
            Turn { ply, is_researched: false }
        };
        scores.iter().map(turn).collect()
    }

    #[test]
    fn the_last_choice_of_the_side_whose_score_fell_is_a_blunder() {
        let level = turns(&[Some(0), Some(0), Some(0), None, Some(0), None]);
        assert_eq!([-100, 10, 100].map(|score| find_blunder(&level, Score::new(score))), [Some(4), None, Some(1)]);
        assert_eq!(find_blunder(&turns(&[Some(900), Some(-900)]), Score::new(400)), None);
    }

    #[test]
    fn a_move_is_not_taken_back_twice_nor_from_before_a_random_move() {
        let level = turns(&[Some(0); 4]);
        let changed = |change: fn(&mut [Turn])| {
            let mut turns = level.clone();
            change(&mut turns);
            find_blunder(&turns, -Score::MAN)
        };
        assert_eq!(changed(|turns| turns[1].ply.at_random = true), Some(2));
        assert_eq!(changed(|turns| turns[3].ply.at_random = true), None);
        assert_eq!(changed(|turns| turns[2].is_researched = true), None);
    }
}
