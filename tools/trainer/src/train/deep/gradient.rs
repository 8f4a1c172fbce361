//! A deep network's loss and its gradient.

use damier_board::Position;
use damier_engine::network::deep::{SECOND, piece_row, split, split_mut};
use damier_engine::network::inputs::{self, DIRECT, FIRST_STAGE_WITH_KINGS, OUTPUTS};
use damier_system::cpu::Cpu;

use super::DeepModel;
use super::rows::Rows;
use super::sparse::{Term, add_rows, by_factor, dot, for_each_positive, spread};
use crate::data::Sample;
use crate::train::model::{Model, clipped, loss_and_error};

struct Lesson {
    position: Position,
    output: usize,
    target: f32,
}

pub(in crate::train) struct Worker {
    /// The sum over the positions learned since the optimiser last took it.
    gradient: Vec<f32>,
    pub(super) rows: Rows,
    // The rest is what the forward pass leaves of one position for the backward pass.
    /// The first layer's rows beside the windows': its bias, and any pieces.
    pieces: Vec<Term>,
    /// The second layer's rows: the active units, and last its bias.
    active: Vec<Term>,
    /// The clipped sums of both layers, and their squares.
    sums: Vec<f32>,
    activations: Vec<f32>,
    direct: [f32; DIRECT],
    /// The loss's derivative by each sum.
    flow: Vec<f32>,
}

impl AsMut<[f32]> for Worker {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.gradient
    }
}

impl Worker {
    pub fn new(model: &DeepModel) -> Self {
        let units = vec![0.0; model.units()];
        Self {
            gradient: vec![0.0; model.values.len()],
            rows: Rows::default(),
            pieces: Vec::new(),
            active: Vec::new(),
            sums: units.clone(),
            activations: units.clone(),
            direct: [0.0; DIRECT],
            flow: units,
        }
    }

    pub fn pass(&mut self, cpu: impl Cpu, model: &DeepModel, runs: &[&[Sample]], learns: bool) -> f64 {
        // One output's weights and gradient fit the fastest cache; those of all do not.
        let mut by_output = [const { Vec::new() }; OUTPUTS];
        for sample in runs.concat() {
            let position = sample.position();
            let output = inputs::output(position.own(), position.enemy(), position.kings());
            by_output[output].push(Lesson { position, output, target: sample.target });
        }
        cpu.run(
            #[inline(always)]
            || {
                self.rows.forward(model, by_output.iter().flatten().map(|lesson| &lesson.position));
                let mut total = 0.0;
                for (number, lesson) in by_output.iter().flatten().enumerate() {
                    let windows = self.rows.terms(number);
                    let (loss, error) = loss_and_error(self.forward(model, lesson, &windows), lesson.target);
                    total += f64::from(loss);
                    if learns {
                        self.backward(model, lesson.output, &windows, error);
                    }
                }
                if learns {
                    self.rows.backward(model.width, &mut self.gradient);
                }
                total
            },
        )
    }

    /// The logit.
    #[inline(always)]
    fn forward(&mut self, model: &DeepModel, Lesson { position, output, .. }: &Lesson, windows: &[Term]) -> f32 {
        let (width, units, stage) = (model.width, model.units(), inputs::stage(*output, true));
        let [.., pieces, second] = split(&model.values, width);
        self.pieces.clear();
        self.pieces.push(Term::unit(*output));
        if stage >= FIRST_STAGE_WITH_KINGS {
            inputs::for_each_feature(position, |feature| self.pieces.push(Term::unit(piece_row(stage, feature))));
        }
        self.sums.fill(0.0);
        add_rows::<64>(&mut self.sums[..width], &self.rows.values, windows);
        add_rows::<64>(&mut self.sums[..width], pieces, &self.pieces);
        activate(&mut self.sums[..width], &mut self.activations[..width]);

        let first_row = stage * (width + 1);
        self.active.clear();
        for_each_positive(
            &self.activations[..width],
            #[inline(always)]
            |unit, factor| self.active.push(Term { row: (first_row + unit) as u32, factor }),
        );
        self.active.push(Term::unit(first_row + width));
        add_rows::<SECOND>(&mut self.sums[width..], second, &self.active);
        activate(&mut self.sums[width..], &mut self.activations[width..]);

        self.direct = inputs::direct(position.own(), position.enemy(), position.kings()).map(|input| input as f32);
        let (outputs, direct) = model.values[model.head_start()..].split_at(OUTPUTS * units);
        let direct = direct[output * DIRECT..].iter().zip(self.direct).map(|(weight, input)| weight * input);
        dot(&self.activations, &outputs[output * units..]) + direct.sum::<f32>()
    }

    #[inline(always)]
    fn backward(&mut self, model: &DeepModel, output: usize, windows: &[Term], error: f32) {
        let (width, units) = (model.width, model.units());
        let (by_body, by_head) = self.gradient.split_at_mut(model.head_start());
        let ([.., by_pieces, by_second], (by_output, by_direct)) =
            (split_mut(by_body, width), by_head.split_at_mut(OUTPUTS * units));
        for (total, input) in by_direct[output * DIRECT..].iter_mut().zip(self.direct) {
            *total += error * input;
        }
        for (total, activation) in by_output[output * units..].iter_mut().zip(&self.activations) {
            *total += error * activation;
        }
        for (flow, weight) in self.flow.iter_mut().zip(&model.values[model.head_start() + output * units..]) {
            *flow = error * weight;
        }

        let (first_flow, second_flow) = self.flow.split_at_mut(width);
        deactivate(second_flow, &self.sums[width..]);
        spread::<SECOND>(by_second, second_flow, &self.active);
        let (second, first_row) = (split(&model.values, width)[2], inputs::stage(output, true) * (width + 1));
        for &term in &self.active[..self.active.len() - 1] {
            first_flow[term.row as usize - first_row] += by_factor(second, &second_flow[..SECOND], term);
        }

        deactivate(first_flow, &self.sums[..width]);
        spread::<64>(by_pieces, first_flow, &self.pieces);
        spread::<64>(&mut self.rows.gradient, first_flow, windows);
    }
}

#[inline(always)]
fn activate(sums: &mut [f32], activations: &mut [f32]) {
    for (sum, activation) in sums.iter_mut().zip(activations) {
        *sum = clipped(*sum);
        *activation = *sum * *sum;
    }
}

/// Turns derivatives by the activations into derivatives by their sums.
#[inline(always)]
fn deactivate(flow: &mut [f32], sums: &[f32]) {
    for (flow, &sum) in flow.iter_mut().zip(sums) {
        *flow *= if sum < 1.0 { 2.0 * sum } else { 0.0 };
    }
}
