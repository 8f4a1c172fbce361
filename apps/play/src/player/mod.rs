//! The engine with its book, tables and parameters, as Hub and DXP both use it.

mod parameters;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use damier_board::{Game, Rules, Variant};
use damier_engine::book::{Book, Variety};
use damier_engine::endgame::{LeftOut, MAX_PIECES, Tablebases};
use damier_engine::{Clock, Config, Engine, Limits, Line, Report, Score, Signals};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::level::Skill;
pub use parameters::ParameterError;

/// Time that stays on the clock, since a busy machine can hold up any move for tens of milliseconds.
const RESERVE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Choose a move, with the book and at the skill that is set.
    Play,
    /// Find the truth about the position.
    Analyse,
}

pub struct Player {
    engine: Engine,
    book: Book,
    options: Options,
    /// The present value of each parameter, as it is declared.
    values: Vec<String>,
    random: ChaCha8Rng,
    /// Decides the mistakes of a lower skill, for one game.
    game_seed: u64,
    /// The tables that the engine has been given.
    open_tables: Option<TableChoice>,
    /// Their files that turned out to be damaged when a search first needed them.
    late_faults: Option<Receiver<LeftOut>>,
    /// What [`prepare`](Self::prepare) last said of files of another variant.
    told_misfits: Vec<String>,
}

/// What the parameters say, where it is not kept by the engine itself.
#[derive(Default)]
struct Options {
    variant: Variant,
    /// The variant of the file that each of these parameters names.
    file_variants: BTreeMap<&'static str, Variant>,
    uses_book: bool,
    variety: Variety,
    ponders: bool,
    lines: usize,
    rules: Rules,
    overhead: Duration,
    skill: Skill,
    contempt: u8,
    tables: TableChoice,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct TableChoice {
    max_pieces: u32,
    /// None is the directory where tables are built by default.
    dir: Option<PathBuf>,
}

impl Player {
    /// A player with every parameter at its default.
    pub fn new() -> Result<Self, ParameterError> {
        let mut player = Self {
            engine: Config::default().sized_for(1).engine()?,
            book: Book::default(),
            options: Options::default(),
            values: Vec::new(),
            random: ChaCha8Rng::from_os_rng(),
            game_seed: 0,
            open_tables: None,
            late_faults: None,
            told_misfits: Vec::new(),
        };
        player.set_defaults()?;
        player.new_game();
        Ok(player)
    }

    pub fn variant(&self) -> Variant {
        self.options.variant
    }

    pub fn rules(&self) -> Rules {
        self.options.rules
    }

    pub fn ponders(&self) -> bool {
        self.options.ponders
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.game_seed = self.random.random();
    }

    pub fn warm_up(&mut self) {
        self.engine.warm_up();
    }

    /// Acts on the parameters, which may be set in any order. Returns a line for each new fault, such as a file that is
    /// left out.
    pub fn prepare(&mut self) -> Vec<String> {
        let variant = self.variant();
        let unfit = self.options.file_variants.iter().filter(|(_, own)| own.plays_like() != variant.plays_like());
        let misfits: Vec<_> =
            unfit.map(|(name, own)| format!("the {name} is for {own}, and is not used in {variant}")).collect();
        let mut faults = self.open_tables();
        faults.extend(self.late_faults.iter().flat_map(Receiver::try_iter).map(|file| file.to_string()));
        faults.extend(misfits.iter().filter(|misfit| !self.told_misfits.contains(misfit)).cloned());
        self.told_misfits = misfits;
        faults
    }

    /// Makes the next [`prepare`](Self::prepare) open the tables again.
    pub fn forget_tables(&mut self) {
        self.open_tables = None;
    }

    /// Opens the endgame tables, if the parameters have changed which they are. Returns a line for each of the
    /// first few files that it had to leave out.
    fn open_tables(&mut self) -> Vec<String> {
        const MAX_NAMED: usize = 10;
        let choice = &self.options.tables;
        if self.open_tables.as_ref() == Some(choice) {
            return Vec::new();
        }
        let pieces = choice.max_pieces.min(MAX_PIECES);
        let (tables, left_out) = Tablebases::chosen_or_installed(choice.dir.as_deref(), pieces);
        let (sender, late_faults) = mpsc::channel();
        tables.on_left_out(move |file| drop(sender.send(file)));
        self.late_faults = Some(late_faults);
        self.engine.set_tables(Arc::new(tables));
        self.open_tables = Some(choice.clone());
        let more = left_out.len().saturating_sub(MAX_NAMED);
        let named = left_out.iter().take(MAX_NAMED).map(LeftOut::to_string);
        named.chain((more > 0).then(|| format!("{more} more table files are left out: see damier tb verify"))).collect()
    }

    /// As [`Engine::search`]. The limits' lines and contempt, and the clock's overhead, come from the parameters.
    pub fn search(
        &mut self,
        game: &Game,
        limits: Limits,
        purpose: Purpose,
        signals: &Signals,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let playing = purpose == Purpose::Play;
        let skill = if playing { self.options.skill } else { Skill::FULL };
        if playing
            && skill == Skill::FULL
            && let Some(line) = self.book_line(game)
        {
            signals.wait_while_pondering();
            return Report { lines: vec![line], ..Report::default() };
        }
        let clock = limits.clock.map(|clock| guarded(clock, self.options.overhead));
        let contempt = if playing { self.options.contempt } else { 0 };
        let limits = Limits { clock, lines: self.options.lines, playing, contempt, ..limits };
        skill.search(&mut self.engine, game, &limits, self.game_seed, signals, progress)
    }

    fn book_line(&mut self, game: &Game) -> Option<Line> {
        let book = Some(&self.book).filter(|_| self.options.uses_book)?;
        let choice = book.choose(game.position(), self.options.variety, &mut self.random)?;
        Some(Line { score: Score::new(choice.score.into()), moves: book.line(game.position(), choice.mv) })
    }
}

/// The clock as the search is to see it. Within the reserve it hurries, so that the increments fill it up again.
fn guarded(clock: Clock, overhead: Duration) -> Clock {
    // Even then a move gets a moment, or a clock that starts so low would never buy a search.
    let least = overhead + (clock.remaining / 50).min(RESERVE / 50);
    let remaining = clock.remaining.saturating_sub(RESERVE).max(least).min(clock.remaining);
    Clock { remaining, overhead, ..clock }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserve_is_kept_but_a_low_clock_still_buys_a_moment() {
        let millis = Duration::from_millis;
        let seen = |left| guarded(Clock { remaining: millis(left), ..Clock::default() }, millis(5)).remaining;
        assert_eq!([1000, 250, 100, 3, 0].map(seen), [750, 10, 7, 3, 0].map(millis));
    }
}
