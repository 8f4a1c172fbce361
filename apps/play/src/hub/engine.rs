//! The engine as Hub and DXP both set it up: a [`Player`], and the parameters that it does not hold itself.

use std::sync::mpsc::{self, Receiver};

use damier_board::{Game, Rules, Variant};
use damier_engine::endgame::{TableSource, UnusableFile};
use damier_engine::{Config, Limits, OnReport, Player, Report, Signals, WrongVariant};
use damier_protocol::hub::GoMode;

use super::ParameterError;

pub struct HubEngine {
    pub player: Player,
    pub variant: Variant,
    pub rules: Rules,
    pub ponder: bool,
    pub(super) multi_pv: usize,
    pub(super) table_source: TableSource,
    pub(super) table_pieces: u32,
    /// The present value of each parameter, as it is declared to the client.
    pub(super) values: Vec<String>,
    /// Receives the table files that cannot be used. It is `None` while the tables are yet to be opened.
    left_out: Option<Receiver<UnusableFile>>,
    /// The files of another variant that the client has been told of.
    reported_files: Vec<WrongVariant>,
}

impl HubEngine {
    /// An engine with every parameter at its default.
    pub fn new() -> Result<Self, ParameterError> {
        let mut engine = Self {
            player: Player::new(&Config::default().sized_for(1))?,
            variant: Variant::default(),
            rules: Rules::default(),
            ponder: false,
            multi_pv: 1,
            table_source: TableSource::Installed,
            table_pieces: 0,
            values: Vec::new(),
            left_out: None,
            reported_files: Vec::new(),
        };
        engine.set_defaults()?;
        Ok(engine)
    }

    /// Loads the network and tables that the parameters ask for, and returns a line for each new fault. This is a step
    /// of its own because a client may set the parameters in any order.
    pub fn prepare(&mut self) -> Vec<String> {
        const MAX_NAMED_FILES: usize = 10;
        self.player.engine().prepare_for(self.variant);
        let left_out = self.left_out.get_or_insert_with(|| {
            let (sender, receiver) = mpsc::channel();
            self.player.set_tables(self.table_source.open(self.table_pieces, move |file| drop(sender.send(file))));
            receiver
        });
        let mut faults: Vec<_> = left_out.try_iter().take(MAX_NAMED_FILES).map(|file| file.to_string()).collect();
        if let more @ 1.. = left_out.try_iter().count() {
            faults.push(format!("{more} more table files are left out: see damier tb verify"));
        }
        let variant_mismatches: Vec<_> = self.player.config().variant_mismatches(self.variant).collect();
        faults.extend(
            variant_mismatches.iter().filter(|file| !self.reported_files.contains(file)).map(ToString::to_string),
        );
        self.reported_files = variant_mismatches;
        faults
    }

    /// Makes the next [`prepare`](Self::prepare) open the tables again.
    pub fn reopen_tables(&mut self) {
        self.left_out = None;
    }

    pub fn go(&mut self, mode: GoMode, game: &Game, limits: Limits, signals: &Signals, progress: OnReport) -> Report {
        let limits = Limits { multi_pv: self.multi_pv, playing: mode != GoMode::Analyze, ..limits };
        let search = if limits.playing { Player::play } else { Player::analyze };
        search(&mut self.player, game, &limits, signals, progress)
    }
}
