//! How an engine is set up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use damier_engine::Config;
use damier_engine::endgame::{MAX_PIECES, Tablebases};
use damier_engine::network::Network;

use crate::Error;
use crate::error::within;

/// The `tt_size_log2` of 1 MiB.
const ONE_MIB: u32 = 16;

/// How an [`Engine`](crate::Engine) is set up. A value or a file that does not serve is refused when the engine is made.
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
    tables: Option<PathBuf>,
}

impl Options {
    /// One thread, 64 MiB, and the built-in networks and endgame tables.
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

    /// Adds the endgame tables that `damier tb build` has written to a directory. A large file is checked when it is
    /// first needed; if it is damaged, the searches after that one are refused.
    pub fn tables(self, directory: impl Into<PathBuf>) -> Self {
        Self { tables: Some(directory.into()), ..self }
    }

    pub(crate) fn config(&self) -> Result<Config, Error> {
        let mut config = Config::default();
        if let Some(threads) = self.threads {
            config.threads = within("threads", threads, &Config::THREADS)?;
        }
        if let Some(mib) = self.hash_mib {
            let most = 1 << (Config::TT_SIZES.end() - ONE_MIB);
            config.tt_size_log2 = ONE_MIB + within("the hash table's MiB", mib, &(1..=most))?.ilog2();
        }
        if let Some(file) = &self.network {
            config.network = Some(Arc::new(Network::load(file).map_err(Error::new)?));
        }
        if let Some(directory) = &self.tables {
            config.tables = Arc::new(open_tables(directory)?);
        }
        Ok(config)
    }
}

fn open_tables(directory: &Path) -> Result<Tablebases, Error> {
    directory.read_dir().map_err(|cause| Error::new(format_args!("{}: {cause}", directory.display())))?;
    let (tables, left_out) = Tablebases::open(directory, MAX_PIECES);
    left_out.first().map_or(Ok(tables), |file| Err(Error::new(file)))
}
