//! The games so far, added up. The sums do not depend on the order in which games finish.

use std::collections::BTreeMap;
use std::time::Duration;

use damier_board::Side;

use crate::plan::{Plan, Shard};
use crate::record::{Ending, GameRecord, Ply};
use crate::stats::{Decision, Outcome, Pentanomial, Sprt, Tally};

pub struct Scoreboard {
    pub(crate) plan: Plan,
    pub(crate) shard: Shard,
    pub(crate) games: BTreeMap<u64, Summary>,
    pub(crate) usage: Vec<Usage>,
    pub(crate) test: Option<Test>,
    /// Each engine against each.
    duels: Vec<Vec<Score>>,
    planned: u64,
}

/// A game without its moves.
#[derive(Clone, Debug)]
pub struct Summary {
    pub engines: [usize; 2],
    /// For White.
    pub outcome: Outcome,
    pub ending: Ending,
    pub fault: Option<String>,
    pub plies: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub tally: Tally,
    pub pairs: Pentanomial,
}

/// What an engine really used.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub moves: u64,
    pub time: Duration,
    pub longest: Duration,
    pub faults: u64,
    depth_sum: u64,
    moves_with_depth: u64,
    nodes: u64,
    time_with_nodes: Duration,
}

/// An SPRT takes the pairs in the order of the schedule, not as they finish, which would favour short games.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub sprt: Sprt,
    /// Up to the decision.
    pub pairs: Pentanomial,
    pub decision: Option<Decision>,
}

impl Scoreboard {
    pub(crate) fn new(plan: Plan, shard: Shard) -> Self {
        let count = plan.engines.len();
        let sprt = plan.sprt.filter(|_| shard == Shard::WHOLE);
        Self {
            games: BTreeMap::new(),
            usage: vec![Usage::default(); count],
            test: sprt.map(|sprt| Test { sprt, pairs: Pentanomial::default(), decision: None }),
            duels: vec![vec![Score::default(); count]; count],
            planned: plan.games_in(shard),
            plan,
            shard,
        }
    }

    pub(crate) fn add(&mut self, record: &GameRecord) {
        let partner = self.games.get(&(record.number ^ 1)).map(|partner| partner.outcome);
        for side in Side::BOTH {
            let [own, other] = [side, side.opponent()].map(|side| record.engines[side as usize]);
            let (duel, outcome) = (&mut self.duels[own][other], record.outcome_of(side));
            duel.tally.add(outcome);
            if let Some(for_white) = partner {
                duel.pairs.add(outcome, if side == Side::White { for_white.reversed() } else { for_white });
            }
            self.usage[own].faults += u64::from(outcome == Outcome::Loss && record.ending.is_fault());
        }
        for (side, ply) in record.plies_by_side() {
            self.usage[record.engines[side as usize]].add(ply);
        }
        let GameRecord { engines, outcome, ending, .. } = *record;
        let summary = Summary { engines, outcome, ending, fault: record.fault.clone(), plies: record.plies.len() };
        self.games.insert(record.number, summary);
        self.advance_test();
    }

    fn advance_test(&mut self) {
        while let Some(mut test) = self.test.filter(|test| test.decision.is_none())
            && let Some([first, second]) = self.pair(test.pairs.pairs())
        {
            test.pairs.add(first, second);
            test.decision = test.sprt.decide(&test.pairs);
            self.test = Some(test);
        }
    }

    /// A finished pair, for the engine that has White first.
    fn pair(&self, index: u64) -> Option<[Outcome; 2]> {
        Some([self.games.get(&(2 * index))?.outcome, self.games.get(&(2 * index + 1))?.outcome.reversed()])
    }

    /// The first engine's pairs after each one that it has finished.
    pub(crate) fn history(&self) -> impl Iterator<Item = Pentanomial> {
        let openers = self.games.iter().filter(|&(number, game)| number % 2 == 0 && game.engines[0] == 0);
        openers.filter_map(|(number, _)| self.pair(number / 2)).scan(
            Pentanomial::default(),
            |pairs, [first, second]| {
                pairs.add(first, second);
                Some(*pairs)
            },
        )
    }

    pub(crate) fn duel(&self, engine: usize, opponent: usize) -> Score {
        self.duels[engine][opponent]
    }

    /// An engine's score against all its opponents.
    pub(crate) fn total(&self, engine: usize) -> Score {
        self.duels[engine].iter().fold(Score::default(), |sum, duel| Score {
            tally: Tally {
                wins: sum.tally.wins + duel.tally.wins,
                draws: sum.tally.draws + duel.tally.draws,
                losses: sum.tally.losses + duel.tally.losses,
            },
            pairs: Pentanomial(std::array::from_fn(|kind| sum.pairs.0[kind] + duel.pairs.0[kind])),
        })
    }

    /// The engines by their share of the points, best first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mut engines: Vec<usize> = (0..self.usage.len()).collect();
        engines.sort_by(|&one, &other| self.total(other).tally.share().total_cmp(&self.total(one).tally.share()));
        engines
    }

    pub(crate) fn endings(&self) -> BTreeMap<Ending, u64> {
        let mut counts = BTreeMap::new();
        for game in self.games.values() {
            *counts.entry(game.ending).or_default() += 1;
        }
        counts
    }

    pub fn name(&self, engine: usize) -> &str {
        &self.plan.engines[engine].name
    }

    pub fn played(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn planned(&self) -> u64 {
        self.planned
    }

    /// Whether all games are played, or the SPRT has decided.
    pub fn is_finished(&self) -> bool {
        self.played() >= self.planned || self.test.is_some_and(|test| test.decision.is_some())
    }
}

impl Usage {
    fn add(&mut self, ply: &Ply) {
        self.moves += 1;
        self.time += ply.time;
        self.longest = self.longest.max(ply.time);
        let insight = ply.insight.searched().unwrap_or_default();
        if let Some(depth) = insight.depth {
            self.depth_sum += u64::from(depth);
            self.moves_with_depth += 1;
        }
        if let Some(nodes) = insight.nodes {
            self.nodes = self.nodes.saturating_add(nodes);
            self.time_with_nodes += ply.time;
        }
    }

    pub fn seconds_a_move(&self) -> f64 {
        self.time.as_secs_f64() / self.moves.max(1) as f64
    }

    pub fn mean_depth(&self) -> Option<f64> {
        (self.moves_with_depth > 0).then(|| self.depth_sum as f64 / self.moves_with_depth as f64)
    }

    pub fn nodes_a_second(&self) -> Option<f64> {
        (!self.time_with_nodes.is_zero()).then(|| self.nodes as f64 / self.time_with_nodes.as_secs_f64())
    }
}
