//! Tunes the search's constants together, by simultaneous perturbation stochastic approximation (SPSA). Two engines,
//! with every constant perturbed in opposite directions, play a pair of games, and the constants move towards the
//! winner's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use damier_arena::openings;
use damier_board::Variant;
use damier_engine::tuning::{Tunable, Tuning, TuningError};
use damier_engine::{Engine, Limits};
use damier_system::sealed::Format;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::duel::{EngineSetup, play_pair, run_jobs};
use crate::selfplay::seeded_rng;
use crate::{TrainerError, state};

const FORMAT: Format = Format { name: "tuning state", magic: *b"DMR-SPSA", version: 1 };
const PAIRS_PER_SAVE: u64 = 50;
/// The size of a perturbation, as a fraction of the constant's range.
const PERTURBATION: f64 = 1.0 / 6.0;
/// The prefixes of constants that have been renamed, as (old, new). A stored state may still have the old names.
const RENAMED_PREFIXES: &[(&str, &str)] = &[
    ("standing_", "futility_"),
    ("estimate_margin", "lazy_eval_margin"),
    ("shortfall_", "tt_fail_low_"),
    ("reduction_without_hint", "reduction_without_tt_move"),
    ("reduction_for_offer", "reduction_for_sacrifice"),
];

/// The settings of `damier tune`.
pub struct Tuner {
    pub setup: EngineSetup,
    pub pairs: u64,
    pub limits: Limits,
    /// The constants to tune; all of them if this is empty.
    pub names: Vec<String>,
    /// The learning rate at the start: the fraction of its perturbation by which a constant moves for each game won. It
    /// falls to a quarter of that by the last pair.
    pub rate: f64,
    pub seed: u64,
}

/// The contents of the state file: the pairs played so far, and the current value of each constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpsaState {
    pub pairs: u64,
    pub values: BTreeMap<String, f64>,
    /// `None` is the normal game, for which the file has no such key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
}

impl SpsaState {
    pub fn of(&self, tunable: &Tunable) -> f64 {
        let value = self.values.get(tunable.name).copied().unwrap_or(tunable.default.into());
        value.clamp(tunable.min.into(), tunable.max.into())
    }
}

impl Tuner {
    pub fn tunables(&self) -> Result<Vec<Tunable>, TuningError> {
        let all = Tuning::default().with_calibration(self.setup.network.weights().calibration).tunables();
        if self.names.is_empty() {
            return Ok(all);
        }
        let find = |name: &String| all.iter().find(|tunable| tunable.name == name).copied();
        self.names.iter().map(|name| find(name).ok_or_else(|| TuningError::Unknown(name.clone()))).collect()
    }

    /// Plays the pairs that the state file still lacks, on the current rayon pool, until done or stopped.
    pub fn run(
        &self,
        path: &Path,
        stop: &AtomicBool,
        report: &(dyn Fn(u64) + Sync),
    ) -> Result<SpsaState, TrainerError> {
        const TYPICAL_NODES: u64 = 20_000;
        let tunables = self.tunables()?;
        let saved = self.resume(path)?;
        state::save(&FORMAT, path, &saved)?;
        let due = (saved.pairs..self.pairs).take_while(|_| !stop.load(Relaxed));
        let estimates = Mutex::new(saved);
        let current = || estimates.lock().unwrap_or_else(PoisonError::into_inner);
        let new_engine = || self.setup.engine(self.limits.nodes.unwrap_or(TYPICAL_NODES));
        run_jobs(
            due,
            || Ok([new_engine()?, new_engine()?]),
            |engines, pair| {
                let perturbations = perturb(engines, &tunables, &current(), &mut seeded_rng(self.seed, pair))?;
                let points =
                    play_pair(engines, openings::generate(self.setup.variant(), self.seed, pair), &self.limits);
                let mut estimates = current();
                self.update(&mut estimates, &tunables, &perturbations, points);
                report(estimates.pairs);
                if estimates.pairs.is_multiple_of(PAIRS_PER_SAVE) {
                    state::save(&FORMAT, path, &*estimates)
                } else {
                    Ok(())
                }
            },
        )?;
        let estimates = current().clone();
        state::save(&FORMAT, path, &estimates)?;
        Ok(estimates)
    }

    fn resume(&self, path: &Path) -> Result<SpsaState, TrainerError> {
        let wanted = self.setup.variant();
        let variant = (wanted != Variant::Normal).then(|| wanted.to_string());
        let Some(saved) = state::load::<SpsaState>(&FORMAT, path)? else {
            return Ok(SpsaState { variant, ..SpsaState::default() });
        };
        if saved.variant != variant {
            let found = saved.variant.as_deref().unwrap_or(Variant::Normal.name());
            return Err(TrainerError::file(path, format_args!("it is for {found} draughts, not {wanted}")));
        }
        let values = saved.values.iter().map(|(name, &value)| (current_name(name), value)).collect();
        Ok(SpsaState { values, ..saved })
    }

    fn update(&self, estimates: &mut SpsaState, tunables: &[Tunable], perturbations: &[f64], points: u32) {
        let lead = f64::from(points) - 2.0;
        let rate = self.rate / (1.0 + 3.0 * estimates.pairs as f64 / self.pairs as f64);
        for (tunable, perturbation) in tunables.iter().zip(perturbations) {
            let value = estimates.of(tunable) + rate * perturbation * lead;
            estimates.values.insert(tunable.name.to_owned(), value);
        }
        estimates.pairs += 1;
    }
}

fn current_name(stored: &str) -> String {
    let renamed = RENAMED_PREFIXES.iter().find_map(|(old, new)| Some(format!("{new}{}", stored.strip_prefix(old)?)));
    renamed.unwrap_or_else(|| stored.to_owned())
}

/// Perturbs each constant in a random direction for the first engine and in the opposite one for the second. Returns
/// the first engine's perturbations.
fn perturb(
    engines: &mut [Engine; 2],
    tunables: &[Tunable],
    estimates: &SpsaState,
    random: &mut impl Rng,
) -> Result<Vec<f64>, TuningError> {
    let mut perturb_one = |tunable: &Tunable| {
        let perturbation =
            PERTURBATION * f64::from(tunable.max - tunable.min) * if random.random() { 1.0 } else { -1.0 };
        for (engine, offset) in engines.iter_mut().zip([perturbation, -perturbation]) {
            // With stochastic rounding, the fractional part of an estimate affects play, which matters for a constant
            // with a small range.
            let value = (estimates.of(tunable) + offset + random.random::<f64>()).floor() as i32;
            engine.set_tunable(tunable.name, value.clamp(tunable.min, tunable.max))?;
        }
        Ok(perturbation)
    };
    tunables.iter().map(&mut perturb_one).collect()
}
