//! The openings that have a name in the literature. `docs/analysis.md` lists the sources.

use std::sync::LazyLock;

use damier_board::{Game, Position};

use crate::Language;

/// Each opening's moves, and its name in English, French and Dutch.
const NAMED: [(&str, [&str; 3]); 17] = [
    ("32-28", ["Raphaël opening", "Début Raphaël", "Raphaël-opening"]),
    ("34-30", ["French opening", "Début français", "Franse opening"]),
    ("34-29", ["Fabre opening", "Ouverture Fabre", "Fabre-opening"]),
    ("31-26", ["Springer opening", "Ouverture Springer", "Springer-opening"]),
    ("32-28 19-23", ["Symmetrical variation", "Variante symétrique", "Symmetrische variant"]),
    ("32-28 20-24", ["Dumont defence", "Réponse Dumont fils", "Dumont-verdediging"]),
    ("32-28 18-23 33-29", ["Chefneux variation", "Variante Chefneux", "Chefneux-variant"]),
    ("32-28 18-23 33-29 23x32 37x28 20-25", ["De Vos variation", "Réponse De Vos", "De Vos-variant"]),
    (
        "32-28 18-22 37-32 12-18 41-37 7-12 46-41 1-7 31-26 19-23 28x19 14x23 32-28 23x32 37x28",
        ["Amsterdam variation", "Variante d’Amsterdam", "Amsterdamse variant"],
    ),
    ("33-28 18-23", ["Classical opening", "Partie classique", "Klassieke opening"]),
    ("33-28 18-23 31-27", ["De Haas variation", "Variante De Haas", "De Haas-variant"]),
    (
        "33-28 18-23 39-33 12-18 44-39 7-12 31-27 20-24",
        ["Old Dutch opening", "Vieille ouverture hollandaise", "Oud-Hollandse opening"],
    ),
    (
        "33-28 18-23 39-33 12-18 44-39 7-12 31-27 20-24 37-31 14-20 41-37 10-14 34-29 23x34 40x29 17-22 28x17 12x21 \
         27-22 18x27 31x22",
        ["Hoogland attack", "Attaque Hoogland", "Hoogland-aanval"],
    ),
    (
        "33-28 18-23 39-33 12-18 31-27 7-12 37-31 23-29 34x23 18x29 33x24 20x29",
        ["Molimard attack", "Attaque Molimard", "Molimard-aanval"],
    ),
    (
        "33-29 17-22 39-33 11-17 44-39 6-11 50-44 1-6 31-26 16-21",
        ["Keller opening", "Système Keller", "Keller-opening"],
    ),
    (
        "33-29 19-23 35-30 20-25 40-35 14-19 30-24 19x30 35x24",
        ["Roozenburg system", "Système Roozenburg", "Roozenburg-opstelling"],
    ),
    ("34-30 20-25 30-24", ["Bizot opening", "Début Bizot", "Bizot-opening"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening([&'static str; 3]);

impl Opening {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(_, names)| Self(names))
    }

    /// The moves of each opening, in the order of [`all`](Self::all).
    #[expect(clippy::missing_panics_doc, reason = "a test plays every opening")]
    pub fn lines() -> impl Iterator<Item = Game> {
        NAMED.into_iter().map(|(moves, _)| {
            let mut game = Game::default();
            game.play_line(moves).expect("an opening's moves are legal");
            game
        })
    }

    /// The last named position that a game reaches, by any order of moves.
    pub fn of(game: &Game) -> Option<Self> {
        static POSITIONS: LazyLock<Vec<Position>> =
            LazyLock::new(|| Opening::lines().map(|line| *line.position()).collect());
        let named = |position: &Position| POSITIONS.iter().zip(Self::all()).find(|(named, _)| *named == position);
        game.positions().iter().rev().find_map(named).map(|(_, opening)| opening)
    }

    pub fn name(self, language: Language) -> &'static str {
        let [english, french, dutch] = self.0;
        language.choose(english, french, dutch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(moves: &str) -> Option<&'static str> {
        let mut game = Game::default();
        game.play_line(moves).unwrap();
        Opening::of(&game).map(|opening| opening.name(Language::English))
    }

    #[test]
    fn the_longest_opening_names_a_game_in_any_order_of_moves() {
        assert!(NAMED.iter().all(|(moves, names)| name(moves) == Some(names[0])));
        assert_eq!(name("31-26 17-22 33-29 11-17 39-33 6-11 44-39 1-6 50-44 16-21 32-28"), Some("Keller opening"));
        assert_eq!(name("32-28 17-22 28x17"), Some("Raphaël opening"));
        assert_eq!(name("35-30 20-25"), None);
    }
}
