//! `damier games`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::ScopedJoinHandle;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{FROZEN_NETWORK, Run, damier};

const HOSTILE: &str = "O'Neil; DROP <b>";
const CLUB: &str = r#"[White "O'Neil; DROP <b>"] [Black "Groot,K. de"] [Event "<i>Open</i>"] [Date "2003.05.17"] [WhiteRating "2100"]
1. 32-28 {usual} 18-23 (1... 19-23) 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26 0-2

[White "O'Neil; DROP <b>"] [Black "Zoë"] [Date "2004"] [WhiteRating "2200"]
1. 32-28 18-23 2. 37-32 23-29 0-2

[White "O'Neil; DROP <b>"] [Black "Groot, Anna"] [Date "2004"]
1. 31-27 19-23 2-0

[White "Bad"]
1. 32-23 *
"#;

struct Folder(TempDir);

impl Folder {
    fn with(text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::fs::write(folder.path("club.pdn"), text).unwrap();
        folder
    }

    fn imported() -> Self {
        let folder = Self::with(CLUB);
        assert_eq!(folder.run(&["import", "club.pdn"]).last_line(), "3 added, 0 already there, 1 bad");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = damier();
        command.current_dir(self.0.path()).env("DAMIER_DATA", self.path("data")).arg("games").args(args);
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    fn count(&self, filters: &[&str]) -> usize {
        let run = self.run(&[&["find", "--count"], filters].concat()).succeeded();
        run.last_line().strip_suffix(" games").unwrap().parse().unwrap()
    }
}

/// Short games that differ in their players and rounds.
fn many_games(rounds: std::ops::Range<u32>) -> String {
    rounds.fold(String::new(), |mut text, round| {
        let first = ["31-26", "32-28", "33-29", "34-30"][round as usize % 4];
        writeln!(text, "[White \"W{round}\"] [Round \"{round}\"] 1. {first} 17-21 1-1").unwrap();
        text
    })
}

#[test]
fn what_is_imported_is_found_and_comes_out_whole() {
    let folder = Folder::imported();
    let again = folder.run(&["import", "club.pdn"]);
    again.refused_with("club.pdn:11: game 4: ");
    assert_eq!(again.last_line(), "0 added, 3 already there, 1 bad");
    let formatted = Run::of(damier().args(["pdn", "format"]).arg(folder.path("club.pdn"))).stdout;
    assert_eq!(folder.run(&["find", "--pdn"]).succeeded().stdout, formatted[..formatted.find("[White \"Bad").unwrap()]);
    for (filters, count) in [
        (&["--player", HOSTILE][..], 3),
        (&["--black", "Kees de Groot"], 1),
        (&["--player", "zoe", "--result", "win", "--since", "2004"], 1),
        (&["--moves", "32-28 18-23", "--event", "open"], 1),
        (&["--fen", "B:W27,32-50:B1-20"], 1),
        (&["--pattern", "W32:B29:E23"], 2),
        (&["--pattern", "B19:W22:E28", "--reversed"], 2),
        (&["--shot"], 1),
        (&["--material", "1010"], 0),
        (&["--player", "'; DROP TABLE games; --"], 0),
    ] {
        assert_eq!(folder.count(filters), count, "{filters:?}");
    }
    let json = folder.run(&["find", "--json", "--sort", "-rating", "--limit", "1"]).succeeded().stdout;
    let heading: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&heading["white"], &heading["white_rating"]), (&HOSTILE.into(), &2200.into()));
}

#[test]
fn the_explorer_tallies_each_move() {
    let folder = Folder::imported();
    let table = folder.run(&["explore"]).succeeded();
    let first: Vec<_> = table.stdout.lines().nth(1).unwrap().split_whitespace().take(8).collect();
    assert_eq!((first.join(" ").as_str(), table.last_line()), ("32-28 2 0% 0 0 2 2150 2004", "3 games"));
    let json = folder.run(&["explore", "--moves", "32-28", "--black", "zoe", "--json"]).succeeded().stdout;
    let explored: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&explored["moves"][0]["pdn"], &explored["moves"][0]["score"]), (&"18-23".into(), &1.0.into()));
}

#[test]
fn a_name_of_several_players_is_said_to_be_so() {
    let folder = Folder::imported();
    let found = folder.run(&["find", "--player", "groot"]).succeeded();
    assert!(
        found.stderr.contains("fits 2 players") && found.stderr.contains("Groot, Anna (1 game)"),
        "{}",
        found.stderr
    );
    folder.run(&["remove", "--player", "groot"]).refused_with("fits 2 players");
    folder.run(&["prepare", "groot"]).refused_with("fits 2 players");
    assert_eq!(folder.run(&["alias", "Kees de Groot", "Anna Groot"]).last_line(), "Groot,K. de = Groot, Anna: 2 games");
    assert_eq!(folder.run(&["remove", "--player", "groot"]).succeeded().last_line(), "2 removed");
}

#[test]
fn nothing_is_removed_or_overwritten_unasked() {
    let folder = Folder::imported();
    folder.run(&["remove"]).refused_with("name a source or a filter");
    folder.run(&["remove", "other.pdn"]).refused_with("no game came from other.pdn");
    folder.run(&["import", "data", "--collection", "club.pdn"]).refused_with("not a database, but a PDN file");
    folder.run(&["prepare", "zoe", "--html", "data/collection.db"]).refused_with("but a database");
    folder.run(&["find", "--collection", "none.db"]).refused_with("`damier games import` makes it");
    assert_eq!(folder.count(&[]), 3);
    std::fs::remove_file(folder.path("club.pdn")).unwrap();
    assert_eq!(folder.run(&["remove", "club.pdn"]).succeeded().last_line(), "3 removed");
}

#[test]
fn a_preparation_shows_a_repeated_mistake() {
    let folder = Folder::imported();
    let prepare = ["prepare", "o'neil", "--network", FROZEN_NETWORK];
    let text = folder.run(&[&prepare[..], &["--html", "report.html"]].concat()).succeeded().stdout;
    for line in [
        "With White: 3 games, +1 =0 -2, 33%*\n  1. 32-28 18-23 2. 37-32 23-29: 2 games, +0 =0 -2, 0%*\n",
        "Where the score is worst\n  1. 32-28 18-23 2. 37-32 23-29: 2 games",
        "2. 37-32?? in 2 games.",
        "  2004: 2 games, +1 =0 -1, 50%*",
    ] {
        assert!(text.contains(line), "no {line:?} in {text}");
    }
    let page = std::fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(page.contains("O'Neil; DROP &lt;b&gt;") && page.contains("&lt;i&gt;Open") && !page.contains("<i>Open"));
    assert_eq!(page.matches("<svg").count(), 2);
    let pdn = folder.run(&[&prepare[..], &["--pdn"]].concat()).succeeded().stdout;
    let [exercise] = &damier_pdn::Reader::new(pdn.as_bytes()).collect::<Vec<_>>()[..] else { panic!("{pdn}") };
    let first = &exercise.as_ref().unwrap().record.as_ref().unwrap().main.plies[0];
    assert_eq!(first.variations().last().unwrap().plies[0].mv.to_string(), "37-32");
}

#[test]
fn the_same_import_completes_one_that_was_killed() {
    const GAMES: u32 = 40_000;
    let folder = Folder::imported();
    std::fs::write(folder.path("many.pdn"), many_games(0..GAMES)).unwrap();
    let mut before = 3;
    for milliseconds in [5, 40, 200, 700] {
        let mut child = folder.command(&["import", "many.pdn"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        child.kill().and_then(|()| child.wait()).unwrap();
        let count = folder.count(&[]);
        assert!(count >= before, "{count} after {before}");
        assert_eq!(folder.run(&["explore"]).last_line(), format!("{count} games"));
        before = count;
    }
    let (there, last) = (before as u32 - 3, folder.run(&["import", "many.pdn"]).succeeded());
    assert_eq!(last.last_line(), format!("{} added, {there} already there, 0 bad", GAMES - there));
    assert_eq!(folder.count(&["--moves", "33-29 17-21"]), GAMES as usize / 4);
}

#[test]
fn two_imports_at_once_store_each_game_once() {
    let folder = Folder::with(&many_games(0..3000));
    std::fs::write(folder.path("other.pdn"), many_games(2000..5000)).unwrap();
    let runs = std::thread::scope(|scope| {
        let folder = &folder;
        ["club.pdn", "other.pdn"]
            .map(|file| scope.spawn(move || folder.run(&["import", file])))
            .map(ScopedJoinHandle::join)
    });
    let added = runs.map(|run| run.unwrap().succeeded().stdout.split(' ').next().unwrap().parse::<usize>().unwrap());
    assert_eq!((added.iter().sum::<usize>(), folder.count(&[])), (5000, 5000));
}

#[test]
fn a_file_with_no_game_is_named_and_the_others_go_in() {
    let folder = Folder::with(&many_games(0..2));
    std::fs::write(folder.path("empty.pdn"), "").unwrap();
    folder.run(&["import", "empty.pdn", "club.pdn"]).refused_with("cannot read empty.pdn: it holds no game");
    assert_eq!(folder.count(&[]), 2);
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_keeps_what_was_acknowledged() {
    let folder = Folder::imported();
    std::fs::write(folder.path("many.pdn"), many_games(0..10_000)).unwrap();
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        r#"trap '' XFSZ; ulimit -f 1000; exec "$0" games import many.pdn"#,
        env!("CARGO_BIN_EXE_damier"),
    ]);
    let run = Run::of(limited.current_dir(folder.0.path()).env("DAMIER_DATA", folder.path("data")));
    run.refused_with("the same command will complete");
    assert_eq!((run.stdout.as_str(), folder.count(&[])), ("", 3));
    assert_eq!(folder.run(&["import", "many.pdn"]).succeeded().last_line(), "10000 added, 0 already there, 0 bad");
}
