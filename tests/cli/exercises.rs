//! `damier exercises`, and the built-in stock. The worksheet is printed by `browser/specs/report.spec.js`.

use std::collections::HashSet;

use damier_analysis::exercise::{Exercise, Goal, stock};
use damier_analysis::{Effort, WrittenMove};
use damier_board::{Game, Variant};
use damier_engine::{Config, Signals};
use damier_pdn::Reader;

use crate::common::run;

/// After 2. 37-32, Black gives two men and takes three.
const TRAP: &str = "1. 32-28 18-23 2. 37-32";

fn exercises(games: &str, more: &[&str]) -> (String, Vec<Exercise>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, games).unwrap();
    let text =
        run(&[&["exercises", file.path().to_str().unwrap(), "--nodes", "10000"], more].concat()).succeeded().stdout;
    let read =
        Reader::new(text.as_bytes()).map(|entry| Exercise::from_record(&entry.unwrap().record.unwrap()).unwrap());
    let read = read.collect();
    (text, read)
}

fn written(moves: &[WrittenMove]) -> String {
    moves.iter().map(|mv| mv.pdn.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_shot_is_one_exercise_whether_it_was_played_or_not() {
    let games = format!("[White \"Ada\"] {TRAP} 12-18 * {TRAP} 23-29 3. 34x23 17-22 4. 28x17 19x26 * 1. 32-28 19-23 *");
    let (text, found) = exercises(&games, &[]);
    let [missed, played] = &found[..] else { panic!("{text}") };
    assert!(missed.goal == Goal::Win && missed.grade.is_some() && missed.position == played.position);
    assert!(written(&missed.solution).starts_with("23-29 ") && written(&missed.solution).ends_with("19x26"), "{text}");
    for part in
        ["[White \"Ada\"]", "{Black to play and win.} 2... 23-29", "which went 2... 12-18.}", "{Found in the game.}"]
    {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    assert_eq!(exercises(&games, &["--threads", "1"]).0, text);
    assert_eq!(exercises(&games, &["--min-grade", "5"]).0, "");
}

#[test]
fn the_only_move_that_draws_is_an_exercise_and_one_of_two_wins_is_not() {
    let (text, found) = exercises("[FEN \"W:W6,35:B41\"] * [FEN \"W:W28:B5,17\"] *", &["--variant", "breakthrough"]);
    assert_eq!(written(&found[0].solution), "6-1", "{text}");
    assert_eq!(exercises("[FEN \"W:W7:B41\"] *", &["--variant", "breakthrough"]).0, "", "7-1 and 7-2 both win");
    let (text, found) = exercises("[FEN \"W:W27:B16,17\"] * [FEN \"W:W33:B13,18\"] *", &["--language", "fr"]);
    assert!(found.iter().all(|exercise| exercise.goal == Goal::Save), "{text}");
}

#[test]
fn the_stock_has_every_variant_and_grade() {
    let normal = stock(Variant::Normal);
    assert!(normal.iter().map(|exercise| exercise.position).collect::<HashSet<_>>().len() >= 1000);
    for grade in 1..=Exercise::HARDEST {
        assert!(normal.iter().filter(|exercise| exercise.grade == Some(grade)).count() >= 20, "grade {grade}");
    }
    for &variant in Variant::ALL {
        assert!(stock(variant).len() >= 20, "{variant}");
        for exercise in stock(variant) {
            assert_eq!(Exercise::from_record(&exercise.to_record()).as_ref(), Some(exercise));
        }
    }
}

#[test]
fn the_engine_agrees_with_the_stock() {
    let mut engine = Config::default().sized_for(20_000).engine().unwrap();
    let sample: Vec<_> = stock(Variant::Normal).iter().step_by(50).collect();
    let mut is_found = |exercise: &Exercise| {
        let found = Exercise::find(&Game::new(exercise.position), &mut engine, Effort::Nodes(20_000), &Signals::new());
        found.unwrap().is_some_and(|found| found.solution[0] == exercise.solution[0])
    };
    let agreed = sample.iter().filter(|exercise| is_found(exercise)).count();
    assert!(4 * agreed >= 3 * sample.len(), "{agreed} of {}", sample.len());
}
