//! Goes through the games that a filter lets pass, on several threads.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Instant;

use rusqlite::{Connection, Row, Statement};

use super::conditions::{Conditions, list};
use super::targets::Targets;
use crate::codec::Replay;
use crate::collection::{check_deadline, connect_to_read};
use crate::facts::variant_of;
use crate::openings::{self, BLOCK_GAMES, Key};
use crate::{Collection, Error, Filter};

/// The first of the columns that a [`Collector`] asks for.
pub const FIRST_COLUMN: usize = 3;

/// Gathers what one thread finds.
pub trait Collector: Send + Sized {
    /// The columns that [`add`](Self::add) reads.
    fn columns(&self) -> &'static str;
    fn fresh(&self) -> Self;
    /// Takes a game that has passed, at the position that was looked for.
    fn add(&mut self, id: u64, at: &Replay, row: &Row) -> rusqlite::Result<()>;
    /// Takes the index's summary of a block's games instead, and returns whether that is enough.
    fn add_summary(&mut self, _summary: &str) -> bool {
        false
    }
}

struct Scan {
    select: String,
    targets: Targets,
    /// The keys of the position in the index of openings, one for each variant, if the index holds it.
    keys: Option<Vec<Key>>,
    next_block: AtomicI64,
    last_block: i64,
    deadline: Option<Instant>,
}

impl Collection {
    /// Returns a collector from each thread.
    pub(crate) fn scan<C: Collector>(&self, filter: &Filter, mut first: C) -> Result<Vec<C>, Error> {
        let (Conditions { sql, is_indexed }, targets) = (self.conditions(filter)?, Targets::of(filter));
        let moves = if targets.is_empty() { "x''" } else { "moves" };
        let last: Option<i64> = self.connection.query_row("SELECT max(id) FROM games", [], |row| row.get(0))?;
        let scan = Scan {
            select: format!("SELECT id, variant, {moves}, {} FROM games WHERE {sql}", first.columns()),
            targets,
            keys: filter.position.filter(|_| !filter.reversed).and_then(|it| openings::keys(&it, filter.variant)),
            next_block: AtomicI64::new(0),
            last_block: last.unwrap_or(0) / BLOCK_GAMES,
            deadline: self.deadline,
        };
        if is_indexed {
            scan.visit(&mut self.connection.prepare(&scan.select)?, [], &mut first)?;
            return Ok(vec![first]);
        }
        let helpers = (self.threads - 1).min(scan.last_block as usize);
        std::thread::scope(|scope| {
            let scan = &scan;
            let help = |path| {
                let collector = first.fresh();
                scope.spawn(move || scan.run(&connect_to_read(path)?, collector))
            };
            let helpers: Vec<_> = self
                .path
                .as_deref()
                .into_iter()
                .flat_map(|path| std::iter::repeat_n(path, helpers))
                .map(help)
                .collect();
            let own = scan.run(&self.connection, first);
            let theirs =
                helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            std::iter::once(own).chain(theirs).collect()
        })
    }
}

impl Scan {
    /// Takes blocks of games until none is left.
    fn run<C: Collector>(&self, connection: &Connection, mut collector: C) -> Result<C, Error> {
        let _snapshot = connection.is_autocommit().then(|| connection.unchecked_transaction()).transpose()?;
        let mut whole_block = connection.prepare(&format!("{} AND id BETWEEN ? AND ?", self.select))?;
        for block in
            std::iter::repeat_with(|| self.next_block.fetch_add(1, Relaxed)).take_while(|&it| it <= self.last_block)
        {
            match self.listed_games(connection, block, &mut collector)? {
                Some(ids) if ids.is_empty() => {}
                Some(ids) => {
                    let mut listed = connection.prepare(&format!("{} AND id IN ({})", self.select, list(&ids)))?;
                    self.visit(&mut listed, [], &mut collector)?;
                }
                None => {
                    self.visit(&mut whole_block, [block * BLOCK_GAMES, (block + 1) * BLOCK_GAMES - 1], &mut collector)?;
                }
            }
        }
        Ok(collector)
    }

    /// The only games of a block that are left to look at, if the index tells.
    fn listed_games(
        &self,
        connection: &Connection,
        block: i64,
        collector: &mut impl Collector,
    ) -> Result<Option<Vec<i64>>, Error> {
        let (Some(keys), mut ids) = (&self.keys, Vec::new()) else { return Ok(None) };
        for &key in keys {
            match openings::summary(connection, block, key)? {
                Some(summary) if collector.add_summary(&summary) => {}
                Some(_) => return Ok(None),
                None => ids.extend(openings::candidates(connection, block, key)?),
            }
        }
        Ok(Some(ids))
    }

    fn visit(
        &self,
        select: &mut Statement,
        params: impl rusqlite::Params,
        collector: &mut impl Collector,
    ) -> Result<(), Error> {
        const ROWS_PER_LOOK_AT_THE_CLOCK: u32 = 4096;
        let (mut rows, mut count) = (select.query(params)?, 0_u32);
        check_deadline(self.deadline)?;
        while let Some(row) = rows.next()? {
            let (variant, moves) = (variant_of(row.get(1)?), row.get_ref(2)?.as_blob().unwrap_or_default());
            if let Some(at) = self.targets.find(variant, moves) {
                collector.add(row.get::<_, i64>(0)? as u64, &at, row)?;
            }
            count = count.wrapping_add(1);
            if count.is_multiple_of(ROWS_PER_LOOK_AT_THE_CLOCK) {
                check_deadline(self.deadline)?;
            }
        }
        Ok(())
    }
}
