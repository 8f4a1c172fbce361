//! PDN files.
