//! What a batch's games depend on, beside their seed and variant.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub nodes: u64,
    /// The CRC-32 of the network's file.
    pub network: u32,
    /// The most pieces in the endgame tables.
    pub table_pieces: u32,
    pub branches: u8,
}

impl Provenance {
    /// How these games were played, where that differs from `wanted`.
    pub fn differences(&self, wanted: &Self) -> Vec<String> {
        let number =
            |flag: &str, found: u64, wanted: u64| (found != wanted).then(|| format!("{flag} {found}, not {wanted}"));
        let tables = (self.table_pieces != wanted.table_pieces)
            .then(|| format!("--tables of {} pieces, not {}", self.table_pieces, wanted.table_pieces));
        [
            number("--nodes", self.nodes, wanted.nodes),
            number("--branches", self.branches.into(), wanted.branches.into()),
            (self.network != wanted.network).then(|| "another --network".to_owned()),
            tables,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
