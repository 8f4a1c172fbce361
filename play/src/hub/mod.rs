//! The engine's side of a Hub dialogue.
//!
//! One thread reads the client's lines into the [`Inbox`]. The other carries them out in order, searches included.

mod dialogue;
mod inbox;
mod output;
mod pipe;
mod translate;

use std::io::{self, BufReader};
use std::sync::Arc;

use crate::player::Player;
use dialogue::Dialogue;
use inbox::Inbox;
use output::Output;

/// Speaks Hub on standard input and output, until `quit` or the end of either.
pub fn speak(player: Player) -> io::Result<()> {
    let shared = Arc::new((Inbox::default(), Output::new(io::stdout(), pipe::has_backlog)));
    let reader = Arc::clone(&shared);
    // It is never joined, since nothing can interrupt its read.
    std::thread::Builder::new().spawn(move || reader.0.fill(BufReader::new(io::stdin()), &reader.1))?;
    let (inbox, output) = &*shared;
    Dialogue::new(player, inbox, output).run();
    output.check()
}
