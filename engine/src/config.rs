//! Everything that an engine is made from.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::endgame::Tablebases;
use crate::network::Network;
use crate::{Engine, EngineError};

/// The one way to set up an engine. Clones share the network and the tables.
#[derive(Clone, Debug)]
pub struct Config {
    pub threads: usize,
    /// The transposition table takes 16 bytes times 2 to this power, as Hub's `tt-size` has it.
    pub tt_size_log2: u32,
    /// Replaces the built-in network of its variant.
    pub network: Option<Arc<Network>>,
    pub tables: Arc<Tablebases>,
}

/// One thread, 64 MiB, and the built-in networks and tables.
impl Default for Config {
    fn default() -> Self {
        Self { threads: 1, tt_size_log2: 22, network: None, tables: Arc::new(Tablebases::built_in()) }
    }
}

impl Config {
    pub const THREADS: RangeInclusive<usize> = 1..=if cfg!(target_family = "wasm") { 1 } else { 256 };
    pub const TT_SIZES: RangeInclusive<u32> = 10..=if usize::BITS < 64 { 26 } else { 30 };

    /// With a transposition table that suits searches of about this many nodes, and so is quick to clear.
    pub fn sized_for(&self, nodes: u64) -> Self {
        Self { tt_size_log2: (nodes.max(1).ilog2() + 2).clamp(12, 22), ..self.clone() }
    }

    pub fn engine(&self) -> Result<Engine, EngineError> {
        Engine::new(self)
    }
}
