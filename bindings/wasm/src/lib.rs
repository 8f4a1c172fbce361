//! The compiled part of the npm package. `lib/` wraps it, and records cross between the two as JSON.
#![cfg(target_family = "wasm")]

mod engine;
mod game;
mod hub;

use damier_api::worker;
use wasm_bindgen::prelude::*;

/// What the thread that searches provides.
#[wasm_bindgen(js_namespace = damierThread)]
extern "C" {
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    #[wasm_bindgen(js_name = isPonderHit)]
    fn is_ponder_hit() -> bool;
    fn tell(text: &str);
}

#[wasm_bindgen(js_name = addNetwork)]
pub fn add_network(file: &[u8]) -> Result<(), JsError> {
    Ok(worker::add_network(file)?)
}

#[wasm_bindgen(js_name = addTables)]
pub fn add_tables(file: Vec<u8>) -> Result<(), JsError> {
    Ok(worker::add_tables(file)?)
}
