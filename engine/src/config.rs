//! Everything that an engine is made from.

use std::ops::RangeInclusive;
use std::sync::Arc;

use damier_board::Variant;

use crate::book::Book;
use crate::endgame::Tablebases;
use crate::network::Network;
use crate::{Engine, EngineError};

/// A network or book that cannot be used in the variant that is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {file} is for {found} draughts, not {wanted}")]
pub struct WrongVariant {
    file: &'static str,
    found: Variant,
    wanted: Variant,
}

/// The one way to set up an [`Engine`] or a [`Player`](crate::Player). Clones share the network, book and tables.
#[derive(Clone, Debug)]
pub struct Config {
    pub threads: usize,
    /// The transposition table takes 16 bytes times 2 to this power, as with Hub's `tt-size`.
    pub tt_size_log2: u32,
    /// Replaces the built-in network of its variant.
    pub network: Option<Arc<Network>>,
    /// Replaces the built-in book.
    pub book: Option<Book>,
    pub tables: Arc<Tablebases>,
}

/// One thread, 64 MiB, and the built-in networks, book and tables.
impl Default for Config {
    fn default() -> Self {
        Self { threads: 1, tt_size_log2: 22, network: None, book: None, tables: Arc::new(Tablebases::built_in()) }
    }
}

impl Config {
    pub const THREADS: RangeInclusive<usize> = 1..=if cfg!(target_family = "wasm") { 1 } else { 256 };
    pub const TT_SIZES: RangeInclusive<u32> = 10..=if usize::BITS < 64 { 26 } else { 30 };

    /// With a transposition table that suits searches of about this many nodes, and so is quick to clear.
    pub fn sized_for(&self, nodes: u64) -> Self {
        Self { tt_size_log2: (nodes.max(1).ilog2() + 2).clamp(12, 22), ..self.clone() }
    }

    pub fn book(&self) -> Book {
        self.book.clone().unwrap_or_else(Book::built_in)
    }

    /// An error for the user's network, and one for the user's book, if it is not for `wanted`.
    pub fn variant_mismatches(&self, wanted: Variant) -> impl Iterator<Item = WrongVariant> {
        let network = self.network.iter().filter(move |it| !it.serves(wanted)).map(|it| ("network", it.variant()));
        let book = self.book.iter().filter(move |it| it.variant() != wanted).map(|it| ("book", it.variant()));
        network.chain(book).map(move |(file, found)| WrongVariant { file, found, wanted })
    }

    /// Refuses the first of the [`variant_mismatches`](Self::variant_mismatches).
    pub fn check_variant(&self, variant: Variant) -> Result<(), WrongVariant> {
        self.variant_mismatches(variant).next().map_or(Ok(()), Err)
    }

    pub fn engine(&self) -> Result<Engine, EngineError> {
        Engine::new(self)
    }
}
