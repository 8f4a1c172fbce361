//! A position that is read is written as itself, and its moves can be played. The text is also tried as
//! a perft suite, which holds FENs, and as another program's divide.
#![no_main]

use damier_board::{Position, Variant};
use damier_perft::{against, suite};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &variant in Variant::ALL {
        if let Ok(position) = Position::from_fen(text, variant) {
            assert_eq!(Position::from_fen(&position.to_string(), variant), Ok(position));
            for &mv in position.legal_moves().iter() {
                let after = position.play_unchecked(mv);
                assert_eq!(Position::from_fen(&after.to_string(), variant), Ok(after));
            }
        }
    }
    if let Ok(position) = Position::from_hub(text) {
        assert_eq!(Position::from_hub(&position.to_hub()), Ok(position));
    }
    suite::cases(text, Variant::Normal).for_each(drop);
    let _ = against::read_divide(text, 2);
});
