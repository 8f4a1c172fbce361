//! `damier show`, from outside.

mod common;

use common::{Run, run};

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
    for line in include_str!("data/draws.txt").lines().filter(|line| line.contains('|') && !line.starts_with('#')) {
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
