//! `damier games`.

mod alias;
mod explore;
mod filters;
mod find;
mod import;
mod prepare;
mod remove;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use damier_games::{Collection, Filter};
use damier_system::file::data_dir;

use crate::paths::{self, PathArg, Paths};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The collection [default: collection.db in the data directory]
    #[arg(long, global = true, value_name = "FILE", value_parser = paths::input())]
    collection: Option<PathArg>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add the games of PDN files, folders and zip archives
    Import(import::Args),
    /// List or write the games that match
    Find(find::Args),
    /// Show the moves that were played from a position, and how they scored
    Explore(explore::Args),
    /// Report on a player's openings, results and early mistakes
    Prepare(prepare::Args),
    /// Take out the games that match, or that came from some files
    Remove(remove::Args),
    /// Join two spellings of a player, or list those that are joined
    Alias(alias::Args),
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let file = CollectionFile(args.collection.as_ref().map_or_else(default_collection, |path| Ok(path.to_path_buf()))?);
    match &args.action {
        Action::Import(args) => import::run(args, &file),
        Action::Find(args) => find::run(args, &file),
        Action::Explore(args) => explore::run(args, &file),
        Action::Prepare(args) => prepare::run(args, &file),
        Action::Remove(args) => remove::run(args, &file),
        Action::Alias(args) => alias::run(args, &file),
    }
}

pub fn default_collection() -> anyhow::Result<PathBuf> {
    let dir = data_dir().context("there is no data directory: name a file with --collection")?;
    Ok(dir.join(damier_games::DEFAULT_FILE_NAME))
}

struct CollectionFile(PathBuf);

impl CollectionFile {
    fn read(&self) -> anyhow::Result<Collection> {
        Collection::open(&self.0).with_context(|| format!("cannot read the collection {}", self.0.display()))
    }

    fn change(&self) -> anyhow::Result<Collection> {
        self.read()?;
        self.create()
    }

    fn create(&self) -> anyhow::Result<Collection> {
        let dir = self.0.parent().filter(|&dir| Some(dir) == data_dir().as_deref());
        dir.map(std::fs::create_dir_all).transpose().with_context(|| format!("cannot create {}", self.0.display()))?;
        // The flag marks the file as an input, since a search must also work where nothing can be written.
        Paths::default().and("the collection", &self.0, paths::database()).check()?;
        Collection::create(&self.0).with_context(|| format!("cannot open the collection {}", self.0.display()))
    }
}

/// Says which names fit nobody, and which fit several players.
fn note_names(collection: &Collection, filter: &Filter) -> anyhow::Result<()> {
    for name in filter.names() {
        if collection.players(name)?.is_empty() {
            let _ = writeln!(io::stderr(), "note: no player is named \"{name}\"");
        }
    }
    for ambiguity in collection.ambiguities(filter)? {
        let _ = writeln!(io::stderr(), "note: {ambiguity}");
    }
    Ok(())
}
