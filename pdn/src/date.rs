//! Dates as people write them, turned into `YYYY.MM.DD`.

pub const UNKNOWN: &str = "????.??.??";

/// The prefixes of the months' names in English, Dutch, French and Russian.
const MONTHS: [&[&str]; 12] = [
    &["jan", "янв"],
    &["feb", "fév", "fev", "фев"],
    &["mar", "maa", "mrt", "мар"],
    &["apr", "avr", "апр"],
    &["may", "mei", "mai", "мая", "май"],
    &["jun", "juin", "июн"],
    &["jul", "juil", "июл"],
    &["aug", "aoû", "aou", "авг"],
    &["sep", "сен"],
    &["oct", "okt", "окт"],
    &["nov", "ноя"],
    &["dec", "déc", "дек"],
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
        let is_month = |names: &&[&str]| names.iter().any(|name| word.to_lowercase().starts_with(name));
        match (word.parse(), word.len()) {
            (Ok(year), 4) => Self::Year(year),
            (Ok(0), 1 | 2) => Self::Unknown,
            (Ok(number @ 1..=31), 1 | 2) => Self::Number(number),
            _ if word.chars().all(|c| c == '?') => Self::Unknown,
            _ => MONTHS.iter().position(is_month).map_or(Self::Other, |index| Self::Month(index as u32 + 1)),
        }
    }
}

/// Returns the date with `?` for its uncertain parts, and whether that keeps everything that the text said.
pub fn read(text: &str) -> (String, bool) {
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
        _ => (fields.iter().find_map(|&field| if let Year(year) = field { Some(year) } else { None }), None, None, 0),
    };
    let padded =
        |number: Option<u32>, width| number.map_or_else(|| "?".repeat(width), |number| format!("{number:0width$}"));
    ([padded(year, 4), padded(month, 2), padded(day, 2)].join("."), fields.len() <= used)
}
