//! How a state file stores the types of other crates. Use each as `#[serde(with = "...")]`.

use damier_board::{Outcome, Side};
use serde_with::{As, DisplayFromStr, DurationMicroSeconds, serde_conv};

/// A time as a whole number of microseconds, rounded to the nearest.
pub type Micros = As<DurationMicroSeconds>;
pub type OptionalMicros = As<Option<DurationMicroSeconds>>;
/// A value as the text that it prints and parses as.
pub type Text = As<DisplayFromStr>;

serde_conv!(
    /// A game's result as a word, from White's point of view.
    pub WhiteResult,
    Outcome,
    |outcome: &Outcome| ["loss", "draw", "win"][outcome.points(Side::White) as usize],
    |word: String| match word.as_str() {
        "loss" => Ok(Outcome::Win(Side::Black)),
        "draw" => Ok(Outcome::Draw),
        "win" => Ok(Outcome::Win(Side::White)),
        _ => Err(format!("unknown variant `{word}`, expected one of `loss`, `draw`, `win`")),
    }
);

/// A match's id is a checksum of its stored settings. Newer settings are left out while they have their defaults, so
/// that older matches keep their ids and can be resumed.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
