//! What is read is written as short ASCII, which can be read again.
#![no_main]

use damier_protocol::dxp::{Message, Receiver};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for message in Receiver::new(bytes).flatten().flatten() {
        let written = message.to_string();
        assert!(written.is_ascii() && written.len() <= 127 && !written.contains('\0'), "{written:?}");
        written.parse::<Message>().expect(&written);
    }
});
