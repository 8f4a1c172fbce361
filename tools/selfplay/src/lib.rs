//! Internal to the `damier` binary, with no stable interface: the file format of self-play games, and how their
//! positions are labelled for training.

mod batch;
mod file;
mod label;
mod provenance;

pub use batch::{Batch, GameRecord, Ply};
pub use file::{Appender, DataError, Reader};
pub use label::{Labelling, Sample, expected_share};
pub use provenance::Provenance;
