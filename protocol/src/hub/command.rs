//! What a client says to an engine.

use std::fmt;
use std::str::FromStr;

use damier_board::{Game, Position};

use super::Level;
use super::line::{Arguments, HubError, excerpt, first_word, write_pair, write_words};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Hub,
    Init,
    SetParam { name: String, value: String },
    NewGame,
    Pos { start: Position, moves: Vec<String> },
    Level(Level),
    Go(GoMode),
    PonderHit,
    Stop,
    Ping,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoMode {
    Think,
    Analyze,
    Ponder,
}

impl Command {
    /// The `pos` for a game, with the history that the draw rules need: the moves since the last irreversible one, or
    /// since before a count of the 16-move or 5-move rule began.
    pub fn pos(game: &Game) -> Self {
        let counters = game.counters();
        let counted = counters.three_plies().max(counters.two_plies()).unwrap_or(0).max(counters.king_plies());
        let first = game.moves().len().saturating_sub(counted as usize);
        let moves = game.moves()[first..].iter().map(ToString::to_string).collect();
        Self::Pos { start: game.positions()[first], moves }
    }

    fn read_pos(arguments: &Arguments) -> Result<Self, HubError> {
        // A position or a move that lacks its name or its quotes must not pass for an unknown flag.
        let is_board_text = |flag: &&str| flag.len() > 40 || flag.contains(|c: char| c.is_ascii_digit());
        if let Some(stray) = arguments.flags().find(is_board_text) {
            return Err(HubError::StrayText(excerpt(stray)));
        }
        let start = arguments.value("pos").map_or(Ok(Position::START), Position::from_hub)?;
        Ok(Self::Pos { start, moves: arguments.words("moves") })
    }

    fn read_set_param(arguments: &Arguments) -> Result<Self, HubError> {
        let text = |name| arguments.value(name).map(str::to_owned).ok_or(HubError::Missing { word: "set-param", name });
        Ok(Self::SetParam { name: text("name")?, value: text("value")? })
    }

    fn read_go(arguments: &Arguments) -> Self {
        let mode = arguments.flags().find_map(|flag| match flag {
            "ponder" => Some(GoMode::Ponder),
            "analyze" | "analyse" => Some(GoMode::Analyze),
            _ => None,
        });
        Self::Go(mode.unwrap_or(GoMode::Think))
    }
}

impl FromStr for Command {
    type Err = HubError;

    fn from_str(line: &str) -> Result<Self, HubError> {
        Ok(match first_word(line) {
            "" => return Err(HubError::Blank),
            "hub" => Self::Hub,
            "init" => Self::Init,
            "set-param" => Self::read_set_param(&Arguments::of(line)?)?,
            "new-game" => Self::NewGame,
            "pos" => Self::read_pos(&Arguments::of(line)?)?,
            "level" => Self::Level(Level::read(&Arguments::of(line)?)?),
            "go" => Self::read_go(&Arguments::of(line)?),
            "ponder-hit" => Self::PonderHit,
            "stop" => Self::Stop,
            "ping" => Self::Ping,
            "quit" => Self::Quit,
            word => return Err(HubError::Unknown(excerpt(word))),
        })
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub => f.write_str("hub"),
            Self::Init => f.write_str("init"),
            Self::SetParam { name, value } => {
                f.write_str("set-param")?;
                write_pair(f, "name", name)?;
                write_pair(f, "value", value)
            }
            Self::NewGame => f.write_str("new-game"),
            Self::Pos { start, moves } => {
                write!(f, "pos pos={}", start.to_hub())?;
                write_words(f, "moves", moves)
            }
            Self::Level(level) => level.fmt(f),
            Self::Go(GoMode::Think) => f.write_str("go think"),
            Self::Go(GoMode::Analyze) => f.write_str("go analyze"),
            Self::Go(GoMode::Ponder) => f.write_str("go ponder"),
            Self::PonderHit => f.write_str("ponder-hit"),
            Self::Stop => f.write_str("stop"),
            Self::Ping => f.write_str("ping"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
