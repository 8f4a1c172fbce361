//! The search's tunable constants. Each is declared once, here, with the range in which `damier tune` may move it.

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

// Margins are in hundredths of a man, and reductions in hundredths of a ply.
tunables! {
    /// Half the width of the first aspiration window.
    aspiration_window = 5 in 2..=40;

    /// Setting these replaces the network's own [`Calibration`].
    calibration_per_man = 10 in 0..=30;
    calibration_per_piece = 21 in 0..=40;

    /// How far the lazy evaluation may be off, and how much further for each piece below 24 on the board.
    lazy_eval_margin = 78 in 30..=200;
    lazy_eval_margin_per_piece = 5 in 0..=15;

    /// The greatest depth for reverse futility pruning.
    futility_depth = 4 in 0..=8;
    futility_margin = 0 in -40..=120;
    futility_margin_per_ply = 20 in 5..=100;

    /// The greatest depth for razoring.
    razor_depth = 3 in 0..=8;
    razor_margin = 140 in 80..=300;

    /// The least depth for `ProbCut`.
    probcut_depth = 6 in 2..=8;
    probcut_margin = 5 in 0..=60;
    probcut_margin_per_ply = 3 in 1..=20;
    /// The shallow search's depth, in percent of the node's.
    probcut_share = 50 in 20..=70;

    /// The least depth for a singular extension.
    singular_depth = 8 in 4..=16;
    singular_margin = 30 in 5..=80;

    reduction_base = 78 in 0..=200;
    /// The coefficient of ln(depth) × ln(move count).
    reduction_growth = 48 in 10..=100;
    /// Subtracted at PV nodes.
    reduction_on_pv = 94 in 0..=200;
    /// Subtracted in full for the highest history score, and in proportion for others.
    reduction_by_history = 185 in 0..=500;
    /// Added in full when the lazy evaluation is a man below alpha, and in proportion for a smaller gap.
    reduction_by_deficit = 56 in 0..=200;

    /// Subtracted when the opponent threatens to capture.
    reduction_under_threat = 60 in 0..=200;
    /// Subtracted for a move that forces the opponent to capture.
    reduction_for_sacrifice = 35 in 0..=200;
    /// Added when the node has no TT move.
    reduction_without_tt_move = 55 in 0..=200;

    /// A TT upper bound from a search up to this many plies shallower still cuts off, with this margin for each ply.
    tt_fail_low_depth = 3 in 0..=8;
    tt_fail_low_margin = 12 in 2..=40;

    history_bonus_per_ply = 210 in 40..=800;
    history_bonus_limit = 1750 in 400..=4000;

    /// How far below alpha the stand-pat score may be for qsearch to try sacrifices.
    sacrifice_margin = 1000 in 0..=1000;
    /// How far below alpha it may be for qsearch to try even exchanges.
    exchange_margin = 50 in 10..=200;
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
