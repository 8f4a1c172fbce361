//! How values of other crates stand in a state file.

/// Whether a setting may be left out, which keeps the names of matches from before it as they were.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Stores a time as whole microseconds.
pub mod micros {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
        (time.as_micros() as u64).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
        u64::deserialize(input).map(Duration::from_micros)
    }

    pub mod optional {
        use super::{Deserialize, Deserializer, Duration, Serialize, Serializer};

        #[expect(clippy::ref_option, reason = "serde's signature")]
        pub fn serialize<S: Serializer>(time: &Option<Duration>, out: S) -> Result<S::Ok, S::Error> {
            time.map(|time| time.as_micros() as u64).serialize(out)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
            Ok(Option::deserialize(input)?.map(Duration::from_micros))
        }
    }
}

/// Stores a value as the name that it prints and parses as.
pub mod name {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(de::Error::custom)
    }
}

/// Stores a result as a word for White.
pub mod outcome {
    use damier_board::{Outcome, Side};
    use serde::{Deserialize, Deserializer, Serializer, de};

    /// By White's points.
    const WORDS: [&str; 3] = ["loss", "draw", "win"];

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde's signature")]
    pub fn serialize<S: Serializer>(outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(WORDS[outcome.points(Side::White) as usize])
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        let word = String::deserialize(input)?;
        let mut outcomes = [Outcome::Win(Side::Black), Outcome::Draw, Outcome::Win(Side::White)].into_iter().zip(WORDS);
        let found = outcomes.find(|&(_, known)| known == word);
        found.map(|(outcome, _)| outcome).ok_or_else(|| de::Error::unknown_variant(&word, &WORDS))
    }
}
