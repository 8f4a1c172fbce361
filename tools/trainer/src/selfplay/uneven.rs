//! Games against weaker opponents of our own making. They err in different ways, so that what is learned from them is
//! where errors are likely, and not the habits of one opponent.

use std::sync::Arc;

use damier_board::Side;
use damier_engine::Engine;
use damier_engine::network::{MAX_OUTPUT_WEIGHT, Network, SCORE_PER_LOGIT, Weights};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::game::{Playout, playable_start, varied};
use crate::TrainerError;
use crate::data::{Labelling, Ply, Sample};
use crate::duel::{FAST, Player};

/// Far enough ahead to see the opponent go wrong.
const LABELLING: Labelling = Labelling { lookahead: 0.96, result_weight: 0.0 };
/// The most that each noisy opponent's output weights are off.
const NOISES: [i16; 6] = [8, 12, 16, 20, 24, 32];

/// The player's own network, the earlier ones, and copies of its own with faults in their judgement.
pub(crate) fn opponents(
    own: &Arc<Network>,
    earlier: &[Arc<Network>],
    random: &mut impl Rng,
) -> Result<Vec<Arc<Network>>, TrainerError> {
    let mut opponents = [&[Arc::clone(own)], earlier].concat();
    for noise in NOISES {
        let mut weights = Weights { contempt: None, ..own.weights().clone() };
        for weight in &mut weights.head.outputs {
            *weight = (*weight + random.random_range(-noise..=noise)).clamp(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT);
        }
        opponents.push(Arc::new(Network::new(weights)?));
    }
    Ok(opponents)
}

pub(crate) struct Sparring<'a> {
    player: &'a Player,
    opponents: &'a [Arc<Network>],
    nodes: u64,
    stronger: Engine,
    weaker: Engine,
}

impl<'a> Sparring<'a> {
    pub fn new(player: &'a Player, opponents: &'a [Arc<Network>], nodes: u64) -> Result<Self, TrainerError> {
        let (mut stronger, weaker) = (player.engine(nodes)?, player.engine(nodes)?);
        stronger.drop_calibration();
        Ok(Self { player, opponents, nodes, stronger, weaker })
    }

    /// One game's samples: those with the stronger side to move, and those with the weaker.
    pub fn play(&mut self, random: &mut impl Rng) -> [Vec<Sample>; 2] {
        self.weaker.set_network(self.opponents.choose(random).cloned());
        self.weaker.new_game();
        self.stronger.new_game();
        let (stronger, fewer_nodes) =
            (Side::BOTH[usize::from(random.random::<bool>())], self.nodes >> random.random_range(1..=4));
        let start = playable_start(&mut self.stronger, self.player.variant(), self.nodes, random);
        let mut playout = Playout::new(start, &FAST);
        while playout.outcome().is_none() {
            if playout.game.position().turn() == stronger {
                playout.play_first_thought(&mut self.stronger, varied(self.nodes, random));
            } else {
                playout.play_first_thought(&mut self.weaker, varied(fewer_nodes.max(1), random));
            }
        }
        let (mut record, mut samples) = (playout.record(), Vec::new());
        rescore(&mut record.plies, usize::from(record.start.turn() != stronger));
        record.label(LABELLING, SCORE_PER_LOGIT as u16, &mut samples);
        let (own, others) = samples.into_iter().partition(|sample| sample.turn == stronger);
        [own, others]
    }
}

/// Gives each choice of the weaker side the stronger side's next score, since its own is not to be trusted.
fn rescore(plies: &mut [Ply], stronger_parity: usize) {
    let mut next = None;
    for (number, ply) in plies.iter_mut().enumerate().rev() {
        if number % 2 == stronger_parity {
            next = ply.score.or(next);
        } else {
            ply.score = ply.score.and(next).map(|score| -score);
        }
    }
}

#[cfg(test)]
mod tests {
    use damier_board::Position;
    use damier_engine::Score;

    use super::*;

    #[test]
    fn the_weaker_side_is_judged_by_the_next_score_of_the_stronger() {
        let mv = Position::START.legal_moves()[0];
        let scores = [Some(1), Some(7), Some(2), None, None, Some(7), Some(3), Some(7)];
        let mut plies = scores.map(|score| Ply { mv, score: score.map(Score::new), at_random: false });
        rescore(&mut plies, 0);
        let scores = plies.map(|ply| ply.score.map(Score::hundredths));
        assert_eq!(scores, [Some(1), Some(-2), Some(2), None, None, Some(-3), Some(3), None]);
    }
}
