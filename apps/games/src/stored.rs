//! A game as it is stored, and the way back to its record.

use damier_board::{Setup, Variant};
use damier_pdn::{Line, Ply, Reader, Record, Tag};
use rusqlite::OptionalExtension;

use crate::codec::{self, Replay};
use crate::facts::variant_of;
use crate::{Collection, Error};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredGame {
    pub variant: Variant,
    /// As they were read, so that they are written as `pdn format` writes them.
    pub tags: Vec<Tag>,
    pub moves: Vec<u8>,
    /// The game as PDN without its own tags, if it has anything that `tags` and `moves` do not hold.
    pub annotated: Option<String>,
}

impl StoredGame {
    pub fn of(mut record: Record) -> Self {
        let (variant, moves) = (record.start.variant(), codec::encode(&record));
        let is_plain = record.main.notes.is_empty()
            && record.main.plies.iter().all(|ply| ply.mark.is_empty() && ply.notes.is_empty())
            && record.first_number().number == 1
            && tagged_setup(&record.tags, variant) == Some(record.setup());
        let tags = std::mem::take(&mut record.tags);
        let annotated = (!is_plain).then(|| {
            // The tags from `GameType` on give the variant and the position. Those before it say nothing here.
            let text = record.to_string();
            text[text.find("[GameType").unwrap_or_default()..].to_owned()
        });
        Self { variant, tags, moves, annotated }
    }

    /// `None` if the game is damaged.
    pub fn record(self) -> Option<Record> {
        let mut record = if let Some(text) = &self.annotated {
            Reader::new(text.as_bytes()).next()?.ok()?.record.ok()?
        } else {
            let mut record = Record::from_setup(tagged_setup(&self.tags, self.variant)?);
            let (mut replay, mut position, mut main) =
                (Replay::new(self.variant, &self.moves), record.start, Line::default());
            while let Some(step) = replay.next_step() {
                let ply = Ply::new(position, step.legal_in(&position)?);
                position = ply.position_after();
                main.plies.push(ply);
                replay.advance();
            }
            record.main = main;
            record
        };
        record.tags = self.tags;
        Some(record)
    }
}

fn tagged_setup(tags: &[Tag], variant: Variant) -> Option<Setup> {
    match tags.iter().find(|tag| tag.is("FEN")) {
        Some(tag) => Setup::from_fen(&tag.value, variant).ok(),
        None => Some(variant.start().into()),
    }
}

impl Collection {
    /// A game with all that it came with.
    pub fn game(&self, id: u64) -> Result<Record, Error> {
        self.stored(id)?.record().ok_or(Error::Damaged(id))
    }

    pub(crate) fn stored(&self, id: u64) -> Result<StoredGame, Error> {
        let mut select =
            self.connection.prepare_cached("SELECT variant, moves, tags, annotated FROM games WHERE id = ?")?;
        let row = select.query_row([id as i64], |row| <(u32, Vec<u8>, Vec<u8>, Option<String>)>::try_from(row));
        let (variant, moves, encoded, annotated) = row.optional()?.ok_or(Error::NoGame(id))?;
        let mut tags = Vec::new();
        let add = |name: &str, value: &str| tags.push(Tag { name: name.to_owned(), value: value.to_owned() });
        self.words.borrow_mut().decode(&self.connection, &encoded, add)?.ok_or(Error::Damaged(id))?;
        Ok(StoredGame { variant: variant_of(variant), tags, moves, annotated })
    }
}
