//! Writes a review into its game as PDN annotations, and keeps the user's own.

mod previous_run;

use damier_board::Side;
use damier_engine::Score;
use damier_pdn::{Line, Note, Ply, Record};

use crate::{Evaluation, Language, MoveReview, Review, WrittenMove};

const ANNOTATOR: &str = "Damier";
const EVAL_PREFIX: &str = "[%eval ";
/// The score written for a tablebase win, whose length is unknown: the value of all 20 men.
const TABLE_WIN: Score = Score::new(2000);

/// The game with a score after each move, marks and better lines for its mistakes, and each player's accuracy. They
/// replace those of an earlier run.
pub fn annotated(record: &Record, review: &Review, language: Language) -> Record {
    let mut record = record.clone();
    let is_accuracy = |name: &str| Side::BOTH.into_iter().any(|side| name.eq_ignore_ascii_case(&accuracy_tag(side)));
    if record.tag("Annotator") == Some(ANNOTATOR) || record.tags.iter().any(|tag| is_accuracy(&tag.name)) {
        record.main.plies.iter_mut().for_each(previous_run::remove);
    }
    for (ply, reviewed) in record.main.plies.iter_mut().zip(&review.moves) {
        annotate_ply(ply, reviewed, language);
    }
    if record.tag("Annotator").is_none() && !review.moves.is_empty() {
        record.set_tag("Annotator", ANNOTATOR);
    }
    for side in Side::BOTH {
        let (name, accuracy) = (accuracy_tag(side), review.player(side).accuracy);
        match accuracy {
            Some(accuracy) => record.set_tag(&name, format!("{accuracy:.1}")),
            None => record.tags.retain(|tag| !tag.is(&name)),
        }
    }
    record
}

fn accuracy_tag(side: Side) -> String {
    format!("{side}Accuracy")
}

/// Whether a note is a comment that holds a score and nothing else.
pub fn is_bare_score(note: &Note) -> bool {
    matches!(note, Note::Comment(text) if previous_run::after_score(text) == Some(""))
}

fn score_comment(for_white: Evaluation, language: Language) -> Note {
    let (sign, winner) = if for_white.score.is_loss() { ("-", Side::Black) } else { ("", Side::White) };
    Note::Comment(match for_white.moves_to_end() {
        Some(moves) => format!("{EVAL_PREFIX}#{sign}{moves}]"),
        None if for_white.score.is_decisive() => {
            format!("{EVAL_PREFIX}{sign}{TABLE_WIN}] {}", table_win_sentence(winner, language))
        }
        None => format!("{EVAL_PREFIX}{}]", for_white.score),
    })
}

fn table_win_sentence(winner: Side, language: Language) -> String {
    let winner = language.side(winner);
    language.choose(
        format!("Won for {winner}."),
        format!("Gagné pour les {winner}."),
        format!("Gewonnen voor {winner}."),
    )
}

fn annotate_ply(ply: &mut Ply, reviewed: &MoveReview, language: Language) {
    let glyphs = leading_glyphs(ply);
    ply.notes.insert(glyphs, score_comment(reviewed.after, language));
    let (Some(judgement), Some(verdict)) = (reviewed.judgement, reviewed.verdict(language)) else { return };
    // A later run removes a mark that the comment names, so a mark that the user gave is not named.
    let comment = if ply.mark == judgement.mark() { reviewed.explanation(language) } else { verdict };
    // The numeric annotation glyphs (NAGs) 1 to 6 stand for the marks from `!` to `?!`.
    if ply.mark.is_empty() && !ply.notes.iter().any(|note| matches!(note, Note::Glyph(1..=6))) {
        judgement.mark().clone_into(&mut ply.mark);
    }
    let mut better = Line::of(&ply.position, &WrittenMove::moves(&reviewed.best));
    better.plies[0].notes.push(score_comment(reviewed.before, language));
    let end = ply.notes.iter().position(|note| matches!(note, Note::Setup(_))).unwrap_or(ply.notes.len());
    ply.notes.splice(end..end, [Note::Comment(comment), Note::Variation(better)]);
}

fn leading_glyphs(ply: &Ply) -> usize {
    ply.notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count()
}
