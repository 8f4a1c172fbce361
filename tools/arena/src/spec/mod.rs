//! An engine as the user describes it: a command, and settings such as `name=Scan`.

mod program;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use damier_protocol::dxp::DEFAULT_PORT;
use damier_protocol::hub::excerpt;

use self::program::expand_home;
pub use self::program::locate;
use crate::limits::{Limits, TimeControl, decimal, seconds};

/// In a DXP engine's command, this stands for the port.
pub const PORT_PLACEHOLDER: &str = "{port}";
const PARAM_PREFIX: &str = "param.";
const KEYS: [&str; 14] = [
    "name",
    "cmd",
    "dir",
    "clock",
    "move-time",
    "nodes",
    "depth",
    "odds",
    "hidden-params",
    "protocol",
    "connect",
    "listen",
    "chat",
    "trust-claims",
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error(transparent)]
    OpenQuote(#[from] words::OpenQuote),
    #[error("\"{0}\" is not a setting; there are {keys} and param.NAME", keys = KEYS.join(", "))]
    UnknownKey(String),
    #[error("{key}={value}: {expected}")]
    Value { key: String, value: String, expected: &'static str },
    #[error("there is no command")]
    NoCommand,
    #[error("cmd= is the whole command, so \"{0}\" belongs inside its quotes")]
    TwoCommands(String),
    #[error("{0}")]
    Unsupported(&'static str),
}

/// Which end of a DXP connection the runner takes, and where. Port 0 is any that is free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DxpLink {
    Connect(String),
    Listen(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EngineSpec {
    pub(crate) name: Option<String>,
    pub(crate) command: Vec<String>,
    pub(crate) dir: Option<PathBuf>,
    pub(crate) params: BTreeMap<String, String>,
    /// Whether to send parameters that the engine does not declare.
    pub(crate) has_hidden_params: bool,
    pub(crate) chat: Vec<String>,
    pub(crate) trusts_claims: bool,
    limits: Limits,
    odds: Option<f64>,
    speaks_dxp: bool,
    link: Option<DxpLink>,
}

impl EngineSpec {
    /// Adds the command and the settings of a line such as `name=Scan dir=engines/scan ./scan hub`.
    pub fn read(&mut self, line: &str) -> Result<(), SpecError> {
        let (mut command, mut has_cmd) = (Vec::new(), false);
        for word in words::split(line)? {
            // After the program, only known keys are settings. Before it, any `key=value` is one unless it looks like a
            // path, so that a misspelt key is reported.
            let is_key = |key: &str| is_known(key) || command.is_empty() && !key.contains(['/', '\\']);
            match word.text.split_once('=').filter(|&(key, _)| !word.is_quoted && is_key(key)) {
                Some((key, value)) => {
                    has_cmd |= key == "cmd";
                    self.set(key, value)?;
                }
                None => command.push(word.text),
            }
        }
        match command.first() {
            Some(stray) if has_cmd => return Err(SpecError::TwoCommands(excerpt(stray))),
            Some(_) => self.command = command,
            None => {}
        }
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SpecError> {
        let bad = |expected| bad_value(key, value, expected);
        check_printable(key, value)?;
        let count = || value.parse().ok().filter(|&count: &u64| count > 0).ok_or(bad("expected a count above 0"));
        let switch = || value.parse().map_err(|_| bad("expected true or false"));
        match key {
            "name" if value.trim().is_empty() => return Err(bad("expected a name")),
            "name" => self.name = Some(value.trim().to_owned()),
            "cmd" => self.command = split_command(value)?,
            "dir" => self.dir = Some(expand_home(value)),
            "clock" => self.limits.clock = Some(value.parse().map_err(bad)?),
            "move-time" => {
                let time = seconds(value).filter(|time| !time.is_zero());
                self.limits.move_time = Some(time.ok_or(bad("expected seconds above 0"))?);
            }
            "nodes" => self.limits.nodes = Some(count()?),
            "depth" => self.limits.depth = Some(count()?.try_into().unwrap_or(u32::MAX)),
            "odds" => {
                let odds = decimal(value).filter(|odds| (0.001..=1000.0).contains(odds));
                self.odds = Some(odds.ok_or(bad("expected a factor from 0.001 to 1000"))?);
            }
            "protocol" => match value.to_ascii_lowercase().as_str() {
                "hub" | "hub1" | "hub2" => (self.speaks_dxp, self.link) = (false, None),
                "dxp" => self.speaks_dxp = true,
                _ => return Err(bad("expected hub or dxp")),
            },
            "connect" => self.link = Some(DxpLink::Connect(address(value))),
            "listen" => self.link = Some(DxpLink::Listen(address(value))),
            "chat" => self.chat.push(value.to_owned()),
            "trust-claims" => self.trusts_claims = switch()?,
            "hidden-params" => self.has_hidden_params = switch()?,
            _ => {
                let name = key.strip_prefix(PARAM_PREFIX).filter(|name| !name.is_empty());
                let name = name.ok_or_else(|| SpecError::UnknownKey(excerpt(key)))?;
                if value.contains('"') {
                    return Err(bad("the Hub protocol cannot carry a double quote"));
                }
                self.params.insert(name.to_owned(), value.to_owned());
            }
        }
        Ok(())
    }

    /// Sets the command from separate arguments, which are not split or unquoted.
    pub(crate) fn set_command(&mut self, words: &[String]) -> Result<(), SpecError> {
        words.iter().try_for_each(|word| check_printable("cmd", word))?;
        self.command = words.to_vec();
        Ok(())
    }

    /// The engine's program and the files that its arguments and parameters name, which no output may overwrite.
    pub fn files(&self) -> Vec<PathBuf> {
        let (program, arguments) = locate(&self.command, self.dir.as_deref());
        let values = arguments.iter().map(|word| word.split_once('=').map_or(word.as_str(), |(_, value)| value));
        let dir = self.dir.clone().unwrap_or_default();
        let named = values.chain(self.params.values().map(String::as_str)).map(|name| dir.join(name));
        named.chain([program]).filter(|path| path.is_file()).collect()
    }

    /// The limits that this engine plays with: its own or else the match's, times its odds. Refuses what DXP cannot do.
    pub(crate) fn resolve(&self, common: Limits, concurrency: usize) -> Result<Limits, SpecError> {
        let limits = self.limits.or(common).or(Limits::DEFAULT).scaled(self.odds.unwrap_or(1.0));
        let Some(DxpLink::Connect(address) | DxpLink::Listen(address)) = self.dxp_link() else {
            return if self.command.is_empty() { Err(SpecError::NoCommand) } else { Ok(limits) };
        };
        let has_free_port = address.ends_with(":0");
        let refusal = match limits {
            _ if !self.params.is_empty() => "DXP has no parameters",
            _ if has_free_port && !self.names_port() => "port 0 needs {port} in the command",
            _ if !has_free_port && concurrency > 1 => {
                "a fixed port serves one game at a time: put {port} in the command"
            }
            Limits { clock: Some(_), move_time: None, nodes: None, depth: None } => return Ok(limits),
            Limits { clock: None, move_time: Some(time), nodes: None, depth: None } => {
                return Ok(Limits { clock: Some(clock_for_move_time(time)), ..Limits::default() });
            }
            _ => "DXP takes one clock or move time, and neither nodes nor depth: give this engine its own clock=",
        };
        Err(SpecError::Unsupported(refusal))
    }

    /// How to connect to a DXP engine. None for a Hub engine.
    pub(crate) fn dxp_link(&self) -> Option<DxpLink> {
        let port = if self.names_port() { 0 } else { DEFAULT_PORT };
        self.link.clone().or_else(|| self.speaks_dxp.then(|| DxpLink::Connect(address(&port.to_string()))))
    }

    fn names_port(&self) -> bool {
        self.command.iter().any(|word| word.contains(PORT_PLACEHOLDER))
    }

    /// What to call the engine in an error.
    pub(crate) fn label(&self) -> String {
        match (&self.name, self.dxp_link()) {
            (Some(name), _) => name.clone(),
            (None, Some(DxpLink::Connect(address) | DxpLink::Listen(address))) if self.command.is_empty() => address,
            (None, _) => self.command.join(" "),
        }
    }

    /// What to call an engine that gives no name.
    pub(crate) fn short_label(&self) -> String {
        let program = self.command.iter().take_while(|word| !word.starts_with('-'));
        let program = program.filter(|word| word.contains(['/', '\\'])).last().or(self.command.first());
        let stem = program.and_then(|program| Path::new(program).file_stem());
        stem.map_or_else(|| self.label(), |stem| stem.to_string_lossy().into_owned())
    }
}

/// A command's program and arguments, split alike on every system.
pub fn split_command(line: &str) -> Result<Vec<String>, SpecError> {
    Ok(words::split(line)?.into_iter().map(|word| word.text).collect())
}

fn bad_value(key: &str, value: &str, expected: &'static str) -> SpecError {
    SpecError::Value { key: excerpt(key), value: excerpt(value), expected }
}

fn check_printable(key: &str, value: &str) -> Result<(), SpecError> {
    const CAUSE: &str = "it holds a control character (in TOML, put a path with backslashes in single quotes)";
    if [key, value].iter().any(|text| text.contains(char::is_control)) {
        Err(bad_value(key, value, CAUSE))
    } else {
        Ok(())
    }
}

fn is_known(key: &str) -> bool {
    KEYS.contains(&key) || key.starts_with(PARAM_PREFIX)
}

/// Completes an address: a port alone is on loopback, and a host alone gets DXP's default port.
fn address(text: &str) -> String {
    match text.trim_start_matches(':').parse::<u16>() {
        Ok(port) => format!("127.0.0.1:{port}"),
        Err(_) if text.contains(':') => text.to_owned(),
        Err(_) => format!("{text}:{DEFAULT_PORT}"),
    }
}

/// DXP has no move time, so this gives a time control with the same time per move. Its period is about as long as a
/// game, since engines spread their time over the moves that they expect, however many more they are granted.
fn clock_for_move_time(move_time: Duration) -> TimeControl {
    const PERIOD_MOVES: f64 = 75.0;
    let pace = move_time.as_secs_f64().max(1e-3);
    // A game request states its minutes in three characters: 001 to 999, or .01 to .99.
    let minutes = match PERIOD_MOVES * pace / 60.0 {
        minutes @ 0.6.. => minutes.round().min(999.0),
        minutes => (minutes * 100.0).round().max(1.0) / 100.0,
    };
    let time = Duration::from_millis((minutes * 60_000.0).round() as u64);
    TimeControl { moves: Some((time.as_secs_f64() / pace).round().max(1.0) as u32), time, increment: Duration::ZERO }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<EngineSpec, SpecError> {
        let mut spec = EngineSpec::default();
        spec.read(line).map(|()| spec)
    }

    #[test]
    fn settings_may_stand_anywhere() {
        let spec = read("name=A ./scan hub param.book=false x=1 \"name=B\"").unwrap();
        assert_eq!(spec.command, ["./scan", "hub", "x=1", "name=B"]);
        assert_eq!(spec, read("param.book=false cmd=\"./scan hub x=1 name=B\" name=A").unwrap());
    }

    #[test]
    fn a_misspelt_setting_is_not_taken_for_the_program() {
        assert_eq!(read("nmae=A scan"), Err(SpecError::UnknownKey("nmae".to_owned())));
        assert_eq!(read("./a=b/scan").unwrap().command, ["./a=b/scan"]);
    }

    #[test]
    fn own_limits_replace_those_of_the_match() {
        let limits = |line| read(line).unwrap().resolve(Limits::DEFAULT, 1).unwrap().to_string();
        assert_eq!(limits("scan odds=2"), "0.2 s a move");
        assert_eq!(limits("scan depth=9"), "depth 9");
    }

    #[test]
    fn a_move_time_becomes_a_clock_over_dxp() {
        for (time, clock) in [("0.2", "75/15"), ("0.5", "120/60"), ("0.001", "600/0.6"), ("1000", "60/59940")] {
            let limits = read(&format!("protocol=dxp move-time={time}")).unwrap().resolve(Limits::DEFAULT, 1).unwrap();
            assert_eq!(limits.to_string(), format!("clock {clock}"));
        }
    }
}
