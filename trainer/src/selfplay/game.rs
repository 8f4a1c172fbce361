//! One self-play game.

use damier_board::{Game, Side};
use damier_engine::{Engine, Limits, Score};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::opening::random_start;
use crate::data::{GameRecord, Ply};
use crate::duel::Referee;

/// An opening that scores beyond this teaches little.
const WIDEST_START: i32 = 130;
/// A random move is played only while the score is within this.
const LEVEL: i32 = 40;

pub(super) fn play(engine: &mut Engine, nodes: u64, random: &mut impl Rng) -> GameRecord {
    let limits = Limits { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(16)), ..Limits::default() };
    engine.new_game();
    let mut game = playable_start(engine, &limits, random);
    // Some games go on to the end, or the network would never learn to tell a large lead from a larger one.
    let mut referee = if random.random_ratio(1, 8) { Referee::patient() } else { Referee::hasty() };
    let mut surprise_at = random.random_ratio(1, 3).then(|| random.random_range(10..70));
    let mut plies = Vec::new();
    let winner = loop {
        if let Some(ending) = referee.ending(&game, engine.tables()) {
            break ending.winner();
        }
        let mut ply = choose(engine, &game, &limits);
        if let Some(score) = ply.score {
            referee.hear(&game, score);
            if !ply.mv.is_capture()
                && score.hundredths().abs() <= LEVEL
                && surprise_at.take_if(|at| plies.len() >= *at).is_some()
            {
                ply = surprise(&game, ply, random);
            }
        }
        plies.push(ply);
        game.play(ply.mv).expect("the move comes from the position's own list");
    };
    let white_points = winner.map_or(1, |side| if side == Side::White { 2 } else { 0 });
    GameRecord { start: *game.start(), plies, white_points }
}

/// Gives up after some tries, since a poor network may find nothing level.
fn playable_start(engine: &mut Engine, limits: &Limits, random: &mut impl Rng) -> Game {
    const TRIES: usize = 50;
    let mut starts = std::iter::repeat_with(|| Game::new(random_start(random))).take(TRIES);
    starts
        .find(|game| engine.search_silently(game, limits).score().hundredths().abs() <= WIDEST_START)
        .unwrap_or_default()
}

fn choose(engine: &mut Engine, game: &Game, limits: &Limits) -> Ply {
    let (mv, score): (_, Option<Score>) = if let [mv] = game.position().legal_moves()[..] {
        (mv, None)
    } else {
        let report = engine.search_silently(game, limits);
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
