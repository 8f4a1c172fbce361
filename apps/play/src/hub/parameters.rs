//! The Hub parameters: each one's name, default, range and effect. DXP's `--param` sets them too.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use damier_board::{DrawRules, Variant};
use damier_engine::book::{Book, BookError};
use damier_engine::endgame::{TableSource, UnreadableDirectory};
use damier_engine::network::{Network, NetworkError};
use damier_engine::tuning::TuningError;
use damier_engine::{Config, EngineError, Skill};
use damier_protocol::hub::{Param, ParamKind, excerpt};

use super::HubEngine;

#[derive(Debug, thiserror::Error)]
pub enum ParameterError {
    #[error("{name} takes {expected}, not '{found}'")]
    Value { name: String, expected: String, found: String },
    #[error("cannot use the network {0}")]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Directory(#[from] UnreadableDirectory),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Tuning(#[from] TuningError),
}

type SetResult = Result<(), ParameterError>;

struct Parameter {
    name: &'static str,
    default: &'static str,
    setter: Setter,
}

/// A parameter's type, with the function that sets it. One that fails changes nothing.
enum Setter {
    /// One of a list of names. The second function sets it, and returns the name as it is declared, or `None` if
    /// unknown.
    Choice(fn() -> Vec<&'static str>, fn(&mut HubEngine, &str) -> Option<&'static str>),
    Switch(fn(&mut HubEngine, bool)),
    Number(RangeInclusive<u32>, fn(&mut HubEngine, u32)),
    /// A number that the system may be unable to grant.
    Resource(RangeInclusive<u32>, fn(&mut HubEngine, u32) -> Result<(), EngineError>),
    /// The default, or an empty value, stands for no path.
    Path(fn(&mut HubEngine, Option<&Path>) -> SetResult),
}

/// Scan's eight come first, with its names. Its 256 MiB table would take too long to set up, so ours is smaller.
static PARAMETERS: &[Parameter] = &[
    Parameter { name: "variant", default: "normal", setter: Setter::Choice(variant_names, set_variant) },
    Parameter { name: "book", default: "true", setter: Setter::Switch(|hub, on| hub.player.options.use_book = on) },
    Parameter {
        name: "book-ply",
        default: "4",
        setter: Setter::Number(0..=20, |hub, plies| hub.player.options.book_variety.plies = plies as u8),
    },
    Parameter {
        name: "book-margin",
        default: "4",
        setter: Setter::Number(0..=100, |hub, margin| hub.player.options.book_variety.margin = margin as u8),
    },
    Parameter { name: "ponder", default: "false", setter: Setter::Switch(|hub, on| hub.ponder = on) },
    Parameter {
        name: "threads",
        default: "1",
        setter: Setter::Resource(1..=*Config::THREADS.end() as u32, |hub, threads| {
            hub.player.engine().set_threads(threads as usize)
        }),
    },
    Parameter {
        name: "tt-size",
        default: "22",
        setter: Setter::Resource(16..=*Config::TT_SIZES.end(), |hub, size| hub.player.engine().set_tt_size(size)),
    },
    Parameter { name: "bb-size", default: "7", setter: Setter::Number(0..=7, set_table_pieces) },
    Parameter { name: "bb-dir", default: "auto", setter: Setter::Path(set_table_dir) },
    Parameter { name: "book-file", default: "built-in", setter: Setter::Path(set_book) },
    Parameter { name: "network", default: "built-in", setter: Setter::Path(set_network) },
    Parameter {
        name: "lines",
        default: "1",
        setter: Setter::Number(1..=128, |hub, lines| hub.multi_pv = lines as usize),
    },
    Parameter {
        name: "skill",
        default: "20",
        setter: Setter::Number(*Skill::RANGE.start() as u32..=*Skill::RANGE.end() as u32, |hub, skill| {
            hub.player.options.skill = Skill::new(skill as u8).unwrap_or_default();
        }),
    },
    Parameter { name: "long-diagonal", default: "false", setter: Setter::Switch(set_long_diagonal) },
    Parameter {
        name: "draw-rules",
        default: "fmjd",
        setter: Setter::Choice(|| DrawRules::ALL.iter().map(|rules| rules.name()).collect(), set_draw_rules),
    },
    Parameter {
        name: "move-overhead",
        default: "5",
        setter: Setter::Number(0..=10_000, |hub, millis| {
            hub.player.options.move_overhead = Duration::from_millis(millis.into());
        }),
    },
];

fn variant_names() -> Vec<&'static str> {
    let with_own_rules = Variant::ALL.iter().filter(|&&variant| variant.plays_like() == variant);
    with_own_rules.map(|variant| variant.hub_name()).collect()
}

fn set_variant(hub: &mut HubEngine, name: &str) -> Option<&'static str> {
    hub.variant = name.parse().ok()?;
    Some(hub.variant.hub_name())
}

fn set_draw_rules(hub: &mut HubEngine, name: &str) -> Option<&'static str> {
    hub.rules = hub.rules.with_draw_rules(name.parse().ok()?);
    Some(hub.rules.draw_rules().name())
}

fn set_long_diagonal(hub: &mut HubEngine, on: bool) {
    hub.rules = hub.rules.with_long_diagonal(on);
}

fn set_table_pieces(hub: &mut HubEngine, pieces: u32) {
    hub.table_pieces = pieces;
    hub.reopen_tables();
}

fn set_table_dir(hub: &mut HubEngine, dir: Option<&Path>) -> SetResult {
    let source = TableSource::Installed.or_directory(dir)?;
    if source != hub.table_source {
        hub.table_source = source;
        hub.reopen_tables();
    }
    Ok(())
}

fn set_book(hub: &mut HubEngine, path: Option<&Path>) -> SetResult {
    hub.player.set_book(path.map(Book::load).transpose()?);
    Ok(())
}

fn set_network(hub: &mut HubEngine, path: Option<&Path>) -> SetResult {
    hub.player.set_network(path.map(Network::load).transpose()?.map(Arc::new));
    Ok(())
}

impl HubEngine {
    pub fn declarations(&self) -> impl Iterator<Item = Param> {
        PARAMETERS.iter().zip(&self.values).map(|(parameter, value)| Param {
            name: parameter.name.to_owned(),
            value: value.clone(),
            kind: parameter.kind(),
        })
    }

    /// Sets a parameter, and tells whether there is one of that name. `tune-NAME` sets a constant of the search.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool, ParameterError> {
        if let Some(constant) = name.strip_prefix("tune-") {
            let value = value.parse().map_err(|_| refusal(name, "a whole number", value))?;
            self.player.engine().set_tunable(&excerpt(constant).replace('-', "_"), value)?;
            return Ok(true);
        }
        let Some(index) = PARAMETERS.iter().position(|parameter| parameter.name == name) else { return Ok(false) };
        let parameter = &PARAMETERS[index];
        // Some clients repeat their settings before every move, which must not cost the transposition table.
        let may_change = match parameter.setter {
            // The file may have been written again.
            Setter::Path(_) => value != parameter.default,
            // Frysk! is declared as Frisian.
            Setter::Choice(..) => true,
            _ => false,
        };
        if value != self.values[index] || may_change {
            self.values[index] = parameter.apply(self, value)?;
        }
        Ok(true)
    }

    pub(super) fn set_defaults(&mut self) -> SetResult {
        let values = PARAMETERS.iter().map(|parameter| parameter.apply(self, parameter.default));
        self.values = values.collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl Parameter {
    fn kind(&self) -> ParamKind {
        match &self.setter {
            Setter::Choice(names, _) => ParamKind::Enum(names().into_iter().map(str::to_owned).collect()),
            Setter::Switch(_) => ParamKind::Bool,
            Setter::Number(range, _) | Setter::Resource(range, _) => {
                ParamKind::Int { min: Some((*range.start()).into()), max: Some((*range.end()).into()) }
            }
            Setter::Path(_) => ParamKind::Text,
        }
    }

    /// Returns the value as it is to be declared.
    fn apply(&self, hub: &mut HubEngine, value: &str) -> Result<String, ParameterError> {
        let value = value.trim();
        match &self.setter {
            Setter::Choice(names, set) => {
                let unknown = || refusal(self.name, &format!("one of {}", names().join(", ")), value);
                return set(hub, value).map(str::to_owned).ok_or_else(unknown);
            }
            Setter::Switch(set) => {
                let on = value.to_ascii_lowercase().parse().map_err(|_| refusal(self.name, "true or false", value))?;
                set(hub, on);
                return Ok(on.to_string());
            }
            Setter::Number(range, set) => set(hub, self.number(range, value)?),
            Setter::Resource(range, set) => set(hub, self.number(range, value)?)?,
            Setter::Path(set) if value.is_empty() || value == self.default => {
                set(hub, None)?;
                return Ok(self.default.to_owned());
            }
            Setter::Path(set) => set(hub, Some(Path::new(value)))?,
        }
        Ok(value.to_owned())
    }

    fn number(&self, range: &RangeInclusive<u32>, value: &str) -> Result<u32, ParameterError> {
        value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            refusal(self.name, &format!("a whole number from {} to {}", range.start(), range.end()), value)
        })
    }
}

fn refusal(name: &str, expected: &str, found: &str) -> ParameterError {
    ParameterError::Value { name: excerpt(name), expected: expected.to_owned(), found: excerpt(found) }
}
