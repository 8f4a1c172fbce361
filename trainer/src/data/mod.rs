//! Training data: self-play games with a score at each choice, in files that grow batch by batch.

mod batch;
mod file;
mod label;

pub use batch::{Batch, GameRecord, Ply};
pub use file::{Appender, for_each_batch};
pub(crate) use label::expected_share;
pub use label::{Labelling, Sample};
