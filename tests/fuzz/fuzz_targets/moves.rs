//! The lines are a variant, a FEN and moves. A move that is read is legal, and each way of writing it names it alone.
#![no_main]

use damier_board::{Game, Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let variant: Variant = lines.next().and_then(|name| name.parse().ok()).unwrap_or_default();
    let start = lines.next().and_then(|fen| Position::from_fen(fen, variant).ok());
    let mut game = Game::new(start.unwrap_or(variant.start()));
    for line in lines {
        let _ = game.play_line(line);
    }
    for (position, &mv) in game.positions().iter().zip(game.moves()) {
        assert!(position.legal_moves().contains(&mv));
        assert_eq!(position.parse_move(&position.pdn_move(mv)), Ok(mv));
        assert_eq!(position.parse_move(&mv.to_string()), Ok(mv));
    }
});
