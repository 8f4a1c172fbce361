//! The built-in tables and table files.

mod table_files;
mod table_rules;
