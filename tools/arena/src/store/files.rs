//! The paths of a match's files, the writing of its PDN and reports, and the checks against overwriting games.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use damier_system::file::{is_stream, with_suffix, write_whole, write_whole_with};

use super::journal::{Header, Journal};
use crate::error::MatchError;
use crate::report::{self, pdn};
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;

#[derive(Clone, Debug, Default)]
pub struct MatchFiles {
    pub pdn: Option<PathBuf>,
    pub json: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub log: Option<PathBuf>,
    pub resume: bool,
    pub overwrite: bool,
}

impl MatchFiles {
    /// The state file, if the user named it or a PDN file to put it beside.
    pub fn named_state(&self) -> Option<PathBuf> {
        self.state.clone().or_else(|| self.pdn.as_deref().filter(|pdn| !is_stream(pdn)).map(state_beside))
    }

    /// The default state file, in the working directory: an unused name for a new match, and the latest name for a
    /// resumed one. A shard always has the same name.
    pub(super) fn default_state(&self, Header { id, shard, .. }: &Header) -> PathBuf {
        if *shard != Shard::WHOLE {
            return format!("match-{id}-{}of{}.state", shard.index, shard.count).into();
        }
        let name = |run: u32| PathBuf::from(format!("match-{id}-{run}.state"));
        let unused = (1..u32::MAX).find(|&run| !name(run).exists()).unwrap_or(1);
        name(if self.resume { (unused - 1).max(1) } else { unused })
    }

    /// Refuses to overwrite a PDN file unless all its games are of the `known` match, whose state can restore them.
    pub(super) fn check_pdn(&self, known: Option<&Header>) -> Result<(), MatchError> {
        let Some(path) = self.pdn.as_deref().filter(|path| has_contents(path) && !self.overwrite) else {
            return Ok(());
        };
        match known {
            None if !self.resume => Err(MatchError::Occupied(path.to_owned())),
            Some(header) if holds_only(path, &pdn::event(&header.id)).map_err(MatchError::file(path))? => Ok(()),
            _ => Err(MatchError::ForeignPdn(path.to_owned())),
        }
    }

    pub(super) fn write_pdn(&self, journal: &Journal) -> Result<(), MatchError> {
        let (Some(path), Some(header)) = (&self.pdn, journal.header()) else { return Ok(()) };
        let write = |out: &mut dyn Write| {
            let text = |game| pdn::game(&header.id, &header.config, &game);
            journal.games().try_for_each(|game| out.write_all(text(game.map_err(io::Error::other)?)?.as_bytes()))
        };
        write_whole_with(path, write).map_err(MatchError::file(path))
    }

    pub(super) fn write_reports(&self, scoreboard: &Scoreboard) -> Result<(), MatchError> {
        let write = |path: Option<&Path>, render: fn(&Scoreboard) -> String| {
            path.map_or(Ok(()), |path| write_whole(path, render(scoreboard).as_bytes()).map_err(MatchError::file(path)))
        };
        write(self.json.as_deref(), report::json).and(write(self.html.as_deref(), report::html))
    }
}

pub fn state_beside(pdn: &Path) -> PathBuf {
    with_suffix(pdn, ".state")
}

pub fn has_contents(path: &Path) -> bool {
    !is_stream(path) && path.metadata().is_ok_and(|found| found.len() > 0)
}

/// Whether the file begins with a game, and every game is of this event. The last line may be cut short.
fn holds_only(path: &Path, event: &str) -> io::Result<bool> {
    const MAX_LINE_BYTES: u64 = 1 << 20;
    let (expected, mut input) = (format!("[Event \"{event}\"]\n"), BufReader::new(File::open(path)?));
    let (mut line, mut is_first) = (Vec::new(), true);
    while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        if (is_first || line.starts_with(b"[Event ")) && !expected.as_bytes().starts_with(&line) {
            return Ok(false);
        }
        line.clear();
        is_first = false;
    }
    Ok(true)
}
