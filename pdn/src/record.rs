//! A game as PDN holds it: tags, and a tree of moves with their notes.

use std::fmt;

use damier_board::{FenCounters, Game, Move, Position, Rules, Setup, Side};

use crate::GameResult;
use crate::date::Date;
use crate::tag_writer::is_placeholder;

/// One game. It prints as strict PDN, with the blank line that separates it from the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The tags in the order of the file. The writer derives `FEN` and `GameType` from `start` instead.
    pub tags: Vec<Tag>,
    pub start: Position,
    pub main: Line,
    counters: Option<FenCounters>,
    first_number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    pub value: String,
}

/// The main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The notes before the first move.
    pub notes: Vec<Note>,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The position in which the move is played.
    pub position: Position,
    pub mv: Move,
    /// The move's mark, such as `!`, `?!` or `(?)`; empty if there is none.
    pub mark: String,
    /// The notes after the move.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// A numeric annotation glyph (NAG), such as `$7` for a forced move.
    Glyph(u16),
    /// An alternative to the move before this note.
    Variation(Line),
    /// A variation that cannot be replayed, as text with its parentheses. It is written as a comment.
    Unplayable(String),
    /// `/FEN "..."/`: play goes on from this position.
    Setup(Position),
}

/// The place of a move in its game. It prints as `12.` for White and `12...` for Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber {
    pub number: u32,
    pub side: Side,
}

impl Record {
    /// A game with no tags and no moves.
    pub fn new(start: Position) -> Self {
        Self::from_setup(start.into())
    }

    pub fn from_setup(Setup { position, counters, .. }: Setup) -> Self {
        Self { tags: Vec::new(), start: position, main: Line::default(), counters, first_number: 1 }
    }

    /// The position before the first move, with the counters of the `FEN` tag unless a `/FEN/` replaces that.
    pub fn setup(&self) -> Setup {
        let first = self.position_after(0);
        if first == self.start { self.tagged_setup() } else { first.into() }
    }

    pub(super) fn tagged_setup(&self) -> Setup {
        let mut setup = Setup::from(self.start);
        setup.counters = self.counters;
        setup
    }

    /// The moves of a game, with its verdict as the result.
    pub fn from_game(game: &Game) -> Self {
        let record = Self { main: Line::of(game.start(), game.moves()), ..Self::from_setup(game.setup()) };
        record.with_outcome(game.verdict().into())
    }

    /// Sets the number of the first move, for a fragment of a game.
    pub fn numbered_from(self, first_number: u32) -> Self {
        Self { first_number, ..self }
    }

    pub fn first_number(&self) -> MoveNumber {
        MoveNumber { number: self.first_number, side: self.position_after(0).turn() }
    }

    /// The position after `plies` plies of the main line (at most all of them), with any set-up that follows them.
    pub fn position_after(&self, plies: usize) -> Position {
        let last = self.main.plies[..plies.min(self.main.plies.len())].last();
        let (reached, notes) = last.map_or((self.start, &self.main.notes), |ply| (ply.position_after(), &ply.notes));
        let setup = |note: &Note| if let Note::Setup(position) = note { Some(*position) } else { None };
        notes.iter().rev().find_map(setup).unwrap_or(reached)
    }

    pub fn last_position(&self) -> Position {
        self.position_after(usize::MAX)
    }

    pub fn with_tag(mut self, name: &str, value: impl Into<String>) -> Self {
        self.set_tag(name, value);
        self
    }

    pub fn with_outcome(self, outcome: GameResult) -> Self {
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

    /// The value of the tag with this name, ignoring case. If it is repeated, the first known value wins.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tag_index(name).map(|index| self.tags[index].value.as_str())
    }

    /// When the game was played, by the first tag that gives at least a year.
    pub fn date(&self) -> Date {
        let dates = ["Date", "UTCDate", "EventDate"].into_iter().filter_map(|name| self.tag(name));
        dates.map(|text| Date::read(text).0).find(|date| date.year.is_some()).unwrap_or_default()
    }

    pub(super) fn tag_index(&self, name: &str) -> Option<usize> {
        let named = self.tags.iter().enumerate().filter(|(_, tag)| tag.is(name));
        named.min_by_key(|(_, tag)| is_placeholder(&tag.value)).map(|(index, _)| index)
    }

    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tag_index(name) {
            Some(index) => self.tags[index].value = value.into(),
            None => self.tags.push(Tag { name: name.to_owned(), value: value.into() }),
        }
    }

    /// What the `Result` tag says. A score such as `4-6` is `Unknown`.
    pub fn outcome(&self) -> GameResult {
        self.tag("Result").and_then(GameResult::parse).unwrap_or(GameResult::Unknown)
    }

    /// The main line, as far as the first set-up between its moves.
    pub fn game(&self) -> Game {
        self.segments().swap_remove(0)
    }

    /// The whole main line: one game, and one more for each set-up between its moves.
    pub fn segments(&self) -> Vec<Game> {
        let mut stretches = Vec::new();
        let mut game = Game::from_setup(self.setup(), Rules::default());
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

    /// The [`segments`](Self::segments), each with the number that its first move is written with.
    pub fn numbered_segments(&self) -> Vec<(MoveNumber, Game)> {
        let mut next = self.first_number();
        let numbered = |game: Game| {
            let first = MoveNumber { side: game.start().turn(), ..next };
            next = first.after(game.moves().len());
            (first, game)
        };
        self.segments().into_iter().map(numbered).collect()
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

    pub fn position_after(&self) -> Position {
        self.position.play_unchecked(self.mv)
    }

    pub fn variations(&self) -> impl Iterator<Item = &Line> {
        self.notes.iter().filter_map(|note| if let Note::Variation(line) = note { Some(line) } else { None })
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| if let Note::Comment(text) = note { Some(text.as_str()) } else { None })
    }
}

impl MoveNumber {
    /// The number of the first move in a game that `side` begins.
    pub const fn first(side: Side) -> Self {
        Self { number: 1, side }
    }

    /// The number of the move `plies` plies later.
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
