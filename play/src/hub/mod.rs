//! The Hub dialogue.
