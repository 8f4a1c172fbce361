//! DXP messages.
