//! Tells whether two games with the same moves are one game. In doubt they are two, since then nothing is lost.

use std::rc::Rc;

use damier_pdn::Tag;

use crate::facts::{Facts, date_of};
use crate::name::{Name, folded_words};
use crate::stored::StoredGame;

/// Games of this many plies are not played twice by chance, nor as an agreed draw.
const LONG_PLIES: u32 = 60;

/// One spelling of a player.
pub struct Person {
    pub id: i64,
    /// The id that all aliases of the player share.
    pub main_id: i64,
    pub name: Name,
}

/// A tag's value, unless it is unknown.
pub fn tag<'a>(tags: &'a [Tag], name: &str) -> Option<&'a str> {
    let values = tags.iter().filter(|tag| tag.is(name)).map(|tag| tag.value.trim());
    values.into_iter().find(|value| !value.chars().all(|c| "?*.-".contains(c)))
}

pub fn are_same_players(ours: &[Option<Rc<Person>>; 2], theirs: &[Option<Rc<Person>>; 2], plies: u32) -> bool {
    ours.iter().zip(theirs).all(|pair| match pair {
        (Some(one), Some(other)) => one.main_id == other.main_id || one.name.may_be(&other.name, plies >= LONG_PLIES),
        (None, None) => true,
        _ => plies >= LONG_PLIES,
    })
}

/// Whether two games of the same players have the same moves, and nothing in their tags sets them apart.
pub fn is_same_occasion((one, our_facts): (&StoredGame, Facts), (other, their_facts): (&StoredGame, Facts)) -> bool {
    let both = |name| tag(&one.tags, name).zip(tag(&other.tags, name));
    let agree = |ours: Option<u32>, theirs: Option<u32>| ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs);
    let (ours, theirs) = (date_of(our_facts.date), date_of(their_facts.date));
    let is_same_day = ours.day.is_some() && ours == theirs;
    let is_address = |site: &str| site.contains("://");
    (one.variant, &one.moves) == (other.variant, &other.moves)
        && agree(ours.year, theirs.year)
        && agree(ours.month, theirs.month)
        && agree(ours.day, theirs.day)
        && (our_facts.result == their_facts.result || our_facts.result == 0 || their_facts.result == 0)
        && ["Round", "Time", "UTCTime"].into_iter().all(|name| both(name).is_none_or(have_same_numbers))
        && both("Site").is_none_or(|(ours, theirs)| ours == theirs || !is_address(ours) || !is_address(theirs))
        && (is_same_day || our_facts.plies >= LONG_PLIES || both("Event").is_none_or(are_alike))
}

/// `3`, `03` and `3.1` may be one round, but `3.1` and `3.2` are two.
fn have_same_numbers((ours, theirs): (&str, &str)) -> bool {
    let numbers = |text| {
        str::split(text, |c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u64>().ok()).collect::<Vec<_>>()
    };
    let (our_numbers, their_numbers) = (numbers(ours), numbers(theirs));
    if our_numbers.is_empty() && their_numbers.is_empty() {
        return are_alike((ours, theirs));
    }
    our_numbers.iter().zip(&their_numbers).all(|(ours, theirs)| ours == theirs)
}

/// Whether one text has all the words of the other.
fn are_alike((ours, theirs): (&str, &str)) -> bool {
    let (ours, theirs) = (folded_words(ours), folded_words(theirs));
    ours.iter().all(|word| theirs.contains(word)) || theirs.iter().all(|word| ours.contains(word))
}
