use super::support::{MatchDir, column, mock, score};

/// The faulty engine loses both games at its third move, so it was restarted in between.
#[track_caller]
fn loses(fault: &str, flags: &str, ending: &str, cause: &str) {
    let dir = MatchDir::new();
    let engines = [mock(&format!("name=Bad fault={fault} at=3 {flags}")), mock("")];
    let report = dir.play(&engines, "--games 2 --nodes 1 --openings start --pdn games.pdn");
    assert_eq!((score(&report), &report["engines"][0]["faults"]), ([0, 0, 2], &2.into()));
    assert_eq!(column(&report, "plies"), [4, 5]);
    for game in dir.games("games.pdn") {
        assert_eq!(game.tag("Termination"), Some(ending));
        assert!(game.tag("Fault").unwrap().contains(cause), "{:?}", game.tag("Fault"));
    }
}

#[test]
fn a_crash_is_recorded_with_its_last_message() {
    loses("crash", "", "crash", "3 after saying \"out of <cheese>\"");
}

#[test]
fn an_illegal_move_or_none_loses() {
    loses("illegal", "", "illegal-move", "1-50 is illegal");
    loses("pass", "", "illegal-move", "no move after saying \"no idea\"");
}

#[test]
fn a_flood_loses() {
    loses("flood", "", "flood", "flooded");
    loses("endless-line", "", "flood", "flooded");
}

#[test]
fn silence_loses_on_time() {
    loses("hang", "move-time=0.1", "time-forfeit", "within 1.1 s");
}

#[test]
fn a_line_that_never_ends_loses_on_time() {
    loses("trickle", "move-time=0.1", "time-forfeit", "within 1.1 s");
}

#[test]
fn silence_loses_where_no_time_is_set() {
    let report = MatchDir::new().play(&[mock("fault=hang"), mock("")], "--games 1 --depth 1 --timeout 3");
    assert_eq!((score(&report), column(&report, "ending")[0].as_str()), ([0, 0, 1], Some("hang")));
}

#[test]
fn a_slow_engine_loses_when_its_clock_runs_out() {
    let report = MatchDir::new().play(&[mock("think=40 clock=0.1"), mock("")], "--games 1 --depth 1 --time-margin 0");
    assert_eq!((score(&report), column(&report, "ending")[0].as_str()), ([0, 0, 1], Some("time-forfeit")));
    assert!(report["engines"][0]["moves"].as_u64().unwrap() <= 2);
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let dir = MatchDir::new();
    for (engine, cause) in [
        ("no-such-engine hub".to_owned(), "engine \"no-such-engine hub\" cannot start: no-such-engine: "),
        (mock("dir=nowhere"), "there is no directory nowhere"),
        (mock("mode=broken"), "no such mode: broken"),
        (mock("param.boek=false"), "no parameter \"boek\", only book"),
        (mock("param.book=7"), "it said \"not a bool\""),
        (mock("mode=hub1 nodes=5"), "Hub 1 has no node limit"),
    ] {
        dir.run(&[mock(""), mock(""), engine], "--pdn games.pdn").refused_with(cause);
        assert_eq!(dir.files(), [""; 0]);
    }
    dir.run(&[mock("mode=idle"), mock("")], "--timeout 0.2").refused_with("no answer within 0.2 s to \"hub\"");
    dir.play(&[mock("param.boek=false hidden-params=true"), mock("")], "--games 1");
}
