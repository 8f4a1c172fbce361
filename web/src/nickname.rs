//! The name under which a daily score is ranked.

use crate::limits::NICKNAME_CHARS;
use crate::refusal::Refusal;

/// The nickname with its blanks tidied. Markup is allowed, since it is only ever shown as text.
pub fn tidy(typed: &str) -> Result<String, Refusal> {
    let nickname = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let turns_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_unseen = |c| matches!(c, ' ' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{3164}' | '\u{feff}');
    let is_bad = nickname.chars().all(is_unseen)
        || nickname.chars().count() > NICKNAME_CHARS
        || nickname.chars().any(|c| c.is_control() || turns_text(c));
    if is_bad { Err(Refusal::BadNickname) } else { Ok(nickname) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_are_tidied_and_unreadable_names_refused() {
        assert_eq!(tidy("  Zoë \t d'Arc\u{a0}\n").unwrap(), "Zoë d'Arc");
        assert!(tidy(&"é".repeat(NICKNAME_CHARS)).is_ok());
        for bad in ["", " ", "\u{200b} \u{200b}", "a\0b", "a\u{1b}[31m", "a\u{202e}b", &"a".repeat(NICKNAME_CHARS + 1)]
        {
            assert!(tidy(bad).is_err(), "{bad:?}");
        }
    }
}
