//! Fits the two heads that tell the search how far a network's score may be off. Each learns a high quantile of what a
//! short search gains or loses against that score, in the positions that searches visit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_arena::openings;
use damier_board::{Game, Position};
use damier_engine::network::inputs::{self, DIRECT_INPUTS, OUTPUT_BUCKETS};
use damier_engine::network::{
    Body, Evaluator, Head, LOGIT_SCALE, MAX_OUTPUT_WEIGHT, Network, OUTPUT_SCALE, Uncertainty, Weights,
};
use damier_engine::{Config, Engine, Limits};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::TrainerError;
use crate::selfplay::seeded_rng;

/// The games that a full fit plays. Each gives about a thousand samples.
pub const GAMES: u64 = 300;
/// The share of the positions in which the search should stay within a head's margin.
const QUANTILE: f32 = 0.93;
const DEPTH: u32 = 4;
const NODES_A_MOVE: u64 = 3000;
const MAX_PLIES: usize = 140;
/// No margin matters in a position that is this far from level, in hundredths of a man.
const MAX_SCORE: i32 = 200;
const EPOCHS: u32 = 24;
const LEARNING_RATE: f32 = 0.25;

#[derive(Clone, Copy)]
struct Sample {
    position: Position,
    /// The short search's score less the network's.
    gain: i32,
}

/// The weights with new uncertainty heads, fitted on the current rayon pool. A flat network stays as it is.
pub fn with_heads(
    weights: Weights,
    games: u64,
    seed: u64,
    stop: &AtomicBool,
    played: &(dyn Fn() + Sync),
) -> Result<Weights, TrainerError> {
    if matches!(weights.body, Body::Flat(_)) {
        return Ok(weights);
    }
    let network = Arc::new(Network::new(Weights { uncertainty: None, ..weights.clone() })?);
    let config = Config { network: Some(Arc::clone(&network)), ..Config::default() }.sized_for(NODES_A_MOVE);
    let games = (0..games).into_par_iter().filter(|_| !stop.load(Relaxed));
    let games =
        games.map(|game| Ok(sample_game(&mut config.engine()?, openings::generate(network.variant(), seed, game))));
    let samples = games.inspect(|_| played()).collect::<Result<Vec<_>, TrainerError>>()?.concat();
    if stop.load(Relaxed) {
        return Err(TrainerError::Interrupted);
    }
    Ok(Weights { uncertainty: Some(fit(&network, &samples, seed)), ..weights })
}

fn sample_game(engine: &mut Engine, opening: Position) -> Vec<Sample> {
    let (mut game, mut samples, limits) = (Game::new(opening), Vec::new(), Limits::to_nodes(NODES_A_MOVE));
    while game.position().has_move() && game.moves().len() < MAX_PLIES {
        for position in engine.sample_tree(&game, &limits) {
            let score = engine.evaluate(&position);
            let has_choice = !position.has_capture() && position.count_quiet_moves() > 1;
            if has_choice && score.hundredths().abs() <= MAX_SCORE {
                let searched = engine.search_silently(&Game::new(position), &Limits::to_depth(DEPTH)).score();
                samples.push(Sample { position, gain: searched - score });
            }
        }
        let report = engine.search_silently(&game, &limits);
        let is_decided = report.score().hundredths().abs() > MAX_SCORE || game.position().occupied().count() <= 5;
        if is_decided || game.play(report.lines[0].moves[0]).is_err() {
            break;
        }
    }
    samples
}

fn fit(network: &Network, samples: &[Sample], seed: u64) -> [Head; 2] {
    let (evaluator, units) = (Evaluator::new(network), network.weights().body.units());
    let fit_bucket = |bucket: usize| {
        let example = |&Sample { position, gain }: &Sample| {
            let (own, enemy, kings) = (position.own(), position.enemy(), position.kings());
            (inputs::output_bucket(own, enemy, kings) == bucket).then(|| {
                let direct = inputs::direct(own, enemy, kings).map(|input| input as f32);
                ([&evaluator.activations(&position)[..], &direct].concat(), gain as f32 / Uncertainty::PER_LOGIT as f32)
            })
        };
        let mut examples: Vec<_> = samples.iter().filter_map(example).collect();
        examples.shuffle(&mut seeded_rng(seed, bucket as u64));
        let Uncertainty { upside, downside } = Uncertainty::TYPICAL;
        [(1.0, upside), (-1.0, downside)].map(|(sign, start)| quantile_regression(&examples, units, sign, start))
    };
    let rows: Vec<_> = (0..OUTPUT_BUCKETS).into_par_iter().map(fit_bucket).collect();
    [0, 1].map(|head| {
        let rows = rows.iter().map(|row| row[head].split_at(units));
        let quantised = |weight: f32, scale: i32| (weight * scale as f32).round();
        Head {
            output_weights: rows.clone().flat_map(|row| row.0).map(|&it| quantised(it, OUTPUT_SCALE) as i16).collect(),
            direct: rows.map(|row| std::array::from_fn(|input| quantised(row.1[input], LOGIT_SCALE) as i32)).collect(),
        }
    })
}

/// Minimises the pinball loss of the targets times `sign`, by `AdaGrad` with a falling rate. It begins at the constant
/// `start`, and stays near that if there are few examples.
fn quantile_regression(examples: &[(Vec<f32>, f32)], units: usize, sign: f32, start: u8) -> Vec<f32> {
    const PRIOR_EVIDENCE: f32 = 100.0;
    let limit = f32::from(MAX_OUTPUT_WEIGHT) / OUTPUT_SCALE as f32;
    let (mut weights, mut evidence) = (vec![0.0; units + DIRECT_INPUTS], vec![PRIOR_EVIDENCE; units + DIRECT_INPUTS]);
    weights[units] = f32::from(start) / Uncertainty::PER_LOGIT as f32;
    for epoch in 0..EPOCHS {
        let rate = LEARNING_RATE * (1.0 - epoch as f32 / EPOCHS as f32).powi(2);
        for (inputs, target) in examples {
            let output: f32 = inputs.iter().zip(&weights).map(|(input, weight)| input * weight).sum();
            let slope = if sign * target > output { QUANTILE } else { QUANTILE - 1.0 };
            for ((weight, evidence), input) in weights.iter_mut().zip(&mut evidence).zip(inputs) {
                *evidence += (slope * input).powi(2);
                *weight = (*weight + rate * slope * input / evidence.sqrt()).clamp(-limit, limit);
            }
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use damier_board::Variant;
    use damier_system::cpu::Portable;

    use super::*;

    /// The upside's and the downside's pinball loss.
    fn losses(weights: Weights, samples: &[Sample]) -> [f32; 2] {
        let (mut evaluator, mut losses) = (Evaluator::new(&Network::new(weights).unwrap()), [0.0; 2]);
        for Sample { position, gain } in samples {
            let Uncertainty { upside, downside } = evaluator.evaluate_with_uncertainty(Portable, position).uncertainty;
            for (loss, (margin, change)) in losses.iter_mut().zip([(upside, *gain), (downside, -gain)]) {
                let excess = change.clamp(-MAX_SCORE, MAX_SCORE) as f32 - f32::from(margin);
                *loss += (QUANTILE * excess).max((QUANTILE - 1.0) * excess) / samples.len() as f32;
            }
        }
        losses
    }

    #[test]
    fn fitted_heads_beat_constant_margins_in_other_games() {
        let plain = Weights { uncertainty: None, ..Network::built_in().weights().clone() };
        let fitted = with_heads(plain.clone(), 30, 1, &AtomicBool::new(false), &|| {}).unwrap();
        let mut engine = Config::default().sized_for(NODES_A_MOVE).engine().unwrap();
        let games = (0..8).map(|game| sample_game(&mut engine, openings::generate(Variant::Normal, 2, game)));
        let samples: Vec<_> = games.flatten().collect();
        let (before, after) = (losses(plain, &samples), losses(fitted, &samples));
        assert!(after[0] < 0.9 * before[0] && after[1] < 0.9 * before[1], "{before:?} became {after:?}");
    }
}
