//! A log of all that passes between the runner and the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// The default writes nothing.
#[derive(Clone, Default)]
pub struct Transcript {
    log: Option<(Arc<File>, Instant)>,
    speaker: String,
}

impl Transcript {
    pub fn append_to(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self { log: Some((Arc::new(file), Instant::now())), speaker: String::new() })
    }

    /// The same log, for the lines of one engine.
    pub fn of(&self, speaker: String) -> Self {
        Self { log: self.log.clone(), speaker }
    }

    /// `direction` is `>` for what the engine is sent, `<` for its answers and `!` for its other output.
    pub fn note(&self, direction: char, text: &str) {
        let Some((file, start)) = &self.log else { return };
        for line in text.lines() {
            let entry = format!("{:.4} {} {direction} {line}\n", start.elapsed().as_secs_f64(), self.speaker);
            // A full disk should cost the log, not the match.
            let _ = file.as_ref().write_all(entry.as_bytes());
        }
    }
}
