//! For a terminal or a log.

use damier_board::Variant;

use super::notes::notes;
use super::tables::{self, Rows};
use crate::record::GameRecord;
use crate::scoreboard::Scoreboard;
use crate::shard::Shard;

/// Who plays, and with which limits.
pub fn title(board: &Scoreboard) -> String {
    let plan = &board.plan;
    let common = Some(plan.engines[0].limits).filter(|&first| plan.engines.iter().all(|engine| engine.limits == first));
    let describe = |name: &str, limits| if common.is_some() { name.to_owned() } else { format!("{name} ({limits})") };
    let names: Vec<_> = plan.engines.iter().map(|engine| describe(&engine.name, engine.limits)).collect();
    let field = match names.as_slice() {
        [first, others @ ..] if plan.gauntlet || others.len() == 1 => format!("{first} vs {}", others.join(", ")),
        _ => format!("Round robin of {}", names.join(", ")),
    };
    let shard = (board.shard != Shard::WHOLE).then(|| format!("shard {}", board.shard));
    let variant = Some(plan.conditions.variant).filter(|&variant| variant != Variant::default());
    let variant = variant.map(|variant| variant.title().to_owned());
    [Some(field), variant, common.map(|limits| limits.to_string()), shard]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// One line: the first engine's score and Elo, and how the SPRT stands.
pub fn progress(board: &Scoreboard) -> String {
    board.test.iter().fold(score(board), |line, test| format!("{line} {}", tables::llr(test)))
}

/// One line, if the game was lost by a fault.
pub fn fault(game: &GameRecord, board: &Scoreboard) -> Option<String> {
    let (loser, cause) = (board.name(game.loser()?), game.fault.as_ref()?);
    Some(format!("game {}: {loser} loses ({}): {cause}", game.number + 1, game.ending))
}

/// The last line is the first engine's score and Elo.
pub fn summary(board: &Scoreboard) -> String {
    let endings: Vec<_> = board.endings().iter().map(|(ending, count)| format!("{ending} {count}")).collect();
    let mut lines = Vec::new();
    if board.plan.engines.len() > 2 {
        lines.extend(align(&tables::crosstable(board)));
    }
    lines.extend(align(&tables::usage(board)));
    lines.extend((!endings.is_empty()).then(|| format!("Endings: {}", endings.join(", "))));
    lines.extend(tables::figures(board).into_iter().map(|(name, value)| format!("{name}: {value}")));
    lines.extend(notes(board).iter().map(|note| format!("Note: {note}")));
    lines.push(score(board));
    lines.join("\n")
}

fn score(board: &Scoreboard) -> String {
    let total = board.total(0);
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
