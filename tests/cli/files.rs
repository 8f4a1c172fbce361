//! No command destroys a file: each refuses, before any work, an output that would.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Run, damier};

const GAME: &str = "1. 32-28 19-23 *\n";

/// A directory whose files all hold [`GAME`].
struct Folder(TempDir, &'static [&'static str]);

impl Folder {
    fn with(names: &'static [&'static str]) -> Self {
        let folder = Self(TempDir::new().unwrap(), names);
        for name in names {
            fs::write(folder.path(name), GAME).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn appending(&self, name: &str) -> File {
        File::options().append(true).create(true).open(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = damier();
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    #[track_caller]
    fn refuses(&self, command: &mut Command, cause: &str) {
        let before = self.0.path().read_dir().unwrap().count();
        let run = Run::of(command);
        run.refused_with(cause);
        assert_eq!((run.stdout.as_str(), self.0.path().read_dir().unwrap().count()), ("", before));
        self.1.iter().for_each(|name| assert_eq!(fs::read_to_string(self.path(name)).unwrap(), GAME));
    }
}

#[test]
fn an_output_is_neither_an_input_nor_another_output() {
    let folder = Folder::with(&["g", "n.checkpoint", "n.loss.svg", "m.state", "1010.dtb"]);
    fs::create_dir(folder.path("sub")).unwrap();
    fs::hard_link(folder.path("g"), folder.path("linked")).unwrap();
    for line in [
        "train g --out g",
        "train n.checkpoint --out n",
        "train n.loss.svg --out n",
        "annotate g --html sub/../g",
        "annotate g --html linked",
        "selfplay --tables . --out 1010.dtb",
        "book build --games g --book ./g",
        "match --engine a --engine b --openings g --json g",
        "match --engine a --engine b --openings g --html g",
        "match --engine a --engine b --openings m.state --pdn m",
        "match --engine a --engine b --json new --html ./sub/../new",
    ] {
        folder.refuses(&mut folder.command(line), "is the same file as");
    }
}

#[test]
fn a_configuration_names_files_too() {
    let folder = Folder::with(&["g"]);
    fs::write(folder.path("match.toml"), "openings = 'g'").unwrap();
    let line = "match --engine a --engine b --config match.toml --json g";
    folder.refuses(&mut folder.command(line), "is the same file as");
}

#[test]
fn redirections_count() {
    let folder = Folder::with(&["g", "report"]);
    let input = || File::open(folder.path("g")).unwrap();
    let refuses = |command: &mut Command, cause| folder.refuses(command, cause);
    refuses(folder.command("annotate - --html g").stdin(input()), "--html g is the same file as standard input");
    refuses(folder.command("pdn format g").stdout(folder.appending("g")), "standard output is the same file as");
    refuses(folder.command("pdn format -").stdin(input()).stdout(folder.appending("g")), "as standard input");
    refuses(folder.command("annotate g --html report").stdout(folder.appending("report")), "the same file");
    refuses(folder.command("pdn format g").stdout(folder.appending("g")).stderr(folder.appending("g")), "");

    let log = || folder.appending("log");
    Run::of(folder.command("pdn check g g").stdin(input()).stdout(log()).stderr(log())).succeeded();
    assert_eq!(fs::read_to_string(folder.path("log")).unwrap(), "2 games, 4 plies, 0 bad\n");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_at_once() {
    let folder = Folder::with(&["g", "protected"]);
    let mut permissions = fs::metadata(folder.path("protected")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("protected"), permissions).unwrap();
    for (path, cause) in [
        ("protected", "it is write-protected"),
        (".", "it is a directory"),
        ("missing/report", "its directory does not exist"),
        ("missing/", "its directory does not exist"),
        ("g/report", ""),
        (&"long".repeat(100), ""),
    ] {
        for line in ["annotate g --html", "match --engine a --engine b --log"] {
            folder.refuses(&mut folder.command(&format!("{line} {path}")), &format!("{path}: {cause}"));
        }
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::with(&["g"]);
    std::os::unix::fs::symlink("g", folder.path("link")).unwrap();
    std::os::unix::fs::symlink("new", folder.path("dangling")).unwrap();
    for line in ["annotate g --html link", "match --engine a --engine b --json dangling --html new"] {
        folder.refuses(&mut folder.command(line), "is the same file as");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_later_is_reported() {
    let folder = Folder::with(&["g"]);
    let full = File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command("pdn format g").stdout(full)).refused_with("No space left");
    Run::of(&mut folder.command("annotate g --nodes 1 --html /dev/full")).refused_with("No space left");
}
