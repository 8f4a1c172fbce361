//! The HTML report on reviewed games.

use std::io::{self, Seek, Write};

use damier_pdn::Entry;
use maud::html;
use tempfile::SpooledTempFile;

use super::game::{GameView, index_head};
use super::{begin_page, spool_buffer};
use crate::{Language, Review};

pub struct HtmlReport<W> {
    out: W,
    language: Language,
    /// The rows of the index of games, which is written last. The style sheet shows it first.
    index: SpooledTempFile,
    games: u64,
}

impl<W: Write> HtmlReport<W> {
    pub fn begin(mut out: W, title: Option<&str>, language: Language) -> io::Result<Self> {
        let title = title.unwrap_or(games_word(language));
        let legend = language.choose(
            "Annotated by Damier. Scores are in men, for White.",
            "Analyse de Damier. Les évaluations sont en pions, du point de vue des Blancs.",
            "Geanalyseerd door Damier. De waardering is in schijven, vanuit Wit gezien.",
        );
        begin_page(&mut out, title, include_str!("report.css"), language)?;
        writeln!(out, "{}<main>", html! { header { h1 { (title) } p { (legend) } } }.0)?;
        Ok(Self { out, language, index: spool_buffer(), games: 0 })
    }

    /// Adds a game. `review` is `None` if the game cannot be replayed, or the run was interrupted before it.
    pub fn add(&mut self, entry: &Entry, review: Option<&Review>) -> io::Result<()> {
        self.games += 1;
        let game = GameView { number: self.games, entry, review, language: self.language };
        writeln!(self.index, "{}", game.index_row().0)?;
        writeln!(self.out, "{}", game.article().0)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"</main>")?;
        if self.games > 1 {
            let (label, head) = (games_word(self.language), index_head(self.language).0);
            write!(self.out, "<nav aria-label=\"{label}\"><table>{head}<tbody>")?;
            self.index.rewind()?;
            io::copy(&mut self.index, &mut self.out)?;
            self.out.write_all(b"</tbody></table></nav>")?;
        }
        self.out.write_all(b"</body></html>\n")
    }
}

fn games_word(language: Language) -> &'static str {
    language.choose("Games", "Parties", "Partijen")
}
