//! The name under which a daily score is ranked.

use unicode_width::UnicodeWidthChar;

use crate::error::ApiError;
use crate::limits::NICKNAME_CHARS;

/// Normalises a nickname's whitespace and validates it. Markup is allowed, since it is only ever shown as text.
pub fn normalise(typed: &str) -> Result<String, ApiError> {
    let nickname = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_bidi_control = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_bad = nickname.chars().all(is_invisible)
        || nickname.chars().count() > NICKNAME_CHARS
        || nickname.chars().any(|c| c.is_control() || is_bidi_control(c));
    if is_bad { Err(ApiError::BadNickname) } else { Ok(nickname) }
}

/// Whether a character is invisible: it has no width, or renders as a blank.
fn is_invisible(c: char) -> bool {
    c.width() == Some(0) || matches!(c, ' ' | '\u{115f}' | '\u{2800}' | '\u{fffc}' | '\u{1d159}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_are_tidied_and_unreadable_names_refused() {
        assert_eq!(normalise("  Zoë \t d'Arc\u{a0}\n").unwrap(), "Zoë d'Arc");
        assert!(normalise(&"é".repeat(NICKNAME_CHARS)).is_ok());
        for blank in "\u{ad}\u{34f}\u{115f}\u{1160}\u{180e}\u{2800}\u{3164}\u{fe0f}\u{ffa0}\u{e0041}".chars() {
            assert!(normalise(&format!("{blank} {blank}")).is_err(), "{blank:?}");
        }
        assert!(normalise("\u{2801}").is_ok() && normalise("♟\u{fe0f}").is_ok());
        for bad in ["", " ", "\u{200b} \u{200b}", "a\0b", "a\u{1b}[31m", "a\u{202e}b", &"a".repeat(NICKNAME_CHARS + 1)]
        {
            assert!(normalise(bad).is_err(), "{bad:?}");
        }
    }
}
