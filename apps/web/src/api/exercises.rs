//! The routes for exercises: built-in ones, the problems of a study, and failed ones that are due again.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use axum::response::Response;
use axum::{Extension, Json};
use damier_analysis::exercise::{Exercise, stock};
use damier_analysis::{Effort, Evaluation, Judgement};
use damier_board::{Game, Side};
use damier_engine::{Engine, Limits, Player, Score, Signals};
use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{ApiResult, AppState, Body, NamedVariant, Query, studies, with_cookie};
use crate::error::ApiError;
use crate::exercise::{ExerciseView, StoredExercise};
use crate::game_list::Heading;
use crate::guard::Client;
use crate::input_error::InputError;
use crate::search_pool::Priority;
use crate::store::Backlog;
use crate::view::MoveView;
use crate::visitor::{Visitor, random_source};

const JUDGING_NODES: u64 = 300_000;
/// In hundredths of a man. A move that scores this much less is worse, even in a game that is lost anyway.
const CLEARLY_WORSE: i32 = 50;
/// The expected result from which a slower win is as good as a faster one.
const WON: f64 = 0.9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExerciseQuery {
    #[serde(default)]
    variant: NamedVariant,
    /// With no grade, only failed exercises that are due are returned.
    grade: Option<u8>,
}

#[derive(Serialize)]
pub struct Overview {
    #[serde(flatten)]
    backlog: Backlog,
    grades: BTreeMap<u8, Progress>,
}

#[derive(Serialize, Default)]
struct Progress {
    tried: usize,
    total: usize,
}

pub async fn overview(
    State(app): AppState,
    visitor: Visitor,
    Query(query): Query<ExerciseQuery>,
) -> ApiResult<Overview> {
    let tried = app.store.tried(visitor.fingerprint(), query.variant.0).await?;
    let mut grades = BTreeMap::<_, Progress>::new();
    for exercise in stock(query.variant.0) {
        let progress = grades.entry(exercise.grade.unwrap_or_default()).or_default();
        progress.total += 1;
        progress.tried += usize::from(tried.contains(&exercise.position.to_string()));
    }
    Ok(Json(Overview { backlog: app.store.backlog(visitor.fingerprint(), (app.today)()).await?, grades }))
}

#[derive(Serialize)]
pub struct NextExercise {
    exercise: Option<ExerciseView>,
    /// Whether it was failed before.
    again: bool,
}

/// Picks a failed exercise that is due, or else a built-in one that the visitor has not tried, or else any.
pub async fn next(
    State(app): AppState,
    visitor: Visitor,
    Query(query): Query<ExerciseQuery>,
) -> ApiResult<NextExercise> {
    let (variant, visitor) = (query.variant.0, visitor.fingerprint());
    if let Some(task) = app.store.due_exercise(visitor, (app.today)(), query.grade.map(|_| variant)).await? {
        return Ok(Json(NextExercise { exercise: Some(task.view()?), again: true }));
    }
    let tried = app.store.tried(visitor, variant).await?;
    let graded = stock(variant).iter().filter(|exercise| exercise.grade == query.grade);
    let fresh = graded.clone().filter(|exercise| !tried.contains(&exercise.position.to_string()));
    let chosen = fresh.choose(&mut random_source()).or_else(|| graded.choose(&mut random_source()));
    let exercise = chosen.map(|exercise| StoredExercise::of(exercise).view()).transpose()?;
    Ok(Json(NextExercise { exercise, again: false }))
}

#[derive(Serialize)]
pub struct StudyExercise {
    exercise: Option<ExerciseView>,
    heading: Heading,
    /// The number of games in the study.
    count: usize,
}

/// A study's game as an exercise. Its main line is the solution, and the engine looks for one where it has no moves.
pub async fn problem(
    State(app): AppState,
    visitor: Visitor,
    Path((id, number)): Path<(String, String)>,
) -> ApiResult<StudyExercise> {
    let (_, games) = studies::load(&app, id).await?;
    let record = games.game(number.parse().unwrap_or_default())?;
    let mut exercise = Exercise::from_record(record);
    if exercise.is_none() {
        let game = Game::with_rules(record.last_position(), app.rules);
        app.check_no_ranked_game(visitor, &game).await?;
        let find = move |player: &mut Player| {
            Exercise::find(&game, player.engine(), Effort::DEFAULT, &Signals::new()).ok().flatten()
        };
        exercise = app.search_pool.run(Priority::Review, find).await?;
    }
    let exercise = exercise.map(|exercise| StoredExercise::of(&exercise).view()).transpose()?;
    Ok(Json(StudyExercise { exercise, heading: Heading::of(record), count: games.count() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttemptRequest {
    task: StoredExercise,
    solved: bool,
}

pub async fn attempt(
    State(app): AppState,
    Extension(client): Extension<Client>,
    visitor: Visitor,
    Body(AttemptRequest { task, solved }): Body<AttemptRequest>,
) -> Result<Response, ApiError> {
    let game = task.game(app.rules)?;
    let mut solution: Vec<_> = game.moves().iter().map(ToString::to_string).collect();
    app.charge_storage(client, solution.iter().map(String::len).sum())?;
    let (sequel, start) = (solution.split_off(task.solution.len()), game.start());
    let task =
        StoredExercise { variant: start.variant().to_string(), fen: start.to_string(), solution, sequel, ..task };
    app.store.record_attempt(visitor.fingerprint(), task, solved, (app.today)()).await?;
    Ok(with_cookie(visitor, client, Json(json!({}))))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeRequest {
    task: StoredExercise,
    /// The number of plies of the solution that were played before this move.
    ply: usize,
    r#move: String,
}

#[derive(Serialize)]
pub struct JudgeResponse {
    as_good: bool,
    /// The best answer to the move.
    reply: Option<MoveView>,
}

/// Judges a move that differs from the solution. It never passes in a graded exercise, whose solution is unique.
pub async fn judge(State(app): AppState, visitor: Visitor, Body(body): Body<JudgeRequest>) -> ApiResult<JudgeResponse> {
    let is_graded = body.task.grade.is_some();
    let solution = StoredExercise { sequel: Vec::new(), ..body.task }.game(app.rules)?;
    let mut tried = solution.clone();
    while tried.moves().len() > body.ply && tried.undo().is_some() {}
    app.check_no_ranked_game(visitor, &tried).await?;
    let solver = tried.position().turn();
    tried.play_all([&body.r#move]).map_err(InputError::from)?;
    let compare = move |player: &mut Player| {
        let (evaluation, reply) = evaluate(player.engine(), &tried, solver);
        let gives_piece = evaluation.is_hopeless() && tried.position().has_capture();
        let margin = if gives_piece { 1 } else { CLEARLY_WORSE };
        let as_good = !is_graded && is_as_good(evaluation, evaluate(player.engine(), &solution, solver).0, margin);
        JudgeResponse { as_good, reply }
    };
    Ok(Json(app.search_pool.run(Priority::Deep, compare).await?))
}

fn is_as_good(tried: Evaluation, solution: Evaluation, margin: i32) -> bool {
    let keeps_result = Judgement::of(solution.expected() - tried.expected()).is_none();
    keeps_result && (tried.expected() >= WON || solution.score - tried.score < margin)
}

/// The evaluation of the game's last position for `side`, and the best move there.
fn evaluate(engine: &mut Engine, game: &Game, side: Side) -> (Evaluation, Option<MoveView>) {
    let position = game.position();
    if let Some(ending) = game.ending() {
        let won = Evaluation::new(Score::win_in(0), position);
        let of_win = |winner| if winner == side { won } else { won.reversed() };
        return (ending.outcome.winner().map_or(Evaluation::DRAW, of_win), None);
    }
    let report = engine.search_silently(game, &Limits::to_nodes(JUDGING_NODES));
    let score = if position.turn() == side { report.score() } else { -report.score() };
    (Evaluation::new(score, position), report.best_move().map(|mv| MoveView::of(position, mv)))
}
