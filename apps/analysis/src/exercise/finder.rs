//! Finds exercises in games: a quick search screens every position, and a much deeper one verifies the candidates.

use damier_board::{Game, Move, Rules};
use damier_engine::{Engine, Line, Report, Score, Signals};
use damier_pdn::{MoveNumber, Record};

use super::{Exercise, Goal};
use crate::exchange::{after, shown_part};
use crate::search::{Analyser, continued, moves_except};
use crate::{Cancelled, Effort, WrittenMove, main_line_games};

/// The minimum score of a win. The gap down to [`DRAWISH`] is wide, so that a deeper search seldom crosses it.
pub const WON: Score = Score::new(90);
/// The maximum score of a move that clearly does not win.
const DRAWISH: Score = Score::new(35);

// The budget of each kind of search, as a multiple of the `Effort`.
const SCREENING: f64 = 0.5;
const SCREENING_OF_OTHERS: f64 = 0.1;
const CONFIRMING: f64 = 1.5;
const VERIFYING: f64 = 8.0;

/// The maximum result of `nodes_to_find` for each grade but the hardest.
const GRADE_MAX_NODES: [u64; Exercise::HARDEST as usize - 1] = [100, 500, 2500, 12_000];
const MAX_SOLUTION_PLIES: usize = 25;

/// An exercise and its place in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameExercise {
    pub exercise: Exercise,
    pub number: MoveNumber,
    /// The move that was played in the game, or `None` in its last position.
    pub played: Option<Move>,
}

/// The exercises of a record's main line, in their order. `on_ply` is called for each move.
pub fn find_exercises(
    record: &Record,
    rules: Rules,
    engine: &mut Engine,
    effort: Effort,
    signals: &Signals,
    on_ply: impl Fn(),
) -> Result<Vec<GameExercise>, Cancelled> {
    let mut search = Analyser { engine, signals, effort };
    let mut found: Vec<GameExercise> = Vec::new();
    for (first, game) in main_line_games(record, rules) {
        for ply in screen(&mut search, &game, &on_ply)?.into_iter().rev() {
            let position = game.positions()[ply];
            let is_within = |earlier: &GameExercise| {
                let line = WrittenMove::moves(&[&earlier.exercise.solution[..], &earlier.exercise.sequel].concat());
                (0..line.len()).any(|plies| after(&earlier.exercise.position, &line[..plies]) == position)
            };
            if !found.iter().any(is_within)
                && let Some(exercise) = examine(&mut search, &Game::with_rules(position, rules))?
                // A shot that both players overlook can stay on the board for several moves.
                && found.iter().rev().take(2).all(|earlier| earlier.exercise.solution != exercise.solution)
            {
                found.push(GameExercise { exercise, number: first.after(ply), played: game.moves().get(ply).copied() });
            }
        }
    }
    Ok(found)
}

/// The plies at which one move seems far better than all others. The game is searched backwards, so that the
/// transposition table already holds the end of a combination when the search reaches its start.
fn screen(search: &mut Analyser, game: &Game, on_ply: impl Fn()) -> Result<Vec<usize>, Cancelled> {
    const MIN_GAP: i32 = 45;
    let mut plies = Vec::new();
    for (ply, &position) in game.positions().iter().enumerate().rev() {
        let root = Game::with_rules(position, game.rules());
        if position.legal_moves().len() > 1 {
            let best = search.pv(&root, SCREENING)?;
            if best.score > -WON {
                let second = search.best_of(&root, &moves_except(&position, best.moves[0]), SCREENING_OF_OTHERS)?;
                plies.extend((second.score < WON && best.score - second.score >= MIN_GAP).then_some(ply));
            }
        }
        if ply > 0 {
            on_ply();
        }
    }
    Ok(plies)
}

/// The exercise in the game's current position, if exactly one move wins or saves it.
pub fn examine(search: &mut Analyser, game: &Game) -> Result<Option<Exercise>, Cancelled> {
    let position = *game.position();
    if position.legal_moves().len() < 2 || game.verdict().is_over() {
        return Ok(None);
    }
    let candidate = search.pv(game, SCREENING)?.moves[0];
    let Some((goal, _)) = only_move(search, game, candidate, CONFIRMING)? else { return Ok(None) };
    let nodes = nodes_to_find(search, game, candidate, goal)?;
    // Choosing the obvious one of several captures is too easy to be an exercise.
    if nodes <= GRADE_MAX_NODES[0] && position.has_capture() {
        return Ok(None);
    }
    let Some((_, line)) = only_move(search, game, candidate, VERIFYING)?.filter(|found| found.0 == goal) else {
        return Ok(None);
    };
    let (solution, rest) = solution_of(search, game, goal, line)?;
    let end = after(&position, &solution);
    let sequel = shown_part(&end, &rest, Score::DRAW, 0);
    Ok(Some(Exercise {
        position,
        goal,
        grade: Some(1 + GRADE_MAX_NODES.partition_point(|&limit| limit < nodes) as u8),
        solution: WrittenMove::line(&position, &solution),
        sequel: WrittenMove::line(&end, &sequel),
    }))
}

/// The goal and the PV of `mv`, if it is the only move that wins or the only one that saves the game.
fn only_move(search: &mut Analyser, game: &Game, mv: Move, factor: f64) -> Result<Option<(Goal, Line)>, Cancelled> {
    let second = search.best_of_unless_proved(game, &moves_except(game.position(), mv), factor)?.score;
    if second > DRAWISH {
        return Ok(None);
    }
    let line = search.best_of_unless_proved(game, &[mv], factor)?;
    let saves = second <= -WON && line.score >= -DRAWISH;
    Ok(if line.score >= WON { Some((Goal::Win, line)) } else { saves.then_some((Goal::Save, line)) })
}

/// The node count from which a cleared engine keeps `mv` as its best move, with a score that fits the goal.
fn nodes_to_find(search: &mut Analyser, game: &Game, mv: Move, goal: Goal) -> Result<u64, Cancelled> {
    let min_score = if goal == Goal::Win { WON - 30 } else { -WON };
    let mut since = None;
    search.engine.new_game();
    search.fixed_nodes(game, GRADE_MAX_NODES[GRADE_MAX_NODES.len() - 1] * 2, &mut |report: &Report| {
        let is_found = report.best_move() == Some(mv) && report.score() >= min_score;
        since = since.or(Some(report.nodes)).filter(|_| is_found);
    })?;
    Ok(since.unwrap_or(u64::MAX))
}

/// Splits `line` into the solution, which lasts while the solver has only one good move, and the play after it.
fn solution_of(
    search: &mut Analyser,
    game: &Game,
    goal: Goal,
    mut line: Line,
) -> Result<(Vec<Move>, Vec<Move>), Cancelled> {
    let mut solution = vec![line.moves.remove(0)];
    while let [reply, own, ..] = line.moves[..]
        && solution.len() < MAX_SOLUTION_PLIES
    {
        let next = continued(game, &[&solution[..], &[reply]].concat());
        if next.verdict().is_over() {
            break;
        }
        if next.position().legal_moves().len() == 1 {
            line.moves.drain(..2);
        } else {
            let Some((_, rest)) = only_move(search, &next, own, CONFIRMING)?.filter(|found| found.0 == goal) else {
                break;
            };
            line.moves = rest.moves[1..].to_vec();
        }
        solution.extend([reply, own]);
    }
    Ok((solution, line.moves))
}
