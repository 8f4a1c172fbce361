//! A log of all that passes between the runner and the engines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// A handle to the `--log` file. The default handle writes nothing.
#[derive(Clone, Default)]
pub struct EngineLog {
    file: Option<Arc<LogFile>>,
    label: String,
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
        Ok(Self { file: Some(Arc::new(file)), label: String::new() })
    }

    /// A handle to the same file that marks its lines with `label`.
    pub fn labelled(&self, label: String) -> Self {
        Self { file: self.file.clone(), label }
    }

    /// `direction` is `>` for what the engine is sent, `<` for its answers and `!` for its other output.
    pub fn write(&self, direction: char, text: &str) {
        let Some(log) = self.file.as_deref().filter(|log| log.failure.get().is_none()) else { return };
        let written = text.lines().try_for_each(|line| {
            let entry = format!("{:.4} {} {direction} {line}\n", log.opened.elapsed().as_secs_f64(), self.label);
            (&log.file).write_all(entry.as_bytes())
        });
        if let Err(failure) = written {
            log.failure.get_or_init(|| failure);
        }
    }

    /// The error that ended the log early, if any. The match goes on without its log.
    pub fn failure(&self) -> Option<&io::Error> {
        self.file.as_ref()?.failure.get()
    }
}
