//! One self-contained page for a file of games, with no script. `maud` escapes all text that goes into it.

mod diagram;
mod game;
mod graph;
mod moves;

use std::io::{self, Seek, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use tempfile::SpooledTempFile;

use crate::{Judgement, MoveReview, Reviewed};

/// The list of games goes to a temporary file beyond this size.
const INDEX_BYTES_IN_MEMORY: usize = 256 << 10;

/// A report that is written game by game, in memory that does not grow.
pub struct Report<W> {
    out: W,
    /// The rows of the list of games, which is written last and shown first.
    index: SpooledTempFile,
    games: u64,
}

impl<W: Write> Report<W> {
    pub fn begin(mut out: W, title: &str) -> io::Result<Self> {
        let head = html! {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " · Damier" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
        };
        let heading = html! { header { h1 { (title) } p { "Annotated by Damier. Scores are in men, for White." } } };
        let shapes = diagram::shapes();
        writeln!(out, "{}<html lang=\"en\">{}<body>{}{}<main>", DOCTYPE.0, head.0, shapes.0, heading.0)?;
        Ok(Self { out, index: SpooledTempFile::new(INDEX_BYTES_IN_MEMORY), games: 0 })
    }

    pub fn add(&mut self, game: &Reviewed) -> io::Result<()> {
        self.games += 1;
        writeln!(self.index, "{}", game::index_row(game).0)?;
        writeln!(self.out, "{}", game::article(game).0)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"</main>")?;
        if self.games > 1 {
            write!(self.out, "<nav aria-label=\"Games\"><table>{}<tbody>", game::index_head().0)?;
            self.index.rewind()?;
            io::copy(&mut self.index, &mut self.out)?;
            self.out.write_all(b"</tbody></table></nav>")?;
        }
        self.out.write_all(b"</body></html>\n")
    }
}

/// A move with its number and mark, in the colour of its judgement.
fn marked_move(reviewed: &MoveReview) -> Markup {
    html! {
        span class=[reviewed.judgement.map(class_of)] {
            (reviewed.number) " " (reviewed.played.pdn) (reviewed.judgement.map_or("", Judgement::mark))
        }
    }
}

fn class_of(judgement: Judgement) -> String {
    judgement.to_string().to_lowercase()
}

/// The anchor of a ply in the list of a game's moves.
fn ply_id(game: u64, ply: usize) -> String {
    format!("game-{game}-ply-{}", ply + 1)
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
