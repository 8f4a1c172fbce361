use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use damier_pdn::{Reader, Record};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Run, damier};

/// The path of the mock engine. `cargo test --workspace` builds it; after a narrower command it is built here.
pub static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = Path::new(env!("CARGO_BIN_EXE_damier")).parent().unwrap();
    let mock = profile.join(format!("examples/mock_engine{EXE_SUFFIX}"));
    let changed = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    let sources = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tools/arena/examples/mock_engine")).unwrap();
    if sources.map(|source| changed(&source.unwrap().path())).max().flatten() <= changed(&mock) {
        return mock;
    }
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--package", "damier-arena", "--example", "mock_engine", "--message-format=json"]);
    let messages = Run::of(&mut build).succeeded().stdout;
    let executable = |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().find_map(executable).unwrap()
});

/// The spec of a mock, with its own arguments and any settings.
pub fn mock(rest: &str) -> String {
    format!("\"{}\" {rest}", MOCK.display())
}

/// A temporary working directory in which to run `damier match`.
pub struct MatchDir(TempDir);

impl MatchDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn command(&self, engines: &[String], flags: &str) -> Command {
        let mut command = damier();
        command.current_dir(self.0.path()).arg("match").args(flags.split_whitespace());
        command.args(engines.iter().flat_map(|engine| ["--engine", engine]));
        command
    }

    pub fn run(&self, engines: &[String], flags: &str) -> Run {
        Run::of(&mut self.command(engines, flags))
    }

    /// Runs a match that must succeed, and returns its JSON report.
    #[track_caller]
    pub fn play(&self, engines: &[String], flags: &str) -> Value {
        self.run(engines, &format!("{flags} --json report.json")).succeeded();
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.collect()
    }

    pub fn games(&self, name: &str) -> Vec<Record> {
        Reader::new(self.read(name).as_bytes()).map(|entry| entry.unwrap().record.unwrap()).collect()
    }

    /// The main tags and the moves of each game of a PDN file, without times and dates.
    pub fn moves(&self, name: &str) -> Vec<String> {
        let line = |record: &Record| {
            let tags = ["Round", "White", "Black", "Result", "FEN", "Termination"].map(|tag| record.tag(tag));
            format!("{tags:?} {:?}", record.game().moves())
        };
        self.games(name).iter().map(line).collect()
    }
}

/// Two mocks that play at random, with different seeds.
pub fn random_mocks() -> [String; 2] {
    [mock("name=A salt=1"), mock("name=B salt=2")]
}

/// Wins, draws and losses of the first engine.
pub fn score(report: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|kind| report["score"][kind].as_u64().unwrap())
}

/// One field of every game.
pub fn column<'a>(report: &'a Value, field: &str) -> Vec<&'a Value> {
    report["games"].as_array().unwrap().iter().map(|game| &game[field]).collect()
}
