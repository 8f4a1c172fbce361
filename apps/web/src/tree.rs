//! A PDN game as the study board holds it: a list of nodes, each of which names its parent.

use damier_board::{Move, Position, Variant};
use damier_pdn::{Line, MAX_NESTING, Note, Ply, Reader, Record, Tag};
use serde::{Deserialize, Serialize};

use crate::input_error::InputError;
use crate::view::{MoveView, SetupView};

/// The page receives full positions and moves, and sends them back as FEN and Hub notation (`SentTree`).
pub type TreeView = Tree<SetupView, MoveView>;
pub type SentTree = Tree<String, String>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree<Setup, Move> {
    variant: String,
    start: Setup,
    /// The number of the first move.
    number: u32,
    tags: Vec<(String, String)>,
    /// The root, and then each move after its parent. Of one parent's children, the first is the main line.
    nodes: Vec<Node<Setup, Move>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Node<Setup, Move> {
    parent: usize,
    /// The position in which the move is played, if a set-up in the file replaces the parent's position.
    setup: Option<Setup>,
    r#move: Option<Move>,
    notes: Notes,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Notes {
    mark: String,
    glyphs: Vec<u16>,
    /// The comments that lead up to the move, and those that follow it.
    before: Vec<String>,
    after: Vec<String>,
    /// Variations that cannot be replayed, as PDN.
    unplayable: Vec<String>,
}

impl TreeView {
    pub fn of(record: &Record) -> Self {
        let start = record.position_after(0);
        let mut tree = Self {
            variant: start.variant().to_string(),
            start: SetupView::of(&start),
            number: record.first_number().number,
            tags: record.tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())).collect(),
            nodes: vec![Node { parent: 0, setup: None, r#move: None, notes: Notes::default() }],
        };
        tree.add_line(&record.main, 0, start, true);
        tree
    }

    /// Adds a line that continues from the node `parent`, whose position is `position`.
    fn add_line(&mut self, line: &Line, mut parent: usize, mut position: Position, is_main: bool) {
        let mut variations = Vec::new();
        let mut opening = Notes::default();
        let mut before =
            opening.take(&line.notes, line.plies.is_empty(), |line| variations.push((line, parent, position)));
        if is_main {
            self.nodes[0].notes = opening;
        } else {
            before.splice(..0, opening.after);
            self.nodes[parent].notes.unplayable.extend(opening.unplayable);
        }
        for (index, ply) in line.plies.iter().enumerate() {
            let mut notes = Notes { mark: ply.mark.clone(), before, ..Notes::default() };
            let is_last = index + 1 == line.plies.len();
            before = notes.take(&ply.notes, is_last, |line| variations.push((line, parent, position)));
            let setup = (ply.position != position).then(|| SetupView::of(&ply.position));
            self.nodes.push(Node { parent, setup, r#move: Some(MoveView::of(&ply.position, ply.mv)), notes });
            (parent, position) = (self.nodes.len() - 1, ply.position_after());
        }
        self.nodes[parent].notes.after.extend(before);
        for (line, parent, position) in variations {
            self.add_line(line, parent, position, false);
        }
    }
}

impl Notes {
    /// Stores a move's notes. Returns the comments after its variations, which belong before the next move.
    fn take<'a>(&mut self, notes: &'a [Note], is_last: bool, mut branch: impl FnMut(&'a Line)) -> Vec<String> {
        let (mut later, mut has_branched) = (Vec::new(), false);
        for note in notes {
            match note {
                Note::Comment(text) if has_branched => later.push(text.clone()),
                Note::Comment(text) => self.after.push(text.clone()),
                Note::Glyph(glyph) => self.glyphs.push(*glyph),
                Note::Unplayable(text) => self.unplayable.push(text.clone()),
                Note::Setup(position) if is_last => self.after.push(position.to_string()),
                Note::Setup(_) => {}
                Note::Variation(line) => {
                    has_branched = true;
                    branch(line);
                }
            }
        }
        later
    }

    fn following(&self) -> Vec<Note> {
        let glyphs = self.glyphs.iter().copied().map(Note::Glyph);
        glyphs.chain(comments(&self.after)).chain(self.unplayable.iter().cloned().map(Note::Unplayable)).collect()
    }
}

fn comments(texts: &[String]) -> impl Iterator<Item = Note> {
    texts.iter().cloned().map(Note::Comment)
}

/// A node whose move has been checked.
struct Replayed<'a> {
    played: Option<(Position, Move)>,
    reached: Position,
    notes: &'a Notes,
    children: Vec<usize>,
}

impl SentTree {
    pub fn record(&self) -> Result<Record, InputError> {
        let variant: Variant = self.variant.parse()?;
        let start = Position::from_fen(&self.start, variant)?;
        let steps = self.replay(start)?;
        let mut record = Record::new(start).numbered_from(self.number.clamp(1, 9999));
        record.tags = self.tags.iter().cloned().map(|(name, value)| Tag { name, value }).collect();
        if let Some(&first) = steps[0].children.first() {
            record.main = line(&steps, first, start, &steps[0].children[1..], 0)?;
        }
        record.main.notes.splice(..0, steps[0].notes.following());
        // Marks and unplayable variations are written verbatim, so the PDN is read back to validate them.
        let text = record.to_string();
        let mut read = Reader::new(text.as_bytes());
        match (read.next().transpose()?.map(|entry| entry.record), read.next()) {
            (Some(Ok(_)), None) => Ok(record),
            (Some(Err(bad)), _) => Err(InputError::from(&bad.problem)),
            _ => Err(InputError::new("unreadable", "the tree does not make one game")),
        }
    }

    fn replay(&self, start: Position) -> Result<Vec<Replayed<'_>>, InputError> {
        let malformed =
            || InputError::new("unreadable", "a tree has a root, and then moves that each follow their parent");
        let (root, moves) = self.nodes.split_first().ok_or_else(malformed)?;
        let mut steps = vec![Replayed { played: None, reached: start, notes: &root.notes, children: Vec::new() }];
        for (index, node) in (1..).zip(moves) {
            let (parent, text) = steps.get_mut(node.parent).zip(node.r#move.as_ref()).ok_or_else(malformed)?;
            parent.children.push(index);
            let position =
                node.setup.as_ref().map_or(Ok(parent.reached), |fen| Position::from_fen(fen, start.variant()))?;
            let mv = position.parse_move(text)?;
            let reached = position.play_unchecked(mv);
            steps.push(Replayed { played: Some((position, mv)), reached, notes: &node.notes, children: Vec::new() });
        }
        Ok(steps)
    }
}

/// Builds the line from node `first`, with `others` as its variations. A move not played from `expects` gets a set-up.
fn line<'a>(
    steps: &'a [Replayed],
    first: usize,
    mut expects: Position,
    others: &'a [usize],
    depth: usize,
) -> Result<Line, InputError> {
    if depth > MAX_NESTING {
        return Err(InputError::new("too-long", format_args!("variations are nested deeper than {MAX_NESTING}")));
    }
    let mut written = Line::default();
    let mut next = Some((&first, others));
    while let Some((&node, others)) = next
        && let Replayed { played: Some((position, mv)), reached, notes, ref children } = steps[node]
    {
        let preceding = written.plies.last_mut().map_or(&mut written.notes, |ply| &mut ply.notes);
        preceding.extend(comments(&notes.before).chain((position != expects).then_some(Note::Setup(position))));
        let mut ply = Ply { mark: notes.mark.clone(), notes: notes.following(), ..Ply::new(position, mv) };
        for &other in others {
            ply.notes.push(Note::Variation(line(steps, other, position, &[], depth + 1)?));
        }
        written.plies.push(ply);
        (next, expects) = (children.split_first(), reached);
    }
    Ok(written)
}
