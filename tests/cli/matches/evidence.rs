//! What a match may claim to have shown.

use serde_json::json;

use super::support::{Hall, column, mock, rivals, score};

#[test]
fn games_that_repeat_prove_nothing_and_end_an_sprt() {
    let (hall, engines) = (Hall::new(), [mock("sight=2"), mock("")]);
    let flags = "--openings start --sprt 0,10 --depth 1 --html report.html";
    let report = hall.play(&engines, flags);
    assert_eq!((&report["sprt"]["accepted"], &report["finished"]), (&json!(null), &json!(true)));
    assert_eq!([&report["sprt"]["pentanomial"], &report["score"]["pentanomial"]], [&json!([0, 0, 0, 0, 1]); 2]);
    assert_eq!(report["repeated_games"], score(&report)[0] - 2);
    assert_eq!(column(&report, "repeat")[..3], [false, false, true]);
    for text in [hall.run(&engines, flags).succeeded().stdout, hall.read("report.html")] {
        assert!(text.contains("games repeat an earlier one move for move") && text.contains("undecided"), "{text}");
    }
}

#[test]
fn a_second_round_of_the_openings_does_not_narrow_the_interval() {
    let hall = Hall::new();
    hall.write("few.fen", "W:W31-45:B6-20\nB:W31-45:B6-20\nW:W36-50:B1-15\nB:W36-50:B1-15\nW:W31-50:B1-20");
    let once = hall.play(&rivals(), "--openings few.fen --games 10");
    for shard in 1..=2 {
        hall.play(
            &rivals(),
            &format!("--openings few.fen --games 30 --concurrency 3 --shard {shard}/2 --state {shard}"),
        );
    }
    let thrice = hall.play(&[], "merge 2 1");
    assert_eq!((&once["repeated_games"], &thrice["repeated_games"]), (&json!(0), &json!(20)));
    assert_eq!(score(&thrice), score(&once).map(|games| 3 * games));
    for figure in ["pentanomial", "elo", "los"] {
        assert_eq!(thrice["score"][figure], once["score"][figure]);
    }
}

#[test]
fn doubles_within_a_list_do_not_end_an_sprt() {
    let hall = Hall::new();
    hall.write("doubled.fen", "W:W31-45:B6-20\n".repeat(15) + "W:W31-50:B1-20");
    let report = hall.play(&rivals(), "--openings doubled.fen --sprt 0,10 --max-moves 1");
    assert_eq!(report["sprt"]["pentanomial"], json!([0, 0, 2, 0, 0]));
}

#[test]
fn unequal_terms_are_noted() {
    let hall = Hall::new();
    for (first, flags, note) in [
        ("odds=2", "--nodes 50", "Note: unequal limits: A has 100 nodes; B has 50 nodes"),
        ("think=150", "--depth 1", "Note: unequal time: A used 0."),
        ("id=Gwd", "--move-time 1.5", "GWD reads only whole seconds in a move time, so A takes 1.5 s for 1 s"),
    ] {
        let engines = [mock(&format!("name=A {first}")), mock("name=B")];
        let run = hall.run(&engines, &format!("--games 1 --max-moves 3 {flags}")).succeeded();
        assert!(run.stdout.contains(note) && run.last_line().starts_with("+0 =1 -0"), "{}", run.stdout);
    }
    let fair = hall.run(&[mock("id=Gwd"), mock("")], "--games 1 --max-moves 1 --move-time 2").succeeded();
    assert!(!fair.stdout.contains("GWD reads") && !fair.stdout.contains("unequal limits"), "{}", fair.stdout);
}
