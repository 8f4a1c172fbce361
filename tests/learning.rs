//! `damier selfplay`, `train`, `train loop` and `tune`.

mod common;

use std::path::Path;

use common::{Run, damier};
use damier_engine::network::Network;

fn run_in(dir: &Path, command: &str) -> Run {
    Run::of(damier().current_dir(dir).args(command.split(' ')))
}

#[test]
fn games_become_a_network_that_plays() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command| run_in(dir.path(), command).succeeded();
    assert!(run("selfplay --out a.games --games 60 --nodes 20").last_line().starts_with("60 games, "));
    assert_eq!(run("selfplay --out a.games --games 60 --nodes 20").last_line(), "0 games, 0 decided, 0 positions");
    let trained = run("train a.games --out a.net --width 128 --epochs 2");
    assert!(trained.stdout.contains("epoch 2: loss ") && trained.last_line().starts_with("wrote a.net from "));
    assert!(std::fs::read_to_string(dir.path().join("a.net.loss.svg")).unwrap().contains("<polyline"));
    assert!(run("selfplay --out b.games --games 2 --nodes 20 --network a.net").last_line().starts_with("2 games, "));
}

#[test]
fn the_loop_learns_from_nothing_and_resumes() {
    let dir = tempfile::tempdir().unwrap();
    let course = "train loop --dir run --games 300 --nodes 20 --width 128 --epochs 20 --test-pairs 40 --test-nodes 100";
    let first = run_in(dir.path(), &format!("{course} --generations 1")).succeeded();
    assert!(first.stdout.starts_with("generation 1: ") && first.stdout.contains(", promoted"), "{}", first.stdout);
    let read = |name: &str| std::fs::read(dir.path().join("run").join(name)).unwrap();
    assert_eq!(read("best.net"), read("generation-001.net"));
    let second = run_in(dir.path(), &format!("{course} --generations 2")).succeeded();
    assert!(second.stdout.starts_with("generation 2: "), "{}", second.stdout);
}

#[test]
fn tuning_moves_the_chosen_constants_and_resumes() {
    let dir = tempfile::tempdir().unwrap();
    let tune = |pairs| {
        let command = format!("tune --state s --nodes 200 --only reduction_base --rate 1 --threads 1 --pairs {pairs}");
        run_in(dir.path(), &command).succeeded().stdout
    };
    let runs = [tune(5), tune(5), tune(10), tune(15)];
    assert_eq!(runs[0], runs[1]);
    assert!(runs[3].starts_with("reduction_base = ") && runs[3].ends_with(")\n15 pairs\n"), "{}", runs[3]);
    assert!(runs.iter().any(|run| run.lines().next() != runs[0].lines().next()), "{runs:?}");
}

#[test]
fn a_network_gains_stages_and_keeps_them() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command| run_in(dir.path(), command).succeeded();
    run("selfplay --out games --games 60 --nodes 20");
    run("train games --out plain --width 128 --epochs 1");
    run("train games --out staged --width 128 --epochs 1 --from plain --staged");
    run("train games --out later --width 128 --epochs 1 --from staged");
    let is_staged = |name| Network::load(&dir.path().join(name)).unwrap().weights().staged;
    assert_eq!(["plain", "staged", "later"].map(is_staged), [false, true, true]);
}

#[test]
fn a_loop_and_a_tuning_of_format_1_go_on_where_they_stood() {
    let dir = tempfile::tempdir().unwrap();
    let stored = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let files = [("format-1.loop", "loop.state"), ("format-1.net", "generation-001.net"), ("format-1.tuning", "spsa")];
    for (name, copy) in files {
        std::fs::copy(stored(name), dir.path().join(copy)).unwrap();
    }
    assert!(!run_in(dir.path(), "train loop --dir . --generations 1").succeeded().stdout.contains("generation 1"));
    assert_eq!(std::fs::read(dir.path().join("best.net")).unwrap(), std::fs::read(stored("format-1.net")).unwrap());
    let tuned = run_in(dir.path(), "tune --state spsa --only reduction_base --pairs 10").succeeded().stdout;
    assert!(tuned.starts_with("reduction_base = 14.6 ") && tuned.ends_with("10 pairs\n"), "{tuned}");
}

#[test]
fn bad_input_names_its_cause() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("notes"), "1. 32-28").unwrap();
    std::fs::write(dir.path().join("empty"), "").unwrap();
    for (command, cause) in [
        ("train missing --out n", "missing: "),
        ("train notes --out n", "notes: at byte 0: not a damier training data file"),
        ("train empty --out n", "0 positions"),
        ("train empty --out n --width 200", "multiple of 128"),
        ("selfplay --out notes", "not a damier training data file"),
        ("selfplay --out g --network notes", "notes: not a damier network file"),
        ("selfplay --out g --tables nowhere", "nowhere: no such directory"),
        ("tune --state s --only speed", "no constant named speed"),
        ("tune --state notes", "notes: not a damier tuning state file"),
    ] {
        run_in(dir.path(), command).refused_with(cause);
    }
    assert_eq!(std::fs::read_to_string(dir.path().join("notes")).unwrap(), "1. 32-28");
    assert_eq!(run_in(dir.path(), "selfplay --out g --shard 3/2").status, Some(2));
}
