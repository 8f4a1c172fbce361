//! A PDN file that the user names, with messages that say where its faults are.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use damier_board::Variant;
use damier_pdn::text::Encoding;
use damier_pdn::{Entry, Problem, Reader};

pub struct Source {
    pub name: String,
    reader: Reader<Box<dyn Read + Send>>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn new(path: &Path, encoding: Encoding) -> anyhow::Result<Self> {
        if path == Path::new("-") {
            let input: Box<dyn Read + Send> = Box::new(io::stdin());
            return Ok(Self { name: "standard input".to_owned(), reader: Reader::with_encoding(input, encoding) });
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, reader: Reader::with_encoding(Box::new(file), encoding) })
    }

    /// See [`Reader::assuming`].
    pub fn assuming(self, variant: Variant) -> Self {
        Self { reader: self.reader.assuming(variant), ..self }
    }

    pub fn next_entry(&mut self) -> anyhow::Result<Option<Entry>> {
        self.reader.next().transpose().with_context(|| format!("cannot read {}", self.name))
    }

    pub fn report(&self, entry: &Entry) {
        report(&self.name, entry);
    }

    pub fn describe(&self, entry: &Entry, problem: &Problem) -> String {
        describe(&self.name, entry, problem)
    }
}

/// Prints a game's warnings to standard error, and its error if it is bad.
pub fn report(file: &str, entry: &Entry) {
    let warnings = entry.warnings.iter().map(|problem| ("warning", problem));
    for (level, problem) in warnings.chain(entry.record.as_ref().err().map(|bad| ("error", &bad.problem))) {
        // A failure to print the message must not stop the processing of the games.
        let _ = writeln!(io::stderr(), "{level}: {}", describe(file, entry, problem));
    }
}

fn describe(file: &str, entry: &Entry, problem: &Problem) -> String {
    format!("{file}:{}: game {}: {}", problem.line, entry.number, problem.description())
}
