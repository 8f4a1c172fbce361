//! Splits a command alike on every system: quotes group, and a backslash is an ordinary character.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a quote is left open")]
pub struct OpenQuote;

#[derive(Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    /// Whether the word begins with a quote, which keeps it from being read as a setting.
    pub is_quoted: bool,
}

pub fn split(line: &str) -> Result<Vec<Word>, OpenQuote> {
    let mut words = Vec::new();
    let mut chars = line.chars().peekable();
    while let Some(first) = chars.find(|c| !c.is_whitespace()) {
        let mut word = Word { text: String::new(), is_quoted: matches!(first, '"' | '\'') };
        let mut next = Some(first);
        while let Some(c) = next.filter(|c| !c.is_whitespace()) {
            // An apostrophe within a word is part of a name, as in C:\Users\O'Brien.
            if c == '"' || c == '\'' && (word.text.is_empty() || word.text.ends_with('=')) {
                word.text.extend(std::iter::from_fn(|| chars.next_if(|&inner| inner != c)));
                chars.next().ok_or(OpenQuote)?;
            } else {
                word.text.push(c);
            }
            next = chars.next();
        }
        words.push(word);
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<String> {
        split(line).unwrap().into_iter().map(|word| word.text).collect()
    }

    #[test]
    fn windows_paths_keep_their_backslashes() {
        assert_eq!(texts(r#""C:\Program Files\Scan\scan.exe" hub"#), [r"C:\Program Files\Scan\scan.exe", "hub"]);
        assert_eq!(texts(r#"dir="D:\My engines\" \\host\new\x"#), [r"dir=D:\My engines\", r"\\host\new\x"]);
        assert_eq!(texts(r"C:\Users\O'Brien\a.exe name='A B'  '' "), [r"C:\Users\O'Brien\a.exe", "name=A B", ""]);
    }

    #[test]
    fn an_open_quote_is_refused() {
        assert_eq!(split("scan \"hub"), Err(OpenQuote));
    }
}
