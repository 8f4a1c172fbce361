//! The opening book: positions with a score for each legal move, and the choice among those moves.

mod format;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use damier_board::{Move, Position, Variant};
use damier_system::file;
use damier_system::sealed::SealError;
use rand::Rng;
use rand::seq::IndexedRandom;

use format::Contents;

/// The largest book file that is read: room for some ten million positions.
const MAX_BYTES: u64 = 256 << 20;

#[cfg(not(feature = "fetched"))]
const BUILT_IN: &[u8] = include_bytes!("built-in.book");
/// A browser gets the first tenth of the book, to keep its download small.
#[cfg(feature = "fetched")]
const BUILT_IN: &[u8] = include_bytes!("browser.book");

/// A book that is ready for look-ups. Clones share its contents.
#[derive(Clone, Debug, Default)]
pub struct Book(Arc<Contents>);

/// What the book knows of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The fewest plies in which the book reaches the position.
    pub ply: u8,
    /// Every legal move. A look-up gives them best first.
    pub moves: Vec<BookMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    /// For the side that plays the move, in hundredths of a man.
    pub score: i16,
    pub games: GameCounts,
}

/// The games in which a move was played, and how they ended for its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameCounts {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub unfinished: u32,
}

/// How far the choice of a move may stray from the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variety {
    /// The choice is varied in this many opening plies. Later it is among the best moves only.
    pub plies: u8,
    /// In hundredths of a man.
    pub margin: u8,
}

impl Default for Variety {
    fn default() -> Self {
        Self { plies: 4, margin: 4 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("cannot read the book {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot use the book {}: {cause}", path.display())]
    Invalid { path: PathBuf, cause: SealError },
    #[error("the book {} is for {found} draughts, not {wanted}", path.display())]
    Variant { path: PathBuf, found: Variant, wanted: Variant },
}

impl Book {
    /// The book in the binary.
    ///
    /// # Panics
    /// If the binary was built with a damaged book, which a test rules out.
    pub fn built_in() -> Self {
        static BOOK: LazyLock<Book> = LazyLock::new(|| Book::from_bytes(BUILT_IN).expect("the built-in book is sound"));
        BOOK.clone()
    }

    pub fn load(path: &Path) -> Result<Self, BookError> {
        let bytes = file::read_limited(path, MAX_BYTES);
        let bytes = bytes.map_err(|cause| BookError::Unreadable { path: path.to_owned(), cause })?;
        Self::from_bytes(&bytes).map_err(|cause| BookError::Invalid { path: path.to_owned(), cause })
    }

    /// As [`load`](Self::load), but refuses another variant's book.
    pub fn load_for(path: &Path, wanted: Variant) -> Result<Self, BookError> {
        let book = Self::load(path)?;
        let found = book.variant();
        if found == wanted { Ok(book) } else { Err(BookError::Variant { path: path.to_owned(), found, wanted }) }
    }

    /// A position of any other variant is not in the book.
    pub fn variant(&self) -> Variant {
        self.0.variant
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SealError> {
        Ok(Self(Arc::new(Contents::open(bytes)?)))
    }

    /// The bytes of a book's file. Each position is given once, and its entry lists all its legal moves, in any order.
    pub fn serialise(variant: Variant, entries: impl IntoIterator<Item = (Position, Entry)>) -> Vec<u8> {
        format::seal(variant, entries)
    }

    /// The number of positions that have an entry.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn entry(&self, position: &Position) -> Option<Entry> {
        let mut entry = self.0.entry(position)?;
        entry.moves.sort_by_key(|book_move| std::cmp::Reverse(book_move.score));
        Some(entry)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Position, Entry)> {
        self.0.positions().filter_map(|position| Some((position, self.entry(&position)?)))
    }

    /// Whether the position after a move is in the book. Only such moves are played from the book: any other has just a
    /// shallow score, and a normal search does better. A king's quiet move never counts: its worth depends on the draw
    /// counts.
    pub fn has_child(&self, position: &Position, mv: Move) -> bool {
        !position.is_reversible(mv) && self.0.contains(&position.play_unchecked(mv))
    }

    /// The moves from which the engine picks at random, best first. There are none where it leaves the book.
    pub fn candidates(&self, position: &Position, variety: Variety) -> Vec<BookMove> {
        let Some(Entry { ply, mut moves }) = self.entry(position) else { return Vec::new() };
        let margin = if ply < variety.plies { variety.margin } else { 0 };
        let min_score = moves.first().map_or(0, |best| best.score.saturating_sub(margin.into()));
        moves.retain(|book_move| book_move.score >= min_score && self.has_child(position, book_move.mv));
        moves
    }

    pub fn choose(&self, position: &Position, variety: Variety, random: &mut impl Rng) -> Option<BookMove> {
        self.candidates(position, variety).choose(random).copied()
    }

    /// A legal move followed by the book's best moves for both sides.
    pub fn line(&self, position: &Position, first: Move) -> Vec<Move> {
        let (mut position, mut line) = (*position, vec![first]);
        while let Some(&last) = line.last().filter(|&&last| self.has_child(&position, last)) {
            position = position.play_unchecked(last);
            let Some(best) = self.entry(&position).and_then(|entry| entry.moves.first().copied()) else { break };
            line.push(best.mv);
        }
        line
    }
}

impl GameCounts {
    pub fn total(self) -> u64 {
        [self.wins, self.draws, self.losses, self.unfinished].into_iter().map(u64::from).sum()
    }

    /// The share of the points that the move's player took in the finished games, from 0 to 1.
    pub fn share_of_points(self) -> Option<f64> {
        let finished = self.total() - u64::from(self.unfinished);
        (finished > 0).then(|| (f64::from(self.wins) + f64::from(self.draws) / 2.0) / finished as f64)
    }
}
