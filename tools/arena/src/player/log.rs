//! A log of all that passes between the runner and the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// The default writes nothing.
#[derive(Clone, Default)]
pub struct EngineLog {
    file: Option<Arc<LogFile>>,
    speaker: String,
}

struct LogFile {
    file: File,
    opened: Instant,
    failure: OnceLock<io::Error>,
}

impl EngineLog {
    pub fn append_to(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let file = LogFile { file, opened: Instant::now(), failure: OnceLock::new() };
        Ok(Self { file: Some(Arc::new(file)), speaker: String::new() })
    }

    /// The same log, for the lines of one engine.
    pub fn of(&self, speaker: String) -> Self {
        Self { file: self.file.clone(), speaker }
    }

    /// `direction` is `>` for what the engine is sent, `<` for its answers and `!` for its other output.
    pub fn note(&self, direction: char, text: &str) {
        let Some(log) = self.file.as_deref().filter(|log| log.failure.get().is_none()) else { return };
        let written = text.lines().try_for_each(|line| {
            let entry = format!("{:.4} {} {direction} {line}\n", log.opened.elapsed().as_secs_f64(), self.speaker);
            (&log.file).write_all(entry.as_bytes())
        });
        if let Err(failure) = written {
            log.failure.get_or_init(|| failure);
        }
    }

    /// Why the log has ended early. A full disk costs the log, not the match.
    pub fn failure(&self) -> Option<&io::Error> {
        self.file.as_ref()?.failure.get()
    }
}
