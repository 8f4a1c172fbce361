//! Finds where a game begins and ends in the stream of tokens.

use crate::lexer::{Kind, LexError, Lexer, Token, line_length, line_start};
use crate::tag_reader::RawTag;
use crate::{MAX_NESTING, setup};

/// The first game of a text.
pub struct Split<'a> {
    /// Empty if the text holds no game.
    pub tokens: Vec<Token<'a>>,
    /// Where the next game begins.
    pub end: usize,
    /// How far the text was examined. If that is near its end, more text could change the result.
    pub seen: usize,
    pub has_prose: bool,
}

struct Splitter<'a> {
    text: &'a str,
    source: Lexer<'a>,
    split: Split<'a>,
}

/// Splits off the first game. Prose becomes a comment, but at the top of a file it is skipped unless it has a FEN.
pub fn first_game(text: &str, is_top_of_file: bool) -> Split<'_> {
    let split = Split { tokens: Vec::with_capacity(256), end: 0, seen: 0, has_prose: false };
    let mut splitter = Splitter { text, source: Lexer::new(text), split };
    let next_game = if let Some(first) = splitter.skip_to_game(!is_top_of_file) {
        splitter.take_game(first)
    } else {
        splitter.split.has_prose |= !std::mem::take(&mut splitter.split.tokens).is_empty();
        None
    };
    let Splitter { source, split, .. } = splitter;
    let end = next_game.map_or(text.len(), |token| token.offset);
    Split { end, seen: split.seen.max(source.offset).max(source.searched_to), ..split }
}

impl<'a> Splitter<'a> {
    /// Collects the comments and prose before a game, and returns the token that begins it.
    fn skip_to_game(&mut self, keep_prose: bool) -> Option<Token<'a>> {
        loop {
            let token = self.source.next()?;
            let rest = &self.text[token.offset..];
            if token.is_comment() {
                self.split.tokens.push(token);
            } else if token.is_tag() || matches!(token.kind, Kind::Setup | Kind::BareFen) || begins_moves(rest) {
                return Some(token);
            } else if !matches!(token.kind, Kind::Result | Kind::Number) {
                let prose = Token { kind: Kind::Prose, text: &rest[..line_length(rest)], ..token };
                self.source.offset = prose.end();
                self.split.has_prose = true;
                self.split.tokens.extend((keep_prose || setup::find_in_prose(prose.text).is_some()).then_some(prose));
            }
        }
    }

    /// Collects the comments after a result. Those after a blank line belong to the next game, if there is one.
    fn close_game(&mut self, result: Token<'a>) -> Option<Token<'a>> {
        let place = self.split.tokens.len();
        self.split.tokens.push(result);
        let next_game = self.skip_to_game(true)?;
        let gap = self.split.tokens[place..].windows(2).position(|pair| self.has_blank_line(&pair[0], &pair[1]));
        gap.map_or(Some(next_game), |gap| self.split.tokens.drain(place + gap + 1..).next())
    }

    fn has_blank_line(&self, before: &Token, after: &Token) -> bool {
        self.text[before.end()..after.offset].matches('\n').count() > 1
    }

    /// Collects the tokens of a game, and returns the one that begins the next.
    fn take_game(&mut self, first: Token<'a>) -> Option<Token<'a>> {
        let (mut token, mut depth, mut has_moves) = (first, 0_usize, false);
        let mut has_position = false;
        loop {
            match token.kind {
                _ if token.is_tag() && (has_moves || self.repeats_header(&token)) => return Some(token),
                Kind::BareFen if depth == 0 && (has_moves || has_position) => return Some(token),
                Kind::BareFen if depth == 0 => {
                    // A caption may stand between a position and its moves.
                    self.split.tokens.push(token);
                    (token, has_position) = (self.skip_to_game(true)?, true);
                    continue;
                }
                Kind::Result if self.marks_forced_move(&token, depth) => token.kind = Kind::Forced,
                Kind::Result if depth == 0 => return self.close_game(token),
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            has_moves |= token.is_move() || token.kind == Kind::Invalid(LexError::OpenComment);
            // Deeper nesting makes the game bad anyway, so its tokens are dropped to save memory.
            if depth <= MAX_NESTING + 1 {
                self.split.tokens.push(token);
            }
            token = self.source.next()?;
        }
    }

    /// Whether this tag begins a new game after one with no moves: a second `Event`, or a repeat after a blank line.
    fn repeats_header(&self, tag: &Token<'a>) -> bool {
        const TAGS_COMPARED: usize = 100;
        let name = |token: &Token<'a>| RawTag::scan(token.text).ok().map(|tag| tag.name);
        let (Some(previous), Some(new)) = (self.split.tokens.last(), name(tag)) else { return false };
        let after_gap = self.has_blank_line(previous, tag);
        (after_gap || new == "Event") && self.split.tokens.iter().take(TAGS_COMPARED).any(|old| name(old) == Some(new))
    }

    /// Whether a `*` marks a forced move rather than the end of the game: it touches a move, and the game goes on.
    fn marks_forced_move(&mut self, star: &Token<'a>, depth: usize) -> bool {
        let is_glued = |last: &Token| last.end() == star.offset && (last.is_move() || last.kind == Kind::Mark);
        if star.text != "*" || !self.split.tokens.last().is_some_and(is_glued) {
            return false;
        }
        let mut ahead = self.source.clone();
        let next = ahead.find(|token| !token.is_comment() && token.kind != Kind::Number);
        self.split.seen = self.split.seen.max(ahead.offset).max(ahead.searched_to);
        let goes_on = [Kind::Mark, Kind::Glyph, Kind::Open, Kind::Setup, Kind::Dash, Kind::Result];
        depth > 0 || next.is_some_and(|next| next.is_move() || goes_on.contains(&next.kind))
    }
}

/// Whether a line begins the moves of a game with no tags, rather than prose that happens to hold a date or a score.
fn begins_moves(text: &str) -> bool {
    const MAX_TOKENS: usize = 12;
    const MAX_BYTES: usize = 400;
    let line = line_start(text, MAX_BYTES);
    let kinds: Vec<Kind> = Lexer::new(line).take(MAX_TOKENS).map(|token| token.kind).collect();
    let is_move = |kind: &&Kind| matches!(kind, Kind::Move | Kind::Algebraic);
    let junk = kinds.iter().filter(|&&kind| kind == Kind::Junk).count();
    match kinds[..] {
        [Kind::Number | Kind::Move, Kind::Move | Kind::Algebraic, ..]
        | [Kind::Move, Kind::Result | Kind::Mark | Kind::Glyph | Kind::Comment, ..]
        | [Kind::Number, Kind::Result]
        | [Kind::Open, Kind::Open, ..]
        | [Kind::Invalid(LexError::OpenComment | LexError::LongComment), ..] => true,
        [Kind::Number | Kind::Unseparated, Kind::Unseparated, ..]
        | [Kind::Number, Kind::Number, Kind::Unseparated, ..] => {
            junk == 0 && (line.starts_with("1.") || kinds.iter().filter(|&&kind| kind == Kind::Unseparated).count() > 1)
        }
        [Kind::Result, ..] => false,
        _ => kinds.iter().filter(is_move).count() > 2 * junk,
    }
}
