//! Adds to a stored game what another copy of it has. Adding the same copy again changes nothing.

use damier_pdn::{Date, Note, Record, Tag};

use super::same_game::tag;
use crate::facts::date_number;

/// Where two copies of a game differ in these tags, they only spell the same thing otherwise.
const IDENTIFYING: [&str; 10] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result", "GameType", "Variant", "FEN"];

pub fn merge(mut stored: Record, other: Record) -> Record {
    other.tags.into_iter().for_each(|new| add_tag(&mut stored, new));
    add_notes(&mut stored.main.notes, other.main.notes);
    for (ply, mut theirs) in stored.main.plies.iter_mut().zip(other.main.plies) {
        if ply.mark.is_empty() {
            ply.mark = theirs.mark;
        } else if !theirs.mark.is_empty() && theirs.mark != ply.mark {
            theirs.notes.insert(0, Note::Comment(theirs.mark));
        }
        add_notes(&mut ply.notes, theirs.notes);
    }
    stored.arranged()
}

fn add_tag(stored: &mut Record, new: Tag) {
    if tag(std::slice::from_ref(&new), &new.name).is_none() {
        return;
    }
    let date = |text: &str| date_number(Date::read(text).0);
    match tag(&stored.tags, &new.name) {
        None => stored.set_tag(&new.name, new.value),
        Some(old) if new.is("Date") && date(&new.value) > date(old) => stored.set_tag(&new.name, new.value),
        Some(_) if IDENTIFYING.iter().any(|name| new.is(name)) => {}
        Some(_) if stored.tags.iter().any(|old| old.is(&new.name) && old.value == new.value) => {}
        Some(_) => stored.tags.push(new),
    }
}

fn add_notes(notes: &mut Vec<Note>, theirs: Vec<Note>) {
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for note in theirs {
        let is_known = notes.iter().any(|old| match (old, &note) {
            (Note::Comment(old), Note::Comment(new)) => spaced(old) == spaced(new),
            _ => *old == note,
        });
        if !is_known {
            notes.push(note);
        }
    }
}
