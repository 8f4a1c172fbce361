//! A game as PDN holds it: tags, and a tree of moves with their notes.

use std::fmt;

use damier_board::{Game, Move, Position, Side, Verdict};

/// One game. It prints as strict PDN, with the blank line that parts it from the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// In the order of the file. The writer takes `FEN` from `start`, and always says `GameType "20"`.
    pub tags: Vec<Tag>,
    pub start: Position,
    pub main: Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    pub value: String,
}

/// The main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// What stands before the first move.
    pub notes: Vec<Note>,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The position in which the move is played.
    pub position: Position,
    pub mv: Move,
    /// Such as `!`, `?!` or `(?)`; empty if there is none.
    pub mark: String,
    /// What follows the move.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// A numeric annotation glyph, such as `$7` for a forced move.
    Glyph(u16),
    /// Moves that replace the one before this note.
    Variation(Line),
    /// A variation that cannot be replayed, as PDN text with its parentheses.
    Unplayable(String),
    /// `/FEN "..."/`: play goes on from this position.
    Setup(Position),
}

/// The result of a game. It prints as `2-0`, `0-2`, `1-1`, `0-0` or `*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Side),
    Draw,
    BothLose,
    Unknown,
}

/// The place of a move in its game. It prints as `12.` for White and `12...` for Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber {
    pub number: u32,
    pub side: Side,
}

impl Record {
    /// The moves of a game, with its verdict as the result.
    pub fn from_game(game: &Game) -> Self {
        let record = Self { tags: Vec::new(), start: *game.start(), main: Line::of(game.start(), game.moves()) };
        record.with_outcome(game.verdict().into())
    }

    pub fn with_tag(mut self, name: &str, value: impl Into<String>) -> Self {
        self.set_tag(name, value);
        self
    }

    pub fn with_outcome(self, outcome: Outcome) -> Self {
        self.with_tag("Result", outcome.to_string())
    }

    /// Gives each move of the main line its comment, in order. An empty text is no comment.
    pub fn with_comments(mut self, comments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for (ply, comment) in self.main.plies.iter_mut().zip(comments.into_iter().map(Into::into)) {
            if !comment.is_empty() {
                ply.notes.push(Note::Comment(comment));
            }
        }
        self
    }

    /// The value of the first tag with this name, in either letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.is(name)).map(|tag| tag.value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|tag| tag.is(name)) {
            Some(tag) => tag.value = value.into(),
            None => self.tags.push(Tag { name: name.to_owned(), value: value.into() }),
        }
    }

    /// What the `Result` tag says. A Delft score such as `4-6` is `Unknown`.
    pub fn outcome(&self) -> Outcome {
        self.tag("Result").and_then(Outcome::parse).unwrap_or(Outcome::Unknown)
    }

    /// The main line, as far as the first set-up between its moves.
    pub fn game(&self) -> Game {
        self.stretches().swap_remove(0)
    }

    /// The whole main line: one game, and one more for each set-up between its moves.
    pub fn stretches(&self) -> Vec<Game> {
        let mut stretches = Vec::new();
        let mut game = Game::new(self.main.plies.first().map_or(self.start, |ply| ply.position));
        for ply in &self.main.plies {
            if *game.position() != ply.position {
                stretches.push(std::mem::replace(&mut game, Game::new(ply.position)));
            }
            if game.play(ply.mv).is_err() {
                break;
            }
        }
        stretches.push(game);
        stretches
    }

    /// The [`stretches`](Self::stretches), each with the number that its first move is written with.
    pub fn numbered_stretches(&self) -> Vec<(MoveNumber, Game)> {
        let mut next = MoveNumber::first(self.start.turn());
        let numbered = |game: Game| {
            let first = MoveNumber { side: game.start().turn(), ..next };
            next = first.after(game.moves().len());
            (first, game)
        };
        self.stretches().into_iter().map(numbered).collect()
    }
}

impl Tag {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl Line {
    /// Legal moves from a position, with no notes.
    pub fn of(start: &Position, moves: &[Move]) -> Self {
        let mut position = *start;
        let ply = |&mv: &Move| {
            let after = position.play_unchecked(mv);
            Ply::new(std::mem::replace(&mut position, after), mv)
        };
        Self { notes: Vec::new(), plies: moves.iter().map(ply).collect() }
    }
}

impl Ply {
    pub fn new(position: Position, mv: Move) -> Self {
        Self { position, mv, mark: String::new(), notes: Vec::new() }
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| if let Note::Comment(text) = note { Some(text.as_str()) } else { None })
    }
}

impl Outcome {
    /// Reads every spelling of a result.
    pub fn parse(text: &str) -> Option<Self> {
        if text.trim() == "*" {
            return Some(Self::Unknown);
        }
        let (white, black) = text.split_once(['-', '–', '—', '−', '‑', ':'])?;
        match (white.trim(), black.trim()) {
            ("1" | "2", "0") => Some(Self::Win(Side::White)),
            ("0", "1" | "2") => Some(Self::Win(Side::Black)),
            ("1", "1") | ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Some(Self::Draw),
            ("0", "0") => Some(Self::BothLose),
            _ => None,
        }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ongoing => Self::Unknown,
            Verdict::Win(side) => Self::Win(side),
            _ => Self::Draw,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win(Side::White) => "2-0",
            Self::Win(Side::Black) => "0-2",
            Self::Draw => "1-1",
            Self::BothLose => "0-0",
            Self::Unknown => "*",
        })
    }
}

impl MoveNumber {
    /// The first move of a game that `side` begins.
    pub const fn first(side: Side) -> Self {
        Self { number: 1, side }
    }

    /// The move that comes so many plies later.
    pub fn after(self, plies: usize) -> Self {
        let plies = plies as u32 + u32::from(self.side == Side::Black);
        Self { number: self.number + plies / 2, side: Side::BOTH[plies as usize % 2] }
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.side == Side::White { "." } else { "..." })
    }
}
