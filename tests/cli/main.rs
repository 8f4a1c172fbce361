//! The binary, driven from outside. The modules make one test program, since each program costs a link.

mod analyze;
mod annotate;
mod bench;
mod book;
mod common;
mod completions;
mod dxp;
mod exercises;
mod files;
mod games;
mod hub;
mod learning;
mod matches;
#[path = "../support/messy_pdn.rs"]
mod messy_pdn;
mod one_engine;
mod pdn;
mod perft;
mod play;
mod show;
mod solve;
mod tb;
