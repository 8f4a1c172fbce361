//! A flat network's loss and its gradient.
//!
//! Positions come in runs from one game. Within a run the accumulators are updated incrementally, as in the search, and
//! the gradient is propagated back through the same updates. That touches a quarter as many weight rows as a refresh
//! for each position. When the layer stack changes, the accumulators are refreshed from the empty board.

use damier_board::{Bitboard, Side};
use damier_engine::network::inputs::{self, DIRECT_INPUTS};
use damier_system::cpu::Cpu;

use super::{BIAS_ROW, FlatModel, ROWS_PER_STACK};
use crate::data::Sample;
use crate::train::model::{Model, clipped_relu, loss_and_gradient};

/// The number of floats that fill eight AVX2 registers. Every width is a multiple of it.
const LANES: usize = 64;
type Lanes = [f32; LANES];

/// A feature that was added (sign 1) or removed (sign -1), with its row from White's perspective and from Black's.
#[derive(Clone, Copy)]
struct Change {
    rows: [usize; 2],
    sign: f32,
}

/// What the forward pass stores about one position for the backward pass.
#[derive(Clone, Default)]
struct Trace {
    changes: Vec<Change>,
    /// White's accumulator, then Black's.
    sums: Vec<Lanes>,
    /// Whether the changes start from the empty board, rather than from the previous position.
    is_refresh: bool,
    bucket: usize,
    turn: usize,
    direct: [f32; DIRECT_INPUTS],
    /// The derivative of the loss with respect to the logit.
    error: f32,
}

pub(in crate::train) struct Worker {
    /// The gradient, summed over the positions since the optimiser's last step.
    gradient: FlatModel,
    /// One trace for each position of a run, after a first one that stands for the empty board.
    traces: Vec<Trace>,
    /// The derivative of the loss with respect to each accumulator value, summed backwards from the end of the run.
    delta: Vec<Lanes>,
}

impl AsMut<[f32]> for Worker {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.gradient.values
    }
}

impl Worker {
    pub fn new(model: &FlatModel) -> Self {
        let sums = vec![[0.0; LANES]; 2 * model.width / LANES];
        let traces = vec![Trace { sums: sums.clone(), ..Trace::default() }; FlatModel::SEQUENCE_LENGTH + 1];
        Self { gradient: FlatModel::zeros(model.width, model.staged), traces, delta: sums }
    }

    pub fn pass(&mut self, cpu: impl Cpu, model: &FlatModel, sequences: &[&[Sample]], with_gradient: bool) -> f64 {
        // Runs are sorted by layer stack: one stack's weights and gradient fit the CPU cache, and those of all stacks
        // do not.
        let mut sequences = sequences.to_vec();
        sequences.sort_by_cached_key(|run| inputs::layer_stack(bucket_of(&run[run.len() / 2]), model.staged));
        cpu.run(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for (place, run) in sequences.iter().enumerate() {
                    sequences.get(place + 1).into_iter().copied().flatten().for_each(damier_system::memory::prefetch);
                    loss += f64::from(self.forward(model, run));
                    if with_gradient {
                        self.backward(model, run.len());
                    }
                }
                loss
            },
        )
    }

    #[inline(always)]
    fn forward(&mut self, model: &FlatModel, run: &[Sample]) -> f32 {
        let blocks = model.width / LANES;
        let [inputs, output_weights, direct] = model.parts();
        let (inputs, output_weights): (&[Lanes], &[Lanes]) = (inputs.as_chunks().0, output_weights.as_chunks().0);
        let (mut loss, mut last) = (0.0, None);
        for (place, sample) in run.iter().enumerate() {
            let (earlier, [trace, ..]) = self.traces.split_at_mut(place + 1) else { break };
            trace.describe(sample, model.staged, &mut last);
            let before = &earlier[if trace.is_refresh { 0 } else { place }];
            let mut totals = [0.0; 8];
            for perspective in 0..2 {
                for block in 0..blocks {
                    let mut sum = before.sums[perspective * blocks + block];
                    for change in &trace.changes {
                        add_scaled(&mut sum, &inputs[change.rows[perspective] * blocks + block], change.sign);
                    }
                    let weights = &output_weights[trace.output_row(perspective) * blocks + block];
                    for lane in 0..LANES {
                        let active = clipped_relu(sum[lane]);
                        totals[lane % 8] += active * active * weights[lane];
                    }
                    trace.sums[perspective * blocks + block] = sum;
                }
            }
            let direct =
                direct[trace.bucket * DIRECT_INPUTS..].iter().zip(trace.direct).map(|(weight, input)| weight * input);
            let (sample_loss, error) =
                loss_and_gradient(totals.iter().sum::<f32>() + direct.sum::<f32>(), sample.target);
            (loss, trace.error) = (loss + sample_loss, error);
        }
        loss
    }

    #[inline(always)]
    fn backward(&mut self, model: &FlatModel, length: usize) {
        let blocks = model.width / LANES;
        let output_weights: &[Lanes] = model.parts()[1].as_chunks().0;
        let [input_gradient, output_gradient, direct_gradient] = self.gradient.parts_mut();
        let (input_gradient, output_gradient): (&mut [Lanes], &mut [Lanes]) =
            (input_gradient.as_chunks_mut().0, output_gradient.as_chunks_mut().0);
        for trace in self.traces[1..=length].iter().rev() {
            for (total, input) in direct_gradient[trace.bucket * DIRECT_INPUTS..].iter_mut().zip(trace.direct) {
                *total += trace.error * input;
            }
            for perspective in 0..2 {
                for block in 0..blocks {
                    let (unit, row) = (perspective * blocks + block, trace.output_row(perspective) * blocks + block);
                    let delta = backward_block(
                        trace.error,
                        &trace.sums[unit],
                        &output_weights[row],
                        &mut output_gradient[row],
                        self.delta[unit],
                    );
                    self.delta[unit] = delta;
                    for change in &trace.changes {
                        add_scaled(&mut input_gradient[change.rows[perspective] * blocks + block], &delta, change.sign);
                    }
                }
            }
            if trace.is_refresh {
                self.delta.fill([0.0; LANES]);
            }
        }
    }
}

#[inline(always)]
fn own_and_enemy(sample: &Sample) -> (Bitboard, Bitboard) {
    if sample.turn == Side::White { (sample.white, sample.black) } else { (sample.black, sample.white) }
}

#[inline(always)]
fn bucket_of(sample: &Sample) -> usize {
    let (own, enemy) = own_and_enemy(sample);
    inputs::output_bucket(own, enemy, sample.kings)
}

impl Trace {
    /// Fills the trace for a sample, with the changes since `last`. That holds the previous position's layer stack and
    /// its four bitboards of pieces, and is updated to this one's.
    #[inline(always)]
    fn describe(&mut self, sample: &Sample, staged: bool, last: &mut Option<(usize, [Bitboard; 4])>) {
        let Sample { white, black, kings, turn, .. } = *sample;
        self.turn = turn as usize;
        self.bucket = bucket_of(sample);
        let stack = inputs::layer_stack(self.bucket, staged);
        let rows = |rows: [usize; 2]| rows.map(|row| stack * ROWS_PER_STACK + row);
        let now = [white - kings, white & kings, black - kings, black & kings];
        let before = last.replace((stack, now)).filter(|last| last.0 == stack).map(|last| last.1);
        self.is_refresh = before.is_none();
        self.changes.clear();
        if self.is_refresh {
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
    fn output_row(&self, perspective: usize) -> usize {
        2 * self.bucket + (perspective ^ self.turn)
    }
}

#[inline(always)]
fn add_scaled(to: &mut Lanes, from: &Lanes, factor: f32) {
    for lane in 0..LANES {
        to[lane] += factor * from[lane];
    }
}

/// The backward pass of one position through one block of units. It adds to the gradient of the output weights, and
/// returns `delta` plus the derivative with respect to the block's sums.
#[inline(always)]
fn backward_block(error: f32, sums: &Lanes, weights: &Lanes, weight_gradient: &mut Lanes, mut delta: Lanes) -> Lanes {
    for lane in 0..LANES {
        let active = clipped_relu(sums[lane]);
        weight_gradient[lane] += error * active * active;
        delta[lane] += 2.0 * error * weights[lane] * if active < 1.0 { active } else { 0.0 };
    }
    delta
}
