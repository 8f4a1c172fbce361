//! What the results of a match say about strength.
//!
//! The two games of an opening are not independent, so the unit is the pair.
//!
//! ```
//! use damier_arena::stats::{Decision, EloModel, Pentanomial, Sprt};
//!
//! let pairs = Pentanomial([34, 54, 63, 64, 75]);
//! assert_eq!(pairs.elo().unwrap().to_string(), "+55.58 ± 27.65");
//! assert_eq!(Sprt::new(EloModel::Logistic, 0.0, 30.0)?.decide(&pairs), Some(Decision::Stronger));
//! # Ok::<(), damier_arena::stats::SprtError>(())
//! ```

mod driver;
mod pentanomial;
mod sprt;

pub use driver::SprtDriver;
pub use pentanomial::{Estimate, Pentanomial, Tally};
pub use sprt::{Decision, EloModel, Sprt, SprtError};
