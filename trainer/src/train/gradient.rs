//! The loss and its gradient.
//!
//! Positions are taken in runs from one game. Within a run the accumulators are updated move by move, as in the
//! search, and the gradient flows back along the same changes. That touches a quarter of the rows that separate
//! positions would. A position in another stage than the last begins from the empty board again.

use damier_board::{Bitboard, Side};
use damier_engine::network::inputs::{self, DIRECT};
use damier_engine::network::{Fillings, Patterns};
use damier_system::cpu::{Cpu, InstructionSet};
use damier_system::with_cpu;

use super::model::{BIAS_ROW, Model, ROWS_PER_STAGE};
use crate::data::Sample;

pub(super) const RUN: usize = 8;
/// Eight AVX2 registers of floats. Every width is a multiple of it.
const LANES: usize = 64;
type Lanes = [f32; LANES];

/// A piece that has come (sign 1) or gone (sign -1), with its row in White's view and in Black's.
#[derive(Clone, Copy)]
struct Change {
    rows: [usize; 2],
    sign: f32,
}

/// What the forward pass leaves of one position for the backward pass.
#[derive(Clone, Default)]
struct Trace {
    changes: Vec<Change>,
    /// White's accumulator, then Black's.
    sums: Vec<Lanes>,
    /// Whether the changes lead from the empty board rather than from the position before.
    is_fresh: bool,
    output: usize,
    turn: usize,
    direct: [f32; DIRECT],
    fillings: Option<Fillings>,
    /// The loss's derivative by the logit.
    error: f32,
}

pub(super) struct Worker {
    /// The sum over the positions learned since the optimiser last took it.
    pub gradient: Model,
    /// For the patterns, the fillings and the error of each of those positions.
    pub errors: Vec<(Fillings, f32)>,
    /// The first holds the empty board.
    traces: Vec<Trace>,
    /// The loss's derivative by each accumulator, summed from the end of the run.
    flow: Vec<Lanes>,
}

impl Worker {
    pub fn new(model: &Model) -> Self {
        let sums = vec![[0.0; LANES]; 2 * model.width / LANES];
        let traces = vec![Trace { sums: sums.clone(), ..Trace::default() }; RUN + 1];
        Self { gradient: Model::zeros(model.width, model.staged), errors: Vec::new(), traces, flow: sums }
    }

    /// Adds the runs to the gradient, and returns their summed cross-entropy.
    pub fn learn(&mut self, model: &Model, runs: &[&[Sample]]) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| self.pass(cpu, model, runs, true))
    }

    pub fn measure(&mut self, model: &Model, runs: &[&[Sample]]) -> f64 {
        with_cpu!(InstructionSet::best(), |cpu| self.pass(cpu, model, runs, false))
    }

    fn pass(&mut self, cpu: impl Cpu, model: &Model, runs: &[&[Sample]], learns: bool) -> f64 {
        // One stage's weights and gradient fit the cache; those of all stages do not.
        let mut runs = runs.to_vec();
        runs.sort_by_cached_key(|run| inputs::stage(output_of(&run[run.len() / 2]), model.staged));
        cpu.run(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for (place, run) in runs.iter().enumerate() {
                    runs.get(place + 1).into_iter().copied().flatten().for_each(damier_system::memory::prefetch);
                    loss += f64::from(self.forward(model, run));
                    if learns {
                        self.backward(model, run.len());
                    }
                }
                loss
            },
        )
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model, run: &[Sample]) -> f32 {
        let blocks = model.width / LANES;
        let [inputs, outputs, direct] = model.parts();
        let (inputs, outputs): (&[Lanes], &[Lanes]) = (inputs.as_chunks().0, outputs.as_chunks().0);
        let (mut loss, mut last) = (0.0, None);
        for (place, sample) in run.iter().enumerate() {
            let (earlier, [trace, ..]) = self.traces.split_at_mut(place + 1) else { break };
            trace.fillings = if model.patterns.0.is_empty() { None } else { Patterns::fillings(&sample.position()) };
            if let Some(fillings) = &trace.fillings {
                model.patterns.prefetch(fillings);
            }
            trace.describe(sample, model.staged, &mut last);
            let before = &earlier[if trace.is_fresh { 0 } else { place }];
            let mut totals = [0.0; 8];
            for view in 0..2 {
                for block in 0..blocks {
                    let mut sum = before.sums[view * blocks + block];
                    for change in &trace.changes {
                        add_scaled(&mut sum, &inputs[change.rows[view] * blocks + block], change.sign);
                    }
                    let weights = &outputs[trace.output_row(view) * blocks + block];
                    for lane in 0..LANES {
                        let active = clip(sum[lane]);
                        totals[lane % 8] += active * active * weights[lane];
                    }
                    trace.sums[view * blocks + block] = sum;
                }
            }
            let direct = direct[trace.output * DIRECT..].iter().zip(trace.direct).map(|(weight, input)| weight * input);
            let patterns = if let Some(fillings) = &trace.fillings { model.patterns.logit(fillings) } else { 0.0 };
            let logit = totals.iter().sum::<f32>() + direct.sum::<f32>() + patterns;
            // Written around -|logit|, which cannot overflow.
            let odds = (-logit.abs()).exp();
            trace.error = (if logit > 0.0 { 1.0 } else { odds }) / (1.0 + odds) - sample.target;
            loss += (1.0 + odds).ln() + logit.max(0.0) - sample.target * logit;
        }
        loss
    }

    #[inline(always)]
    fn backward(&mut self, model: &Model, length: usize) {
        let blocks = model.width / LANES;
        let outputs: &[Lanes] = model.parts()[1].as_chunks().0;
        let [by_input, by_output, by_direct] = self.gradient.parts_mut();
        let (by_input, by_output): (&mut [Lanes], &mut [Lanes]) =
            (by_input.as_chunks_mut().0, by_output.as_chunks_mut().0);
        for trace in self.traces[1..=length].iter().rev() {
            self.errors.extend(trace.fillings.map(|fillings| (fillings, trace.error)));
            for (total, input) in by_direct[trace.output * DIRECT..].iter_mut().zip(trace.direct) {
                *total += trace.error * input;
            }
            for view in 0..2 {
                for block in 0..blocks {
                    let (unit, row) = (view * blocks + block, trace.output_row(view) * blocks + block);
                    let flow =
                        flow_back(trace.error, &trace.sums[unit], &outputs[row], &mut by_output[row], self.flow[unit]);
                    self.flow[unit] = flow;
                    for change in &trace.changes {
                        add_scaled(&mut by_input[change.rows[view] * blocks + block], &flow, change.sign);
                    }
                }
            }
            if trace.is_fresh {
                self.flow.fill([0.0; LANES]);
            }
        }
    }
}

#[inline(always)]
fn own_and_enemy(sample: &Sample) -> (Bitboard, Bitboard) {
    if sample.turn == Side::White { (sample.white, sample.black) } else { (sample.black, sample.white) }
}

#[inline(always)]
fn output_of(sample: &Sample) -> usize {
    let (own, enemy) = own_and_enemy(sample);
    inputs::output(own, enemy, sample.kings)
}

impl Trace {
    /// Lists the changes since `last`: a stage, and the pieces of each kind in White's view.
    #[inline(always)]
    fn describe(&mut self, sample: &Sample, staged: bool, last: &mut Option<(usize, [Bitboard; 4])>) {
        let Sample { white, black, kings, turn, .. } = *sample;
        self.turn = turn as usize;
        self.output = output_of(sample);
        let stage = inputs::stage(self.output, staged);
        let rows = |rows: [usize; 2]| rows.map(|row| stage * ROWS_PER_STAGE + row);
        let now = [white - kings, white & kings, black - kings, black & kings];
        let before = last.replace((stage, now)).filter(|last| last.0 == stage).map(|last| last.1);
        self.is_fresh = before.is_none();
        self.changes.clear();
        if self.is_fresh {
            self.changes.push(Change { rows: rows([BIAS_ROW; 2]), sign: 1.0 });
        }
        for (kind, (now, before)) in now.into_iter().zip(before.unwrap_or_default()).enumerate() {
            for square in now ^ before {
                let feature = inputs::feature(kind, square);
                let sign = if now.contains(square) { 1.0 } else { -1.0 };
                self.changes.push(Change { rows: rows([feature, inputs::opposite_feature(feature)]), sign });
            }
        }
        let (own, enemy) = own_and_enemy(sample);
        self.direct = inputs::direct(own, enemy, kings).map(|input| input as f32);
    }

    #[inline(always)]
    fn output_row(&self, view: usize) -> usize {
        2 * self.output + (view ^ self.turn)
    }
}

/// Two comparisons, which become one instruction each; `clamp` would also have to look after NaN.
#[inline(always)]
fn clip(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

#[inline(always)]
fn add_scaled(to: &mut Lanes, from: &Lanes, factor: f32) {
    for lane in 0..LANES {
        to[lane] += factor * from[lane];
    }
}

/// Adds one position to the gradient of a block of output weights, and to the flow into that block's sums.
#[inline(always)]
fn flow_back(error: f32, sums: &Lanes, weights: &Lanes, by_weight: &mut Lanes, mut flow: Lanes) -> Lanes {
    for lane in 0..LANES {
        let active = clip(sums[lane]);
        by_weight[lane] += error * active * active;
        flow[lane] += 2.0 * error * weights[lane] * if active < 1.0 { active } else { 0.0 };
    }
    flow
}

#[cfg(test)]
mod tests {
    use damier_engine::network::{Evaluator, FILLINGS, Network, SCORE_PER_LOGIT, WINDOWS, Weights};
    use damier_system::cpu::Portable;
    use rand::Rng;

    use super::*;
    use crate::selfplay::random_for;

    fn random_model() -> Model {
        let mut random = random_for(1, 1);
        let mut model = Model::starting_from(&Weights::material(), 128, true, &mut random);
        model.patterns.0 =
            (0..WINDOWS * FILLINGS).map(|_| [f32::from(random.random_range(-4i8..=4)) / 64.0, 1.0]).collect();
        model.parts_mut()[1].fill_with(|| random.random_range(-0.3..0.3));
        model
    }

    fn samples() -> Vec<Sample> {
        let sample = |p: damier_board::Position| {
            let (white, black) = (p.pieces(Side::White), p.pieces(Side::Black));
            Sample { white, black, kings: p.kings(), turn: p.turn(), target: 0.0 }
        };
        damier_engine::bench::positions().skip(2).map(sample).collect()
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (model, run) = (random_model(), samples());
        let mut worker = Worker::new(&model);
        worker.learn(&model, &[&run]);
        let gradient = worker.gradient.clone();
        let steep = (0..model.values.len()).filter(|&index| gradient.values[index].abs() > 0.05);
        let checked: Vec<_> = steep.step_by(53).collect();
        assert!(checked.len() > 50);
        let mut moved = model.clone();
        for index in checked {
            let mut loss_at = |step: f32| {
                moved.values.clone_from(&model.values);
                moved.values[index] += step;
                worker.measure(&moved, &[&run]) as f32
            };
            let slope = (loss_at(0.002) - loss_at(-0.002)) / 0.004;
            assert!((slope - gradient.values[index]).abs() < 0.01, "{index}: {slope} for {}", gradient.values[index]);
        }
    }

    #[test]
    fn the_engine_evaluates_what_was_trained() {
        let model = random_model();
        let mut worker = Worker::new(&model);
        worker.measure(&model, &[&samples()]);
        let mut evaluator = Evaluator::new(Network::new(model.quantised(&Weights::material())).unwrap().into());
        for (position, trace) in damier_engine::bench::positions().skip(2).zip(&worker.traces[1..]) {
            let trained = (trace.error / (1.0 - trace.error)).ln() * SCORE_PER_LOGIT as f32;
            let evaluated = evaluator.evaluate(Portable, &position).hundredths() as f32;
            assert!((trained - evaluated).abs() < 3.0, "{position}: {trained} and {evaluated}");
        }
    }
}
