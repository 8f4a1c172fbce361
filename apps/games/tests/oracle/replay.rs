//! The slow and obvious way to search: every position of every game, as fifty letters.

use std::collections::BTreeMap;

use damier_board::{Position, Side, Square, Variant};
use damier_games::Filter;
use damier_pdn::{Date, GameResult, Record};

use crate::random::{EVENTS, PLAYERS};

/// Players and events are indices into their lists.
#[derive(Debug, Default)]
pub struct Query {
    pub player: Option<usize>,
    pub white: Option<usize>,
    pub opponent: Option<usize>,
    pub event: Option<usize>,
    pub years: Option<(u32, u32)>,
    pub ratings: Option<(u32, u32)>,
    pub moves: Option<(usize, usize)>,
    pub result: Option<&'static str>,
    pub variant: Option<Variant>,
    pub position: Option<Position>,
    pub pattern: Vec<(usize, char)>,
    pub material: Option<[usize; 4]>,
    pub reversed: bool,
}

pub fn positions(game: &Record) -> Vec<Position> {
    game.main.plies.iter().map(|ply| ply.position).chain([game.last_position()]).collect()
}

pub fn letters(position: &Position) -> [char; 50] {
    std::array::from_fn(|index| {
        let square = Square::from_number(index as u32 + 1).unwrap();
        let man = Side::BOTH.into_iter().zip(['w', 'b']).find(|&(side, _)| position.pieces(side).contains(square));
        man.map_or('.', |(_, man)| if position.kings().contains(square) { man.to_ascii_uppercase() } else { man })
    })
}

impl Query {
    pub fn filter(&self) -> Filter {
        let range = |names: [&'static str; 2], (low, high): (u32, u32)| {
            names.into_iter().zip([low, high].map(|it| it.to_string()))
        };
        let mut pairs = vec![("reversed", self.reversed.to_string()), ("pattern", self.pattern_text())];
        for (name, player) in [("player", self.player), ("white", self.white), ("opponent", self.opponent)] {
            pairs.extend(player.map(|index| (name, PLAYERS[index].1.to_owned())));
        }
        pairs.extend(self.event.map(|index| ("event", ["zurich", "CLUB_%", "cup world"][index].to_owned())));
        pairs.extend(self.years.into_iter().flat_map(|it| range(["since", "until"], it)));
        pairs.extend(self.ratings.into_iter().flat_map(|it| range(["min_rating", "max_rating"], it)));
        pairs.extend(
            self.moves.into_iter().flat_map(|(low, high)| range(["min_moves", "max_moves"], (low as u32, high as u32))),
        );
        pairs.extend(self.result.map(|result| ("result", result.to_owned())));
        pairs.extend(self.material.map(|counts| ("material", counts.map(|it| it.to_string()).concat())));
        let filter = Filter::from_pairs(pairs.iter().map(|(name, value)| (*name, value.as_str()))).unwrap();
        Filter { position: self.position, variant: self.variant, ..filter }
    }

    fn pattern_text(&self) -> String {
        let item = |&(index, letter): &(usize, char)| {
            let list = match letter {
                'w' => "W",
                'W' => "WK",
                'b' => "B",
                'B' => "BK",
                _ => "E",
            };
            format!("{list}{}", index + 1)
        };
        self.pattern.iter().map(item).collect::<Vec<_>>().join(":")
    }

    /// If the game passes, the plies before what is looked for.
    pub fn ply_in(&self, game: &Record) -> Option<usize> {
        let seen = Some(game).filter(|game| self.fits_tags(game)).map(positions)?;
        let first = |fits: &dyn Fn(&Position) -> bool| {
            seen.iter().position(|it| fits(it) || self.reversed && fits(&it.turned()))
        };
        let count = |it: &Position, letter| letters(it).iter().filter(|&&own| own == letter).count();
        let plies = [
            self.position.map(|wanted| first(&|it| is_same(it, &wanted))),
            (!self.pattern.is_empty())
                .then(|| first(&|it| self.pattern.iter().all(|&(index, letter)| letters(it)[index] == letter))),
            self.material.map(|counts| first(&|it| ['W', 'w', 'B', 'b'].map(|letter| count(it, letter)) == counts)),
        ];
        Some(plies.into_iter().flatten().collect::<Option<Vec<_>>>()?.first().copied().unwrap_or(0))
    }

    fn fits_tags(&self, game: &Record) -> bool {
        let tag = |name: &str| game.tag(name).unwrap_or_default();
        let is =
            |side: Side, player: Option<usize>| player.is_none_or(|index| tag(&side.to_string()) == PLAYERS[index].0);
        let fits_as = |side: Side| {
            let has_result = match self.result {
                Some("win") => game.outcome() == GameResult::Win(side),
                Some("loss") => game.outcome() == GameResult::Win(side.opponent()),
                result => result.is_none_or(|result| game.outcome().to_string() == result),
            };
            has_result && is(side, self.player) && is(side, self.white) && is(side.opponent(), self.opponent)
        };
        let is_within = |value: Option<u32>, (low, high)| value.is_some_and(|value| (low..=high).contains(&value));
        let rating = |side| ["Rating", "Elo"].iter().find_map(|word| tag(&format!("{side}{word}")).parse().ok());
        (fits_as(Side::White) || self.white.is_none() && fits_as(Side::Black))
            && self.event.is_none_or(|index| tag("Event") == EVENTS[index])
            && self.years.is_none_or(|years| is_within(Date::read(tag("Date")).0.year, years))
            && self.ratings.is_none_or(|ratings| Side::BOTH.into_iter().all(|side| is_within(rating(side), ratings)))
            && self.moves.is_none_or(|(low, high)| (low..=high).contains(&game.main.plies.len().div_ceil(2)))
            && self.variant.is_none_or(|variant| game.start.variant() == variant)
    }

    /// The games, wins, draws and losses of each move that follows the position.
    pub fn tallies<'a>(&self, found: impl Iterator<Item = (&'a Record, usize)>) -> BTreeMap<String, [u64; 4]> {
        let (wanted, mut tallies) = (self.position.unwrap(), BTreeMap::<_, [u64; 4]>::new());
        for (game, ply) in found {
            let Some(ply) = game.main.plies.get(ply) else { continue };
            let (mover, after) = (ply.position.turn(), ply.position_after());
            let after = if is_same(&ply.position, &wanted) { after } else { after.turned() };
            let legal = wanted.with_variant(wanted.variant()).legal_moves();
            let mv = legal.iter().find(|&&mv| is_same(&wanted.play_unchecked(mv), &after)).unwrap();
            let is = |result| u64::from(game.outcome() == result);
            let counts = [1, is(GameResult::Win(mover)), is(GameResult::Draw), is(GameResult::Win(mover.opponent()))];
            tallies.entry(mv.to_string()).or_default().iter_mut().zip(counts).for_each(|(sum, more)| *sum += more);
        }
        tallies
    }
}

fn is_same(one: &Position, other: &Position) -> bool {
    one.turn() == other.turn() && letters(one) == letters(other)
}
