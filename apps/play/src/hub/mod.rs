//! The engine's side of a Hub dialogue.
//!
//! One thread reads the client's lines into the [`Inbox`]. On the other a [`Session`] carries them out in order,
//! searches included.

mod engine;
mod inbox;
mod output;
mod parameters;
mod pipe;
mod session;
mod translate;

use std::io::{self, BufReader};
use std::sync::Arc;

use damier_protocol::hub::Dialect;

pub use engine::HubEngine;
use inbox::Inbox;
use output::Output;
pub use parameters::ParameterError;
pub use session::Session;

/// Speaks Hub on standard input and output, until `quit` or the end of either.
pub fn speak(engine: HubEngine, dialect: Dialect) -> io::Result<()> {
    let inbox = Arc::new(Inbox::new(dialect));
    let output = Arc::new(Output::new(io::stdout(), dialect, pipe::has_backlog));
    let mut session = Session::with_inbox(engine, dialect, Arc::clone(&inbox), Arc::clone(&output));
    let reader = (Arc::clone(&inbox), Arc::clone(&output));
    // It is never joined, since nothing can interrupt its read.
    std::thread::Builder::new().spawn(move || reader.0.fill(BufReader::new(io::stdin()), &reader.1))?;
    while !output.has_failed()
        && let Some(line) = inbox.next().filter(|line| dialect.command_word(&line.text) != "quit")
    {
        session.execute(&line.text);
    }
    output.check()
}
