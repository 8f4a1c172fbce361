//! Internal to the `damier` binary, with no stable interface: self-play games with a score at each choice, in files
//! that grow batch by batch, and the labelled positions that they give.

mod batch;
mod file;
mod label;
mod provenance;

pub use batch::{Batch, GameRecord, Ply};
pub use file::{Appender, DataError, Reader};
pub use label::{Labelling, Sample, expected_share};
pub use provenance::Provenance;
