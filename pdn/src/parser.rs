//! Builds a game's [`Record`] from its tokens: the tags, the set-up, the result, and the tree of moves and notes.

use damier_board::{Position, Square, Variant};

use crate::lexer::{Kind, Token, numbers};
use crate::problem::{RawProblem, Warnings, excerpt};
use crate::replay::{Step, normalised_move, replay, squares};
use crate::result::ScoredResult;
use crate::setup::{self, SetupCommand};
use crate::tag_reader::RawTag;
use crate::writer::braced;
use crate::{Cause, GameResult, Line, MAX_NESTING, MoveNumber, Note, Record, Tag, clock, game_type, tag_writer};

const FORCED_MOVE: u16 = 7;
const DRAW: ScoredResult = ScoredResult::Plain(GameResult::Draw);

pub fn build(tokens: &[Token], assumed: Variant, warnings: &mut Warnings) -> Result<Record, RawProblem> {
    let (mut record, bare_fen) = read_header(tokens, assumed)?;
    check_structure(tokens)?;
    let mut items = items(tokens);
    items.retain(|item| Some(item[0].offset) != bare_fen);
    take_result(&mut record, &mut items);
    let is_fragment =
        record.start != record.start.variant().start() || items.iter().any(|item| item[0].kind == Kind::Setup);
    let number = first_number(tokens).filter(|_| is_fragment).unwrap_or(1);
    record.main = read_line(&items, record.start, MoveNumber { number, side: record.start.turn() }, warnings)?;
    Ok(record.numbered_from(number))
}

/// Reads the tags, the variant and the first position. Also returns the offset of a bare FEN used as the set-up.
fn read_header(tokens: &[Token], assumed: Variant) -> Result<(Record, Option<usize>), RawProblem> {
    let tags = tokens.iter().filter(|token| token.kind == Kind::Tag);
    let (offsets, tags): (Vec<_>, Vec<Tag>) =
        tags.filter_map(|token| Some((token.offset, RawTag::scan(token.text).ok()?.to_tag()))).unzip();
    let find = |name: &str| {
        let place = tags.iter().position(|tag| tag.is(name) && !matches!(tag.value.trim(), "" | "?"))?;
        Some((offsets[place], tags[place].value.as_str()))
    };
    let (type_offset, game_type) = find("GameType").unzip();
    let variant = game_type::read_variant(game_type, find("Variant").map(|(_, name)| name), assumed)
        .map_err(|cause| RawProblem::new(type_offset.unwrap_or_default(), cause))?;

    let (before_moves, moves) = tokens.split_at(tokens.iter().position(Token::is_move).unwrap_or(tokens.len()));
    let bare = before_moves.iter().find(|token| token.kind == Kind::BareFen).filter(|_| find("FEN").is_none());
    let captions = before_moves.iter().rev().filter(|token| token.kind == Kind::Prose && tags.is_empty());
    let fen = find("FEN")
        .or_else(|| bare.and_then(|token| Some((token.offset, setup::scan_bare(token.text)?.0))))
        .or_else(|| captions.into_iter().find_map(|token| Some((token.offset, setup::find_in_prose(token.text)?))));
    let origin = moves.first().and_then(|token| Square::from_number(squares(token).next()?));
    let start = match fen {
        Some((offset, fen)) => {
            setup::read_start(fen, variant, origin).map_err(|cause| RawProblem::new(offset, cause))?
        }
        None => variant.start(),
    };
    let mut record = Record::new(start);
    record.tags = tags;
    Ok((record, bare.map(|token| token.offset)))
}

/// The number that is written before the first move.
fn first_number(tokens: &[Token]) -> Option<u32> {
    const MAX_NUMBER: u32 = 999;
    let before_moves = tokens[..tokens.iter().position(Token::is_move)?].iter();
    let written = before_moves.filter(|token| token.kind == Kind::Number).flat_map(|token| numbers(token.text)).last();
    written.filter(|number| (1..=MAX_NUMBER).contains(number))
}

pub fn check_structure(tokens: &[Token]) -> Result<(), RawProblem> {
    let mut open = Vec::new();
    for token in tokens {
        let fault = |cause: Cause| Err(RawProblem::new(token.offset, cause));
        match token.kind {
            Kind::Invalid(broken) => return fault(broken.into()),
            Kind::Open if open.len() == MAX_NESTING => return fault(Cause::DeepNesting),
            Kind::Open => open.push(token.offset),
            Kind::Close if open.pop().is_none() => return fault(Cause::StrayParenthesis),
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |offset| Err(RawProblem::new(offset, Cause::OpenVariation)))
}

/// One token of a line, or a whole variation with its parentheses. It is never empty.
type Item<'a> = &'a [Token<'a>];

fn items<'a>(tokens: &'a [Token<'a>]) -> Vec<Item<'a>> {
    let mut depth = 0;
    let items = tokens.split_inclusive(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0
    });
    let mut kept = Vec::with_capacity(tokens.len());
    kept.extend(items.filter(|item| !matches!(item[0].kind, Kind::Tag | Kind::Number)));
    // Dashes before the first move (`1. -`) and after the last (`2. - -`) are dropped. One between moves is an error.
    let is_move = |item: &Item| item[0].is_move();
    let played = kept.iter().find(|item| is_move(item)).zip(kept.iter().rfind(|item| is_move(item)));
    let played = played.map_or(0..0, |(first, last)| first[0].offset..last[0].offset);
    kept.retain(|item| item[0].kind != Kind::Dash || played.contains(&item[0].offset));
    kept
}

/// Removes the closing result. It becomes the game's result unless a tag gives one.
fn take_result(record: &mut Record, items: &mut Vec<Item>) {
    let Some(last) = items.iter().rposition(|item| !item[0].is_comment()) else { return };
    let (token, tag) = (items[last][0], record.tag("Result").unwrap_or_default().to_owned());
    let is_score = token.kind == Kind::Move && numbers(token.text).eq(numbers(&tag));
    let known = |text| ScoredResult::parse(text).filter(|&score| score != ScoredResult::Plain(GameResult::Unknown));
    let is_result = token.kind == Kind::Result || token.kind == Kind::Junk && known(token.text) == Some(DRAW);
    if is_result
        && known(&tag).is_none()
        && let Some(score) = known(token.text)
    {
        record.set_tag("Result", score.to_string());
        record.tags.extend(tag_writer::original("Result", &tag));
    }
    if is_score || is_result {
        items.remove(last);
    }
}

fn stands_for_move(token: &Token) -> bool {
    token.is_move() || matches!(token.kind, Kind::Dash | Kind::Junk)
}

fn read_line(items: &[Item], start: Position, first: MoveNumber, warnings: &mut Warnings) -> Result<Line, RawProblem> {
    let read_setup = |token: &Token| {
        SetupCommand::read(token.text, start.variant()).map_err(|cause| RawProblem::new(token.offset, cause))
    };
    let (mut steps, mut setups) = (Vec::with_capacity(items.len()), Vec::new());
    for token in items.iter().map(|item| item[0]) {
        if token.kind == Kind::Setup {
            setups.push(read_setup(&token)?);
        } else if stands_for_move(&token) {
            steps.push(Step { token, setups: std::mem::take(&mut setups) });
        }
    }
    let mut line = Line { notes: Vec::new(), plies: replay(start, first, &steps, warnings)? };
    let (mut played, mut set_up) = (0_usize, None);
    for item in items {
        let token = &item[0];
        if stands_for_move(token) {
            (played, set_up) = (played + 1, None);
            continue;
        }
        let number = first.after(played.saturating_sub(1));
        let ply = line.plies[..played].last_mut();
        let note = match (token.kind, ply) {
            (Kind::Mark, Some(ply)) if ply.mark.is_empty() => {
                token.text.clone_into(&mut ply.mark);
                continue;
            }
            (Kind::Open, ply) => {
                read_variation(item, ply.map_or(set_up.unwrap_or(start), |ply| ply.position), number, warnings)
            }
            (Kind::Setup, ply) => {
                let before = set_up.unwrap_or_else(|| ply.map_or(start, |ply| ply.position_after()));
                Note::Setup(*set_up.insert(read_setup(token)?.applied_to(before)))
            }
            (Kind::Glyph, _) => Note::Glyph(token.text[1..].parse().unwrap_or_default()),
            (Kind::Forced, _) => {
                warnings.add(RawProblem::new(token.offset, Cause::GluedStar).at(number));
                Note::Glyph(FORCED_MOVE)
            }
            (Kind::Prose | Kind::BareFen, _) => {
                warnings.add(RawProblem::new(token.offset, Cause::Prose(excerpt(token.text))));
                comment(token.content())
            }
            (Kind::Result, _) if token.text == "*" => continue,
            _ => comment(token.content()),
        };
        line.plies[..played].last_mut().map_or(&mut line.notes, |ply| &mut ply.notes).push(note);
    }
    Ok(line)
}

fn comment(text: &str) -> Note {
    Note::Comment(clock::with_standard_times(text))
}

/// Reads a variation. One that cannot be replayed is kept as text with a warning, and the game stays good.
fn read_variation(item: Item, start: Position, first: MoveNumber, warnings: &mut Warnings) -> Note {
    let inside = &item[1..item.len() - 1];
    let has = |kinds: &[Kind]| inside.iter().any(|token| kinds.contains(&token.kind));
    let remark = || comment(&format!("({})", inside.iter().map(Token::content).collect::<Vec<_>>().join(" ")));
    if !has(&[Kind::Move, Kind::Unseparated, Kind::Setup]) {
        return remark();
    }
    match read_line(&items(inside), start, first, warnings) {
        Ok(line) => Note::Variation(line),
        // Text such as `(Amsterdam 1923)` is a remark, although its number looks like a move.
        Err(_) if !has(&[Kind::Move, Kind::Setup]) => remark(),
        Err(problem) => {
            warnings.add(RawProblem { cause: Cause::Unplayable(Box::new(problem.cause)), ..problem });
            Note::Unplayable(unplayable_text(item))
        }
    }
}

/// Writes tokens that cannot be replayed, with all that is not PDN turned into comments.
fn unplayable_text(tokens: &[Token]) -> String {
    let is_move = |token: &Token| token.kind == Kind::Move && squares(token).all(|square| square > 0);
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (tokens[..index].last(), tokens.get(index + 1));
        let is_glued = token.kind == Kind::Mark && previous.is_some_and(is_move);
        let is_first = previous.is_none_or(|previous| previous.kind == Kind::Open);
        let word = match token.kind {
            _ if is_move(token) => normalised_move(token),
            Kind::Number => match numbers(token.text).next().filter(|_| next.is_some_and(is_move)) {
                Some(number) if token.text.contains("..") || token.text.contains('…') => format!("{number}..."),
                Some(number) => format!("{number}."),
                None => braced(token.text),
            },
            Kind::Forced => format!("${FORCED_MOVE}"),
            Kind::Close if is_first => "{})".to_owned(),
            Kind::Mark if is_glued => token.text.to_owned(),
            Kind::Open | Kind::Close | Kind::Glyph => token.text.to_owned(),
            Kind::Setup if token.text.matches('/').count() == 2 => token.text.to_owned(),
            _ => braced(&clock::with_standard_times(token.content())),
        };
        if !is_first && !is_glued && token.kind != Kind::Close {
            text.push(' ');
        }
        text += &word;
    }
    text
}
