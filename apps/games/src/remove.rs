//! Takes games out of a collection.

use std::collections::BTreeSet;

use crate::openings::{BLOCK_GAMES, index_block};
use crate::search::list;
use crate::{Collection, Error, Filter, Order};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Removed {
    pub games: u64,
    /// The games of the filter's sources that stay, since they came from another source too.
    pub kept: u64,
}

impl Collection {
    /// Removes all the games that a filter lets pass, or none if that fails. A name that fits several players is refused.
    pub fn remove(&mut self, filter: &Filter) -> Result<Removed, Error> {
        self.with_log(|collection| {
            let connection = &collection.connection;
            connection.execute_batch("BEGIN IMMEDIATE")?;
            if let Some(ambiguity) = collection.ambiguities(filter)?.into_iter().next() {
                return Err(Error::Ambiguous(ambiguity));
            }
            let sources = list(&collection.source_ids(&filter.sources)?);
            let (mut removed, mut blocks) = (Removed::default(), BTreeSet::new());
            for found in collection.find(filter, Order::default())? {
                let id = found.id as i64;
                if !filter.sources.is_empty() && collection.unlink(id, &sources)? {
                    removed.kept += 1;
                    continue;
                }
                connection.prepare_cached("DELETE FROM games WHERE id = ?")?.execute([id])?;
                connection.prepare_cached("DELETE FROM other_sources WHERE game = ?")?.execute([id])?;
                removed.games += 1;
                blocks.insert(id / BLOCK_GAMES);
            }
            blocks.into_iter().try_for_each(|block| index_block(connection, block))?;
            connection.execute_batch("COMMIT")?;
            Ok(removed)
        })
    }

    /// Takes these sources from a game, and returns whether it has another.
    fn unlink(&self, id: i64, sources: &str) -> rusqlite::Result<bool> {
        let run = |statement: &str| self.connection.prepare_cached(statement)?.execute([id]);
        run(&format!("DELETE FROM other_sources WHERE game = ? AND source IN ({sources})"))?;
        run(&format!(
            "UPDATE games SET source = other.source, number = other.number
             FROM (SELECT * FROM other_sources WHERE game = ?1 LIMIT 1) AS other WHERE id = ?1 AND games.source IN ({sources})"
        ))?;
        run("DELETE FROM other_sources WHERE game = ?1 AND source = (SELECT source FROM games WHERE id = ?1)")?;
        self.connection
            .prepare_cached(&format!("SELECT 1 FROM games WHERE id = ? AND source NOT IN ({sources})"))?
            .exists([id])
    }
}
