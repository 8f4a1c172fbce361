use damier_arena::Shard;
use damier_board::{Position, Variant};
use damier_engine::network::deep::Residuals;
use damier_engine::network::{Evaluator, SCORE_PER_LOGIT};
use damier_engine::{Config, bench};
use damier_system::cpu::Portable;

use super::*;
use crate::data::Labelling;
use crate::duel::EngineSetup;
use crate::selfplay::{self, SelfPlayConfig};

fn sample(position: Position) -> Sample {
    Sample::new(&position, 0.0)
}

fn samples() -> Vec<Sample> {
    bench::positions().skip(2).map(sample).collect()
}

fn flat_model() -> FlatModel {
    let (Weights { body: Body::Flat(source), head, .. }, mut random) = (Weights::material(), seeded_rng(1, 1)) else {
        unreachable!()
    };
    let mut model = FlatModel::starting_from(&source, &head, 128, true, &mut random);
    let start = model.head_start();
    model.values_mut()[start..].fill_with(|| random.random_range(-0.3..0.3));
    model
}

/// A deep model with residuals, whose `AdaGrad` sums are so large that they are quantised in the finest steps.
fn deep_model() -> DeepModel {
    let mut model = DeepModel::random_init(256, &Weights::material().head, &mut seeded_rng(1, 1));
    let mut worker = model.worker();
    model.pass(&mut worker, &[&samples().repeat(50)], true);
    model.update_sparse(&worker, 0.001);
    model.sparse_values_mut()[Residuals::COUNT * 256..].iter_mut().for_each(|squared_sum| *squared_sum *= 1e6);
    model
}

fn check_gradient<M: Model>(mut model: M) {
    let (run, mut worker) = (samples(), model.worker());
    model.pass(&mut worker, &[&run], true);
    let gradient = worker.as_mut().to_vec();
    let steep: Vec<_> = (0..gradient.len()).filter(|&index| gradient[index].abs() > 0.02).collect();
    assert!(steep.len() > 1000);
    for &index in steep.iter().step_by(steep.len() / 200) {
        let value = model.values()[index];
        let [above, below, _] = [0.002, -0.002, 0.0].map(|step| {
            model.values_mut()[index] = value + step;
            model.pass(&mut worker, &[&run], false) as f32
        });
        let slope = (above - below) / 0.004;
        assert!((slope - gradient[index]).abs() < 0.01, "{index}: {slope} for {}", gradient[index]);
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    check_gradient(flat_model());
    check_gradient(deep_model());
}

fn weights_of(model: &impl Model) -> Weights {
    Weights { body: model.quantised_body(), head: model.quantised_head(), ..Weights::material() }
}

fn check_scores(model: &impl Model, weights: Weights, tolerance: f64) {
    let (mut worker, mut evaluator) = (model.worker(), Evaluator::new(&Network::new(weights).unwrap()));
    for position in bench::positions() {
        let loss = model.pass(&mut worker, &[&[sample(position)]], false);
        let trained = loss.exp_m1().ln() * f64::from(SCORE_PER_LOGIT);
        let evaluated = f64::from(evaluator.evaluate(Portable, &position).hundredths());
        assert!((trained - evaluated).abs() < tolerance, "{position}: {trained} and {evaluated}");
    }
}

#[test]
fn the_engine_evaluates_what_was_trained() {
    check_scores(&flat_model(), weights_of(&flat_model()), 3.0);
    // Residuals are rounded towards 0, and this test's few residuals all push the score the same way, so their errors
    // add up.
    check_scores(&deep_model(), weights_of(&deep_model()), 10.0);
}

#[test]
fn a_wider_deep_model_starts_out_as_its_network_evaluates() {
    let weights = weights_of(&deep_model());
    let Body::Deep(source) = &weights.body else { unreachable!() };
    assert_ne!(source.residuals.counts.len(), 0);
    check_scores(&DeepModel::starting_from(source, &weights.head, 384, &mut seeded_rng(2, 2)), weights.clone(), 3.0);
}

#[test]
fn a_replay_adds_about_as_many_older_positions_as_there_are_fresh_ones() {
    let dir = tempfile::tempdir().unwrap();
    let setup =
        EngineSetup { network: Arc::new(Network::new(Weights::material()).unwrap()), tables: Config::default().tables };
    let [fresh, older] = [(1, 500), (2, 2000)].map(|(seed, games)| {
        let config = SelfPlayConfig { games, seed, nodes: 1, branches: 0, shard: Shard::WHOLE, setup: setup.clone() };
        let path = dir.path().join(seed.to_string());
        selfplay::run(&config, &path, &AtomicBool::new(false), &|_| ()).unwrap();
        path
    });
    let positions = |older: &[_]| {
        Dataset::with_replay(&fresh, older, Labelling::default(), Variant::Normal, 1).unwrap().positions()
    };
    assert_eq!(positions(&[]), Dataset::open(&[&fresh], Labelling::default(), None).unwrap().positions());
    let ratio = positions(&[older]) as f64 / positions(&[]) as f64;
    assert!((1.5..2.6).contains(&ratio), "{ratio}");
}
