//! The games so far, added up. The sums do not depend on the order in which games finish.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use damier_board::{Outcome, Side};

use crate::config::MatchConfig;
use crate::openings::Openings;
use crate::record::{GameRecord, Ply, Termination};
use crate::shard::Shard;
use crate::stats::{Pentanomial, SprtDriver, Tally};

/// An SPRT gives up after this many pairs in a row with a repeated game, once every opening has been played.
const MAX_REPEATED_PAIRS: u64 = 10;

pub struct Scoreboard {
    pub(crate) config: MatchConfig,
    pub(crate) shard: Shard,
    pub(crate) games: BTreeMap<u64, GameSummary>,
    pub(crate) usage: Vec<EngineStats>,
    pub(crate) sprt: Option<SprtDriver>,
    /// The score of each engine against each other one, indexed by engine and then opponent.
    versus: Vec<Vec<MatchScore>>,
    planned: u64,
    /// The number of the earliest game with each fingerprint.
    first_with_fingerprint: HashMap<u64, u64>,
    /// How many of the SPRT's latest pairs count towards [`MAX_REPEATED_PAIRS`].
    repeated_pairs: u64,
}

/// A game without its moves.
#[derive(Clone, Debug)]
pub struct GameSummary {
    pub engines: [usize; 2],
    pub outcome: Outcome,
    pub ending: Termination,
    pub fault: Option<String>,
    pub plies: usize,
    /// Whether an earlier game of the schedule had the same players and moves.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MatchScore {
    pub tally: Tally,
    /// The pairs in which neither game is a repeat.
    pub pairs: Pentanomial,
}

/// The time, depth and nodes that an engine really used, and its faults.
#[derive(Clone, Debug, Default)]
pub struct EngineStats {
    pub moves: u64,
    pub time: Duration,
    pub longest: Duration,
    pub faults: u64,
    depth_sum: u64,
    moves_with_depth: u64,
    nodes: u64,
    time_with_nodes: Duration,
}

impl Scoreboard {
    pub(crate) fn new(config: MatchConfig, shard: Shard) -> Self {
        let count = config.engines.len();
        let sprt = config.sprt.filter(|_| shard == Shard::WHOLE);
        Self {
            games: BTreeMap::new(),
            usage: vec![EngineStats::default(); count],
            sprt: sprt.map(SprtDriver::new),
            versus: vec![vec![MatchScore::default(); count]; count],
            planned: config.games_in(shard),
            first_with_fingerprint: HashMap::new(),
            repeated_pairs: 0,
            config,
            shard,
        }
    }

    pub(crate) fn add(&mut self, record: &GameRecord) {
        let GameRecord { number, engines, outcome, ending, .. } = *record;
        for side in Side::BOTH {
            let [own, other] = [side, side.opponent()].map(|side| engines[side as usize]);
            self.versus[own][other].tally.add(outcome.points(side));
            self.usage[own].faults += u64::from(outcome.points(side) == 0 && ending.is_fault());
        }
        for (side, ply) in record.plies_by_side() {
            self.usage[engines[side as usize]].add(ply);
        }
        let is_repeat = self.register_fingerprint(record);
        let (fault, plies) = (record.fault.clone(), record.plies.len());
        self.games.insert(number, GameSummary { engines, outcome, ending, fault, plies, is_repeat });
        self.count_pair(number / 2, Pentanomial::count);
        self.advance_sprt();
    }

    /// Returns whether the game is a repeat. If an equal game is later in the schedule but finished first, that game
    /// becomes the repeat instead.
    fn register_fingerprint(&mut self, record: &GameRecord) -> bool {
        let original = self.first_with_fingerprint.entry(record.fingerprint()).or_insert(record.number);
        if *original <= record.number {
            return *original < record.number;
        }
        let later = std::mem::replace(original, record.number);
        self.count_pair(later / 2, Pentanomial::uncount);
        self.games.entry(later).and_modify(|game| game.is_repeat = true);
        false
    }

    fn count_pair(&mut self, index: u64, change: fn(&mut Pentanomial, u32)) {
        if let Some(points) = self.pair_points(index) {
            let [own, other] = self.games[&(2 * index)].engines;
            change(&mut self.versus[own][other].pairs, points);
            change(&mut self.versus[other][own].pairs, 4 - points);
        }
    }

    /// Feeds the SPRT in the order of the schedule, since any earlier game can turn a pair into a repeat.
    fn advance_sprt(&mut self) {
        while let Some(index) = self.sprt.as_ref().and_then(SprtDriver::next_pair)
            && !self.is_stalled()
            && self.pair(index).is_some()
        {
            let points = self.pair_points(index);
            let is_repeated = points.is_none() && index >= Openings::count_in(&self.config.openings).unwrap_or(0);
            self.repeated_pairs = if is_repeated { self.repeated_pairs + 1 } else { 0 };
            self.sprt.iter_mut().for_each(|sprt| sprt.add(index, points));
        }
    }

    fn pair(&self, index: u64) -> Option<[&GameSummary; 2]> {
        Some([self.games.get(&(2 * index))?, self.games.get(&(2 * index + 1))?])
    }

    /// The points of a finished pair with no repeat in it, for the engine that has White first.
    fn pair_points(&self, index: u64) -> Option<u32> {
        let [first, second] = self.pair(index)?;
        (!first.is_repeat && !second.is_repeat)
            .then(|| first.outcome.points(Side::White) + second.outcome.points(Side::Black))
    }

    /// The first engine's pentanomial after each pair that counts, for the charts.
    pub(crate) fn history(&self) -> impl Iterator<Item = Pentanomial> {
        let first_games = self.games.iter().filter(|&(number, game)| number % 2 == 0 && game.engines[0] == 0);
        let points = first_games.filter_map(|(number, _)| self.pair_points(number / 2));
        points.scan(Pentanomial::default(), |pairs, points| {
            pairs.count(points);
            Some(*pairs)
        })
    }

    /// How many games repeat an earlier one.
    pub(crate) fn repeats(&self) -> u64 {
        (self.games.len() - self.first_with_fingerprint.len()) as u64
    }

    /// Whether the SPRT has given up, since its games only repeat.
    pub(crate) fn is_stalled(&self) -> bool {
        self.repeated_pairs >= MAX_REPEATED_PAIRS
    }

    pub(crate) fn versus(&self, engine: usize, opponent: usize) -> MatchScore {
        self.versus[engine][opponent]
    }

    /// An engine's score against all its opponents.
    pub(crate) fn total(&self, engine: usize) -> MatchScore {
        self.versus[engine].iter().fold(MatchScore::default(), |sum, versus| MatchScore {
            tally: Tally {
                wins: sum.tally.wins + versus.tally.wins,
                draws: sum.tally.draws + versus.tally.draws,
                losses: sum.tally.losses + versus.tally.losses,
            },
            pairs: Pentanomial(std::array::from_fn(|kind| sum.pairs.0[kind] + versus.pairs.0[kind])),
        })
    }

    /// The engines by their share of the points, best first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mut engines: Vec<usize> = (0..self.usage.len()).collect();
        engines.sort_by(|&one, &other| self.total(other).tally.share().total_cmp(&self.total(one).tally.share()));
        engines
    }

    pub(crate) fn endings(&self) -> BTreeMap<Termination, u64> {
        let mut counts = BTreeMap::new();
        for game in self.games.values() {
            *counts.entry(game.ending).or_default() += 1;
        }
        counts
    }

    pub fn name(&self, engine: usize) -> &str {
        &self.config.engines[engine].name
    }

    pub fn played(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn planned(&self) -> u64 {
        self.planned
    }

    /// Whether all games are played, or the SPRT has decided or given up.
    pub fn is_finished(&self) -> bool {
        self.played() >= self.planned
            || self.is_stalled()
            || self.sprt.as_ref().and_then(SprtDriver::decision).is_some()
    }
}

impl EngineStats {
    fn add(&mut self, ply: &Ply) {
        self.moves += 1;
        self.time += ply.time;
        self.longest = self.longest.max(ply.time);
        let info = ply.info.searched().unwrap_or_default();
        if let Some(depth) = info.depth {
            self.depth_sum += u64::from(depth);
            self.moves_with_depth += 1;
        }
        if let Some(nodes) = info.nodes {
            self.nodes = self.nodes.saturating_add(nodes);
            self.time_with_nodes += ply.time;
        }
    }

    pub fn seconds_per_move(&self) -> f64 {
        self.time.as_secs_f64() / self.moves.max(1) as f64
    }

    pub fn mean_depth(&self) -> Option<f64> {
        (self.moves_with_depth > 0).then(|| self.depth_sum as f64 / self.moves_with_depth as f64)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        (!self.time_with_nodes.is_zero()).then(|| self.nodes as f64 / self.time_with_nodes.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::EngineConfig;

    #[test]
    fn the_earliest_of_equal_games_counts_in_whatever_order_they_finish() {
        let won = Outcome::Win(Side::White);
        // Game 2 repeats game 0, which costs the second pair.
        let games = [("a", won), ("b", Outcome::Draw), ("a", won), ("c", won)];
        for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]] {
            let (engines, (openings, conditions)) = (vec![EngineConfig::default(); 2], Default::default());
            let config = MatchConfig { engines, games: 4, gauntlet: false, openings, conditions, sprt: None };
            let mut scoreboard = Scoreboard::new(config, Shard::WHOLE);
            for number in order {
                let (fen, outcome) = games[number];
                scoreboard.add(&GameRecord {
                    number: number as u64,
                    engines: [number % 2, 1 - number % 2],
                    date: String::new(),
                    fen: fen.to_owned(),
                    plies: Vec::new(),
                    outcome,
                    ending: Termination::Claim,
                    fault: None,
                });
            }
            assert_eq!([scoreboard.total(0).pairs.0, scoreboard.total(1).pairs.0], [[0, 0, 0, 1, 0], [0, 1, 0, 0, 0]]);
            assert_eq!((scoreboard.repeats(), scoreboard.games[&2].is_repeat), (1, true));
        }
    }
}
