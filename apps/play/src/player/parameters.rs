//! The parameters: each one's name, default, range and effect.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use damier_board::{DrawRules, Rules, Variant};
use damier_engine::book::{Book, BookError};
use damier_engine::network::{Network, NetworkError};
use damier_engine::tuning::TuningError;
use damier_engine::{Config, EngineError};
use damier_protocol::hub::{Param, ParamKind, excerpt};

use super::Player;
use crate::level::Skill;

#[derive(Debug, thiserror::Error)]
pub enum ParameterError {
    #[error("{name} takes {expected}, not '{found}'")]
    Value { name: String, expected: String, found: String },
    #[error("cannot use the network {0}")]
    Network(#[from] NetworkError),
    #[error("cannot read the directory {}: {cause}", path.display())]
    Directory { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Tuning(#[from] TuningError),
}

type Applied = Result<(), ParameterError>;

struct Parameter {
    name: &'static str,
    default: &'static str,
    effect: Effect,
}

/// An effect that fails changes nothing.
enum Effect {
    /// The values to declare, and a setter that gives the declared name of its value, or none for an unknown one.
    Choice(fn() -> Vec<&'static str>, fn(&mut Player, &str) -> Option<&'static str>),
    Switch(fn(&mut Player, bool)),
    Number(RangeInclusive<u32>, fn(&mut Player, u32)),
    /// A number that the system may be unable to grant.
    Resource(RangeInclusive<u32>, fn(&mut Player, u32) -> Result<(), EngineError>),
    /// The default, or an empty value, stands for no path.
    Path(fn(&mut Player, Option<&Path>) -> Applied),
}

/// Scan's eight come first, with its names. Its 256 MiB table would take too long to set up, so ours is smaller.
static PARAMETERS: &[Parameter] = &[
    Parameter { name: "variant", default: "normal", effect: Effect::Choice(variant_names, set_variant) },
    Parameter { name: "book", default: "true", effect: Effect::Switch(|player, on| player.options.uses_book = on) },
    Parameter {
        name: "book-ply",
        default: "4",
        effect: Effect::Number(0..=20, |player, plies| player.options.variety.plies = plies as u8),
    },
    Parameter {
        name: "book-margin",
        default: "4",
        effect: Effect::Number(0..=100, |player, margin| player.options.variety.margin = margin as u8),
    },
    Parameter { name: "ponder", default: "false", effect: Effect::Switch(|player, on| player.options.ponders = on) },
    Parameter {
        name: "threads",
        default: "1",
        effect: Effect::Resource(1..=*Config::THREADS.end() as u32, |player, threads| {
            player.engine.set_threads(threads as usize)
        }),
    },
    Parameter {
        name: "tt-size",
        default: "22",
        effect: Effect::Resource(16..=*Config::TT_SIZES.end(), |player, size| player.engine.set_tt_size(size)),
    },
    Parameter {
        name: "bb-size",
        default: "7",
        effect: Effect::Number(0..=7, |player, pieces| player.options.tables.max_pieces = pieces),
    },
    Parameter { name: "bb-dir", default: "auto", effect: Effect::Path(set_table_dir) },
    Parameter { name: "book-file", default: "built-in", effect: Effect::Path(set_book) },
    Parameter { name: "network", default: "built-in", effect: Effect::Path(set_network) },
    Parameter {
        name: "lines",
        default: "1",
        effect: Effect::Number(1..=128, |player, lines| player.options.lines = lines as usize),
    },
    Parameter {
        name: "skill",
        default: "20",
        effect: Effect::Number(*Skill::RANGE.start() as u32..=*Skill::RANGE.end() as u32, |player, skill| {
            player.options.skill = Skill::new(skill as u8).unwrap_or_default();
        }),
    },
    Parameter {
        name: "contempt",
        default: "0",
        effect: Effect::Number(0..=100, |player, percent| player.options.contempt = percent as u8),
    },
    Parameter { name: "long-diagonal", default: "false", effect: Effect::Switch(set_long_diagonal) },
    Parameter {
        name: "draw-rules",
        default: "fmjd",
        effect: Effect::Choice(|| DrawRules::ALL.iter().map(|rules| rules.name()).collect(), set_draw_rules),
    },
    Parameter {
        name: "move-overhead",
        default: "5",
        effect: Effect::Number(0..=10_000, |player, millis| {
            player.options.overhead = Duration::from_millis(millis.into());
        }),
    },
];

fn variant_names() -> Vec<&'static str> {
    let with_own_rules = Variant::ALL.iter().filter(|&&variant| variant.plays_like() == variant);
    with_own_rules.map(|variant| variant.hub_name()).collect()
}

fn set_variant(player: &mut Player, name: &str) -> Option<&'static str> {
    let variant = name.parse().ok()?;
    if std::mem::replace(&mut player.options.variant, variant) != variant {
        player.engine.new_game();
    }
    Some(variant.hub_name())
}

fn set_draw_rules(player: &mut Player, name: &str) -> Option<&'static str> {
    let draw_rules = name.parse().ok()?;
    set_rules(player, player.rules().with_draw_rules(draw_rules));
    Some(draw_rules.name())
}

fn set_rules(player: &mut Player, rules: Rules) {
    if std::mem::replace(&mut player.options.rules, rules) != rules {
        player.engine.new_game();
    }
}

fn set_table_dir(player: &mut Player, dir: Option<&Path>) -> Applied {
    if let Some(dir) = dir {
        dir.read_dir().map_err(|cause| ParameterError::Directory { path: dir.to_owned(), cause })?;
    }
    player.options.tables.dir = dir.map(Path::to_owned);
    Ok(())
}

fn set_book(player: &mut Player, path: Option<&Path>) -> Applied {
    player.book = path.map_or_else(|| Ok(Book::built_in()), Book::load)?;
    Ok(())
}

fn set_network(player: &mut Player, path: Option<&Path>) -> Applied {
    let network = path.map(Network::load).transpose()?;
    player.note_variant("network", network.as_ref().map(Network::variant));
    player.engine.set_network(network.map(Arc::new));
    Ok(())
}

fn set_long_diagonal(player: &mut Player, on: bool) {
    set_rules(player, player.rules().with_long_diagonal(on));
}

impl Player {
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
            self.engine.set_tunable(&excerpt(constant).replace('-', "_"), value)?;
            return Ok(true);
        }
        let Some(index) = PARAMETERS.iter().position(|parameter| parameter.name == name) else { return Ok(false) };
        let parameter = &PARAMETERS[index];
        // Some clients repeat their settings before every move, which must not cost the transposition table.
        let may_change = match parameter.effect {
            // The file may have been written again.
            Effect::Path(_) => value != parameter.default,
            // Frysk! is declared as Frisian.
            Effect::Choice(..) => true,
            _ => false,
        };
        if value != self.values[index] || may_change {
            self.values[index] = parameter.apply(self, value)?;
        }
        Ok(true)
    }

    fn note_variant(&mut self, parameter: &'static str, variant: Option<Variant>) {
        self.options.file_variants.remove(parameter);
        self.options.file_variants.extend(variant.map(|variant| (parameter, variant)));
    }

    pub(super) fn set_defaults(&mut self) -> Applied {
        let values = PARAMETERS.iter().map(|parameter| parameter.apply(self, parameter.default));
        self.values = values.collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl Parameter {
    fn kind(&self) -> ParamKind {
        match &self.effect {
            Effect::Choice(names, _) => ParamKind::Enum(names().into_iter().map(str::to_owned).collect()),
            Effect::Switch(_) => ParamKind::Bool,
            Effect::Number(range, _) | Effect::Resource(range, _) => {
                ParamKind::Int { min: Some((*range.start()).into()), max: Some((*range.end()).into()) }
            }
            Effect::Path(_) => ParamKind::Text,
        }
    }

    /// Returns the value as it is to be declared.
    fn apply(&self, player: &mut Player, value: &str) -> Result<String, ParameterError> {
        let value = value.trim();
        match &self.effect {
            Effect::Choice(names, set) => {
                let unknown = || refusal(self.name, &format!("one of {}", names().join(", ")), value);
                return set(player, value).map(str::to_owned).ok_or_else(unknown);
            }
            Effect::Switch(set) => {
                let on = value.to_ascii_lowercase().parse().map_err(|_| refusal(self.name, "true or false", value))?;
                set(player, on);
                return Ok(on.to_string());
            }
            Effect::Number(range, set) => set(player, self.number(range, value)?),
            Effect::Resource(range, set) => set(player, self.number(range, value)?)?,
            Effect::Path(set) if value.is_empty() || value == self.default => {
                set(player, None)?;
                return Ok(self.default.to_owned());
            }
            Effect::Path(set) => set(player, Some(Path::new(value)))?,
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
