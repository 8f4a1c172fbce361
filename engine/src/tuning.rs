//! The search's constants. Each is declared once, here, with the range in which `damier tune` may move it.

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
    /// Half the width of the first window at the root.
    aspiration_window = 5 in 2..=40;

    /// The network's own [`Calibration`], unless these are set.
    calibration_per_man = 10 in 0..=30;
    calibration_per_piece = 21 in 0..=40;

    /// How far an estimate may be off, and how much further for each piece that a middle game lacks.
    estimate_margin = 78 in 30..=200;
    estimate_margin_per_piece = 5 in 0..=15;

    /// The deepest node that a high evaluation alone may settle.
    futility_depth = 4 in 0..=8;
    futility_margin = 0 in -40..=120;
    futility_margin_per_ply = 20 in 5..=100;

    /// The deepest node that a low evaluation may send straight to quiescence.
    razor_depth = 3 in 0..=8;
    razor_margin = 140 in 80..=300;

    probcut_depth = 6 in 2..=8;
    probcut_margin = 5 in 0..=60;
    probcut_margin_per_ply = 3 in 1..=20;
    /// The shallow search's depth, in percent of the node's.
    probcut_share = 50 in 20..=70;

    singular_depth = 8 in 4..=16;
    singular_margin = 30 in 5..=80;

    reduction_base = 78 in 0..=200;
    /// Multiplies the logarithms of the depth and of the move's rank.
    reduction_growth = 48 in 10..=100;
    reduction_on_pv = 94 in 0..=200;
    /// What the best possible history takes off.
    reduction_by_history = 185 in 0..=500;
    /// What standing a man or more below alpha adds.
    reduction_by_deficit = 56 in 0..=200;

    /// What a threat against the side to move takes off.
    reduction_under_threat = 60 in 0..=200;
    /// What making the opponent capture takes off.
    reduction_for_offer = 35 in 0..=200;
    /// What it adds that the table has no move for the node.
    reduction_without_hint = 55 in 0..=200;

    /// The most plies that a stored upper bound may lack and still settle a node, and its margin for each.
    shortfall_depth = 3 in 0..=8;
    shortfall_margin = 12 in 2..=40;

    history_bonus_per_ply = 210 in 40..=800;
    history_bonus_limit = 1750 in 400..=4000;

    /// How far below alpha a quiet position may stand and still be searched for a shot.
    sacrifice_margin = 1000 in 0..=1000;
    /// How far below alpha it may stand and still be searched for an even exchange.
    exchange_margin = 50 in 10..=200;
}

impl Tuning {
    /// The present name of a constant that an earlier release called `name`.
    pub fn renamed(name: &str) -> String {
        name.strip_prefix("standing_").map_or_else(|| name.to_owned(), |rest| format!("futility_{rest}"))
    }

    pub fn with_calibration(self, Calibration { per_man, per_piece }: Calibration) -> Self {
        Self { calibration_per_man: per_man, calibration_per_piece: per_piece, ..self }
    }

    #[inline(always)]
    pub(crate) fn calibration(&self) -> Calibration {
        Calibration { per_man: self.calibration_per_man, per_piece: self.calibration_per_piece }
    }

    /// [`ALL`](Self::ALL), with the values here as their defaults.
    pub fn tunables(mut self) -> Vec<Tunable> {
        Self::ALL.iter().zip(self.values_mut()).map(|(&tunable, &mut default)| Tunable { default, ..tunable }).collect()
    }

    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TuningError> {
        let found = Self::ALL.iter().zip(self.values_mut()).find(|(tunable, _)| tunable.name == Self::renamed(name));
        let (&tunable, slot) = found.ok_or_else(|| TuningError::Unknown(name.to_owned()))?;
        if !(tunable.min..=tunable.max).contains(&value) {
            return Err(TuningError::OutOfRange { tunable, value });
        }
        *slot = value;
        Ok(())
    }
}
