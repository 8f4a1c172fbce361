//! The syntax that all lines share: a word, then `name=value` pairs and bare flags.

use std::fmt;

use damier_board::{FenError, HubPositionError};

/// Why a line cannot be parsed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HubError {
    #[error("the line is blank")]
    Blank,
    #[error("unknown command {0}")]
    Unknown(String),
    #[error("the quote after {0} is not closed")]
    UnclosedQuote(String),
    #[error("{word} lacks its argument {name}")]
    Missing { word: &'static str, name: &'static str },
    #[error("{name} takes {expected}, not '{found}'")]
    Number { name: &'static str, expected: &'static str, found: String },
    #[error("bad position: {0}")]
    Position(#[from] HubPositionError),
    #[error("bad position: {0}")]
    Fen(#[from] FenError),
    #[error("bad position: {0} is not the value of pos, fen or moves; a value with blanks needs quotes")]
    StrayText(String),
    #[error("bad position: pos and fen differ")]
    TwoPositions,
    #[error("bad position: {0} in wolf is not a side, a king's square and its moves in a row")]
    Wolf(String),
}

/// The command word of a line. This works even if the rest of the line is malformed.
pub fn first_word(text: &str) -> &str {
    split_word(text).0
}

/// The start of a peer's text, short and printable enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let start = text.chars().take(LENGTH).map(|c| if c.is_control() { '?' } else { c });
    start.chain(text.chars().nth(LENGTH).into_iter().flat_map(|_| "...".chars())).collect()
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    // PowerShell and Notepad put a byte order mark before the first line.
    let text = text.trim_start_matches('\u{feff}').trim();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

/// The arguments after the command word, as names and values. A bare flag has no value.
pub(super) struct Arguments<'a>(Vec<(&'a str, Option<&'a str>)>);

impl<'a> Arguments<'a> {
    pub fn of(line: &'a str) -> Result<Self, HubError> {
        let mut rest = split_word(line).1.trim_start();
        let mut arguments = Vec::new();
        while !rest.is_empty() {
            let (name, after) = rest.split_at(rest.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(rest.len()));
            let (value, after) = match after.trim_start().strip_prefix('=') {
                Some(text) => {
                    let (value, after) = split_value(text).ok_or_else(|| HubError::UnclosedQuote(excerpt(name)))?;
                    (Some(value), after)
                }
                None => (None, after),
            };
            arguments.push((name, value));
            rest = after.trim_start();
        }
        Ok(Self(arguments))
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rfind(|argument| argument.0 == name).map(|argument| argument.1.unwrap_or_default())
    }

    pub fn text(&self, name: &str) -> String {
        self.value(name).unwrap_or_default().to_owned()
    }

    pub fn words(&self, name: &str) -> Vec<String> {
        self.value(name).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
    }

    pub fn flags(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|argument| argument.1.is_none()).map(|argument| argument.0)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(|&(name, value)| Some((name, value?)))
    }

    /// A finite number, with a decimal point, a decimal comma or an exponent.
    pub fn decimal(&self, name: &'static str) -> Result<Option<f64>, HubError> {
        self.number(name, "a number", decimal)
    }

    /// A non-negative integer. A fraction is rounded down, and a number that is too large saturates.
    pub fn count(&self, name: &'static str) -> Result<Option<u64>, HubError> {
        let rounded = |text| decimal(text).filter(|&number| number >= 0.0).map(|number| number as u64);
        self.number(name, "a number from 0 up", |text| text.parse().ok().or_else(|| rounded(text)))
    }

    pub fn count_u32(&self, name: &'static str) -> Result<Option<u32>, HubError> {
        Ok(self.count(name)?.map(|count| count.try_into().unwrap_or(u32::MAX)))
    }

    fn number<T>(
        &self,
        name: &'static str,
        expected: &'static str,
        read: impl Fn(&'a str) -> Option<T>,
    ) -> Result<Option<T>, HubError> {
        let error = |text| HubError::Number { name, expected, found: excerpt(text) };
        self.value(name).map(|text| read(text.trim()).ok_or_else(|| error(text))).transpose()
    }
}

/// Splits the text after an equals sign into the value and the rest.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let unpadded = text.trim_start();
    if let Some(quoted) = unpadded.strip_prefix('"') {
        return quoted.split_once('"');
    }
    let (word, rest) = unpadded.split_once(char::is_whitespace).unwrap_or((unpadded, ""));
    let is_next_pair = unpadded.len() < text.len() && word.contains('=');
    Some(if is_next_pair { ("", text) } else { (word, rest) })
}

pub(super) fn decimal(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Writes ` name=value`. Hub has no escapes, so double quotes and control characters in the value are replaced.
pub(super) fn write_pair(f: &mut fmt::Formatter<'_>, name: &str, value: impl fmt::Display) -> fmt::Result {
    let value = value.to_string().replace('"', "'").replace(char::is_control, " ");
    if value.is_empty() || value.contains(|c: char| c.is_whitespace() || c == '=') {
        write!(f, " {name}=\"{value}\"")
    } else {
        write!(f, " {name}={value}")
    }
}

pub(super) fn write_some(f: &mut fmt::Formatter<'_>, name: &str, value: Option<impl fmt::Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write_pair(f, name, value))
}

/// Writes a list, unless it is empty.
pub(super) fn write_words(f: &mut fmt::Formatter<'_>, name: &str, words: &[String]) -> fmt::Result {
    if words.is_empty() { Ok(()) } else { write_pair(f, name, words.join(" ")) }
}
