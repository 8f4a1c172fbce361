//! The search's tunable constants. Each is declared once, here, with the range in which `damier tune` may move it.
//! A range may only grow, since a stored tuning state can have any value in it.

use crate::network::Calibration;

/// A constant as a tuner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TuningError {
    #[error("the search has no constant named {0}")]
    Unknown(String),
    #[error("{} must be within {} and {}, not {value}", tunable.name, tunable.min, tunable.max)]
    OutOfRange { tunable: Tunable, value: i32 },
}

macro_rules! tunables {
    ($($(#[$meaning:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $($(#[$meaning])* pub(crate) $name: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Tuning {
            pub const ALL: &[Tunable] =
                &[$(Tunable { name: stringify!($name), default: $default, min: $min, max: $max },)*];

            fn values_mut(&mut self) -> impl Iterator<Item = &mut i32> {
                [$(&mut self.$name,)*].into_iter()
            }
        }
    };
}

// Margins are in hundredths of a man, and reductions in hundredths of a ply. An `upside`, a `downside` or an
// `uncertainty` adds that percentage of the network's estimate to its margin.
tunables! {
    /// Half the width of the first aspiration window.
    aspiration_window = 5 in 2..=40;

    /// Setting these replaces the network's own [`Calibration`].
    calibration_per_man = 10 in 0..=30;
    calibration_per_piece = 21 in 0..=40;

    /// How far the lazy evaluation may be off, and how much further for each piece below 24 on the board.
    lazy_eval_margin = 80 in 20..=200;
    lazy_eval_margin_per_piece = 8 in 0..=16;
    lazy_eval_uncertainty = 120 in 0..=250;

    /// The greatest depth for reverse futility pruning.
    futility_depth = 6 in 0..=10;
    futility_margin = 2 in -40..=120;
    futility_margin_per_ply = 13 in 0..=100;
    futility_downside = 94 in 0..=200;
    futility_downside_per_ply = 14 in 0..=60;

    /// The greatest depth for razoring.
    razor_depth = 2 in 0..=8;
    razor_margin = 60 in 0..=300;
    razor_upside = 150 in 0..=300;

    /// The least depth for `ProbCut`.
    probcut_depth = 7 in 2..=12;
    probcut_margin = 1 in 0..=60;
    probcut_margin_per_ply = 3 in 0..=20;
    probcut_downside = 18 in 0..=90;
    /// The shallow search's depth, in percent of the node's.
    probcut_share = 42 in 20..=70;

    /// The least depth for a singular extension.
    singular_depth = 8 in 4..=16;
    singular_margin = 30 in 5..=80;

    reduction_base = 155 in 0..=300;
    /// The coefficient of ln(depth) × ln(move count).
    reduction_growth = 56 in 10..=100;
    /// Subtracted at PV nodes.
    reduction_on_pv = 97 in 0..=200;
    /// Subtracted in full for the highest history score, and in proportion for others.
    reduction_by_history = 165 in 0..=500;
    /// Added for each man by which the evaluation after the move is below alpha, up to the limit.
    reduction_by_deficit = 280 in 0..=700;
    reduction_deficit_limit = 38 in 10..=130;
    /// Subtracted in full for an upside of a man or more, before the move and after it.
    reduction_by_upside = 100 in 0..=300;
    reduction_by_child_upside = 90 in 0..=300;

    /// Subtracted when the opponent threatens to capture.
    reduction_under_threat = 60 in 0..=200;
    /// Subtracted for a move that forces the opponent to capture.
    reduction_for_sacrifice = 70 in 0..=200;
    /// Added when the node has no TT move.
    reduction_without_tt_move = 62 in 0..=200;

    /// A TT upper bound from a search up to this many plies shallower still cuts off, with this margin for each ply.
    tt_fail_low_depth = 2 in 0..=8;
    tt_fail_low_margin = 14 in 2..=40;

    history_bonus_per_ply = 450 in 40..=1000;
    history_bonus_limit = 2200 in 400..=4000;

    /// How far above beta or below alpha the evaluation must be for qsearch to leave a threat unanswered.
    threat_margin_above = 25 in 0..=130;
    threat_margin_below = 65 in 0..=160;
    threat_downside = 50 in 0..=150;
    threat_upside = 85 in 0..=200;

    /// How far below alpha the stand-pat score may be for qsearch to try sacrifices.
    sacrifice_margin = 200 in 0..=1000;
    sacrifice_upside = 240 in 0..=500;
    /// How far below alpha it may be for qsearch to try even exchanges.
    exchange_margin = 22 in 0..=200;
}

impl Tuning {
    pub fn with_calibration(self, Calibration { per_man, per_piece }: Calibration) -> Self {
        Self { calibration_per_man: per_man, calibration_per_piece: per_piece, ..self }
    }

    #[inline(always)]
    pub(crate) fn calibration(&self) -> Calibration {
        Calibration { per_man: self.calibration_per_man, per_piece: self.calibration_per_piece }
    }

    /// Every constant, with its present value as its default.
    pub fn tunables(mut self) -> Vec<Tunable> {
        Self::ALL.iter().zip(self.values_mut()).map(|(&tunable, &mut default)| Tunable { default, ..tunable }).collect()
    }

    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TuningError> {
        let found = Self::ALL.iter().zip(self.values_mut()).find(|(tunable, _)| tunable.name == name);
        let (&tunable, slot) = found.ok_or_else(|| TuningError::Unknown(name.to_owned()))?;
        if !(tunable.min..=tunable.max).contains(&value) {
            return Err(TuningError::OutOfRange { tunable, value });
        }
        *slot = value;
        Ok(())
    }
}
