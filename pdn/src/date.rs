//! Dates as people write them, turned into `YYYY.MM.DD`.

use std::fmt;

use chrono::NaiveDate;
use damier_board::signs::is_dash;

pub const UNKNOWN: &str = "????.??.??";

/// The months in English, Dutch, French, German, Italian and Russian. A name may be cut to three letters or more.
const MONTHS: [&str; 12] = [
    "january januari janvier gennaio январь января",
    "february februari février fevrier febbraio февраль февраля",
    "march maart mrt mars märz marzo марта",
    "april avril aprile апрель апреля",
    "may mei mai maggio май мая",
    "june juni juin giugno июнь июня",
    "july juli juillet luglio июль июля",
    "augustus août aout agosto августа",
    "september septembre settembre сентябрь сентября",
    "october oktober octobre ottobre октябрь октября",
    "november novembre ноябрь ноября",
    "december décembre decembre dezember dicembre декабрь декабря",
];

#[derive(Clone, Copy)]
enum Field {
    Year(u32),
    Number(u32),
    Month(u32),
    Unknown,
    Other,
}

impl Field {
    fn of(word: &str) -> Self {
        match (word.parse(), word.len()) {
            (Ok(0), 1 | 2 | 4) => Self::Unknown,
            (Ok(year @ 1000..3000), 4) => Self::Year(year),
            (Ok(number @ 1..=31), 1 | 2) => Self::Number(number),
            _ if word.chars().all(|c| c == '?') => Self::Unknown,
            _ => month_named(&word.to_lowercase()).map_or(Self::Other, Self::Month),
        }
    }
}

fn month_named(word: &str) -> Option<u32> {
    let mut fitting = (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
    fitting.next().filter(|_| word.chars().count() >= 3 && fitting.next().is_none()).map(|(month, _)| month)
}

/// The year of a text that has nothing else certain, unless it names several.
fn only_year(fields: &[Field]) -> Option<u32> {
    let mut years = fields.iter().filter_map(|&field| if let Field::Year(year) = field { Some(year) } else { None });
    years.next().filter(|&first| years.all(|year| year == first))
}

/// A date, of which any part may be unknown. It prints as `2003.05.??`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Date {
    pub year: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
}

impl Date {
    /// The certain parts of a date as people write it, and whether they keep everything that the text said.
    pub fn read(text: &str) -> (Self, bool) {
        read(text)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let padded =
            |number: Option<u32>, width| number.map_or_else(|| "?".repeat(width), |it| format!("{it:0width$}"));
        f.pad(&[padded(self.year, 4), padded(self.month, 2), padded(self.day, 2)].join("."))
    }
}

fn read(text: &str) -> (Date, bool) {
    use Field::{Month, Number, Unknown, Year};

    let words = text.split(|c: char| !c.is_alphanumeric() && c != '?').filter(|word| !word.is_empty());
    let fields: Vec<Field> = words.map(Field::of).collect();
    let (year, month, day, used) = match fields[..] {
        [Year(year), Number(month @ ..=12) | Month(month), Number(day), ..]
        | [Number(day @ 13..), Number(month @ ..=12), Year(year), ..]
        | [Number(month @ ..=12), Number(day @ 13..), Year(year), ..]
        | [Number(day), Month(month), Year(year), ..]
        | [Month(month), Number(day), Year(year), ..] => (Some(year), Some(month), Some(day), 3),
        [Number(day), Number(month @ ..=12), Year(year), ..] if day == month => (Some(year), Some(month), Some(day), 3),
        [Unknown, Number(month @ ..=12), Number(day)] if text.starts_with("????") => (None, Some(month), Some(day), 3),
        [Year(year), Unknown, Number(day)] => (Some(year), None, Some(day), 3),
        [Year(year), Number(month @ ..=12) | Month(month)]
        | [Year(year), Number(month @ ..=12), Unknown]
        | [Number(month @ ..=12) | Month(month), Year(year)] => (Some(year), Some(month), None, 3),
        [Year(year)] | [Year(year), Unknown] | [Year(year), Unknown, Unknown] => (Some(year), None, None, 3),
        [] | [Unknown] | [Unknown, Unknown, Unknown] => (None, None, None, 3),
        _ => (only_year(&fields), None, None, 0),
    };
    // With no year, the 29th of February can exist, as in the leap year 2000.
    let exists = NaiveDate::from_ymd_opt(year.unwrap_or(2000) as i32, month.unwrap_or(1), day.unwrap_or(1)).is_some();
    let (month, day) = if exists { (month, day) } else { (None, None) };
    // Any other sign, as in `<1950`, says something that the date cannot.
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || is_dash(c) || "?.,/".contains(c));
    (Date { year, month, day }, fields.len() <= used && exists && is_plain)
}
