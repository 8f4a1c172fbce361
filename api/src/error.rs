//! The library's one error type.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why something cannot be done. It prints as its cause, in words that are meant for people and may change.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn outside<T: Display>(name: &str, value: &T, range: &RangeInclusive<T>) -> Self {
        Self(format!("{name} must be within {}-{}, not {value}", range.start(), range.end()))
    }
}

pub(crate) fn within<T: Display + PartialOrd>(name: &str, value: T, range: &RangeInclusive<T>) -> Result<T, Error> {
    if range.contains(&value) { Ok(value) } else { Err(Error::outside(name, &value, range)) }
}
