//! The flags and the set-up that the commands that search have in common.

use std::io::{self, Write};
use std::sync::Arc;

use damier_board::Variant;
use damier_engine::Config;
use damier_engine::book::Book;
use damier_engine::endgame::{MAX_PIECES, TableSource, Tablebases, UnusableFile};
use damier_engine::network::Network;

use crate::paths::{self, PathArg};

#[derive(clap::Args, Default)]
pub struct NetworkFlag {
    /// The network to search with [default: the variant's built-in one]
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    pub network: Option<PathArg>,
}

impl NetworkFlag {
    /// The default engine with this network, which must be that of `variant` if the command has one.
    pub fn config(&self, variant: Option<Variant>) -> anyhow::Result<Config> {
        let network = self.network.as_deref().map(Network::load).transpose()?.map(Arc::new);
        let config = Config { network, ..Config::default() };
        variant.map(|variant| config.check_variant(variant)).transpose()?;
        Ok(config)
    }
}

/// The files of a command that chooses moves as in a game.
#[derive(clap::Args)]
pub struct PlayerFiles {
    #[command(flatten)]
    network: NetworkFlag,
    /// Play from this opening book, where it has a move
    #[arg(long, value_name = "FILE", value_parser = paths::input())]
    book: Option<PathArg>,
}

impl PlayerFiles {
    /// The default engine with these files and the installed tables.
    pub fn config(&self, variant: Variant) -> anyhow::Result<Config> {
        let book = self.book.as_deref().map(Book::load).transpose()?;
        let config = Config { book, tables: installed_tables(), ..self.network.config(None)? };
        config.check_variant(variant)?;
        Ok(config)
    }
}

/// The built-in tables and the user's, with a warning for each file that cannot be used.
pub fn installed_tables() -> Arc<Tablebases> {
    TableSource::Installed.open(MAX_PIECES, warn_of_table)
}

#[expect(clippy::needless_pass_by_value, reason = "the signature of a listener")]
pub fn warn_of_table(file: UnusableFile) {
    let _ = writeln!(io::stderr(), "warning: {file}");
}
