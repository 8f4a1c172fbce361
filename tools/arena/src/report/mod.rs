//! A match's results as text, JSON, HTML and PDN.

mod charts;
mod html;
mod json;
mod notes;
pub(crate) mod pdn;
mod tables;
mod text;

pub use html::html;
pub use json::json;
pub use notes::notes_on_settings;
pub use text::{fault, progress, summary, title};
