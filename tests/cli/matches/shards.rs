use std::fs;

use super::support::{MatchDir, mock, random_mocks};

#[test]
fn merged_shards_equal_the_whole_tournament() {
    let (dir, engines) = (MatchDir::new(), [mock("salt=1"), mock("salt=2"), mock("mode=hub1")]);
    let whole = dir.play(&engines, "--games 5 --pdn whole.pdn");
    for shard in 1..=4 {
        dir.play(&engines, &format!("--games 5 --shard {shard}/4 --pdn {shard}.pdn --concurrency 2"));
    }
    let merged = dir.play(&[], "merge 3.pdn.state 1.pdn 4.pdn 2.pdn --pdn merged.pdn");
    assert_eq!(dir.moves("merged.pdn"), dir.moves("whole.pdn"));
    for field in ["score", "pairings", "games", "endings", "finished"] {
        assert_eq!(merged[field], whole[field], "{field}");
    }
}

#[test]
fn merged_shards_reach_the_verdict_of_the_whole_sprt() {
    let (dir, engines, flags) = (MatchDir::new(), [mock("sight=1"), mock("")], "--games 60 --sprt 0,150");
    for shard in 1..=2 {
        let part = dir.play(&engines, &format!("{flags} --shard {shard}/2 --state {shard}"));
        assert_eq!(part["games"].as_array().unwrap().len(), 30);
    }
    let verdict = &dir.play(&[], "merge 1 2")["sprt"];
    assert_eq!(verdict["accepted"], "H1");
    assert_eq!(verdict, &dir.play(&engines, flags)["sprt"]);
}

#[test]
fn a_missing_doubled_mismatched_or_unfinished_shard_is_refused() {
    let dir = MatchDir::new();
    for (name, flags) in
        [("a", "1/2"), ("b", "2/2"), ("third", "2/3"), ("deep", "2/2 --depth 9"), ("long", "2/2 --games 9")]
    {
        dir.play(&random_mocks(), &format!("--games 8 --state {name} --shard {flags}"));
    }
    let bytes = fs::read(dir.path("b")).unwrap();
    dir.write("copy", &bytes);
    dir.write("cut", &bytes[..bytes.len() - 1]);
    dir.write("empty", "");
    for (parts, cause) in [
        ("a", "shard 2/2 is missing"),
        ("a b copy", "shard 2/2 is given twice: b and copy"),
        ("a third", "it is one of 3 shards, not 2 as in a"),
        ("a deep", "engine 1 limits depth is 9, not none as in a"),
        ("a long", "games is 9, not 8"),
        ("a cut", "cut is unfinished, with 3 of its 4 games"),
        ("a empty", "empty: it is empty"),
        ("a report.json", "not a damier match state file"),
        ("a b --json b", "same file"),
    ] {
        dir.run(&[], &format!("merge {parts} --pdn merged.pdn")).refused_with(cause);
        assert!(!dir.path("merged.pdn").exists());
    }
    assert!(dir.run(&[], "merge cut --partial").succeeded().stdout.contains("Games: 3 of 8"));
}

#[test]
fn a_state_file_of_version_1_still_opens() {
    let dir = MatchDir::new();
    dir.write("old", include_bytes!("version-1.state"));
    let run = dir.run(&[], "merge old --pdn old.pdn").succeeded();
    assert_eq!(run.last_line(), "+1 =0 -1 Elo +0.00 ± inf");
    assert!(dir.read("old.pdn").contains("[%emt 0:00:00]") && !dir.read("old.pdn").contains("[%emt 0."));
    assert!(dir.read("old.pdn").contains("[%seconds 0."));
    assert_eq!(dir.games("old.pdn")[0].tag("WhiteLimits"), Some("clock 40/10+0.1, 1 s a move, 500 nodes, depth 9"));
}
