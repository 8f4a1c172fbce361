//! Engines and the runner itself, killed in the middle of a match.

use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::support::{MatchDir, column, mock, random_mocks, score};
use crate::common::Run;

fn start(dir: &MatchDir, engines: &[String], flags: &str) -> Child {
    dir.command(engines, flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(name: &str, pid: &str) -> bool {
    Run::of(Command::new("sh").args(["-c", "kill -s $0 $1", name, pid])).status == Some(0)
}

/// A container may have nothing that reaps orphans, and a zombie still takes signals.
fn is_alive(pid: &str) -> bool {
    signal("0", pid) && !std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120));
        sleep(Duration::from_millis(5));
    }
}

#[test]
fn no_engine_and_no_child_of_one_is_left_behind() {
    let dir = MatchDir::new();
    let engines = [mock("pids=pids child=yes fault=crash"), mock("pids=pids child=yes")];
    assert_eq!(column(&dir.play(&engines, "--games 2 --depth 1"), "ending"), ["crash"; 2]);
    assert_eq!(dir.read("pids").lines().count(), 6);
    wait_until(|| !dir.read("pids").lines().any(is_alive));
}

#[test]
fn hung_engines_die_with_a_runner_that_is_killed() {
    for name in ["KILL", "INT", "TERM"] {
        let (dir, engine) = (MatchDir::new(), mock("pids=pids child=yes fault=hang"));
        let mut runner = start(&dir, &[engine.clone(), engine], "--depth 1 --log log");
        wait_until(|| dir.read("log").contains("go think"));
        assert_eq!(dir.read("pids").lines().filter(|pid| is_alive(pid)).count(), 4);
        signal(name, &runner.id().to_string());
        assert_eq!(runner.wait().unwrap().code(), (name != "KILL").then_some(130));
        wait_until(|| !dir.read("pids").lines().any(is_alive));
    }
}

#[test]
fn a_runner_that_is_killed_again_and_again_loses_and_doubles_no_game() {
    let (dir, flags) = (MatchDir::new(), "--games 200 --openings ballots --concurrency 2 --depth 1");
    let finished = |pdn: &str| pdn.rfind("*\n\n").map_or_else(String::new, |end| pdn[..end].to_owned());
    let mut seen = String::new();
    for name in ["KILL", "INT", "KILL", "TERM", "KILL"] {
        let mut runner = start(&dir, &random_mocks(), &format!("{flags} --pdn games.pdn --resume"));
        wait_until(|| runner.try_wait().unwrap().is_some() || dir.read("games.pdn").len() > seen.len() + 20_000);
        if runner.try_wait().unwrap().is_none() {
            signal(name, &runner.id().to_string());
        }
        runner.wait().unwrap();
        seen = finished(&dir.read("games.pdn"));
    }
    dir.play(&random_mocks(), &format!("{flags} --pdn games.pdn --resume"));
    let all = dir.read("games.pdn");
    assert!(seen.split("*\n\n").all(|game| all.contains(game)), "a game was played twice");
    dir.play(&random_mocks(), &format!("{flags} --pdn whole.pdn"));
    assert_eq!(dir.moves("games.pdn"), dir.moves("whole.pdn"));
}

#[test]
fn a_match_that_names_no_file_resumes_too_and_a_running_one_is_locked() {
    let (dir, engines) = (MatchDir::new(), [mock("fault=hang at=150"), mock("")]);
    let flags = "--depth 1 --games 12 --log log --max-moves 20 --openings start";
    let mut runner = start(&dir, &engines, flags);
    wait_until(|| dir.read("log").matches("engine1/1 > go").count() == 150);
    dir.run(&engines, &format!("{flags} --resume")).refused_with("is in use");
    runner.kill().unwrap();
    runner.wait().unwrap();
    let run = dir.run(&engines, &format!("{flags} --resume")).succeeded();
    assert!(run.stdout.contains("Resumed after 7 games") && run.stdout.contains("Games: 12\n"), "{}", run.stdout);
    assert_eq!(dir.files(), ["log"]);
}

#[test]
fn a_comment_that_is_added_while_the_match_runs_is_kept() {
    let (dir, engines) = (MatchDir::new(), [mock("fault=hang at=50"), mock("")]);
    let mut runner = start(&dir, &engines, "--depth 1 --log log --max-moves 20 --pdn games.pdn");
    wait_until(|| dir.read("log").matches("engine1/1 > go").count() == 50);
    // The third game can begin before the second is written.
    wait_until(|| dir.read("games.pdn").matches("*\n\n").count() == 2);
    let changed = format!("{}{{Mine}}\n", dir.read("games.pdn"));
    dir.write("games.pdn", &changed);
    signal("INT", &runner.id().to_string());
    assert_eq!((runner.wait().unwrap().code(), dir.read("games.pdn")), (Some(1), changed));
}

#[test]
fn a_suspended_runner_charges_no_clock() {
    let dir = MatchDir::new();
    let flags = "--games 1 --max-moves 1 --move-time 1 --log log --json report.json";
    let mut runner = start(&dir, &[mock("think=400"), mock("")], flags);
    wait_until(|| dir.read("log").contains("engine1/1 > go"));
    signal("STOP", &runner.id().to_string());
    sleep(Duration::from_millis(2200));
    signal("CONT", &runner.id().to_string());
    runner.wait().unwrap();
    assert!(dir.read("report.json").contains("\"move-limit\": 1"));
}

#[test]
fn two_thousand_games_with_engines_killed_at_random_lose_no_result() {
    let (dir, engines) = (MatchDir::new(), [mock("pids=pids salt=1"), mock("pids=pids mode=hub1")]);
    let flags =
        "--games 2000 --depth 1 --max-moves 8 --openings ballots --concurrency 2 --pdn games.pdn --json report.json";
    let (mut runner, mut killed) = (start(&dir, &engines, flags), 0);
    // Kill the oldest engine each time, at whatever point it has reached.
    while runner.try_wait().unwrap().is_none() {
        if let Some(pid) = dir.read("pids").lines().nth(killed).filter(|_| dir.path("games.pdn").exists()) {
            signal("KILL", pid);
            killed += 1;
        }
        sleep(Duration::from_millis(20));
    }
    assert!(runner.wait().unwrap().success());
    let report: Value = serde_json::from_str(&dir.read("report.json")).unwrap();
    assert_eq!(column(&report, "number"), (1..=2000).collect::<Vec<u64>>());
    assert_eq!((score(&report).iter().sum::<u64>(), dir.games("games.pdn").len()), (2000, 2000));
    assert!((1..=killed as u64).contains(&report["endings"]["crash"].as_u64().unwrap()));
}
