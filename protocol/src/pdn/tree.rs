//! From the tokens of one game to its record.

use damier_board::{Position, Square};

use super::header::{self, TagText};
use super::problem::{Flaw, Warnings, excerpt};
use super::replay::{Step, plain, replay};
use super::token::{Kind, Token, numbers};
use super::writer::braced;
use super::{Cause, Line, MoveNumber, NESTING_LIMIT, Note, Outcome, Record};

const FORCED_MOVE: u16 = 7;

pub fn build(tokens: &[Token], warnings: &mut Warnings) -> Result<Record, Flaw> {
    let mut record = read_header(tokens)?;
    check_structure(tokens)?;
    let mut items = items(tokens);
    take_result(&mut record, &mut items);
    record.main = read_line(&items, record.start, MoveNumber::first(record.start.turn()), warnings)?;
    Ok(record)
}

fn read_header(tokens: &[Token]) -> Result<Record, Flaw> {
    let tags = tokens.iter().filter(|token| token.kind == Kind::Tag);
    let (offsets, tags): (Vec<_>, Vec<_>) =
        tags.filter_map(|token| Some((token.offset, TagText::scan(token.text).ok()?.to_tag()))).unzip();
    let find = |name: &str| offsets.iter().zip(&tags).find(|(_, tag)| tag.is(name) && !tag.value.trim().is_empty());
    if let Some((&offset, game_type)) = find("GameType") {
        header::check_variant(&game_type.value).map_err(|cause| Flaw::new(offset, cause))?;
    }
    let first_move = tokens.iter().find(|token| token.kind == Kind::Move);
    let origin = first_move.and_then(|token| Square::from_number(numbers(token.text).next()?));
    let start = match find("FEN") {
        Some((&offset, fen)) => header::read_setup(&fen.value, origin).map_err(|cause| Flaw::new(offset, cause))?,
        None => Position::START,
    };
    Ok(Record { tags, start, main: Line::default() })
}

pub fn check_structure(tokens: &[Token]) -> Result<(), Flaw> {
    let mut open = Vec::new();
    for token in tokens {
        let fault = |cause: Cause| Err(Flaw::new(token.offset, cause));
        match token.kind {
            Kind::Broken(broken) => return fault(broken.into()),
            Kind::Open if open.len() == NESTING_LIMIT => return fault(Cause::DeepNesting),
            Kind::Open => open.push(token.offset),
            Kind::Close if open.pop().is_none() => return fault(Cause::StrayParenthesis),
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |offset| Err(Flaw::new(offset, Cause::OpenVariation)))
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
    kept
}

/// Removes the closing result or Delft score. It becomes the game's result unless a tag gives one.
fn take_result(record: &mut Record, items: &mut Vec<Item>) {
    let Some(last) = items.iter().rposition(|item| !item[0].is_comment()) else { return };
    let (token, tag) = (items[last][0], record.tag("Result").unwrap_or_default().trim());
    let is_score = token.kind == Kind::Move && numbers(token.text).eq(numbers(tag));
    if token.kind == Kind::Result
        && matches!(tag, "" | "?")
        && let Some(outcome) = Outcome::parse(token.text)
    {
        record.set_tag("Result", outcome.to_string());
    }
    if is_score || token.kind == Kind::Result {
        items.remove(last);
    }
}

fn stands_for_move(token: &Token) -> bool {
    matches!(token.kind, Kind::Move | Kind::Lettered | Kind::Junk)
}

fn read_setup(token: &Token) -> Result<Position, Flaw> {
    let fen = header::scan_setup(token.text).map_or("", |(fen, _)| fen);
    fen.parse().map_err(|cause| Flaw::new(token.offset, Cause::Fen(cause)))
}

fn read_line(items: &[Item], start: Position, first: MoveNumber, warnings: &mut Warnings) -> Result<Line, Flaw> {
    let (mut steps, mut setup) = (Vec::with_capacity(items.len()), None);
    for token in items.iter().map(|item| item[0]) {
        if token.kind == Kind::Setup {
            setup = Some(read_setup(&token)?);
        } else if stands_for_move(&token) {
            steps.push(Step { token, setup: setup.take() });
        }
    }
    let mut line = Line { notes: Vec::new(), plies: replay(start, first, &steps, warnings)? };
    let mut played: usize = 0;
    for item in items {
        let token = &item[0];
        if stands_for_move(token) {
            played += 1;
            continue;
        }
        let number = first.after(played.saturating_sub(1));
        let ply = line.plies[..played].last_mut();
        let note = match (token.kind, ply) {
            (Kind::Mark, Some(ply)) if ply.mark.is_empty() => {
                token.text.clone_into(&mut ply.mark);
                continue;
            }
            (Kind::Open, ply) => read_variation(item, ply.map_or(start, |ply| ply.position), number, warnings),
            (Kind::Setup, _) => Note::Setup(read_setup(token)?),
            (Kind::Glyph, _) => Note::Glyph(token.text[1..].parse().unwrap_or_default()),
            (Kind::Forced, _) => {
                warnings.add(Flaw::new(token.offset, Cause::GluedStar).at(number));
                Note::Glyph(FORCED_MOVE)
            }
            (Kind::Prose, _) => {
                warnings.add(Flaw::new(token.offset, Cause::Prose(excerpt(token.text))));
                Note::Comment(token.content().to_owned())
            }
            (Kind::Result, _) if token.text == "*" => continue,
            _ => Note::Comment(token.content().to_owned()),
        };
        line.plies[..played].last_mut().map_or(&mut line.notes, |ply| &mut ply.notes).push(note);
    }
    Ok(line)
}

/// A fault in a variation does not make the game bad, and loses nothing.
fn read_variation(item: Item, start: Position, first: MoveNumber, warnings: &mut Warnings) -> Note {
    let inside = &item[1..item.len() - 1];
    if !inside.iter().any(|token| matches!(token.kind, Kind::Move | Kind::Setup)) {
        return Note::Comment(format!("({})", inside.iter().map(Token::content).collect::<Vec<_>>().join(" ")));
    }
    match read_line(&items(inside), start, first, warnings) {
        Ok(line) => Note::Variation(line),
        Err(flaw) => {
            warnings.add(Flaw { cause: Cause::Unplayable(Box::new(flaw.cause)), ..flaw });
            Note::Unplayable(spell(item))
        }
    }
}

/// Writes tokens that cannot be replayed, with all that is not PDN turned into comments.
fn spell(tokens: &[Token]) -> String {
    let (mut text, mut previous) = (String::new(), Kind::Open);
    for token in tokens {
        let is_glued = token.kind == Kind::Close || (previous, token.kind) == (Kind::Move, Kind::Mark);
        if previous != Kind::Open && !is_glued {
            text.push(' ');
        }
        let word = match token.kind {
            Kind::Move => plain(token.text),
            Kind::Forced => format!("${FORCED_MOVE}"),
            Kind::Open | Kind::Close | Kind::Number | Kind::Mark | Kind::Glyph | Kind::Setup => token.text.to_owned(),
            _ => braced(token.content()),
        };
        text += &word;
        previous = token.kind;
    }
    text
}
