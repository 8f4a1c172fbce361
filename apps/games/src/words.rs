//! A game's tags as bytes. A text that many games repeat is kept once, in the table `words`.
//!
//! The bytes are a list of texts: the tags' names, joined by line breaks, and then each value. A text is a varint that is
//! twice a word's id plus one, or twice the length of the bytes that follow it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use damier_pdn::Tag;
use rusqlite::{Connection, OptionalExtension};
use xxhash_rust::xxh3::xxh3_64;

/// A shorter text takes no more room than a word's id.
const MIN_WORD_BYTES: usize = 4;
/// What is remembered is forgotten at this size, so that memory does not grow with a file.
const MAX_REMEMBERED_BYTES: usize = 24 << 20;
const BYTES_PER_ENTRY: usize = 64;

#[derive(Default)]
pub struct WordWriter {
    ids: HashMap<String, i64>,
    /// The hashes of the texts that have come once. Most never come again.
    seen_once: HashSet<u64>,
    bytes: usize,
}

impl WordWriter {
    pub fn encode(&mut self, connection: &Connection, tags: &[Tag]) -> rusqlite::Result<Vec<u8>> {
        let names = tags.iter().map(|tag| tag.name.as_str()).collect::<Vec<_>>().join("\n");
        let mut bytes = Vec::with_capacity(64);
        for text in std::iter::once(&names).chain(tags.iter().map(|tag| &tag.value)) {
            if let Some(id) = self.id_of(connection, text)? {
                push_varint(&mut bytes, 2 * id as u64 + 1);
            } else {
                push_varint(&mut bytes, 2 * text.len() as u64);
                bytes.extend(text.as_bytes());
            }
        }
        Ok(bytes)
    }

    fn id_of(&mut self, connection: &Connection, text: &str) -> rusqlite::Result<Option<i64>> {
        if text.len() < MIN_WORD_BYTES {
            return Ok(None);
        }
        if let Some(&id) = self.ids.get(text) {
            return Ok(Some(id));
        }
        if self.bytes > MAX_REMEMBERED_BYTES {
            *self = Self::default();
        }
        if self.seen_once.insert(xxh3_64(text.as_bytes())) {
            self.bytes += size_of::<u64>();
            return Ok(None);
        }
        let id = connection.prepare_cached("INSERT INTO words (text) VALUES (?)")?.insert([text])?;
        self.ids.insert(text.to_owned(), id);
        self.bytes += text.len() + BYTES_PER_ENTRY;
        Ok(Some(id))
    }
}

#[derive(Default)]
pub struct WordCache {
    texts: HashMap<u64, Arc<str>>,
    bytes: usize,
}

impl WordCache {
    /// Calls `visit` with each tag's name and value. Returns `None` if the bytes are damaged.
    pub fn decode(
        &mut self,
        connection: &Connection,
        mut bytes: &[u8],
        mut visit: impl FnMut(&str, &str),
    ) -> rusqlite::Result<Option<()>> {
        let Some(names) = self.take_text(connection, &mut bytes)? else { return Ok(None) };
        for name in names.lines() {
            let Some(value) = self.take_text(connection, &mut bytes)? else { return Ok(None) };
            visit(name, &value);
        }
        Ok(Some(()))
    }

    fn take_text(&mut self, connection: &Connection, bytes: &mut &[u8]) -> rusqlite::Result<Option<Arc<str>>> {
        let Some(number) = take_varint(bytes) else { return Ok(None) };
        if number % 2 == 0 {
            return Ok(bytes
                .split_off(..(number / 2) as usize)
                .and_then(|text| str::from_utf8(text).ok())
                .map(Arc::from));
        }
        if let Some(text) = self.texts.get(&number) {
            return Ok(Some(Arc::clone(text)));
        }
        if self.bytes > MAX_REMEMBERED_BYTES {
            *self = Self::default();
        }
        let mut select = connection.prepare_cached("SELECT text FROM words WHERE id = ?")?;
        let text: Option<Arc<str>> = select.query_row([(number / 2) as i64], |row| row.get(0)).optional()?;
        self.bytes += text.as_ref().map_or(0, |text| text.len() + BYTES_PER_ENTRY);
        self.texts.extend(text.clone().map(|text| (number, text)));
        Ok(text)
    }
}

fn push_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(9).position(|&byte| byte < 128)? + 1;
    Some(bytes.split_off(..length)?.iter().rfold(0, |number, &byte| number << 7 | u64::from(byte & 127)))
}
