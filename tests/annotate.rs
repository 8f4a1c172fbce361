//! `damier annotate`. Its report is also opened in a browser, by `browser/specs/report.spec.js`.

mod common;

use common::run;
use tempfile::TempDir;

const MISSED: &str = "[White \"<i>Ada</i>\"]\n1. 32-28 {<b>mine</b>} 18-23 2. 37-32 12-18 1-1\n";
const BAD: &str = "[White \"Bad\"]\n1. 32-28 19-23 2. 31-27 {<u>kept</u>} 0-2\n";
const PLAYED: &str = "[White \"Zoë\"]\n1. 32-28 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26 0-2\n";

fn saved(dir: &TempDir, name: &str, text: &str) -> String {
    let path = dir.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn mistakes_are_marked_and_a_bad_game_passes_through() {
    let dir = TempDir::new().unwrap();
    let games = saved(&dir, "games.pdn", &[MISSED, BAD, PLAYED, "[White \"Absent\"] *"].concat());
    let annotated = run(&["annotate", &games, "--nodes", "20000", "--threads", "3"]);
    annotated.refused_with("games.pdn:4: game 2: move 2 of White: 31-27 is illegal");
    let (missed, played) = annotated.stdout.split_once(BAD).unwrap();
    for part in ["[WhiteAccuracy \"", "{<b>mine</b>}", "37-32??", "12-18??", "Missed shot", "(2... 23-29"] {
        assert!(missed.contains(part), "no {part:?} in {missed}");
    }
    assert!(played.contains("37-32??") && !played.contains("23-29?") && !played.contains("17-22?"), "{played}");

    let counts = |path: &str| run(&["pdn", "check", path]).stdout;
    assert_eq!(counts(&saved(&dir, "annotated.pdn", &annotated.stdout)), counts(&games));
    assert_eq!(run(&["annotate", &games, "--nodes", "20000", "--threads", "1"]).stdout, annotated.stdout);
}

#[test]
fn the_report_holds_every_game_as_text() {
    let dir = TempDir::new().unwrap();
    let (games, report) = (saved(&dir, "games.pdn", &[MISSED, BAD].concat()), saved(&dir, "report.html", "old"));
    assert_eq!(run(&["annotate", &games, "--time", "0.001", "--html", &report]).status, Some(1));
    let page = std::fs::read_to_string(&report).unwrap();
    for text in ["&lt;i&gt;Ada", "&lt;b&gt;mine", "&lt;u&gt;kept", "31-27 is illegal", "Score graph"] {
        assert!(page.contains(text), "no {text:?}");
    }
    assert!(!["<i>", "<b>mine", "<u>"].iter().any(|markup| page.contains(markup)));
}

#[test]
fn a_run_that_fails_replaces_no_file() {
    let dir = TempDir::new().unwrap();
    let (games, report) = (saved(&dir, "games.pdn", PLAYED), saved(&dir, "report.html", "old"));
    run(&["annotate", &games, "--html", &games]).refused_with("would replace the games");
    run(&["annotate", &saved(&dir, "letter.txt", "Dear all"), "--html", &report]).refused_with("this is not PDN");
    run(&["annotate", &games, "--time", "3600", "--html", &format!("{report}/inside")]).refused_with("no report");
    assert_eq!([games, report].map(|path| std::fs::read_to_string(path).unwrap()), [PLAYED, "old"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_loses_no_game() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let dir = TempDir::new().unwrap();
    let games = saved(&dir, "games.pdn", &[BAD, &PLAYED.repeat(50)].concat());
    let args = ["annotate", &games, "--time", "3600", "--threads", "1"];
    let mut child = common::damier().args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "[White \"Bad\"]");
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(lines.filter(|line| line.ends_with("19x26 *")).count(), 50);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
