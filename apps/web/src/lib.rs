//! Internal to the `damier` binary, with no stable interface: the server behind `damier serve`, and its page.

mod api;
mod app;
mod collection;
mod fault;
mod guard;
pub mod limits;
mod live;
mod nickname;
mod page;
mod rate;
mod record;
mod refusal;
mod searchers;
mod server;
mod store;
mod task;
mod tree;
mod view;
mod visitor;

pub use server::{Config, Server, StartError};
