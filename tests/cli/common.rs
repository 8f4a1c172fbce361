//! Runs the binary from outside.

use std::process::Command;

/// A small network that never changes, for tests whose thresholds a new built-in network could cross.
pub const FROZEN_NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1.net");

/// The binary, kept away from the tables and games of whoever runs the tests.
pub fn damier() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_damier"));
    command.env("DAMIER_DATA", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-data"));
    command
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Bad input: status 1, with the cause on standard error.
    #[track_caller]
    pub fn refused_with(&self, cause: &str) {
        assert_eq!(self.status, Some(1), "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(cause), "no {cause:?} in {:?}", self.stderr);
    }
}

pub fn run(args: &[&str]) -> Run {
    Run::of(damier().args(args))
}

/// As [`run`], with [`FROZEN_NETWORK`] unless the arguments name a variant.
pub fn run_frozen(args: &[&str]) -> Run {
    let network = (!args.contains(&"--variant")).then_some(["--network", FROZEN_NETWORK]);
    Run::of(damier().args(args).args(network.iter().flatten()))
}
