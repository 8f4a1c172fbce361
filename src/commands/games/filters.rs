//! The flags that choose games.

use damier_board::{Position, Rules};
use damier_games::{Filter, Material, Pattern, Period, WantedResult};

use crate::flags::Setup;

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Has either colour. Case, accents and word order do not matter, and =NAME fits only that spelling
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Has White
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    /// Has Black
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    #[command(flatten)]
    headings: HeadingFilters,
    #[command(flatten)]
    position: Setup,
    /// These pieces and empty squares, whatever stands elsewhere, such as W27,28,32:B16,21:E22
    #[arg(long)]
    pattern: Option<String>,
    /// An ending, as White's kings and men and then Black's, such as 1211
    #[arg(long, value_name = "KMkm")]
    material: Option<String>,
    /// Also take the position, pattern or material with the colours reversed
    #[arg(long)]
    reversed: bool,
    /// Decided by a combination
    #[arg(long)]
    shot: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct HeadingFilters {
    /// Plays against the player that is named
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Words of the event's name
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// The first year, month or day, such as 2003 or 2003-05-17
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,
    /// The last year, month or day
    #[arg(long, value_name = "DATE")]
    until: Option<Period>,
    /// 2-0, 1-1, 0-2 or *, or the named player's win or loss
    #[arg(long)]
    result: Option<WantedResult>,
    /// The least rating of both players
    #[arg(long, value_name = "N")]
    min_rating: Option<u32>,
    /// The highest rating of both players
    #[arg(long, value_name = "N")]
    max_rating: Option<u32>,
    /// The least length, in moves
    #[arg(long, value_name = "N")]
    min_moves: Option<u32>,
    /// The greatest length, in moves
    #[arg(long, value_name = "N")]
    max_moves: Option<u32>,
    /// normal, killer, breakthrough, losing, frisian or frysk
    #[arg(long, value_name = "NAME")]
    variant: Option<damier_board::Variant>,
    /// Imported from this file, folder or archive, which need not exist any more
    #[arg(long, value_name = "SOURCE")]
    source: Vec<String>,
}

impl Filters {
    pub fn get(&self) -> anyhow::Result<Filter> {
        Ok(Filter {
            player: self.player.clone(),
            white: self.white.clone(),
            black: self.black.clone(),
            position: self.position()?,
            pattern: self.pattern.as_deref().map(str::parse::<Pattern>).transpose()?,
            material: self.material.as_deref().map(str::parse::<Material>).transpose()?,
            reversed: self.reversed,
            shot: self.shot,
            ..self.headings.get()
        })
    }

    fn position(&self) -> anyhow::Result<Option<Position>> {
        let is_given = self.position.start.fen.is_some() || self.position.moves.is_some();
        let game = is_given.then(|| self.position.game(self.headings.variant.unwrap_or_default(), Rules::default()));
        Ok(game.transpose()?.map(|game| *game.position()))
    }
}

impl HeadingFilters {
    pub fn get(&self) -> Filter {
        let Self { since, until, result, min_rating, max_rating, min_moves, max_moves, variant, .. } = *self;
        Filter {
            opponent: self.opponent.clone(),
            event: self.event.clone(),
            since,
            until,
            result,
            min_rating,
            max_rating,
            min_moves,
            max_moves,
            variant,
            sources: self.source.clone(),
            ..Filter::default()
        }
    }
}
