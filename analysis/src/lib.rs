//! Internal to the `damier` binary, with no stable interface: annotation of games, and its reports.
