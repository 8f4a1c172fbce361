//! A filter's conditions on headings, as SQL. Only numbers go into its text: a name is first turned into ids.

use std::path::{MAIN_SEPARATOR, Path};

use damier_board::Side;
use damier_pdn::GameResult;

use crate::facts::{result_number, variant_number};
use crate::name::folded_words;
use crate::{Collection, Error, Filter, Period, WantedResult};

/// With more players than this, a pass over all games is quicker than the indexes.
const MAX_INDEXED_PLAYERS: usize = 200;

pub struct Conditions {
    pub sql: String,
    /// Whether the indexes of players lead to the games.
    pub is_indexed: bool,
}

pub fn list(ids: &[i64]) -> String {
    ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
}

impl Collection {
    pub(crate) fn conditions(&self, filter: &Filter) -> Result<Conditions, Error> {
        let (players, is_indexed) = self.player_conditions(filter)?;
        let mut all = vec![players];
        if let Some(event) = &filter.event {
            all.push(format!("event IN ({})", list(&self.event_ids(event)?)));
        }
        if !filter.sources.is_empty() {
            let ids = list(&self.source_ids(&filter.sources)?);
            all.push(format!("source IN ({ids}) OR id IN (SELECT game FROM other_sources WHERE source IN ({ids}))"));
        }
        // A game that is dated only by its year or month counts if any of that time does.
        let last_day = |date| format!("{date} + iif({date} % 10000 = 0, 9999, iif({date} % 100 = 0, 99, 0))");
        all.extend(filter.since.map(|Period(since)| format!("{} >= {since}", last_day("date".to_owned()))));
        all.extend(filter.until.map(|Period(until)| format!("date > 0 AND date <= {}", last_day(until.to_string()))));
        if filter.min_rating.or(filter.max_rating).is_some() {
            let (min, max) = (filter.min_rating.unwrap_or(1).max(1), filter.max_rating.unwrap_or(u32::MAX));
            all.extend(["white", "black"].map(|side| format!("{side}_rating BETWEEN {min} AND {max}")));
        }
        all.extend(filter.min_moves.map(|moves| format!("(plies + 1) / 2 >= {moves}")));
        all.extend(filter.max_moves.map(|moves| format!("(plies + 1) / 2 <= {moves}")));
        all.extend(filter.variant.map(|variant| format!("variant = {}", variant_number(variant))));
        all.extend(filter.shot.then(|| "shot IS NOT NULL".to_owned()));
        if let Some(WantedResult::Exactly(result)) = filter.result {
            all.push(format!("result = {}", result_number(result)));
        }
        Ok(Conditions { sql: format!("({})", all.join(") AND (")), is_indexed })
    }

    /// The conditions on who played, and on who won where that goes by the player.
    fn player_conditions(&self, filter: &Filter) -> Result<(String, bool), Error> {
        let ids = |name: &Option<String>| name.as_deref().map(|name| self.player_ids(name)).transpose();
        let (player, opponent, sides) =
            (ids(&filter.player)?, ids(&filter.opponent)?, [ids(&filter.white)?, ids(&filter.black)?]);
        let is_indexed = [&player, &opponent, &sides[0], &sides[1]]
            .into_iter()
            .flatten()
            .any(|ids| ids.len() <= MAX_INDEXED_PLAYERS);
        // A `+` keeps SQLite from using the column's index.
        let is = |side: Side, ids: &Option<Vec<i64>>| {
            ids.as_ref().map(|ids| format!("{}{side} IN ({})", if is_indexed { "" } else { "+" }, list(ids)))
        };
        let own_sides = match (&player, &sides) {
            (None, [Some(_), _]) => &[Side::White][..],
            (None, [None, Some(_)]) => &[Side::Black],
            (None, _)
                if opponent.is_none() && matches!(filter.result, Some(WantedResult::Win | WantedResult::Loss)) =>
            {
                return Err(Error::ResultOfNobody);
            }
            _ => &Side::BOTH,
        };
        let as_side = |&side: &Side| {
            let winner = match filter.result {
                Some(WantedResult::Win) => Some(side),
                Some(WantedResult::Loss) => Some(side.opponent()),
                _ => None,
            };
            let result = winner.map(|winner| format!("result = {}", result_number(GameResult::Win(winner))));
            let parts = [
                is(side, &player),
                is(side.opponent(), &opponent),
                result,
                is(Side::White, &sides[0]),
                is(Side::Black, &sides[1]),
            ];
            Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" AND ")).filter(|all| !all.is_empty())
        };
        let either: Option<Vec<_>> = own_sides.iter().map(as_side).collect();
        Ok((either.map_or_else(|| "true".to_owned(), |either| either.join(" OR ")), is_indexed))
    }

    fn event_ids(&self, text: &str) -> Result<Vec<i64>, Error> {
        let words = folded_words(text);
        let has_words = |key: &str| !words.is_empty() && words.iter().all(|word| key.contains(word));
        self.ids_where("SELECT id, key FROM events", has_words)
    }

    /// A source is named by its path, by a folder or archive that it is in, or by its file name alone.
    pub(crate) fn source_ids(&self, sources: &[String]) -> Result<Vec<i64>, Error> {
        let mut ids = Vec::new();
        for source in sources {
            let path = crate::import::source_name(Path::new(source));
            let is_inside = |name: &str, outer: &str| {
                name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', MAIN_SEPARATOR]))
            };
            let mut found =
                self.ids_where("SELECT id, name FROM sources", |name| is_inside(name, &path) || name == source)?;
            if found.is_empty() {
                found = self.ids_where("SELECT id, name FROM sources", |name| Path::new(name).ends_with(source))?;
            }
            if found.is_empty() {
                return Err(Error::NoSource(source.clone()));
            }
            ids.extend(found);
        }
        Ok(ids)
    }

    fn ids_where(&self, query: &str, passes: impl Fn(&str) -> bool) -> Result<Vec<i64>, Error> {
        let (mut select, mut ids) = (self.connection.prepare(query)?, Vec::new());
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            if passes(row.get_ref(1)?.as_str().unwrap_or_default()) {
                ids.push(row.get(0)?);
            }
        }
        Ok(ids)
    }
}
