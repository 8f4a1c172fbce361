//! Move counts.

use damier_board::Position;
use damier_perft::{MAX_DEPTH, PerftError};

use crate::error::within;
use crate::{Error, Stop};

/// A tree of this depth is counted in a moment, so it is not checked for a stop.
const UNINTERRUPTED_DEPTH: u32 = 6;

/// The number of sequences of `depth` legal moves, draws aside. It is counted on the calling thread.
///
/// ```
/// assert_eq!(damier_api::perft(&damier_api::Position::START, 6)?, 167_140);
/// # Ok::<(), damier_api::Error>(())
/// ```
pub fn perft(position: &Position, depth: u32) -> Result<u64, Error> {
    perft_until(position, depth, &Stop::new())
}

/// As [`perft`], but a stop ends it, with an error.
pub fn perft_until(position: &Position, depth: u32, stop: &Stop) -> Result<u64, Error> {
    if within("depth", depth, &(0..=MAX_DEPTH))? <= UNINTERRUPTED_DEPTH {
        return damier_perft::count(position, depth).map_err(Error::new);
    }
    position.legal_moves().iter().try_fold(0, |sum: u64, &mv| {
        if stop.signals.is_stopped() {
            return Err(Error::new("the count was stopped"));
        }
        let count = perft_until(&position.play_unchecked(mv), depth - 1, stop)?;
        sum.checked_add(count).ok_or_else(|| Error::new(PerftError::Overflow))
    })
}
