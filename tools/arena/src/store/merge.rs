//! Joins the shards of a match.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{Files, state_beside};
use super::journal::{Header, Journal};
use crate::error::MatchError;
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;

/// The state file that a part names: itself, or the one beside it if it is a PDN file.
pub fn state_of(part: &Path) -> PathBuf {
    Some(state_beside(part)).filter(|state| state.is_file()).unwrap_or_else(|| part.to_owned())
}

/// `paths` are state files. Unless `is_partial`, they must be the whole match.
pub fn merge(paths: &[PathBuf], files: &Files, is_partial: bool) -> Result<Scoreboard, MatchError> {
    let (mut joined, mut seen) = (Journal::scratch()?, BTreeMap::new());
    let mut first: Option<(Header, &Path)> = None;
    for path in paths {
        let part = Journal::read_only(path)?;
        let header = part.header().ok_or_else(|| MatchError::contents(path, "it is empty"))?;
        let (model, model_path) = first.get_or_insert_with(|| (header.clone(), path));
        check_kinship(header, path, model, model_path)?;
        if let Some(earlier) = seen.insert(header.shard.index, path) {
            return Err(MatchError::DoubledShard { shard: header.shard, first: earlier.clone(), second: path.clone() });
        }
        let mut own = Scoreboard::new(header.plan.clone(), header.shard);
        joined.continue_with(Header { shard: Shard::WHOLE, ..model.clone() })?;
        for game in part.games() {
            let game = game?;
            own.add(&game);
            joined.add(&game)?;
        }
        if !is_partial && !own.is_finished() {
            return Err(MatchError::UnfinishedShard {
                path: path.clone(),
                played: own.played(),
                planned: own.planned(),
            });
        }
    }
    let (model, _) = first.ok_or(MatchError::MissingShard(Shard::WHOLE))?;
    if let Some(index) = (1..=model.shard.count).find(|index| !seen.contains_key(index)).filter(|_| !is_partial) {
        return Err(MatchError::MissingShard(Shard { index, ..model.shard }));
    }
    let mut board = Scoreboard::new(model.plan, Shard::WHOLE);
    joined.games().try_for_each(|game| game.map(|game| board.add(&game)))?;
    files.check_pdn(joined.header())?;
    files.write_pdn(&joined)?;
    files.write_reports(&board)?;
    Ok(board)
}

fn check_kinship(header: &Header, path: &Path, model: &Header, model_path: &Path) -> Result<(), MatchError> {
    let (count, expected) = (header.shard.count, model.shard.count);
    let other_split = (count != expected).then(|| format!("it is one of {count} shards, not {expected}"));
    match header.plan.difference(&model.plan).or(other_split) {
        Some(difference) => Err(MatchError::Mismatch {
            path: path.to_owned(),
            difference: format!("{difference} as in {}", model_path.display()),
        }),
        None => Ok(()),
    }
}
