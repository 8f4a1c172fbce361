//! What a match is: who plays whom from where, game by game. Runs that share a plan can be resumed and merged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits::Limits;
use crate::referee::Conditions;
use crate::shard::Shard;
use crate::stats::Sprt;

/// The most games between two engines.
pub const MAX_GAMES: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub engines: Vec<EngineConfig>,
    /// Between each two engines that meet.
    pub games: u64,
    pub gauntlet: bool,
    pub openings: String,
    pub conditions: Conditions,
    pub sprt: Option<Sprt>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    /// The name and version that the engine gives itself.
    pub identity: String,
    pub command: Vec<String>,
    pub dir: Option<String>,
    pub params: BTreeMap<String, String>,
    pub chat: Vec<String>,
    pub trust_claims: bool,
    pub limits: Limits,
}

/// One game of the schedule. Games `2n` and `2n + 1` are a pair: the same engines and opening, with the colours swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    pub number: u64,
    /// White's engine and Black's.
    pub engines: [usize; 2],
    pub opening: u64,
}

impl Plan {
    /// The engines that meet, the lower first.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// A shard's games. All pairings play an opening before the next is begun, so more games only add to the end.
    pub fn schedule(&self, shard: Shard) -> impl Iterator<Item = ScheduledGame> + Send + use<> {
        let (pairings, games) = (self.pairings(), self.games);
        let width = pairings.len() as u64;
        let pairs = shard.share_of(games.div_ceil(2) * width);
        pairs.flat_map(move |pair| {
            let (opening, [first, second]) = (pair / width, pairings[(pair % width) as usize]);
            let colourings = (0..).zip([[first, second], [second, first]]);
            let within_match = colourings.filter(move |&(leg, _)| 2 * opening + leg < games);
            within_match.map(move |(leg, engines)| ScheduledGame { number: 2 * pair + leg, engines, opening })
        })
    }

    /// The length of [`schedule`](Self::schedule).
    pub fn games_in(&self, shard: Shard) -> u64 {
        let width = self.pairings().len() as u64;
        let own = |pairs: u64| pairs.saturating_sub(u64::from(shard.index) - 1).div_ceil(shard.count.into());
        own(self.games.div_ceil(2) * width) + own(self.games / 2 * width)
    }

    /// A short name for the match, which stays when games are added.
    pub fn id(&self) -> String {
        let text = Self { games: 0, ..self.clone() }.as_stored().to_string();
        format!("{:08x}", crc32fast::hash(text.as_bytes()))
    }

    /// The first thing in which this plan, which a file holds, differs from the expected one.
    pub fn difference(&self, expected: &Self) -> Option<String> {
        let [found, wanted] = [self, expected].map(|plan| plan.conditions.variant);
        if found != wanted {
            return Some(format!("its variant is {found}, not {wanted}"));
        }
        difference("", &self.as_stored(), &expected.as_stored())
    }

    /// By way of text, which may round a decimal just as a state file does.
    fn as_stored(&self) -> Value {
        serde_json::to_string(self).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
    }
}

fn difference(place: &str, found: &Value, expected: &Value) -> Option<String> {
    match (found, expected) {
        _ if found == expected => None,
        (Value::Object(found), Value::Object(expected)) => found.keys().chain(expected.keys()).find_map(|key| {
            let [found, expected] = [found, expected].map(|fields| fields.get(key).unwrap_or(&Value::Null));
            difference(&format!("{place} {}", key.replace('_', "-")), found, expected)
        }),
        (Value::Array(found), Value::Array(expected)) if place == " engines" => {
            let mut engines = (1..).zip(found.iter().zip(expected));
            engines
                .find_map(|(number, (found, expected))| difference(&format!(" engine {number}"), found, expected))
                .or_else(|| Some(format!("it has {} engines, not {}", found.len(), expected.len())))
        }
        _ => {
            let is_time = place.ends_with("time") || place.ends_with("time-margin") || place.ends_with("increment");
            let [found, expected] = [found, expected].map(|value| match value.as_f64() {
                Some(micros) if is_time => format!("{} s", micros / 1e6),
                _ if value.is_null() => "none".to_owned(),
                _ => value.to_string(),
            });
            Some(format!("its setting for{place} is {found}, not {expected}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(engines: usize, games: u64, gauntlet: bool) -> Plan {
        let (openings, conditions) = Default::default();
        Plan { engines: vec![EngineConfig::default(); engines], games, gauntlet, openings, conditions, sprt: None }
    }

    #[test]
    fn shards_share_out_every_game_once() {
        for (plan, total) in [(plan(2, 10, false), 10), (plan(4, 5, false), 30), (plan(4, 1, true), 3)] {
            let whole: Vec<_> = plan.schedule(Shard::WHOLE).collect();
            assert_eq!(whole.len(), total);
            for count in 1..9 {
                let shards = (1..=count).map(|index| Shard { index, count });
                assert!(shards.clone().all(|shard| plan.games_in(shard) == plan.schedule(shard).count() as u64));
                let mut joined: Vec<_> = shards.flat_map(|shard| plan.schedule(shard)).collect();
                joined.sort_by_key(|scheduled| scheduled.number);
                assert_eq!(joined, whole);
            }
        }
    }
}
