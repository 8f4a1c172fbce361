//! Internal to the `damier` binary, with no stable interface: the browser game.
