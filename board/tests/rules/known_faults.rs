//! Bugs that users of other draughts programs have met.

use damier_board::{FenError, Game, MoveError, Position, SetupError, Side, Square, Verdict};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn fen_after(fen: &str, mv: &str) -> String {
    let position = position(fen);
    position.play(position.parse_move(mv).unwrap()).unwrap().to_string()
}

fn hub_moves(fen: &str) -> String {
    let mut moves: Vec<_> = position(fen).legal_moves().iter().map(ToString::to_string).collect();
    moves.sort();
    moves.join(" ")
}

#[test]
fn a_fen_names_the_side_to_move_once() {
    assert_eq!(fen_after("W:W33:B12", "33-28"), "B:W28:B12");
}

#[test]
fn a_side_may_have_no_pieces() {
    assert_eq!(fen_after("W:W32:B27", "32x21"), "B:W21:B");
    assert_eq!(position("B:W21:B").to_string(), "B:W21:B");
    assert_eq!(hub_moves("B:W21:B"), "");
    assert_eq!(Game::new(position("B:W21:B")).verdict(), Verdict::Win(Side::White));
}

#[test]
fn an_impossible_fen_is_refused_with_the_reason() {
    for (fen, fault) in [
        ("W:W28,51:B12", FenError::OffBoard("51".to_owned())),
        ("W:W28:B12,28", SetupError::ListedTwice(Square::from_number(28).unwrap()).into()),
        ("W:W28,W29:B12", FenError::Stray("W29".to_owned())),
    ] {
        assert_eq!(fen.parse::<Position>(), Err(fault));
    }
}

#[test]
fn ranges_are_read() {
    let position = position("W:W31-33,K46-47:B1-3,K5");
    assert_eq!(position.to_string(), "W:W31,32,33,K46,K47:B1,2,3,K5");
    assert_eq!(position.legal_moves().len(), 12);
}

#[test]
fn two_captures_with_the_same_ends_need_their_routes() {
    let fen = "W:WK48:B14,19,31,34";
    assert!(matches!(position(fen).parse_move("48x36"), Err(MoveError::Ambiguous { .. })));
    assert_eq!(fen_after(fen, "48x30x13x36"), "B:WK36:B14");
    assert_eq!(fen_after(fen, "48x25x9x36"), "B:WK36:B19");
}

#[test]
fn a_round_trip_is_one_move() {
    let fen = "W:W43:B5,28,29,38,39";
    assert_eq!(hub_moves(fen), "43x43x28x29x38x39");
    assert_eq!(fen_after(fen, "43x43"), "B:W43:B5");
}

#[test]
fn hub_victims_come_in_any_order() {
    for mv in ["35x22x30x18x19", "35x22x18x19x30"] {
        assert_eq!(fen_after("W:W35:B6,18,19,30", mv), "B:W22:B6");
    }
}

#[test]
fn a_man_that_passes_the_far_row_stays_a_man() {
    assert_eq!(hub_moves("W:W12:B8,9,36"), "12x14x8x9");
    assert_eq!(fen_after("W:W12:B8,9,36", "12x3x14"), "B:W14:B36");
}

#[test]
fn a_king_flies_over_no_piece_that_it_does_not_take() {
    assert_eq!(hub_moves("W:W37,K46:B6,28"), "37-31 37-32 46-41");
    assert_eq!(hub_moves("W:WK46:B5,23,28"), "46-32 46-37 46-41");
}

#[test]
fn the_draw_count_starts_again_at_a_mans_move() {
    let draws = include_str!("../../../tests/data/draws.txt");
    let line = draws.lines().find(|line| line.starts_with("W:W45,K49:BK2,6") && line.ends_with("draw-25-moves"));
    let mut game = Game::new(position("W:W45,K49:BK2,6"));
    for text in line.unwrap().split('|').nth(1).unwrap().split_whitespace() {
        assert_eq!(game.verdict(), Verdict::Ongoing);
        game.play(game.position().parse_move(text).unwrap()).unwrap();
    }
    assert_eq!((game.moves().len(), game.verdict()), (57, Verdict::Draw25Moves));
}
