//! A match in a TOML file. Its top-level keys are the command's flags, so that the two cannot drift apart.

use std::path::Path;

use damier_protocol::text;
use damier_system::file::read_limited;
use toml::{Table, Value};

use crate::{EngineSpec, MatchError, SpecError};

const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Config {
    /// Such as `--games=100`.
    pub flags: Vec<String>,
    /// The settings of `[each]`.
    pub each: Settings,
    /// The settings of every `[[engine]]`.
    pub engines: Vec<Settings>,
}

/// The keys and values of an engine's table.
#[derive(Debug, Default)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn apply(&self, spec: &mut EngineSpec) -> Result<(), SpecError> {
        self.0.iter().try_for_each(|(key, value)| spec.set(key, value))
    }

    fn of(table: &Value) -> Self {
        let mut settings = Self::default();
        settings.gather("", table);
        settings
    }

    fn gather(&mut self, key: &str, value: &Value) {
        match value {
            Value::Table(table) => {
                for (inner, value) in table {
                    self.gather(format!("{key}.{inner}").trim_start_matches('.'), value);
                }
            }
            Value::Array(lines) if key == "chat" => lines.iter().for_each(|line| self.gather(key, line)),
            Value::Array(words) if key == "cmd" => {
                let words: Vec<_> = words.iter().map(|word| format!("\"{}\"", plain(word))).collect();
                self.0.push((key.to_owned(), words.join(" ")));
            }
            _ => self.0.push((key.to_owned(), plain(value))),
        }
    }
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, MatchError> {
        let text = text::decode(&read_limited(path, MOST_BYTES).map_err(MatchError::file(path))?);
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let hint = if text.contains('\\') { "\nPut a path with backslashes in single quotes." } else { "" };
            MatchError::contents(path, format_args!("{}{hint}", error.to_string().trim_end()))
        })?;
        let mut config = Self::default();
        for (key, value) in &table {
            match (key.as_str(), value) {
                ("engine", Value::Array(tables)) if tables.iter().all(Value::is_table) => {
                    config.engines = tables.iter().map(Settings::of).collect();
                }
                ("each", Value::Table(_)) => config.each = Settings::of(value),
                ("engine" | "each" | "config", _) | (_, Value::Table(_)) => {
                    let cause = format_args!("\"{key}\" is out of place: the tables are [[engine]] and [each]");
                    return Err(MatchError::contents(path, cause));
                }
                (_, Value::Boolean(is_on)) => config.flags.extend(is_on.then(|| format!("--{key}"))),
                _ => config.flags.push(format!("--{key}={}", plain(value))),
            }
        }
        Ok(config)
    }
}

/// A value as it would be typed on the command line.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
