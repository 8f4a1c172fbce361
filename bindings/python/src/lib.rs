//! The native part of the Python package. Its types are in `python/damier/_native.pyi`.
#![expect(clippy::needless_pass_by_value, reason = "PyO3 hands arguments over by value")]

mod arrays;
mod collection;
mod convert;
mod engine;
mod game;
mod interrupt;
mod moves;
mod pdn;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::arrays::{Samples, masks, planes};
    #[pymodule_export]
    use crate::collection::Collection;
    #[pymodule_export]
    use crate::engine::{Engine, perft};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::moves::Move;
    #[pymodule_export]
    use crate::pdn::{parse_pdn, read_pdn};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
