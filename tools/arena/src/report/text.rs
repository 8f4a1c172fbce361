//! The plain-text report, for a terminal or a log.

use damier_board::Variant;

use super::notes::notes;
use super::tables::{self, Rows};
use crate::record::GameRecord;
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;

/// One line that names the engines, the variant, the limits and the shard.
pub fn title(scoreboard: &Scoreboard) -> String {
    let (config, engines) = (&scoreboard.config, &scoreboard.config.engines);
    let common = Some(engines[0].limits).filter(|&first| engines.iter().all(|engine| engine.limits == first));
    let describe = |name: &str, limits| if common.is_some() { name.to_owned() } else { format!("{name} ({limits})") };
    let names: Vec<_> = engines.iter().map(|engine| describe(&engine.name, engine.limits)).collect();
    let field = match names.as_slice() {
        [first, others @ ..] if config.gauntlet || others.len() == 1 => format!("{first} vs {}", others.join(", ")),
        _ => format!("Round robin of {}", names.join(", ")),
    };
    let shard = (scoreboard.shard != Shard::WHOLE).then(|| format!("shard {}", scoreboard.shard));
    let variant = Some(config.conditions.variant).filter(|&variant| variant != Variant::default());
    let variant = variant.map(|variant| variant.title().to_owned());
    let parts = [Some(field), variant, common.map(|limits| limits.to_string()), shard];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// One line: the first engine's score and Elo, and how the SPRT stands.
pub fn progress(scoreboard: &Scoreboard) -> String {
    scoreboard.sprt.iter().fold(score(scoreboard), |line, sprt| format!("{line} {}", tables::llr(sprt)))
}

/// One line that gives the cause, if the game was lost by a fault.
pub fn fault(game: &GameRecord, scoreboard: &Scoreboard) -> Option<String> {
    let (loser, cause) = (scoreboard.name(game.loser()?), game.fault.as_ref()?);
    Some(format!("game {}: {loser} loses ({}): {cause}", game.number + 1, game.ending))
}

/// The final report. Its last line is the first engine's score and Elo, which scripts rely on.
pub fn summary(scoreboard: &Scoreboard) -> String {
    let endings: Vec<_> = scoreboard.endings().iter().map(|(ending, count)| format!("{ending} {count}")).collect();
    let mut lines = Vec::new();
    if scoreboard.config.engines.len() > 2 {
        lines.extend(align(&tables::crosstable(scoreboard)));
    }
    lines.extend(align(&tables::usage(scoreboard)));
    lines.extend((!endings.is_empty()).then(|| format!("Endings: {}", endings.join(", "))));
    lines.extend(tables::figures(scoreboard).into_iter().map(|(name, value)| format!("{name}: {value}")));
    lines.extend(notes(scoreboard).iter().map(|note| format!("Note: {note}")));
    lines.push(score(scoreboard));
    lines.join("\n")
}

fn score(scoreboard: &Scoreboard) -> String {
    let total = scoreboard.total(0);
    format!("{} Elo {}", total.tally, tables::estimate(total.pairs.elo()))
}

/// The lines of a table, and a blank one after them.
fn align(rows: &Rows) -> impl Iterator<Item = String> + use<> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| match column {
        0 => format!("{text:<0$}", width(column)),
        _ => format!("  {text:>0$}", width(column)),
    };
    let lines: Vec<String> = rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect();
    lines.into_iter().chain([String::new()])
}
