//! Writes a review into its game. What the game's owner wrote stays.

use damier_board::Side;
use damier_protocol::pdn::{Line, Note, Ply, Record};

use crate::{Evaluation, MoveReview, Review, WrittenMove};

const ANNOTATOR: &str = "Damier";
const SCORE_OPENING: &str = "[%eval ";

/// The game with a score after each move, marks and better lines for its mistakes, and each player's accuracy.
pub fn annotated(record: &Record, review: &Review) -> Record {
    let mut record = record.clone();
    let is_second_run = Side::BOTH.into_iter().any(|side| record.tag(&accuracy_tag(side)).is_some());
    for (ply, reviewed) in record.main.plies.iter_mut().zip(&review.moves) {
        if is_second_run && let Some(old) = ply.notes.iter().position(is_bare_score) {
            ply.notes.remove(old);
        }
        annotate_ply(ply, reviewed);
    }
    if record.tag("Annotator").is_none() && !review.moves.is_empty() {
        record.set_tag("Annotator", ANNOTATOR);
    }
    for side in Side::BOTH {
        if let Some(accuracy) = review.player(side).accuracy {
            record.set_tag(&accuracy_tag(side), format!("{accuracy:.1}"));
        }
    }
    record
}

fn accuracy_tag(side: Side) -> String {
    format!("{side}Accuracy")
}

/// Whether a note is a comment that holds a score and nothing else.
pub fn is_bare_score(note: &Note) -> bool {
    let Note::Comment(text) = note else { return false };
    text.strip_prefix(SCORE_OPENING).and_then(|rest| rest.split_once(']')).is_some_and(|(_, after)| after.is_empty())
}

fn score_comment(for_white: Evaluation) -> Note {
    let sign = if for_white.score.is_loss() { "-" } else { "" };
    let score = for_white.moves_to_end().map_or_else(|| for_white.score.to_string(), |moves| format!("#{sign}{moves}"));
    Note::Comment(format!("{SCORE_OPENING}{score}]"))
}

fn annotate_ply(ply: &mut Ply, reviewed: &MoveReview) {
    let glyphs = ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
    ply.notes.insert(glyphs, score_comment(reviewed.after));
    let (Some(judgement), Some(verdict)) = (reviewed.judgement, reviewed.verdict()) else { return };
    // The glyphs 1 to 6 are the marks from `!` to `?!`.
    if ply.mark.is_empty() && !ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6))) {
        judgement.mark().clone_into(&mut ply.mark);
    }
    let mut better = Line::of(&ply.position, &WrittenMove::moves(&reviewed.best));
    better.plies[0].notes.push(score_comment(reviewed.before));
    let is_given = |note: &Note| match note {
        Note::Variation(line) => line
            .plies
            .first()
            .is_some_and(|first| first.mv == better.plies[0].mv && first.notes.first().is_some_and(is_bare_score)),
        _ => false,
    };
    if !ply.notes.iter().any(is_given) {
        let end = ply.notes.iter().position(|note| matches!(note, Note::Setup(_))).unwrap_or(ply.notes.len());
        ply.notes.splice(end..end, [Note::Comment(verdict), Note::Variation(better)]);
    }
}
