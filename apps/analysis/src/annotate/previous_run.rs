//! Removes the notes that an earlier `annotate` run wrote into a game, in any language. It works sentence by sentence,
//! because the user may have edited the game since, and other programs join neighbouring comments.

use std::sync::LazyLock;

use damier_board::Side;
use damier_pdn::{Line, Note, Ply};

use super::{EVAL_PREFIX, leading_glyphs, table_win_sentence};
use crate::{Judgement, Language, Remark};

pub fn remove(ply: &mut Ply) {
    remove_score(ply);
    for index in (1..ply.notes.len()).rev() {
        let [Note::Comment(text), Note::Variation(line)] = &mut ply.notes[index - 1..=index] else { continue };
        let has_score = |first: &Ply| first.comments().next().and_then(after_score).is_some();
        let (ours, rest): (Vec<_>, Vec<_>) = sentences(text).partition(|sentence| is_ours(sentence));
        if ours.is_empty() || !line.plies.first().is_some_and(has_score) {
            continue;
        }
        if ours.iter().filter_map(|sentence| named_by(sentence)).any(|judgement| judgement.mark() == ply.mark) {
            ply.mark.clear();
        }
        *text = rest.concat().trim().into();
        remove_score(&mut line.plies[0]);
        // A variation that the user has annotated is kept. Otherwise it is blanked here and removed below.
        if !has_notes(line) {
            ply.notes[index] = Note::Comment(String::new());
        }
    }
    ply.notes.retain(|note| !matches!(note, Note::Comment(text) if text.is_empty()));
}

/// The text that follows a comment's leading `[%eval]`, or `None` if the comment does not begin with one.
pub fn after_score(comment: &str) -> Option<&str> {
    let rest = comment.strip_prefix(EVAL_PREFIX)?.split_once(']')?.1.trim_start();
    let mut table_wins =
        Language::ALL.into_iter().flat_map(|language| Side::BOTH.map(|side| table_win_sentence(side, language)));
    Some(table_wins.find_map(|sentence| rest.strip_prefix(&sentence)).unwrap_or(rest).trim_start())
}

fn remove_score(ply: &mut Ply) {
    let index = leading_glyphs(ply);
    let Some(Note::Comment(text)) = ply.notes.get_mut(index) else { return };
    match after_score(text) {
        Some("") => drop(ply.notes.remove(index)),
        Some(rest) => *text = rest.to_owned(),
        None => {}
    }
}

fn has_notes(line: &Line) -> bool {
    !line.notes.is_empty() || line.plies.iter().any(|ply| !ply.notes.is_empty() || !ply.mark.is_empty())
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('.')
}

fn named_by(sentence: &str) -> Option<Judgement> {
    let name = sentence.trim().strip_suffix('.')?;
    Judgement::ALL.into_iter().find(|judgement| Language::ALL.iter().any(|&language| judgement.name(language) == name))
}

fn is_ours(sentence: &str) -> bool {
    static TEMPLATES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let templates = |remark: Remark| Language::ALL.map(|language| template(&remark.sentence(language)));
        Remark::samples().into_iter().flat_map(templates).collect()
    });
    named_by(sentence).is_some() || TEMPLATES.contains(&template(sentence))
}

/// A sentence with its moves and numbers replaced by `#`, to compare with the sentences that we write.
fn template(sentence: &str) -> String {
    let words =
        sentence.split_whitespace().map(|word| if word.starts_with(|c: char| c.is_ascii_digit()) { "#" } else { word });
    words.collect::<Vec<_>>().join(" ")
}
