//! An exercise as a PDN game. The solution is the main line, and the sequel a variation that repeats its last move.

use damier_pdn::{Line, Note, Record, numbered_moves};

use super::{Exercise, GameExercise, Goal, round_down_to_odd};
use crate::records::winner;
use crate::{Language, WrittenMove};

const GOAL_TAG: &str = "Goal";
const GRADE_TAG: &str = "Grade";

impl Exercise {
    /// Reads a problem whose main line is its solution. The solver is the winner, or else the side to move.
    pub fn from_record(record: &Record) -> Option<Self> {
        let game = record.game();
        let skipped = usize::from(winner(record).is_some_and(|winner| winner != game.start().turn()));
        let (position, moves) = (*game.positions().get(skipped)?, &game.moves()[skipped..]);
        let mut solution = WrittenMove::line(&position, moves);
        let last = record.main.plies[skipped..game.moves().len()].last()?;
        let repeats_last = |note: &Note| match note {
            Note::Variation(line) if line.plies.first()?.mv == last.mv => {
                Some(line.plies[1..].iter().map(|ply| WrittenMove::new(&ply.position, ply.mv)).collect::<Vec<_>>())
            }
            _ => None,
        };
        let mut sequel = solution.split_off(round_down_to_odd(moves.len()));
        sequel.extend(last.notes.iter().find_map(repeats_last).unwrap_or_default());
        let goal = record.tag(GOAL_TAG).and_then(Goal::named).unwrap_or(Goal::Win);
        let grade = record.tag(GRADE_TAG).and_then(|grade| grade.parse().ok());
        let grade = grade.filter(|grade| (1..=Self::HARDEST).contains(grade));
        Some(Self { position, goal, grade, solution, sequel })
    }

    pub fn to_record(&self) -> Record {
        let mut record = Record::new(self.position).with_tag(GOAL_TAG, self.goal.name());
        if let Some(grade) = self.grade {
            record.set_tag(GRADE_TAG, grade.to_string());
        }
        record.main = Line::of(&self.position, &WrittenMove::moves(&self.solution));
        if let Some(last) = record.main.plies.last_mut().filter(|_| !self.sequel.is_empty()) {
            let moves = [vec![last.mv], WrittenMove::moves(&self.sequel)].concat();
            last.notes.push(Note::Variation(Line::of(&last.position, &moves)));
        }
        record
    }
}

impl GameExercise {
    /// The exercise as PDN, with the tags and the move number of the game that it comes from.
    pub fn to_record(&self, source: &Record, language: Language) -> Record {
        let mut record = self.exercise.to_record().numbered_from(self.number.number);
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            source.tag(name).into_iter().for_each(|value| record.set_tag(name, value));
        }
        record.main.notes.push(Note::Comment(format!("{}.", self.exercise.task(language))));
        record.main.plies[0].notes.extend(self.in_the_game(language).map(Note::Comment));
        record
    }

    /// A sentence that says whether the player found the solution in the game, and what was played if not.
    pub fn in_the_game(&self, language: Language) -> Option<String> {
        let played = self.played?;
        if played == self.exercise.solution[0].mv {
            return Some(
                language.choose("Found in the game.", "Trouvé dans la partie.", "Gevonden in de partij.").to_owned(),
            );
        }
        let played = numbered_moves(&self.exercise.position, self.number, &[played]);
        Some(language.choose(
            format!("Missed in the game, which went {played}."),
            format!("Manqué dans la partie, où l’on a joué {played}."),
            format!("Gemist in de partij, waarin {played} volgde."),
        ))
    }
}
