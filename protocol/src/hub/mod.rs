//! Hub lines.
