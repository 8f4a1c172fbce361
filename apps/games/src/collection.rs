//! Opens a collection's file, and guards each change to it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::Error;
use crate::words::WordCache;

/// SQLite's `application_id`: `DamG` in ASCII.
const APPLICATION_ID: i32 = 0x4461_6d47;
/// Step N brings a file from version N to N + 1. A released step is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
/// A writer waits this long for another, which lets go after each batch of games.
const WRITER_PATIENCE: Duration = Duration::from_secs(3600);
const READER_PATIENCE: Duration = Duration::from_secs(30);

pub struct Collection {
    pub(crate) connection: Connection,
    /// The file, which each further thread of a search opens again.
    pub(crate) path: Option<PathBuf>,
    pub(crate) words: RefCell<WordCache>,
    pub(crate) threads: usize,
    pub(crate) deadline: Option<Instant>,
}

impl Collection {
    /// Opens a collection to read and search it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Err(Error::Missing);
        }
        let connection = connect_to_read(path)?;
        // An import that was killed at once leaves an empty file.
        if version(&connection)? == 0 { Self::in_memory() } else { Ok(Self::of(connection, Some(path))) }
    }

    /// Opens a collection to change it, and makes the file if there is none.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
        let mut connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(WRITER_PATIENCE)?;
        migrate(&mut connection)?;
        Ok(Self::of(connection, Some(path)))
    }

    pub fn in_memory() -> Result<Self, Error> {
        let mut connection = Connection::open_in_memory()?;
        migrate(&mut connection)?;
        Ok(Self::of(connection, None))
    }

    fn of(connection: Connection, path: Option<&Path>) -> Self {
        connection.set_prepared_statement_cache_capacity(64);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { connection, path: path.map(Path::to_owned), words: RefCell::default(), threads, deadline: None }
    }

    /// Sets the threads of a search. The default is one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
    }

    /// Makes searches fail with [`Error::TooSlow`] after this time.
    pub fn set_deadline(&mut self, deadline: Instant) {
        self.deadline = Some(deadline);
    }

    pub fn check_deadline(&self) -> Result<(), Error> {
        check_deadline(self.deadline)
    }

    pub fn count(&self) -> Result<u64, Error> {
        Ok(self.connection.query_row("SELECT count(*) FROM games", [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// Runs a long change with a write-ahead log, so that searches go on meanwhile.
    pub(crate) fn with_log<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        const CACHE_KIB: i64 = 128 << 10;
        // SQLite does not wait here if another writer is switching too. The change is safe in either mode.
        let _ = self.connection.pragma_update(None, "journal_mode", "WAL");
        self.connection.pragma_update(None, "synchronous", "FULL")?;
        self.connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        let outcome = change(self);
        if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
        self.words.take();
        // Without the log the collection is one file, which can be read where nothing can be written. The switch fails
        // while others have the file open, and is then left to a later change.
        self.connection.busy_timeout(Duration::ZERO)?;
        let _ = self.connection.pragma_update(None, "journal_mode", "DELETE");
        self.connection.busy_timeout(WRITER_PATIENCE)?;
        outcome
    }
}

pub fn check_deadline(deadline: Option<Instant>) -> Result<(), Error> {
    if deadline.is_some_and(|deadline| Instant::now() > deadline) { Err(Error::TooSlow) } else { Ok(()) }
}

pub fn connect_to_read(path: &Path) -> Result<Connection, Error> {
    // After a kill, the first reader must be allowed to roll the unfinished change back.
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(READER_PATIENCE)?;
    connection.pragma_update(None, "query_only", true)?;
    connection.pragma_update(None, "mmap_size", i64::from(i32::MAX)).map_err(foreign_if_no_database)?;
    Ok(connection)
}

fn foreign_if_no_database(error: rusqlite::Error) -> Error {
    if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) { Error::Foreign } else { error.into() }
}

/// The version of a collection, or 0 for an empty file.
fn version(connection: &Connection) -> Result<usize, Error> {
    let query = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    let found = connection.query_row(query, [], |row| <(i32, u32, u32)>::try_from(row));
    match found.map_err(foreign_if_no_database)? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version, _) if version as usize <= MIGRATIONS.len() => Ok(version as usize),
        (APPLICATION_ID, version, _) => Err(Error::TooNew(version)),
        _ => Err(Error::Foreign),
    }
}

fn migrate(connection: &mut Connection) -> Result<(), Error> {
    // Larger pages waste less at their ends, and are quicker to scan.
    const PAGE_BYTES: i64 = 16 << 10;
    if version(connection)? == MIGRATIONS.len() {
        return Ok(());
    }
    connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}
