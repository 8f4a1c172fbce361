//! Repeated games and unequal conditions must not make a result look more certain than it is.

use serde_json::json;

use super::support::{MatchDir, column, mock, random_mocks, score};

#[test]
fn games_that_repeat_prove_nothing_and_end_an_sprt() {
    let (dir, engines) = (MatchDir::new(), [mock("sight=2"), mock("")]);
    let flags = "--openings start --sprt 0,10 --depth 1 --html report.html";
    let report = dir.play(&engines, flags);
    assert_eq!((&report["sprt"]["accepted"], &report["finished"]), (&json!(null), &json!(true)));
    assert_eq!([&report["sprt"]["pentanomial"], &report["score"]["pentanomial"]], [&json!([0, 0, 0, 0, 1]); 2]);
    assert_eq!(report["repeated_games"], score(&report)[0] - 2);
    assert_eq!(column(&report, "repeat")[..3], [false, false, true]);
    for text in [dir.run(&engines, flags).succeeded().stdout, dir.read("report.html")] {
        assert!(text.contains("games repeat an earlier one move for move") && text.contains("undecided"), "{text}");
    }
}

#[test]
fn a_second_round_of_the_openings_does_not_narrow_the_interval() {
    let dir = MatchDir::new();
    dir.write("few.fen", "W:W31-45:B6-20\nB:W31-45:B6-20\nW:W36-50:B1-15\nB:W36-50:B1-15\nW:W31-50:B1-20");
    let once = dir.play(&random_mocks(), "--openings few.fen --games 10");
    for shard in 1..=2 {
        dir.play(
            &random_mocks(),
            &format!("--openings few.fen --games 30 --concurrency 3 --shard {shard}/2 --state {shard}"),
        );
    }
    let thrice = dir.play(&[], "merge 2 1");
    assert_eq!((&once["repeated_games"], &thrice["repeated_games"]), (&json!(0), &json!(20)));
    assert_eq!(score(&thrice), score(&once).map(|games| 3 * games));
    for figure in ["pentanomial", "elo", "los"] {
        assert_eq!(thrice["score"][figure], once["score"][figure]);
    }
}

#[test]
fn duplicate_openings_do_not_end_an_sprt() {
    let dir = MatchDir::new();
    dir.write("doubled.fen", "W:W31-45:B6-20\n".repeat(15) + "W:W31-50:B1-20");
    let report = dir.play(&random_mocks(), "--openings doubled.fen --sprt 0,10 --max-moves 1");
    assert_eq!(report["sprt"]["pentanomial"], json!([0, 0, 2, 0, 0]));
}

#[test]
fn unequal_limits_and_times_are_noted() {
    let dir = MatchDir::new();
    for (first, flags, note) in [
        ("odds=2", "--nodes 50", "Note: unequal limits: A has 100 nodes; B has 50 nodes"),
        ("think=150", "--depth 1", "Note: unequal time: A used 0."),
        ("id=Gwd", "--move-time 1.5", "GWD reads only whole seconds in a move time, so A takes 1.5 s for 1 s"),
    ] {
        let engines = [mock(&format!("name=A {first}")), mock("name=B")];
        let run = dir.run(&engines, &format!("--games 1 --max-moves 3 {flags}")).succeeded();
        assert!(run.stdout.contains(note) && run.last_line().starts_with("+0 =1 -0"), "{}", run.stdout);
    }
    let fair = dir.run(&[mock("id=Gwd"), mock("")], "--games 1 --max-moves 1 --move-time 2").succeeded();
    assert!(!fair.stdout.contains("GWD reads") && !fair.stdout.contains("unequal limits"), "{}", fair.stdout);
}
