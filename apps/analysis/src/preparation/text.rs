//! A preparation as text for a terminal.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use damier_board::{Move, Position, Side};
use damier_pdn::{MoveNumber, numbered_moves, printable};

use super::{Branch, Mistake, OPENING_PLIES, Occurrence, Preparation, Tally, WeakLine};
use crate::{Judgement, Language};

const MAX_ROWS: usize = 10;
const MAX_LISTED_GAMES: usize = 3;

impl Display for Preparation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, {}: {}", printable(&self.player), self.variant.title(), self.tally(0..self.games.len()))?;
        if self.left_out > 0 {
            writeln!(f, "Left out, as of another variant: {}.", Language::English.games(self.left_out))?;
        }
        for side in Side::BOTH {
            writeln!(f, "\nWith {side}: {}", self.tally(self.games_with(side)))?;
            write_tree(f, &self.repertoire(side), 1)?;
            self.write_weak_lines(f, side)?;
            self.write_mistakes(f, side)?;
            self.write_results(f, side)?;
        }
        writeln!(f, "\nA score with a * rests on fewer than {} results, and may well be chance.", Tally::FEW)?;
        let (judged, choices, moves) = (self.judged, self.choices, OPENING_PLIES / 2);
        writeln!(f, "The engine has judged {judged} of the player's {choices} different choices up to move {moves}.")
    }
}

impl Preparation {
    fn write_weak_lines(&self, f: &mut Formatter<'_>, side: Side) -> fmt::Result {
        let lines = self.weak_lines(side);
        if !lines.is_empty() {
            writeln!(f, "Where the score is worst")?;
        }
        for WeakLine { moves, tally, .. } in lines {
            writeln!(f, "  {}: {tally}", line(&self.variant.start(), 0, &moves))?;
        }
        Ok(())
    }

    fn write_mistakes(&self, f: &mut Formatter<'_>, side: Side) -> fmt::Result {
        let mistakes = self.mistakes(side);
        if !mistakes.is_empty() {
            writeln!(f, "Early mistakes, {} of {}", mistakes.len().min(MAX_ROWS), mistakes.len())?;
        }
        for Mistake { reviewed, occurrences } in mistakes.into_iter().take(MAX_ROWS) {
            let (mark, games) =
                (reviewed.judgement.map_or("", Judgement::mark), Language::English.games(occurrences.len()));
            let why = reviewed.explanation(Language::English);
            writeln!(f, "  {} {}{mark} in {games}. {why}", reviewed.number, reviewed.played.pdn)?;
            writeln!(f, "    {}", reviewed.position)?;
            for &Occurrence { game, .. } in occurrences.iter().take(MAX_LISTED_GAMES) {
                let game = &self.games[game];
                writeln!(f, "    against {}, {}, {}", printable(&game.opponent), printable(&game.event), game.result)?;
            }
        }
        Ok(())
    }

    fn write_results(&self, f: &mut Formatter<'_>, side: Side) -> fmt::Result {
        let mut opponents = self.results_by(side, |game| printable(&game.opponent));
        opponents.sort_by_key(|(_, tally)| Reverse(tally.games));
        let years = self.results_by(side, |game| game.year).into_iter().rev();
        let years = years.map(|(year, tally)| (year.map_or_else(|| "?".to_owned(), |year| year.to_string()), tally));
        for (title, rows) in [("opponent", opponents), ("year", years.collect())] {
            if !rows.is_empty() {
                writeln!(f, "By {title}, {} of {}", rows.len().min(MAX_ROWS), rows.len())?;
            }
            rows.iter().take(MAX_ROWS).try_for_each(|(key, tally)| writeln!(f, "  {key}: {tally}"))?;
        }
        Ok(())
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Language::English.games(self.games))?;
        let Some(score) = self.score() else { return Ok(()) };
        let few = if self.finished() < Self::FEW { "*" } else { "" };
        write!(f, ", +{} ={} -{}, {:.0}%{few}", self.wins, self.draws, self.losses, 100.0 * score)
    }
}

fn write_tree(f: &mut Formatter<'_>, branches: &[Branch], depth: usize) -> fmt::Result {
    for Branch { position, ply, moves, tally, branches } in branches {
        let moves = if moves.is_empty() { "other moves".to_owned() } else { line(position, *ply, moves) };
        writeln!(f, "{}{moves}: {tally}", "  ".repeat(depth))?;
        write_tree(f, branches, depth + 1)?;
    }
    Ok(())
}

fn line(position: &Position, ply: usize, moves: &[Move]) -> String {
    numbered_moves(position, MoveNumber::first(Side::White).after(ply), moves)
}
