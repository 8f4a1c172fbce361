//! What the npm package needs beyond the library. No other program may rely on it.

use std::io::Write;

use damier_board::{Rules, Variant};
pub use damier_engine::Signals;
use damier_engine::network::Network;
use damier_play::hub::Session;
use damier_play::player::Player;

use crate::Error;

/// The built-in files that serve a game, where there are such files.
pub fn files_for(variant: Variant, rules: Rules) -> Vec<String> {
    let variant = variant.plays_like();
    let for_draw_rules = variant.has_fmjd_counts().then(|| format!("{}.dtb", rules.draw_rules()));
    [format!("{variant}.net"), format!("{variant}.dtb")].into_iter().chain(for_draw_rules).collect()
}

/// Takes the file of a built-in network, which this build lacks.
pub fn add_network(file: &[u8]) -> Result<(), Error> {
    Network::from_bytes(file).map(Network::build_in).map_err(Error::new)
}

/// Takes a file of built-in endgame tables, for the engines that are made from now on.
pub fn add_tables(file: Vec<u8>) -> Result<(), Error> {
    if damier_engine::endgame::build_in(file.leak()) { Ok(()) } else { Err(Error::new("the tables are damaged")) }
}

/// The binary's Hub dialogue, on one thread.
pub struct Hub<W>(Session<W>);

impl<W: Write> Hub<W> {
    /// A search calls `watch` to learn of `stop` and `ponder-hit`.
    pub fn new(out: W, watch: fn(&Signals)) -> Result<Self, Error> {
        Ok(Self(Session::new(Player::new().map_err(Error::new)?, out, watch)))
    }

    pub fn obey(&mut self, line: &str) {
        self.0.obey(line);
    }

    pub fn files(&self) -> Vec<String> {
        files_for(self.0.variant(), self.0.rules())
    }

    pub fn reopen_tables(&mut self) {
        self.0.reopen_tables();
    }
}
