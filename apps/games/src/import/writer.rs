//! Writes incoming games, or merges each into its stored copy.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use damier_pdn::Tag;
use rusqlite::{OptionalExtension, params};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::merge::merge;
use super::same_game::{Person, are_same_players, is_same_occasion, tag};
use crate::facts::{Facts, variant_number};
use crate::name::{Name, folded_words};
use crate::openings::{BLOCK_GAMES, index_block};
use crate::stored::StoredGame;
use crate::words::WordWriter;
use crate::{Collection, Error};

/// A commit writes most pages of the indexes again, so a large collection gets few of them.
const MAX_BATCH_GAMES: u64 = 4 * BLOCK_GAMES as u64;
const MAX_BATCH_BYTES: usize = 128 << 20;
/// With more stored games of the same moves than this, only those of similar players are looked at.
const MAX_TWINS: usize = 32;
/// Each cache of names is emptied at this size.
const MAX_CACHED: usize = 200_000;

pub struct Incoming {
    pub game: StoredGame,
    pub facts: Facts,
    pub source: Arc<str>,
    pub number: u64,
}

impl Incoming {
    /// About what it takes in memory.
    pub fn bytes(&self) -> usize {
        let tags = self.game.tags.iter().map(|tag| size_of::<Tag>() + tag.name.len() + tag.value.len());
        size_of::<Self>()
            + tags.sum::<usize>()
            + self.game.moves.len()
            + self.game.annotated.as_ref().map_or(0, String::len)
    }
}

pub struct Writer<'a> {
    collection: &'a Collection,
    words: WordWriter,
    by_spelling: HashMap<String, Option<Rc<Person>>>,
    by_id: HashMap<i64, Rc<Person>>,
    /// The ids of events and of sources, by their table and text.
    listed: [HashMap<String, Option<i64>>; 2],
    changed_blocks: BTreeSet<i64>,
    /// The games and bytes of the open batch.
    batch: (u64, usize),
    added: u64,
    already_there: u64,
}

impl<'a> Writer<'a> {
    pub fn new(collection: &'a Collection) -> Self {
        Self {
            collection,
            words: WordWriter::default(),
            by_spelling: HashMap::new(),
            by_id: HashMap::new(),
            listed: Default::default(),
            changed_blocks: BTreeSet::new(),
            batch: (0, 0),
            added: 0,
            already_there: 0,
        }
    }

    pub fn add(&mut self, incoming: Incoming) -> Result<(), Error> {
        if self.batch.0 == 0 {
            self.collection.connection.execute_batch("BEGIN IMMEDIATE")?;
        }
        self.batch = (self.batch.0 + 1, self.batch.1 + incoming.bytes());
        let Incoming { game, facts, source, number } = incoming;
        let line = xxh3_64_with_seed(&game.moves, variant_number(game.variant).into()) as i32;
        let (players, source) = (self.players_of(&game)?, self.source_id(&source)?);
        let last_id = if let Some((id, stored)) = self.stored_copy(&game, facts, line, &players)? {
            self.already_there += 1;
            self.merge_into(id, stored, game)?;
            let add_source =
                "INSERT OR IGNORE INTO other_sources SELECT id, ?2, ?3 FROM games WHERE id = ?1 AND source != ?2";
            self.collection.connection.prepare_cached(add_source)?.execute(params![id, source, number as i64])?;
            0
        } else {
            self.added += 1;
            self.write(None, &game, facts, (source, number as i64, line))?
        };
        // A batch ends with a block if it can, so that the block is indexed only once. Early batches are short.
        let games_so_far = self.added + self.already_there;
        let is_full = self.batch.0 >= MAX_BATCH_GAMES.min(games_so_far / 2);
        let ends_block = (last_id + 1) % BLOCK_GAMES == 0;
        if is_full && ends_block || self.batch.0 >= 2 * MAX_BATCH_GAMES || self.batch.1 >= MAX_BATCH_BYTES {
            self.commit()?;
        }
        Ok(())
    }

    /// Commits the last batch, and returns the games that were added and those that were there already.
    pub fn finish(mut self) -> Result<(u64, u64), Error> {
        if self.batch.0 > 0 {
            self.commit()?;
        }
        Ok((self.added, self.already_there))
    }

    fn commit(&mut self) -> Result<(), Error> {
        let connection = &self.collection.connection;
        std::mem::take(&mut self.changed_blocks).into_iter().try_for_each(|block| index_block(connection, block))?;
        self.batch = (0, 0);
        Ok(connection.execute_batch("COMMIT")?)
    }

    /// Writes a game as a new row, or in place of the row `id`. `origin` is its source, its number there, and its line.
    fn write(
        &mut self,
        id: Option<i64>,
        game: &StoredGame,
        facts: Facts,
        origin: (i64, i64, i32),
    ) -> Result<i64, Error> {
        let connection = &self.collection.connection;
        let [white, black] = self.players_of(game)?.map(|player| Some(player?.id));
        let (event, tags) =
            (self.event_id(tag(&game.tags, "Event").unwrap_or_default())?, self.words.encode(connection, &game.tags)?);
        let Facts { date, result, ratings: [white_rating, black_rating], plies, shot } = facts;
        let (source, number, line) = origin;
        let insert = "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let id = connection.prepare_cached(insert)?.insert(params![
            id,
            variant_number(game.variant),
            white,
            black,
            event,
            date,
            result,
            white_rating,
            black_rating,
            plies,
            shot,
            source,
            number,
            line,
            game.moves,
            tags,
            game.annotated
        ])?;
        self.changed_blocks.insert(id / BLOCK_GAMES);
        Ok(id)
    }

    /// The stored game that is this one, if there is one.
    fn stored_copy(
        &mut self,
        game: &StoredGame,
        facts: Facts,
        line: i32,
        players: &[Option<Rc<Person>>; 2],
    ) -> Result<Option<(i64, StoredGame)>, Error> {
        let (collection, mut best) = (self.collection, None);
        for (id, white, black) in self.twins(line, players[0].as_deref())? {
            let theirs = [self.player_with_id(white)?, self.player_with_id(black)?];
            if !are_same_players(players, &theirs, facts.plies) {
                continue;
            }
            let stored = collection.stored(id as u64)?;
            if stored.tags == game.tags && stored.moves == game.moves && stored.variant == game.variant {
                return Ok(Some((id, stored)));
            }
            let mut select = collection.connection.prepare_cached("SELECT date, result FROM games WHERE id = ?")?;
            let (date, result) = select.query_row([id], |row| row.try_into())?;
            if best.is_none() && is_same_occasion((game, facts), (&stored, Facts { date, result, ..facts })) {
                best = Some((id, stored));
            }
        }
        Ok(best)
    }

    /// The id and the players of the stored games that may have these moves and this player as White.
    fn twins(&self, line: i32, white: Option<&Person>) -> Result<Vec<Twin>, Error> {
        let connection = &self.collection.connection;
        let mut all = connection.prepare_cached("SELECT id, white, black FROM games WHERE line = ?")?;
        let few = all.query_map([line], |row| row.try_into())?.take(MAX_TWINS + 1).collect::<Result<Vec<_>, _>>()?;
        if few.len() <= MAX_TWINS {
            return Ok(few);
        }
        let mut ids = BTreeSet::from([white.map(|white| white.id)]);
        if let Some(white) = white {
            let similar = self.collection.sharing_a_word(&white.name)?.into_iter();
            ids.extend(similar.filter(|(_, _, name)| name.may_be(&white.name, false)).map(|(id, ..)| Some(id)));
        }
        let mut of_white =
            connection.prepare_cached("SELECT id, white, black FROM games WHERE line = ? AND white IS ?")?;
        let mut twins = Vec::new();
        for id in ids {
            twins.extend(of_white.query_map((line, id), |row| Twin::try_from(row))?.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(twins)
    }

    fn merge_into(&mut self, id: i64, stored: StoredGame, game: StoredGame) -> Result<(), Error> {
        if stored == game {
            return Ok(());
        }
        let record = |game: StoredGame| game.record().ok_or(Error::Damaged(id as u64));
        let before = record(stored)?;
        let merged = merge(before.clone(), record(game)?);
        if merged != before {
            let query = "SELECT source, number, line FROM games WHERE id = ?";
            let origin = self.collection.connection.query_row(query, [id], |row| row.try_into())?;
            let facts = Facts::of(&merged);
            self.write(Some(id), &StoredGame::of(merged), facts, origin)?;
        }
        Ok(())
    }

    fn players_of(&mut self, game: &StoredGame) -> Result<[Option<Rc<Person>>; 2], Error> {
        let mut player = |side| self.player(tag(&game.tags, side).unwrap_or_default());
        Ok([player("White")?, player("Black")?])
    }

    /// The player of this spelling, who is added if they are new.
    fn player(&mut self, spelling: &str) -> Result<Option<Rc<Person>>, Error> {
        if let Some(known) = self.by_spelling.get(spelling) {
            return Ok(known.clone());
        }
        let connection = &self.collection.connection;
        let mut id = None;
        if let Some(name) = Name::of(spelling) {
            let mut select = connection.prepare_cached("SELECT id FROM players WHERE key = ?")?;
            id = select.query_row([name.key()], |row| row.get(0)).optional()?;
            if id.is_none() {
                id = Some(
                    connection
                        .prepare_cached("INSERT INTO players (key, name) VALUES (?, ?)")?
                        .insert((name.key(), spelling))?,
                );
                let mut insert = connection.prepare_cached("INSERT OR IGNORE INTO name_words VALUES (?, ?)")?;
                name.words().iter().try_for_each(|word| insert.execute((word, id)).map(drop))?;
            }
        }
        let player = self.player_with_id(id)?;
        remember(&mut self.by_spelling, spelling.to_owned(), player.clone());
        Ok(player)
    }

    fn player_with_id(&mut self, id: Option<i64>) -> Result<Option<Rc<Person>>, Error> {
        let Some(id) = id else { return Ok(None) };
        if !self.by_id.contains_key(&id) {
            let mut select = self
                .collection
                .connection
                .prepare_cached("SELECT key, ifnull(person, id) FROM players WHERE id = ?")?;
            let (key, main_id): (String, i64) = select.query_row([id], |row| row.try_into())?;
            remember(&mut self.by_id, id, Rc::new(Person { id, main_id, name: Name::from_key(&key) }));
        }
        Ok(self.by_id.get(&id).cloned())
    }

    fn event_id(&mut self, event: &str) -> Result<Option<i64>, Error> {
        let insert = "INSERT INTO events (key) VALUES (?) ON CONFLICT DO UPDATE SET key = key RETURNING id";
        self.listed_id(0, event, insert, || folded_words(event).join(" "))
    }

    fn source_id(&mut self, source: &str) -> Result<i64, Error> {
        let insert = "INSERT INTO sources (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING id";
        Ok(self.listed_id(1, source, insert, || source.to_owned())?.unwrap_or_default())
    }

    fn listed_id(
        &mut self,
        list: usize,
        text: &str,
        insert: &str,
        key: impl FnOnce() -> String,
    ) -> Result<Option<i64>, Error> {
        if let Some(&id) = self.listed[list].get(text) {
            return Ok(id);
        }
        let add = |key| self.collection.connection.prepare_cached(insert)?.query_row([key], |row| row.get(0));
        let id = Some(key()).filter(|key| !key.is_empty()).map(add).transpose()?;
        remember(&mut self.listed[list], text.to_owned(), id);
        Ok(id)
    }
}

/// A game's id, and those of its players.
type Twin = (i64, Option<i64>, Option<i64>);

fn remember<K: std::hash::Hash + Eq, V>(cache: &mut HashMap<K, V>, key: K, value: V) {
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    cache.insert(key, value);
}
