//! Internal to the `damier` binary, with no stable interface: matches and their statistics.
