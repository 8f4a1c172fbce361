//! What is read in either version of the protocol is written as one line, which can be read again.
#![no_main]

use damier_board::Variant;
use damier_protocol::hub::{Command, Dialect, FrameReader, Reply};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for line in FrameReader::lines(bytes).map_while(Result::ok).map(|frame| frame.text) {
        for dialect in [Dialect::Hub1, Dialect::Hub2] {
            if let Ok(command) = dialect.read_command(&line, Variant::Frisian) {
                let written = command.to_string();
                assert!(!written.contains(['\n', '\r']), "{written:?}");
                let written_in = if matches!(command, Command::Move(_)) { Dialect::Hub1 } else { Dialect::Hub2 };
                written_in.read_command(&written, Variant::Frisian).expect(&written);
            }
            if let Some(reply) = dialect.read_reply(&line) {
                let written = reply.to_string();
                assert!(!written.contains(['\n', '\r']), "{written:?}");
                written.parse::<Reply>().expect(&written);
            }
        }
    }
});
