//! The endgame tables inside the search.

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;

use damier_board::Move;
use damier_system::cpu::Cpu;

use super::Searcher;
use super::node::Node;
use crate::Score;

pub struct Tablebases;

pub(crate) fn default_tables() -> Arc<Tablebases> {
    Arc::new(Tablebases)
}

impl<C: Cpu> Searcher<'_, C> {
    /// Called at every node below the root, quiescence included, where the side to move has no capture.
    #[inline(always)]
    pub(super) fn probe_tables(&mut self, _node: &Node) -> ControlFlow<Score> {
        let _ = self.shared.tables;
        Continue(())
    }

    /// Called once by each thread. It may drop or reorder the root's moves, but must leave one.
    pub(super) fn narrow_by_tables(&mut self, _root: &Node, _moves: &mut Vec<Move>) {}
}
