//! Suites: lines of a FEN and its counts from depth 1.

use damier_board::{FenError, Position};

/// One line of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub line: usize,
    pub position: Position,
    /// The count at depth 1 comes first.
    pub counts: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BadLine {
    pub line: usize,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("no count follows the FEN")]
    NoCount,
    #[error("{0:?} is not a count: expected a whole number below 2^64, with all its digits")]
    BadCount(String),
}

/// The cases of a suite, in order. Blank lines are passed over, and `#` or `//` starts a comment.
pub fn cases(text: &str) -> impl Iterator<Item = Result<Case, BadLine>> {
    (1..).zip(text.lines()).filter_map(|(line, text)| {
        let text = ["#", "//"].iter().fold(text, |text, mark| text.split_once(mark).map_or(text, |(kept, _)| kept));
        // A spreadsheet saves an empty row as separators alone.
        let is_blank = text.chars().all(|c| is_separator(c) || c == ',' || c == '"');
        let case = |(position, counts)| Case { line, position, counts };
        (!is_blank).then(|| read_case(text.trim()).map(case).map_err(|cause| BadLine { line, cause }))
    })
}

fn read_case(text: &str) -> Result<(Position, Vec<u64>), Cause> {
    let (fen, counts) = text.split_at(quoted_length(text).unwrap_or_else(|| bare_length(text)));
    let position = fen.parse()?;
    let commas_separate = counts.trim_start().starts_with(',');
    let words = counts.split(|c| is_separator(c) || commas_separate && c == ',');
    let counts = words.filter(|word| !word.is_empty()).map(read_count).collect::<Result<Vec<_>, _>>()?;
    if counts.is_empty() { Err(Cause::NoCount) } else { Ok((position, counts)) }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ';'
}

/// The length of a FEN in quotes or in its tag.
fn quoted_length(text: &str) -> Option<usize> {
    let (_, close) = [('"', '"'), ('[', ']'), ('\'', '\'')].into_iter().find(|&(open, _)| text.starts_with(open))?;
    Some(text[1..].find(close)? + 2)
}

/// The length of a FEN that may have blanks in it: it ends at the first gap that no punctuation bridges.
fn bare_length(text: &str) -> usize {
    let last_field = text.rfind(':').unwrap_or(0);
    let (mut before, mut in_gap) = (' ', false);
    for (index, c) in text.char_indices().skip_while(|&(index, _)| index < last_field) {
        if c == '\t' || c == ';' {
            return index;
        }
        if c.is_whitespace() && !std::mem::replace(&mut in_gap, true) {
            let bridged = ":,-Kk".contains(before) || text[index..].trim_start().starts_with([',', '-', 'K', 'k']);
            if !bridged {
                return index;
            }
        } else if !c.is_whitespace() {
            (before, in_gap) = (c, false);
        }
    }
    text.len()
}

/// Reads `1049442`, or the same with a mark between its thousands, as published tables have it.
fn read_count(word: &str) -> Result<u64, Cause> {
    const QUOTED_LENGTH: usize = 30;
    let groups: Vec<_> = word.trim_matches('"').trim_end_matches(',').split([',', '.', '_', '\'', '’']).collect();
    let in_thousands = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let count = groups.concat().parse().ok().filter(|_| groups.len() == 1 || in_thousands);
    count.ok_or_else(|| Cause::BadCount(word.chars().take(QUOTED_LENGTH).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Case>, BadLine> {
        cases(text).collect()
    }

    #[test]
    fn a_line_reads_the_same_however_it_is_saved() {
        let clean = read("W:W31,32:B1,K2 9 81 4265").unwrap();
        assert_eq!(clean[0].counts, [9, 81, 4265]);
        for text in [
            "  W:W31,32:B1,K2\t9\t81\t4265\t\t",
            "W: W31, 32 : B1 , K 2  9 81 4265 # a note",
            "w:w31-32:b1,k2. 9 81 4,265 // a note",
            "W:W31,32:B1,K2 9, 81, 4265",
            "W:W31,32:B1,K2;9;81;4.265;;",
            "W:W31,32:B1,K2:H0:F1\u{a0}9 81 4_265",
            "\"W:W31,32:B1,K2\",9,81,4265,,",
            "\"W:W31,32:B1,K2\";\"9\";\"81\";\"4265\"",
            "[FEN \"W:W31,32:B1,K2\"] 9 81 4265",
        ] {
            assert_eq!(read(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn a_side_may_have_no_pieces() {
        assert_eq!(read("W:W21:B 2 0").unwrap()[0].counts, [2, 0]);
    }

    #[test]
    fn a_fault_names_its_line() {
        for (text, message) in [
            ("W:W31:B1", "line 4: no count follows the FEN"),
            ("W:W51:B1 2", "line 4: bad FEN: square 51 is outside 1-50"),
            ("W:W31:B1 2 four", "line 4: \"four\" is not a count"),
            ("W:W31:B1 2 -4", "line 4: \"-4\" is not a count"),
            ("W:W31:B1 2 4.5", "line 4: \"4.5\" is not a count"),
            ("W:W31:B1;2;1,67E+09", "line 4: \"1,67E+09\" is not a count"),
            ("W:W31:B1 18446744073709551616", "line 4: \"18446744073709551616\" is not a count"),
        ] {
            let fault = read(&format!("# counts\n\n;;;\n{text}")).unwrap_err().to_string();
            assert!(fault.starts_with(message), "{fault}");
        }
    }
}
