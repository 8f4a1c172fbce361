//! People's names, compared whatever their case, accents, commas and word order.

/// Words that are part of many names, and identify nobody.
const PARTICLES: [&str; 12] = ["da", "de", "den", "der", "di", "du", "la", "le", "ten", "ter", "van", "von"];

/// The words of a text in lower case and Latin letters. Chinese stays as it is, since many names sound alike.
pub fn folded_words(text: &str) -> Vec<String> {
    const FIRST_IDEOGRAPHS: char = '\u{2e80}';
    let mut folded = String::new();
    for c in text.chars() {
        match deunicode::deunicode_char(c) {
            Some(latin) if c < FIRST_IDEOGRAPHS || !c.is_alphabetic() => folded += latin,
            _ => folded.push(c),
        }
    }
    let folded = folded.to_lowercase().replace(['\'', '`'], "");
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A name's folded words, sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Vec<String>);

impl Name {
    /// `None` if the text names nobody, as `?` or `N.N.` do.
    pub fn of(text: &str) -> Option<Self> {
        let mut words = folded_words(text);
        words.sort();
        (!words.is_empty() && words.concat() != "nn").then_some(Self(words))
    }

    pub fn from_key(key: &str) -> Self {
        Self(key.split(' ').map(str::to_owned).collect())
    }

    /// Names with one key are one player.
    pub fn key(&self) -> String {
        self.0.join(" ")
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// The words of which a name that this one fits has at least one.
    pub fn main_words(&self) -> impl Iterator<Item = &str> {
        let has_main = self.0.iter().any(|word| is_main(word));
        self.0.iter().map(String::as_str).filter(move |word| !has_main || is_main(word))
    }

    /// Whether `other` has each of this name's words, or an initial for it, or the word for this one's initial.
    pub fn fits(&self, other: &Self) -> bool {
        self.fits_by(other, |own, theirs| own == theirs)
    }

    /// Whether two names can be one person's. `is_lenient` also allows a letter or two to differ.
    pub fn may_be(&self, other: &Self, is_lenient: bool) -> bool {
        let is_alike = |own: &str, theirs: &str| {
            let typos = own.len().min(theirs.len()) / 4;
            let is_word = || !own.contains(|c: char| c.is_ascii_digit());
            own == theirs
                || is_lenient
                    && is_word()
                    && strsim::levenshtein(own, theirs) <= typos.min(2)
                    && typos > 0
                    && own.len() > 4
        };
        self.fits_by(other, is_alike) || other.fits_by(self, is_alike)
    }

    fn fits_by(&self, other: &Self, is_same: impl Fn(&str, &str) -> bool) -> bool {
        let (mut unused, mut unmatched) = (other.0.iter().collect::<Vec<_>>(), Vec::new());
        for word in &self.0 {
            match unused.iter().position(|theirs| is_same(word, theirs)) {
                Some(index) => drop(unused.swap_remove(index)),
                None => unmatched.push(word.as_str()),
            }
        }
        // The `v.d.` of Dutch names stands for particles, and any other initial for a first name.
        let has_van = self.0.iter().chain(&other.0).any(|word| word == "v");
        let abbreviates = |initial: &str, word: &str| {
            is_initial(initial) && word.starts_with(initial) && (has_van || !PARTICLES.contains(&word))
        };
        self.main_words().any(|word| !unmatched.contains(&word))
            && unmatched.iter().all(|word| {
                let found = unused.iter().position(|theirs| abbreviates(word, theirs) || abbreviates(theirs, word));
                found.map(|index| unused.swap_remove(index)).is_some()
            })
    }
}

fn is_initial(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn is_main(word: &str) -> bool {
    !is_initial(word) && !PARTICLES.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        Name::of(text).unwrap()
    }

    #[test]
    fn a_name_fits_whatever_its_case_accents_commas_and_order() {
        for (asked, stored, fits) in [
            ("Kees de Groot", "Groot,K. de", true),
            ("K. de Groot", "GROOT, Kees de", true),
            ("groot", "Kees de Groot", true),
            ("galazka lucja", "Gałązka, Łucja", true),
            ("Zoe Muller", "Zoe\u{308} MÜLLER", true),
            ("Chizhov", "Чижов, Алексей", true),
            ("ONeil", "O’Neil; DROP", true),
            ("Jan van der Berg", "Berg, J. v.d.", true),
            ("Jean Marc Ndjofang", "Ndjofang, J.-M.", true),
            ("T. Le", "Le, Thanh", true),
            ("A", "A", true),
            ("王伟", "王伟", true),
            ("王伟", "王薇", false),
            ("Kees de Groot", "Karel de Groot", false),
            ("de Groot", "Groot, D.", false),
            ("Kees", "K. de Groot", false),
            ("K.", "Kees de Groot", false),
            ("Groot", "Grootveld", false),
            ("Player 1", "Player 12", false),
        ] {
            assert_eq!(name(asked).fits(&name(stored)), fits, "{asked} and {stored}");
        }
    }

    #[test]
    fn a_typo_is_allowed_only_in_a_long_word() {
        assert!(name("Georgiev, A.").may_be(&name("Alexander Georguiev"), true));
        assert!(!name("Georgiev, A.").may_be(&name("Alexander Georguiev"), false));
        assert!(!name("Anna Berg").may_be(&name("Anne Berg"), true));
        assert!(!name("player101").may_be(&name("player102"), true));
    }
}
