//! A scoreboard for people and for programs.

mod html;
mod json;
pub(crate) mod pdn;
mod plot;
mod tables;
mod text;

pub use html::html;
pub use json::json;
pub use text::{fault, progress, summary, title};
