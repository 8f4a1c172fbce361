//! The files that `damier selfplay` writes, for those who train models of their own.
//!
//! ```no_run
//! for sample in damier_api::selfplay::Reader::open("games.data")? {
//!     let sample = sample?;
//!     println!("{} {} {}", sample.position, sample.score, sample.outcome);
//! }
//! # Ok::<(), damier_api::Error>(())
//! ```

use std::fmt;
use std::path::Path;

use damier_board::{Move, Outcome, Position, Side};
use damier_selfplay::GameRecord;

use crate::{Error, Score};

/// A position that was searched in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// It has more than one legal move.
    pub position: Position,
    /// The search's, for the side to move.
    pub score: Score,
    /// The search's move, unless the game went on with a random one.
    pub best: Option<Move>,
    /// How the game ended.
    pub outcome: Outcome,
}

/// Gives a file's samples in the order of play, in memory that does not grow with the file. An error ends it.
pub struct Reader {
    batches: Option<damier_selfplay::Reader>,
    samples: std::vec::IntoIter<Sample>,
}

impl Reader {
    /// Opens a file of any variant.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        let batches = damier_selfplay::Reader::open(file.as_ref()).map_err(Error::new)?;
        Ok(Self { batches: Some(batches), samples: Vec::new().into_iter() })
    }
}

impl Iterator for Reader {
    type Item = Result<Sample, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.samples.len() == 0 {
            match self.batches.as_mut()?.next()? {
                Ok(batch) => self.samples = batch.games.iter().flat_map(samples).collect::<Vec<_>>().into_iter(),
                Err(cause) => {
                    self.batches = None;
                    return Some(Err(Error::new(cause)));
                }
            }
        }
        self.samples.next().map(Ok)
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

fn samples(game: &GameRecord) -> impl Iterator<Item = Sample> {
    let outcome = match game.white_points {
        0 => Outcome::Win(Side::Black),
        1 => Outcome::Draw,
        _ => Outcome::Win(Side::White),
    };
    let mut next = game.start;
    game.plies.iter().filter_map(move |ply| {
        let position = next;
        next = position.play_unchecked(ply.mv);
        Some(Sample { position, score: Score(ply.score?), best: (!ply.at_random).then_some(ply.mv), outcome })
    })
}
