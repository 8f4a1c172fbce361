//! Finds the players that a name fits, and joins two spellings of one player when asked.

use std::collections::BTreeMap;
use std::fmt;

use damier_pdn::printable;
use serde::Serialize;

use crate::name::Name;
use crate::search::list;
use crate::{Collection, Error};

/// One person, with every spelling that has been joined to theirs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Player {
    pub name: String,
    pub aliases: Vec<String>,
    pub games: u64,
    #[serde(skip)]
    pub(crate) ids: Vec<i64>,
    /// Whether the name that was asked for has just the words of one of the spellings.
    #[serde(skip)]
    is_exact: bool,
}

impl Player {
    /// The name that fits this player alone.
    pub fn exact_name(&self) -> String {
        format!("={}", self.name)
    }
}

/// A name, and the several players that it fits. It prints as a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ambiguity {
    pub name: String,
    pub players: Vec<Player>,
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 30;
        writeln!(f, "\"{}\" fits {} players:", self.name, self.players.len())?;
        for Player { name, games, .. } in self.players.iter().take(LISTED) {
            writeln!(f, "  {} ({games} {})", printable(name), if *games == 1 { "game" } else { "games" })?;
        }
        if self.players.len() > LISTED {
            writeln!(f, "  and {} more", self.players.len() - LISTED)?;
        }
        let example = self.players.first().map(Player::exact_name).unwrap_or_default();
        write!(f, "Write \"{}\" for one of them, or join spellings with `damier games alias`.", printable(&example))
    }
}

impl Collection {
    /// The players that a name fits, those with the most games first. After `=`, it must have all of a player's words.
    pub fn players(&self, text: &str) -> Result<Vec<Player>, Error> {
        let mut players = Vec::new();
        for (person, is_exact) in self.persons(text)? {
            players.push(Player { is_exact, ..self.player_of(person)? });
        }
        players.retain(|player| player.games > 0);
        players.sort_by(|a, b| b.games.cmp(&a.games).then_with(|| a.name.cmp(&b.name)));
        Ok(players)
    }

    /// The one player that a name means: the only one that it fits, or else the one that has just its words.
    pub fn player(&self, text: &str) -> Result<Player, Error> {
        let mut players = self.players(text)?;
        match players.iter().position(|player| player.is_exact || players.len() == 1) {
            Some(index) => Ok(players.swap_remove(index)),
            None if players.is_empty() => Err(Error::NoPlayer(text.to_owned())),
            None => Err(Error::Ambiguous(Ambiguity { name: text.to_owned(), players })),
        }
    }

    /// The ids of all spellings of the players that a name fits.
    pub(crate) fn player_ids(&self, text: &str) -> Result<Vec<i64>, Error> {
        let spellings = self.persons(text)?.into_keys().map(|person| self.spellings(person));
        Ok(spellings.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().map(|(id, _)| id).collect())
    }

    /// The ids of the persons that a name fits, each with whether it has just the words of one of their spellings.
    fn persons(&self, text: &str) -> Result<BTreeMap<i64, bool>, Error> {
        let (only_exact, mut persons) = (text.trim_start().starts_with('='), BTreeMap::new());
        let Some(name) = Name::of(text) else { return Ok(persons) };
        for (id, person, other) in self.sharing_a_word(&name)? {
            if other == name || !only_exact && name.fits(&other) {
                *persons.entry(person.unwrap_or(id)).or_default() |= other == name;
            }
        }
        Ok(persons)
    }

    /// The id, the person and the name of each spelling that has one of a name's main words.
    pub(crate) fn sharing_a_word(&self, name: &Name) -> Result<Vec<(i64, Option<i64>, Name)>, Error> {
        let query = "SELECT id, person, key FROM name_words JOIN players ON id = player WHERE word = ?";
        let (mut select, mut found) = (self.connection.prepare_cached(query)?, Vec::new());
        for word in name.main_words() {
            for row in select.query_map([word], |row| <(i64, Option<i64>, String)>::try_from(row))? {
                found.push(row.map(|(id, person, key)| (id, person, Name::from_key(&key)))?);
            }
        }
        Ok(found)
    }

    /// A person's ids and names, their own first.
    fn spellings(&self, person: i64) -> Result<Vec<(i64, String)>, Error> {
        let query =
            "SELECT id, name FROM players WHERE id = ?1 UNION ALL SELECT id, name FROM players WHERE person = ?1";
        let mut select = self.connection.prepare_cached(query)?;
        Ok(select.query_map([person], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn player_of(&self, person: i64) -> Result<Player, Error> {
        let (ids, mut aliases): (Vec<_>, Vec<_>) = self.spellings(person)?.into_iter().unzip();
        let with = |side| format!("SELECT id FROM games WHERE {side} IN ({})", list(&ids));
        let query = format!("SELECT count(*) FROM ({} UNION {})", with("white"), with("black"));
        let games: i64 = self.connection.query_row(&query, [], |row| row.get(0))?;
        let name = aliases.drain(..aliases.len().min(1)).collect();
        Ok(Player { name, aliases, games: games as u64, ids, is_exact: false })
    }

    /// Makes `other`, with all its aliases, a spelling of the player `name`, and returns that player.
    pub fn alias(&mut self, name: &str, other: &str) -> Result<Player, Error> {
        self.with_log(|collection| {
            collection.connection.execute_batch("BEGIN IMMEDIATE")?;
            let (person, joined) = (collection.player(name)?.ids[0], collection.player(other)?.ids[0]);
            let update = "UPDATE players SET person = ?1 WHERE (id = ?2 OR person = ?2) AND id != ?1";
            collection.connection.execute(update, [person, joined])?;
            collection.connection.execute_batch("COMMIT")?;
            collection.player_of(person)
        })
    }

    /// Makes each spelling of a player a player of its own again, and returns those players.
    pub fn unalias(&mut self, name: &str) -> Result<Vec<Player>, Error> {
        let player = self.player(name)?;
        self.connection.execute("UPDATE players SET person = NULL WHERE person = ?", [player.ids[0]])?;
        player.ids.into_iter().map(|id| self.player_of(id)).collect()
    }

    /// The players that have aliases.
    pub fn aliased(&self) -> Result<Vec<Player>, Error> {
        let mut select = self.connection.prepare("SELECT DISTINCT person FROM players WHERE person IS NOT NULL")?;
        select.query_map([], |row| row.get(0))?.map(|person| self.player_of(person?)).collect()
    }
}
