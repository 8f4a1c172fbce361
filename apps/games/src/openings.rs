//! The index of opening positions.
//!
//! Games are indexed in blocks, and a block's index is made afresh whenever one of its games changes. A position that
//! many games of the block have gets a summary in `popular`. Any other lists its games in `postings`.
//!
//! Whether a position is indexed depends on its pieces and not on its move number, so the index also has the games
//! that reach it late.

use damier_board::{Position, Variant};
use rusqlite::{Connection, OptionalExtension};
use xxhash_rust::xxh3::xxh3_64;

use crate::board::{Board, Squares, turned};
use crate::codec::{Replay, Step};
use crate::explore::{Sighting, Tallies};
use crate::facts::{variant_number, variant_of};

// These constants are part of the file's format.
pub const BLOCK_GAMES: i64 = 1 << 14;
const BUCKETS: i64 = 256;
const POPULAR_GAMES: usize = 48;
/// A man's step uses up one tempo of its home rows, and a capture a few. This covers the first 10 plies of nearly
/// every game.
const MAX_TEMPI_USED: u32 = 15;

/// The hash of a position and its variant. Its top byte is the bucket, and a posting has its next 16 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    fn of(board: &Board, variant: Variant) -> Self {
        let mut bytes = [board.turn as u8 + 2 * variant_number(variant) as u8; 25];
        let sets = [board.white, board.black, board.kings].map(u64::to_le_bytes);
        bytes[1..].copy_from_slice(sets.as_flattened());
        Self(xxh3_64(&bytes))
    }

    fn bucket(self, block: i64) -> i64 {
        block * BUCKETS + (self.0 >> 56) as i64
    }

    fn check(self) -> [u8; 2] {
        ((self.0 >> 40) as u16).to_le_bytes()
    }
}

/// The steps that both sides can make before all their men have left their four home rows.
fn home_tempi(Board { white, black, kings, .. }: &Board) -> u32 {
    const HOME: Squares = (1 << 20) - 1;
    // Black's home rows go in the low bits and White's above them, so that one count serves both.
    let men = black & !kings & HOME | (turned(white & !kings) & HOME) << 32;
    [5, 10, 15, 20].into_iter().map(|squares| (men & (((1 << squares) - 1) * (1 + (1 << 32)))).count_ones()).sum()
}

fn min_home_tempi(variant: Variant) -> u32 {
    home_tempi(&Replay::new(variant, &[]).board) - MAX_TEMPI_USED
}

/// The position's keys in one variant or in all, if it is indexed in each.
pub fn keys(position: &Position, variant: Option<Variant>) -> Option<Vec<Key>> {
    let (board, variants) = (Board::of(position), variant.as_ref().map_or(Variant::ALL, std::slice::from_ref));
    variants.iter().map(|&it| (home_tempi(&board) >= min_home_tempi(it)).then(|| Key::of(&board, it))).collect()
}

/// The tallies of a position that is popular in a block, as JSON.
pub fn summary(connection: &Connection, block: i64, key: Key) -> rusqlite::Result<Option<String>> {
    let mut select = connection.prepare_cached("SELECT moves FROM popular WHERE block = ? AND position = ?")?;
    select.query_row([block, key.0 as i64], |row| row.get(0)).optional()
}

/// The games of a block that have a position which is not popular there, and rarely one that has not.
pub fn candidates(connection: &Connection, block: i64, key: Key) -> rusqlite::Result<Vec<i64>> {
    let read = |row: &rusqlite::Row| {
        let (postings, _) = row.get_ref(0)?.as_blob().unwrap_or_default().as_chunks::<4>();
        let wanted = postings.iter().filter(|posting| posting[..2] == key.check());
        Ok(wanted.map(|&[.., low, high]| block * BLOCK_GAMES + i64::from(u16::from_le_bytes([low, high]))).collect())
    };
    let mut select = connection.prepare_cached("SELECT games FROM postings WHERE bucket = ?")?;
    Ok(select.query_row([key.bucket(block)], read).optional()?.unwrap_or_default())
}

/// An indexed position in a game.
struct Occurrence {
    key: Key,
    /// The game's place in the list of the block's games.
    game: u16,
    ply: u32,
    mover: damier_board::Side,
    next: Option<Step>,
}

/// Makes a block's index afresh.
pub fn index_block(connection: &Connection, block: i64) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM popular WHERE block = ?", [block])?;
    connection
        .execute("DELETE FROM postings WHERE bucket BETWEEN ? AND ?", [block * BUCKETS, (block + 1) * BUCKETS - 1])?;
    let (games, mut occurrences) = read_block(connection, block)?;
    occurrences.sort_unstable_by_key(|it| (it.key, it.game, it.ply));
    occurrences.dedup_by_key(|it| (it.key, it.game));
    for bucket in occurrences.chunk_by(|a, b| a.key.bucket(0) == b.key.bucket(0)) {
        let mut postings = Vec::new();
        for same in bucket.chunk_by(|a, b| a.key == b.key) {
            if same.len() < POPULAR_GAMES {
                let offset =
                    |it: &Occurrence| ((games[usize::from(it.game)].id as i64 % BLOCK_GAMES) as u16).to_le_bytes();
                postings.extend(same.iter().flat_map(|it| [it.key.check(), offset(it)]).flatten());
                continue;
            }
            let mut tallies = Tallies::new();
            for it in same {
                tallies.entry(it.next).or_default().add(&games[usize::from(it.game)], it.mover, it.ply);
            }
            let summary = serde_json::to_string(&Vec::from_iter(tallies)).unwrap_or_default();
            connection.prepare_cached("INSERT INTO popular VALUES (?, ?, ?)")?.execute((
                block,
                same[0].key.0 as i64,
                summary,
            ))?;
        }
        connection
            .prepare_cached("INSERT INTO postings VALUES (?, ?)")?
            .execute((bucket[0].key.bucket(block), postings))?;
    }
    Ok(())
}

fn read_block(connection: &Connection, block: i64) -> rusqlite::Result<(Vec<Sighting>, Vec<Occurrence>)> {
    let query =
        "SELECT id, variant, moves, date, result, white_rating, black_rating FROM games WHERE id BETWEEN ? AND ?";
    let mut select = connection.prepare_cached(query)?;
    let mut rows = select.query([block * BLOCK_GAMES, (block + 1) * BLOCK_GAMES - 1])?;
    let (mut games, mut occurrences) = (Vec::new(), Vec::new());
    while let Some(row) = rows.next()? {
        let (variant, game) = (variant_of(row.get(1)?), games.len() as u16);
        let (id, ratings) = (row.get::<_, i64>(0)? as u64, [row.get(5)?, row.get(6)?]);
        games.push(Sighting { id, date: row.get(3)?, result: row.get(4)?, ratings });
        let min_tempi = min_home_tempi(variant);
        let mut rest = Some(Replay::new(variant, row.get_ref(2)?.as_blob().unwrap_or_default()));
        // No man has more than four tempi.
        while let Some(mut at) = rest.and_then(|rest| rest.find(min_tempi / 4, |at| home_tempi(&at.board) >= min_tempi))
        {
            let key = Key::of(&at.board, variant);
            occurrences.push(Occurrence { key, game, ply: at.ply, mover: at.board.turn, next: at.next_step() });
            rest = at.advance().then_some(at);
        }
    }
    Ok((games, occurrences))
}
