//! The tables embedded in the binary. `cargo run -p damier-tablegen --example built_in` generates them.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use damier_system::sealed::HEADER_BYTES;

use crate::table::{Bytes, FORMAT, Table};

/// One bundle for each family: its table files, concatenated. WebAssembly embeds none, and fetches those it needs.
#[cfg(not(target_family = "wasm"))]
const BUNDLES: &[&[u8]] = &[
    include_bytes!("../data/normal.dtb"),
    include_bytes!("../data/killer.dtb"),
    include_bytes!("../data/frisian.dtb"),
    include_bytes!("../data/lidraughts.dtb"),
];
#[cfg(target_family = "wasm")]
const BUNDLES: &[&[u8]] = &[];

/// Embedded tables are trusted like the rest of the binary, so their checksums are skipped to start faster.
static TABLES: LazyLock<Mutex<Vec<Arc<Table>>>> =
    LazyLock::new(|| Mutex::new(BUNDLES.iter().filter_map(|bundle| split(bundle, Table::parse)).flatten().collect()));

pub fn tables() -> Vec<Arc<Table>> {
    TABLES.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Adds a family's bundle to the built-in tables of every later `Tablebases`. Returns false if it is damaged.
#[cfg(target_family = "wasm")]
pub fn build_in(bundle: &'static [u8]) -> bool {
    let tables = split(bundle, |bytes| Table::open(bytes).ok()).filter(|tables| !tables.is_empty());
    tables.map(|tables| TABLES.lock().unwrap_or_else(PoisonError::into_inner).extend(tables)).is_some()
}

fn split(mut bundle: &'static [u8], open: impl Fn(Bytes) -> Option<Table>) -> Option<Vec<Arc<Table>>> {
    let mut tables = Vec::new();
    while !bundle.is_empty() {
        let length = usize::try_from(FORMAT.contents_length(bundle).ok()?).ok()?;
        let (file, rest) = bundle.split_at_checked(length.checked_add(HEADER_BYTES)?)?;
        tables.push(Arc::new(open(Bytes::BuiltIn(file))?));
        bundle = rest;
    }
    Some(tables)
}
