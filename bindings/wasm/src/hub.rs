//! The binary's Hub session, with a worker's messages in place of standard input and output.

use std::io::{self, Write};

use damier_engine::Signals;
use damier_play::hub::{HubEngine, Session};
use wasm_bindgen::prelude::*;

/// Sends each write as one message. The session writes a whole line at a time.
struct Messages;

impl Write for Messages {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        crate::send_output(String::from_utf8_lossy(line).trim_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn poll_flags(signals: &Signals) {
    if crate::is_stopped() {
        signals.stop();
    } else if signals.is_pondering() && crate::is_ponder_hit() {
        signals.ponder_hit();
    }
}

#[wasm_bindgen]
pub struct Hub(Session<Messages>);

#[wasm_bindgen]
impl Hub {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        Ok(Self(Session::new(HubEngine::new()?, Messages, poll_flags)))
    }

    pub fn execute(&mut self, line: &str) {
        self.0.execute(line);
    }

    pub fn files(&self) -> Vec<String> {
        crate::files_for(self.0.engine.variant, self.0.engine.rules)
    }

    #[wasm_bindgen(js_name = reopenTables)]
    pub fn reopen_tables(&mut self) {
        self.0.engine.reopen_tables();
    }
}
