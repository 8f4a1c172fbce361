//! The settings with which a batch was played. With the seed and the variant, they determine its games.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub nodes: u64,
    /// The CRC-32 of the network's file.
    pub network: u32,
    /// The number of pieces in the largest endgame tables.
    pub table_pieces: u32,
    pub branches: u8,
}

impl Provenance {
    /// Describes each setting that differs from `wanted`, for a message to the user.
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
