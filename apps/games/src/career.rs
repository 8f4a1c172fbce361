//! One player's games, each seen from that player's side.

use damier_board::{Side, Variant};

use crate::facts::variant_of;
use crate::{Collection, Error, Filter, Order, Player, SortKey};

pub struct Career {
    pub player: Player,
    pub variant: Variant,
    /// The latest first.
    pub games: Vec<Appearance>,
    /// The number of the player's games in other variants.
    pub in_other_variants: usize,
}

pub struct Appearance {
    pub id: u64,
    pub side: Side,
    /// One spelling for all of an opponent's aliases, or an empty text.
    pub opponent: String,
}

impl Collection {
    /// The games of the one player that a name means, as far as they pass the filter. They are of the filter's
    /// variant, or else of the one that the player has played most.
    pub fn career(&self, name: &str, filter: &Filter) -> Result<Career, Error> {
        let player = self.player(name)?;
        let filter = Filter { player: Some(player.exact_name()), ..filter.clone() };
        let query = "SELECT variant, white, black FROM games WHERE id = ?";
        let mut games = Vec::new();
        for found in self.find(&filter, Order { key: SortKey::Date, is_descending: true })? {
            let row = self.connection.prepare_cached(query)?.query_row([found.id as i64], |row| row.try_into())?;
            let (variant, white, black): (u32, Option<i64>, Option<i64>) = row;
            let has_white = white.is_some_and(|id| player.ids.contains(&id));
            let (side, opponent) = if has_white { (Side::White, black) } else { (Side::Black, white) };
            let opponent = opponent.map(|id| self.main_spelling(id)).transpose()?.unwrap_or_default();
            games.push((variant_of(variant), Appearance { id: found.id, side, opponent }));
        }
        let count = |variant: &&Variant| games.iter().filter(|game| game.0 == **variant).count();
        let most_played = Variant::ALL.iter().rev().max_by_key(count).copied();
        let (variant, all) = (filter.variant.or(most_played).unwrap_or_default(), games.len());
        let games: Vec<_> = games.into_iter().filter(|game| game.0 == variant).map(|game| game.1).collect();
        Ok(Career { player, variant, in_other_variants: all - games.len(), games })
    }

    fn main_spelling(&self, id: i64) -> rusqlite::Result<String> {
        let query = "SELECT name FROM players WHERE id = (SELECT ifnull(person, id) FROM players WHERE id = ?)";
        self.connection.prepare_cached(query)?.query_row([id], |row| row.get(0))
    }
}
