//! How an engine is set up.

use std::path::PathBuf;
use std::sync::Arc;

use damier_engine::Config;
use damier_engine::book::Book;
use damier_engine::endgame::{MAX_PIECES, TableSource, UnusableFile};
use damier_engine::network::Network;

use crate::Error;
use crate::error::within;

/// The `tt_size_log2` of 1 MiB.
const ONE_MIB: u32 = 16;

/// How an [`Engine`](crate::Engine) is set up. A bad value or an unusable file is refused when the engine is made.
///
/// ```
/// use damier_api::{Engine, Options};
///
/// let engine = Engine::with_options(&Options::new().threads(2).hash_mib(16))?;
/// # Ok::<(), damier_api::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    threads: Option<usize>,
    hash_mib: Option<usize>,
    network: Option<PathBuf>,
    book: Option<PathBuf>,
    tables: Option<PathBuf>,
}

impl Options {
    /// One thread, 64 MiB, and the built-in networks and endgame tables. There is no opening book.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches on this many threads, the caller's among them.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The size of the transposition table, which is rounded down to a power of two.
    pub fn hash_mib(self, mib: usize) -> Self {
        Self { hash_mib: Some(mib), ..self }
    }

    /// Evaluates with a network that `damier train` has written. The engine then serves that network's variant alone.
    pub fn network(self, file: impl Into<PathBuf>) -> Self {
        Self { network: Some(file.into()), ..self }
    }

    /// Plays from a book that `damier book build` has written: where it has a move, a search at full strength gives
    /// that one line, at depth 0. The engine then serves that book's variant alone.
    pub fn book(self, file: impl Into<PathBuf>) -> Self {
        Self { book: Some(file.into()), ..self }
    }

    /// Adds the endgame tables that `damier tb build` has written to a directory. A large file is checked when it is
    /// first needed; if it is damaged, the searches after that one are refused.
    pub fn tables(self, directory: impl Into<PathBuf>) -> Self {
        Self { tables: Some(directory.into()), ..self }
    }

    pub(crate) fn config(
        &self,
        on_damaged_table: impl Fn(UnusableFile) + Send + Sync + 'static,
    ) -> Result<Config, Error> {
        let mut config = Config::default();
        if let Some(threads) = self.threads {
            config.threads = within("threads", threads, &Config::THREADS)?;
        }
        if let Some(mib) = self.hash_mib {
            let max_mib = 1 << (Config::TT_SIZES.end() - ONE_MIB);
            config.tt_size_log2 = ONE_MIB + within("the hash table's MiB", mib, &(1..=max_mib))?.ilog2();
        }
        if let Some(file) = &self.network {
            config.network = Some(Arc::new(Network::load(file).map_err(Error::new)?));
        }
        config.book = self.book.as_deref().map(Book::load).transpose().map_err(Error::new)?;
        let source = TableSource::BuiltIn.or_directory(self.tables.as_deref()).map_err(Error::new)?;
        config.tables = source.open_strictly(MAX_PIECES, on_damaged_table).map_err(Error::new)?;
        Ok(config)
    }
}
