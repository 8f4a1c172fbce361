//! The games from which a network learns endings with many kings.
//!
//! No move is taken back in them: that would let the defender undo every mistake, and few wins would be found.

use std::sync::LazyLock;

use damier_arena::Conditions;
use damier_board::{Game, Position, Variant};
use damier_engine::endgame::random_large_ending;
use damier_engine::{Engine, Limits};
use rand::Rng;

use super::game::{LATE_ADJUDICATION, play_from};
use super::opening::random_start;
use crate::data::GameRecord;
use crate::duel::EARLY_ADJUDICATION;

/// Endings with fewer kings are common in whole games, which teach them better.
pub(crate) const MIN_KINGS: u32 = 3;
/// A start with a larger score, for either side, is plainly won.
const MAX_START_SCORE: i32 = 200;
/// Most starts with a score up to this are plain draws, and few of them are played.
const LEVEL_SCORE: i32 = 10;
const FAST_NODES: u64 = 100;
const TREE_NODES: u64 = 1000;

/// A win with kings often takes more than the 20 plies after which other training games are called drawn.
static PLAYED_OUT: LazyLock<Conditions> =
    LazyLock::new(|| Conditions { max_king_plies: None, ..LATE_ADJUDICATION.clone() });

/// A game from random pieces, of which five or more are kings half of the time. Gives nothing if it finds no such start,
/// as in a variant without kings.
pub(crate) fn play(engine: &mut Engine, variant: Variant, nodes: u64, random: &mut impl Rng) -> Option<GameRecord> {
    const TRIES: usize = 1000;
    let min_kings = if random.random() { 5 } else { MIN_KINGS };
    let start = (0..TRIES).find_map(|_| {
        let start = random_large_ending(variant, random);
        (start.kings().count() >= min_kings && is_worth_playing(engine, &start, random)).then_some(start)
    })?;
    Some(play_from(engine, start, &PLAYED_OUT, nodes, random))
}

/// This asks the network and not a search, which would drop the wins that it finds and so bias the labels.
fn is_worth_playing(engine: &mut Engine, position: &Position, random: &mut impl Rng) -> bool {
    let lead = engine.evaluate(position).hundredths().abs();
    position.has_move()
        && !position.has_capture()
        && lead <= MAX_START_SCORE
        && (lead > LEVEL_SCORE || random.random_ratio(1, 4))
}

/// Quiet positions with kings that the searches of a fast whole game visit.
pub(crate) fn common_positions(engine: &mut Engine, variant: Variant, random: &mut impl Rng) -> Vec<Position> {
    let record = play_from(engine, random_start(variant, random), &EARLY_ADJUDICATION, FAST_NODES, random);
    let (mut root, mut visited) = (record.start, Vec::new());
    for ply in record.plies {
        visited.extend(engine.sample_tree(&Game::new(root), &Limits::to_nodes(TREE_NODES)));
        root = root.play_unchecked(ply.mv);
    }
    visited.retain(|position| position.kings().any() && !position.has_capture());
    visited
}
