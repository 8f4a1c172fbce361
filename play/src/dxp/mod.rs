//! The DXP dialogue.
