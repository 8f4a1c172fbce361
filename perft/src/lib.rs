//! Internal to the `damier` binary, with no stable interface: move counting.
