//! The remarks that explain a mistake, as data and as sentences in each language.

use serde::Serialize;

use super::{Judgement, MoveReview};
use crate::{Language, Shot};

/// One sentence. Moves are in PDN.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Remark {
    Best { r#move: String },
    MissedShot { gives: u32, takes: u32 },
    AllowsShot { r#move: String, gives: u32, takes: u32 },
    LosesPieces { pieces: u32 },
}

impl Remark {
    /// The remarks on a marked move. Lost pieces are mentioned only if no allowed shot accounts for them.
    pub(super) fn on(reviewed: &MoveReview, pieces_lost: u32) -> Vec<Self> {
        let best = reviewed.best.first().map(|best| Self::Best { r#move: best.pdn.clone() });
        let missed = reviewed.missed_shot.map(|Shot { gives, takes, .. }| Self::MissedShot { gives, takes });
        let loss = match reviewed.allowed_shot.zip(reviewed.refutation.first()) {
            Some((Shot { gives, takes, .. }, reply)) => {
                Some(Self::AllowsShot { r#move: reply.pdn.clone(), gives, takes })
            }
            None => (pieces_lost > 0).then_some(Self::LosesPieces { pieces: pieces_lost }),
        };
        [best, missed, loss].into_iter().flatten().collect()
    }

    /// One sample remark for each form of sentence.
    pub(crate) fn samples() -> [Self; 5] {
        [
            Self::Best { r#move: "32-28".to_owned() },
            Self::MissedShot { gives: 2, takes: 3 },
            Self::AllowsShot { r#move: "32-28".to_owned(), gives: 2, takes: 3 },
            Self::LosesPieces { pieces: 1 },
            Self::LosesPieces { pieces: 2 },
        ]
    }

    /// A later run recognises these sentences to remove them, so it must still know the old form of a reworded one.
    pub fn sentence(&self, language: Language) -> String {
        match self {
            Self::Best { r#move: best } => language.choose(
                format!("{best} was best."),
                format!("Il fallait jouer {best}."),
                format!("{best} was de beste zet."),
            ),
            Self::MissedShot { gives, takes } => language.choose(
                format!("Missed shot: it gives {gives} and takes {takes}."),
                format!("Il y avait une combinaison, qui donne {gives} et prend {takes}."),
                format!("Gemiste combinatie: {gives} geven, {takes} slaan."),
            ),
            Self::AllowsShot { r#move: reply, gives, takes } => language.choose(
                format!("Now {reply} gives {gives} and takes {takes}."),
                format!("Ce coup livre la combinaison {reply}, qui donne {gives} et prend {takes}."),
                format!("Nu volgt de combinatie met {reply}: {gives} geven, {takes} slaan."),
            ),
            Self::LosesPieces { pieces: 1 } => {
                language.choose("This loses a piece.", "Ce coup perd une pièce.", "Dit kost een stuk.").to_owned()
            }
            Self::LosesPieces { pieces } => language.choose(
                format!("This loses {pieces} pieces."),
                format!("Ce coup perd {pieces} pièces."),
                format!("Dit kost {pieces} stukken."),
            ),
        }
    }
}

impl Judgement {
    pub fn name(self, language: Language) -> &'static str {
        match self {
            Self::Inaccuracy => language.choose("Inaccuracy", "Imprécision", "Onnauwkeurig"),
            Self::Mistake => language.choose("Mistake", "Erreur", "Fout"),
            Self::Blunder => language.choose("Blunder", "Gaffe", "Blunder"),
        }
    }
}

impl MoveReview {
    /// The judgement in words: `Blunder. 21-17 was best. Missed shot: it gives 2 and takes 3.`
    pub fn verdict(&self, language: Language) -> Option<String> {
        Some(format!("{}. {}", self.judgement?.name(language), self.explanation(language)))
    }

    /// The remarks in words.
    pub fn explanation(&self, language: Language) -> String {
        self.remarks.iter().map(|remark| remark.sentence(language)).collect::<Vec<_>>().join(" ")
    }
}
