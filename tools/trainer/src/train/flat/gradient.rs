//! A flat network's loss and its gradient.
//!
//! Positions are taken in runs from one game. Within a run the accumulators are updated move by move, as in the
//! search, and the gradient flows back along the same changes. That touches a quarter of the rows that separate
//! positions would. A position in another stage than the last begins from the empty board again.

use damier_board::{Bitboard, Side};
use damier_engine::network::inputs::{self, DIRECT};
use damier_system::cpu::Cpu;

use super::{BIAS_ROW, FlatModel, ROWS_PER_STAGE};
use crate::data::Sample;
use crate::train::model::{Model, clipped, loss_and_error};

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
    /// The loss's derivative by the logit.
    error: f32,
}

pub(in crate::train) struct Worker {
    /// The sum over the positions learned since the optimiser last took it.
    gradient: FlatModel,
    /// The first holds the empty board.
    traces: Vec<Trace>,
    /// The loss's derivative by each accumulator, summed from the end of the run.
    flow: Vec<Lanes>,
}

impl AsMut<[f32]> for Worker {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.gradient.values
    }
}

impl Worker {
    pub fn new(model: &FlatModel) -> Self {
        let sums = vec![[0.0; LANES]; 2 * model.width / LANES];
        let traces = vec![Trace { sums: sums.clone(), ..Trace::default() }; FlatModel::RUN + 1];
        Self { gradient: FlatModel::zeros(model.width, model.staged), traces, flow: sums }
    }

    pub fn pass(&mut self, cpu: impl Cpu, model: &FlatModel, runs: &[&[Sample]], learns: bool) -> f64 {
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
    fn forward(&mut self, model: &FlatModel, run: &[Sample]) -> f32 {
        let blocks = model.width / LANES;
        let [inputs, outputs, direct] = model.parts();
        let (inputs, outputs): (&[Lanes], &[Lanes]) = (inputs.as_chunks().0, outputs.as_chunks().0);
        let (mut loss, mut last) = (0.0, None);
        for (place, sample) in run.iter().enumerate() {
            let (earlier, [trace, ..]) = self.traces.split_at_mut(place + 1) else { break };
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
                        let active = clipped(sum[lane]);
                        totals[lane % 8] += active * active * weights[lane];
                    }
                    trace.sums[view * blocks + block] = sum;
                }
            }
            let direct = direct[trace.output * DIRECT..].iter().zip(trace.direct).map(|(weight, input)| weight * input);
            let (own_loss, error) = loss_and_error(totals.iter().sum::<f32>() + direct.sum::<f32>(), sample.target);
            (loss, trace.error) = (loss + own_loss, error);
        }
        loss
    }

    #[inline(always)]
    fn backward(&mut self, model: &FlatModel, length: usize) {
        let blocks = model.width / LANES;
        let outputs: &[Lanes] = model.parts()[1].as_chunks().0;
        let [by_input, by_output, by_direct] = self.gradient.parts_mut();
        let (by_input, by_output): (&mut [Lanes], &mut [Lanes]) =
            (by_input.as_chunks_mut().0, by_output.as_chunks_mut().0);
        for trace in self.traces[1..=length].iter().rev() {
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
        let active = clipped(sums[lane]);
        by_weight[lane] += error * active * active;
        flow[lane] += 2.0 * error * weights[lane] * if active < 1.0 { active } else { 0.0 };
    }
    flow
}
