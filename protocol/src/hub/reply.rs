//! The replies that an engine sends to its client.

use std::fmt;
use std::str::FromStr;

use super::line::{Arguments, HubError, excerpt, first_word, write_pair, write_some, write_words};

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Id(Identity),
    Param(Param),
    Wait,
    Ready,
    Pong,
    Info(Info),
    /// The end of a search. There is no move if the position has none.
    Done {
        best: Option<String>,
        ponder: Option<String>,
    },
    Error(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub author: String,
}

/// The declaration of a parameter, with its present value.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub value: String,
    pub kind: ParamKind,
}

/// The values that a parameter takes. Some engines declare no bounds.
#[derive(Clone, Debug, PartialEq)]
pub enum ParamKind {
    Bool,
    Int { min: Option<i64>, max: Option<i64> },
    Real { min: Option<f64>, max: Option<f64> },
    Text,
    Enum(Vec<String>),
}

/// The progress of a search. Any field may be absent, and one that cannot be read counts as absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Info {
    /// The multi-PV index of this line, from 1. This is an extension of the protocol.
    pub line: Option<u32>,
    pub depth: Option<u32>,
    pub mean_depth: Option<f64>,
    /// For the side to move, in men.
    pub score: Option<f64>,
    pub nodes: Option<u64>,
    /// In seconds.
    pub time: Option<f64>,
    /// In millions of nodes a second.
    pub nps: Option<f64>,
    pub pv: Vec<String>,
}

impl FromStr for Reply {
    type Err = HubError;

    fn from_str(line: &str) -> Result<Self, HubError> {
        let arguments = || Arguments::of(line);
        Ok(match first_word(line) {
            "" => return Err(HubError::Blank),
            "id" => Self::Id(Identity::read(&arguments()?)),
            "param" => Self::Param(Param::read(&arguments()?)?),
            "wait" => Self::Wait,
            "ready" => Self::Ready,
            "pong" => Self::Pong,
            "info" => Self::Info(Info::read(&arguments()?)),
            "done" => {
                let arguments = arguments()?;
                let named = |name| arguments.value(name).filter(|text| !text.is_empty()).map(str::to_owned);
                Self::Done { best: named("move"), ponder: named("ponder") }
            }
            "error" => {
                let message = arguments().ok().and_then(|arguments| arguments.value("message"));
                Self::Error(message.unwrap_or(line.trim()).to_owned())
            }
            word => return Err(HubError::Unknown(excerpt(word))),
        })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(identity) => identity.fmt(f),
            Self::Param(param) => param.fmt(f),
            Self::Wait => f.write_str("wait"),
            Self::Ready => f.write_str("ready"),
            Self::Pong => f.write_str("pong"),
            Self::Info(info) => info.fmt(f),
            Self::Done { best, ponder } => {
                f.write_str("done")?;
                write_some(f, "move", best.as_ref())?;
                write_some(f, "ponder", best.as_ref().and(ponder.as_ref()))
            }
            Self::Error(message) => {
                f.write_str("error")?;
                write_pair(f, "message", message)
            }
        }
    }
}

impl Identity {
    fn read(arguments: &Arguments) -> Self {
        Self { name: arguments.text("name"), version: arguments.text("version"), author: arguments.text("author") }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("id")?;
        write_pair(f, "name", &self.name)?;
        write_pair(f, "version", &self.version)?;
        write_pair(f, "author", &self.author)
    }
}

impl Param {
    fn read(arguments: &Arguments) -> Result<Self, HubError> {
        let name = arguments.value("name").ok_or(HubError::Missing { word: "param", name: "name" })?;
        let [min, max] = ["min", "max"].map(|bound| arguments.decimal(bound).unwrap_or_default());
        let kind = match arguments.value("type") {
            Some("bool") => ParamKind::Bool,
            Some("int") => ParamKind::Int { min: min.map(|min| min as i64), max: max.map(|max| max as i64) },
            Some("real") => ParamKind::Real { min, max },
            Some("enum") => ParamKind::Enum(arguments.words("values")),
            _ => ParamKind::Text,
        };
        Ok(Self { name: name.to_owned(), value: arguments.text("value"), kind })
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("param")?;
        write_pair(f, "name", &self.name)?;
        // pydraughts splits the line at every equals sign, and a path may hold one.
        write_pair(f, "value", self.value.replace('=', "?"))?;
        match &self.kind {
            ParamKind::Bool => f.write_str(" type=bool"),
            ParamKind::Int { min, max } => write_range(f, "int", *min, *max),
            ParamKind::Real { min, max } => write_range(f, "real", *min, *max),
            ParamKind::Text => f.write_str(" type=string"),
            ParamKind::Enum(values) => {
                f.write_str(" type=enum")?;
                write_words(f, "values", values)
            }
        }
    }
}

fn write_range<T: fmt::Display>(f: &mut fmt::Formatter<'_>, kind: &str, min: Option<T>, max: Option<T>) -> fmt::Result {
    write_pair(f, "type", kind)?;
    write_some(f, "min", min)?;
    write_some(f, "max", max)
}

impl Info {
    fn read(arguments: &Arguments) -> Self {
        let decimal = |name| arguments.decimal(name).unwrap_or_default();
        Self {
            line: arguments.count_u32("line").unwrap_or_default(),
            depth: arguments.count_u32("depth").unwrap_or_default(),
            mean_depth: decimal("mean-depth"),
            score: decimal("score"),
            nodes: arguments.count("nodes").unwrap_or_default(),
            time: decimal("time"),
            nps: decimal("nps"),
            pv: arguments.words("pv"),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = |number: Option<f64>, decimals: usize| number.map(|number| format!("{number:.decimals$}"));
        f.write_str("info")?;
        write_some(f, "line", self.line)?;
        write_some(f, "depth", self.depth)?;
        write_some(f, "mean-depth", fixed(self.mean_depth, 1))?;
        write_some(f, "score", fixed(self.score, 2))?;
        write_some(f, "nodes", self.nodes)?;
        write_some(f, "time", fixed(self.time, 3))?;
        write_some(f, "nps", fixed(self.nps, 1))?;
        write_words(f, "pv", &self.pv)
    }
}
