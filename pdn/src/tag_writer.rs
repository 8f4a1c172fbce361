//! Normalises a game's tags for writing as PDN 3.0. A value that cannot be fixed is kept in a tag like `OriginalDate`.

use damier_board::{Position, Variant};

use crate::result::ScoredResult;
use crate::tag_reader::ROSTER;
use crate::{Date, GameResult, Record, Tag, clock, date, game_type};

/// The tags to write: those of [`ROSTER`] in its order, then the others in the order of the file.
pub fn tags(record: &Record) -> Vec<Tag> {
    let mut list = TagList { record, tags: Vec::new(), added: Vec::new() };
    let indices = ROSTER.map(|name| record.tag_index(name));
    for (name, index) in ROSTER.into_iter().zip(indices) {
        list.push_roster(name, index.map(|index| record.tags[index].value.as_str()));
    }
    let variant = record.start.variant();
    if variant != Variant::default() {
        list.push("Variant", variant.title());
    }
    for (_, tag) in record.tags.iter().enumerate().filter(|&(index, _)| !indices.contains(&Some(index))) {
        list.push_other(tag);
    }
    [list.tags, list.added].concat()
}

pub fn is_placeholder(value: &str) -> bool {
    matches!(value.trim(), "" | "?" | "*")
}

/// The `Original...` tag that preserves a replaced value, unless that value was a placeholder.
pub fn original(name: &str, value: &str) -> Option<Tag> {
    (!is_placeholder(value)).then(|| Tag { name: format!("Original{name}"), value: value.to_owned() })
}

struct TagList<'a> {
    record: &'a Record,
    tags: Vec<Tag>,
    /// The tags that we add. They come last, so that formatting the output again does not reorder them.
    added: Vec<Tag>,
}

impl TagList<'_> {
    fn push(&mut self, name: &str, value: impl Into<String>) {
        self.tags.push(Tag { name: name.to_owned(), value: value.into() });
    }

    fn push_roster(&mut self, name: &str, value: Option<&str>) {
        let start = self.record.start;
        match name {
            "FEN" if value.is_none() && start == Position::START.with_variant(start.variant()) => {}
            "FEN" => self.push(name, self.record.tagged_setup().to_string()),
            "GameType" => self.push(name, game_type::number_of(start.variant()).to_string()),
            "Result" => self.push_result(value.unwrap_or_default()),
            "Date" => self.push_date(name, value.unwrap_or(date::UNKNOWN)),
            _ => self.push(name, value.unwrap_or("?")),
        }
    }

    fn push_other(&mut self, tag: &Tag) {
        let (Tag { name, value }, variant) = (tag, self.record.start.variant());
        let is_any = |names: &[&str]| names.iter().any(|name| tag.is(name));
        let named = tag.is("Variant").then(|| value.parse::<Variant>().ok());
        if named == Some(Some(variant)) && variant != Variant::default() {
            return;
        }
        // A repeated tag is renamed: other programs use the last one, and a second `Event` would begin another game.
        if is_any(&["Event", "Date", "Result", "GameType", "FEN"])
            || named.is_some_and(|named| named.unwrap_or_default() != variant)
        {
            self.added.extend(original(name, value));
        } else if is_any(&["EventDate", "UTCDate"]) {
            self.push_date(name, value);
        } else if is_any(&["WhiteTime", "BlackTime"]) {
            self.push_normalised(tag, clock::used_time);
        } else if is_any(&["TimeControl", "TimeControlWhite", "TimeControlBlack"]) {
            self.push_normalised(tag, clock::time_control);
        } else {
            self.push(name, value);
        }
    }

    fn push_normalised(&mut self, Tag { name, value }: &Tag, normalise: fn(&str) -> Option<String>) {
        let normalised = normalise(value.trim());
        self.added.extend(original(name, value).filter(|_| normalised.is_none()));
        self.push(name, normalised.unwrap_or_else(|| "?".to_owned()));
    }

    fn push_date(&mut self, name: &str, text: &str) {
        let (date, is_whole) = Date::read(text);
        self.added.extend(original(name, text).filter(|_| !is_whole));
        self.push(name, date.to_string());
    }

    fn push_result(&mut self, text: &str) {
        let score = ScoredResult::parse(text).unwrap_or_else(|| {
            self.added.extend(original("Result", text));
            ScoredResult::with_remark(text).unwrap_or(ScoredResult::Plain(GameResult::Unknown))
        });
        let has_format = self.record.tag("ResultFormat").is_some();
        if let Some(format) = score.format().filter(|_| !has_format) {
            self.added.push(Tag { name: "ResultFormat".to_owned(), value: format.to_owned() });
        }
        let is_for_one_point = game_type::number_of(self.record.start.variant()) == game_type::FRISIAN && !has_format;
        match score {
            ScoredResult::Plain(result) if is_for_one_point => self.push("Result", result.in_chess_notation()),
            _ => self.push("Result", score.to_string()),
        }
    }
}
