//! Tags: their text, and the variant and set-up that they name.

use damier_board::{FenError, Position, Square};

use super::problem::excerpt;
use super::token::{Break, Kind, line_length, line_start, run};
use super::{Cause, TAG_LIMIT, Tag};

/// The tags that every written game begins with, in their order.
pub const ROSTER: [&str; 9] = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "GameType", "FEN"];

/// A tag as it stands in the file.
pub struct TagText<'a> {
    pub name: &'a str,
    escaped: &'a str,
    pub length: usize,
}

impl<'a> TagText<'a> {
    /// Reads the tag that `text` begins with, or gives the kind and length of what stands there instead.
    pub fn scan(text: &'a str) -> Result<Self, (Kind, usize)> {
        let Some((name, rest)) = split_name(text) else { return Err((Kind::Junk, 1)) };
        let value = match rest.chars().next() {
            Some(quote) if is_quote(quote) => quoted_value(&rest[quote.len_utf8()..], quote),
            _ if ROSTER.contains(&name) => {
                within_limit(rest).split_once(']').map(|(value, _)| (value.trim_end(), &rest[value.len() + 1..]))
            }
            _ => return Err((Kind::Junk, 1)),
        };
        let Some((escaped, after)) = value else {
            let length = line_length(text);
            return Err((Kind::Broken(if length > TAG_LIMIT { Break::LongTag } else { Break::OpenTag }), length));
        };
        Ok(Self { name, escaped, length: text.len() - after.len() })
    }

    pub fn to_tag(&self) -> Tag {
        let mut value = String::with_capacity(self.escaped.len());
        let mut chars = self.escaped.chars().peekable();
        while let Some(c) = chars.next() {
            value.push(chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
        }
        Tag { name: self.name.to_owned(), value }
    }
}

/// Whether a line begins with a whole tag.
pub fn begins_tag(line: &str) -> bool {
    TagText::scan(skip_spaces(line)).is_ok()
}

fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„')
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = skip_spaces(text.strip_prefix('[')?);
    let (name, rest) = text.split_at(run(text, |c| c.is_alphanumeric() || "_-".contains(c)));
    (!name.is_empty()).then(|| (name, skip_spaces(rest)))
}

/// As much of the first line as a tag may take.
fn within_limit(text: &str) -> &str {
    line_start(text, TAG_LIMIT)
}

/// The value and the text after the tag. A value ends at a quote before `]`, so a quote inside it needs no escape.
fn quoted_value(text: &str, opening: char) -> Option<(&str, &str)> {
    let (mut escaped, mut after_backslash) = (false, None);
    for (at, c) in within_limit(text).char_indices() {
        if (c == opening || !opening.is_ascii() && is_quote(c))
            && let Some(after) = skip_spaces(&text[at + c.len_utf8()..]).strip_prefix(']')
        {
            if !escaped {
                return Some((&text[..at], after));
            }
            // As in `[Site "C:\games\"]`.
            after_backslash = Some((&text[..at], after));
        }
        escaped = c == '\\' && !escaped;
    }
    after_backslash
}

/// The FEN and the length of a `/FEN "..."/` that `text` begins with.
pub fn scan_setup(text: &str) -> Option<(&str, usize)> {
    let rest = skip_spaces(skip_spaces(text.strip_prefix('/')?).strip_prefix("FEN")?).strip_prefix('"')?;
    let (fen, _) = within_limit(rest).split_once('"')?;
    let after = skip_spaces(&rest[fen.len() + 1..]).strip_prefix('/')?;
    Some((fen, text.len() - after.len()))
}

/// Refuses a `GameType` other than international draughts.
pub fn check_variant(game_type: &str) -> Result<(), Cause> {
    let name = match game_type.split(',').next().unwrap_or_default().trim() {
        "20" | "" | "?" => return Ok(()),
        "0" => "chess",
        "21" => "English draughts",
        "22" => "Italian draughts",
        "23" => "American pool checkers",
        "24" => "Spanish draughts",
        "25" => "Russian draughts",
        "26" => "Brazilian draughts",
        "27" => "Canadian draughts",
        "28" => "Portuguese draughts",
        "29" => "Czech draughts",
        "30" => "Turkish draughts",
        "31" => "Thai draughts",
        "40" => "Frisian draughts",
        "41" => "Spantsiretti",
        _ => "another variant",
    };
    Err(Cause::Variant(format!("GameType {} is {name}", excerpt(game_type))))
}

/// Reads a set-up. If it does not say who is to move, the owner of the piece that moves first is.
pub fn read_setup(fen: &str, first_origin: Option<Square>) -> Result<Position, FenError> {
    match (fen.parse(), first_origin) {
        (Err(FenError::NoTurn), Some(origin)) => {
            let lists = fen.trim_start().trim_start_matches('?');
            let white: Position = format!("W:{lists}").parse()?;
            [white, white.passed()].into_iter().find(|start| start.own().contains(origin)).ok_or(FenError::NoTurn)
        }
        (read, _) => read,
    }
}
