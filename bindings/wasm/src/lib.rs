//! The compiled part of the npm package. The JavaScript in `lib/` wraps it, and the two exchange records as JSON.
#![cfg(target_family = "wasm")]

mod engine;
mod game;
mod hub;

use std::io::Read;

use damier_api::Variant;
use damier_api::board::Rules;
use damier_engine::network::Network;
use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// The callbacks that the search worker, `lib/thread.js`, provides.
#[wasm_bindgen(js_namespace = damierThread)]
extern "C" {
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    #[wasm_bindgen(js_name = isPonderHit)]
    fn is_ponder_hit() -> bool;
    #[wasm_bindgen(js_name = sendOutput)]
    fn send_output(text: &str);
}

#[wasm_bindgen(js_name = addNetwork)]
pub fn add_network(packed: &[u8]) -> Result<(), JsError> {
    Network::from_bytes(&unpack(packed)?)?.build_in();
    Ok(())
}

#[wasm_bindgen(js_name = addTables)]
pub fn add_tables(packed: &[u8]) -> Result<(), JsError> {
    let is_valid = damier_engine::endgame::build_in(unpack(packed)?.leak());
    if is_valid { Ok(()) } else { Err(JsError::new("the tables are damaged")) }
}

/// The file names of the network and the tables that a game needs. Not every variant has tables.
fn files_for(variant: Variant, rules: Rules) -> Vec<String> {
    let variant = variant.plays_like();
    let for_draw_rules = variant.has_fmjd_counts().then(|| format!("{}.dtb", rules.draw_rules()));
    [format!("{variant}.net"), format!("{variant}.dtb")].into_iter().chain(for_draw_rules).collect()
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    const MEMORY_LIMIT_KIB: u32 = 8 << 10;
    let mut file = Vec::new();
    let read =
        LzmaReader::new_mem_limit(packed, MEMORY_LIMIT_KIB, None).and_then(|mut from| from.read_to_end(&mut file));
    read.map_err(|cause| JsError::new(&format!("a file of the package is damaged: {cause}")))?;
    Ok(file)
}
