//! `damier show`, from outside.

use damier_board::{Position, Side, Square};
use damier_pdn::diagram::{Arrow, Colour, Diagram};
use serde_json::{Value, json};

use crate::common::{Run, damier, run};

fn show(fen: &str, moves: &str) -> Run {
    run(&["show", "--fen", fen, "--moves", moves])
}

#[track_caller]
fn assert_has_line(run: &Run, wanted: &str) {
    assert!(run.stdout.lines().any(|line| line == wanted), "no {wanted:?} in\n{}", run.stdout);
}

#[test]
fn a_position_is_drawn_in_plain_text_with_its_moves() {
    let expected = "   .   .   .   .   B        1   2   3   4   5
 .   .   .   .   .        6   7   8   9  10
   .   b   .   .   .       11  12  13  14  15
 .   .   .   .   .       16  17  18  19  20
   .   .   .   .   .       21  22  23  24  25
 .   .   .   .   .       26  27  28  29  30
   .   .   .   .   .       31  32  33  34  35
 .   .   .   .   .       36  37  38  39  40
   w   .   .   .   .       41  42  43  44  45
 W   .   .   .   .       46  47  48  49  50

FEN: W:W41,K46:BK5,12
to move: White
moves (2): 41-36 41-37
ongoing
";
    assert_eq!(show("W:WK46,41:B12,K5", "").succeeded().stdout, expected);
}

#[test]
fn the_initial_position_is_the_default() {
    assert_has_line(&run(&["show"]).succeeded(), "moves (9): 31-26 31-27 32-27 32-28 33-28 33-29 34-29 34-30 35-30");
}

#[test]
fn the_last_line_is_the_verdict() {
    for line in include_str!("../data/draws.txt").lines().filter(|line| line.contains('|') && !line.starts_with('#')) {
        let fields: Vec<_> = line.split('|').map(str::trim).collect();
        assert_eq!(show(fields[0], fields[1]).succeeded().last_line(), fields[2], "{line}");
    }
}

#[test]
fn moves_are_read_as_people_paste_them() {
    let clean = run(&["show", "--moves", "32-28 19-23 28x19 14x23"]).succeeded().stdout;
    for moves in ["32-28 19-23 28x19x23 14x23x19", "1. 32-28! 19-23\r\n2.28x19 14 x 23", "32-28, 19-23, 28:19, 14X23"] {
        assert_eq!(run(&["show", "--moves", moves]).succeeded().stdout, clean, "{moves}");
    }
}

#[test]
fn captures_with_the_same_ends_are_told_apart() {
    let run = show("W:WK48:B14,19,31,34", "").succeeded();
    assert_has_line(&run, "moves (2): 48x25x9x36 48x30x13x36");
    assert_has_line(&run, "Hub notation: 48x36x14x31x34 48x36x19x31x34");
}

#[test]
fn running_draw_counts_are_shown() {
    let run = show("W:WK47,K48:BK5", "47-42").succeeded();
    assert_has_line(&run, "25-move rule: 1 of 50 plies");
    assert_has_line(&run, "5-move rule: 1 of 10 plies");
}

#[test]
fn a_variants_verdict_is_the_last_line_too() {
    for line in include_str!("../data/verdicts-variants.txt").lines().filter(|line| !line.starts_with('#')) {
        let [variant, fen, moves, verdict] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let run = run(&["show", "--variant", variant, "--fen", fen, "--moves", moves]).succeeded();
        assert_eq!(run.last_line(), verdict, "{line}");
    }
    assert_has_line(&run(&["show", "--variant", "Frysk!"]).succeeded(), "FEN: W:W46,47,48,49,50:B1,2,3,4,5");
    assert_eq!(run(&["show", "--variant", "russian"]).status, Some(2));
}

#[test]
fn the_draw_rules_decide_whether_a_count_runs_on() {
    for (rules, runs_on) in [("fmjd", true), ("lidraughts", false)] {
        let run = run(&["show", "--fen", "W:WK47-49:BK5", "--moves", "47-41 5x46", "--draw-rules", rules]).succeeded();
        assert_eq!(run.stdout.contains("16-move rule: 2 of 32 plies"), runs_on, "{rules}");
    }
}

#[test]
fn json_is_one_line_with_all_that_the_text_has() {
    let shown = |flags: &str| {
        let run = Run::of(damier().args(["show", "--json", "--variant", "frisian"]).args(flags.split(' '))).succeeded();
        assert_eq!(run.stdout.lines().count(), 1);
        serde_json::from_str::<Value>(&run.stdout).unwrap()
    };
    let expected = json!({
        "fen": "B:WK41,50:B31:+0+141", "variant": "frisian", "turn": "black",
        "moves": [{ "hub": "31-36", "pdn": "31-36" }, { "hub": "31-37", "pdn": "31-37" }],
        "king_streaks": [{ "side": "white", "king": 41, "moves": 1 }], "draw_counts": [],
        "verdict": "ongoing", "reason": null,
    });
    assert_eq!(shown("--fen W:WK46,50:B31 --moves 46-41"), expected);
    let drawn = shown("--fen W:WK47:BK5 --moves 47-36,5-46,36-18,46-10");
    assert_eq!(drawn["draw_counts"], json!([{ "rule": "2-moves", "plies": 4, "limit": 4 }]));
    assert_eq!((&drawn["verdict"], &drawn["reason"]), (&json!("draw"), &json!("2-moves")));
}

#[test]
fn a_position_comes_from_a_game_in_its_variant() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("games.pdn");
    std::fs::write(&path, "1. 32-28 19-23 *\n\n[GameType \"97\"]\n1. 46-41 1-7 2. 41-37 *\n").unwrap();
    let shown = |flags: &[&str]| Run::of(damier().args(["show", "--pdn"]).arg(&path).args(flags)).succeeded().stdout;
    assert_eq!(shown(&[]), run(&["show", "--moves", "32-28 19-23"]).stdout);
    let second = shown(&["--game", "2", "--move", "1b", "--moves", "2-8"]);
    assert_eq!(second, run(&["show", "--variant", "frysk", "--moves", "46-41 2-8"]).stdout);
}

#[test]
fn a_picture_has_the_numbers_and_arrows_asked_for() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("board.svg");
    let fen = "W:W37:B22,32";
    let draw = |flags: &[&str]| Run::of(damier().args(["show", "--fen", fen, "--svg"]).arg(&path).args(flags));
    let position: Position = fen.parse().unwrap();
    assert_eq!(draw(&[]).succeeded().last_line(), "ongoing");
    assert_eq!(std::fs::read_to_string(&path).unwrap().trim_end(), Diagram::new(&position).to_string());

    draw(&["--numbers", "--flip", "--arrow", "37x17", "--arrow", "1-7"]).succeeded();
    let arrow = |squares| Arrow { stops: Square::parse_list(squares).unwrap(), colour: Colour::Green };
    let arrows = vec![arrow("37x28x17"), arrow("1-7")];
    let expected = Diagram { numbers: true, below: Side::Black, arrows, ..Diagram::new(&position) }.to_string();
    draw(&["--arrow", "1-51"]).refused_with("--arrow: square 51 is outside 1-50");
    assert_eq!(std::fs::read_to_string(&path).unwrap().trim_end(), expected);
}

#[test]
fn bad_input_is_refused_with_its_cause_and_place() {
    for (fen, moves, cause) in [
        ("W:W28,51:B12", "", "square 51 is outside 1-50"),
        ("W:W28:B12,28", "", "square 28 is listed twice"),
        ("W:W3:B12", "", "crowning row, on 3"),
        ("W:W31-50:B1-20", "32-28 19-23 31-26", "ply 3: 31-26 is illegal: White must capture 1 piece (28x19)"),
        ("W:W31-50:B1-20", "e2-e4", "ply 1: \"e2-e4\" is not a move"),
        ("W:WK48:B14,19,31,34", "48x36", "48x36 is ambiguous"),
    ] {
        let run = show(fen, moves);
        run.refused_with(cause);
        assert_eq!(run.stdout, "");
    }
}
