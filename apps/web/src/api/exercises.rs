//! The routes for exercises: built-in ones, the problems of a study, and failed ones that are due again.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use axum::response::Response;
use axum::{Extension, Json};
use damier_analysis::exercise::{Exercise, Goal, StockEntry, stock};
use damier_analysis::theme::Theme;
use damier_analysis::{Analysis, Effort, Evaluation, Judgement, after, is_whole_game, piece_lead};
use damier_board::{Game, Side, Variant};
use damier_engine::{Engine, Limits, Player, Score, Signals};
use damier_pdn::{Line, Note};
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

const SOLVING: Effort = Effort::Nodes(200_000);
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
    /// With no grade and no theme, only failed exercises that are due are returned.
    grade: Option<u8>,
    theme: Option<Theme>,
    /// Asks for this very exercise.
    fen: Option<String>,
    /// The FENs of exercises not to return, separated by spaces.
    #[serde(default)]
    skip: String,
}

#[derive(Serialize)]
pub struct Overview {
    #[serde(flatten)]
    backlog: Backlog,
    grades: BTreeMap<u8, Progress>,
    themes: BTreeMap<Theme, Progress>,
}

#[derive(Serialize, Default)]
struct Progress {
    tried: usize,
    total: usize,
}

impl Progress {
    fn count(&mut self, is_tried: bool) {
        self.total += 1;
        self.tried += usize::from(is_tried);
    }
}

pub async fn overview(
    State(app): AppState,
    visitor: Visitor,
    Query(query): Query<ExerciseQuery>,
) -> ApiResult<Overview> {
    let tried = app.store.tried(visitor.fingerprint(), query.variant.0).await?;
    let (mut grades, mut themes) = (BTreeMap::<_, Progress>::new(), BTreeMap::<_, Progress>::new());
    for entry in stock(query.variant.0) {
        let is_tried = tried.contains(&entry.exercise.position.to_string());
        grades.entry(entry.exercise.grade.unwrap_or_default()).or_default().count(is_tried);
        entry.themes.iter().for_each(|&theme| themes.entry(theme).or_default().count(is_tried));
    }
    Ok(Json(Overview { backlog: app.store.backlog(visitor.fingerprint(), (app.today)()).await?, grades, themes }))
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
    let (skipped, is_series): (Vec<_>, _) =
        (query.skip.split(' ').collect(), query.grade.is_some() || query.theme.is_some());
    let fen_of = |entry: &StockEntry| entry.exercise.position.to_string();
    let of_stock = |entry: &StockEntry| (StoredExercise::of(&entry.exercise), false);
    let chosen = if let Some(fen) = query.fen {
        let built_in = stock(variant).iter().find(|entry| fen_of(entry) == fen).map(of_stock);
        app.store.tried_exercise(visitor, variant, fen).await?.or(built_in)
    } else if let Some(task) =
        app.store.due_exercise(visitor, (app.today)(), is_series.then_some(variant), &skipped).await?
    {
        Some((task, true))
    } else {
        let tried = app.store.tried(visitor, variant).await?;
        let fitting = stock(variant).iter().filter(|entry| {
            is_series
                && query.grade.is_none_or(|grade| entry.exercise.grade == Some(grade))
                && query.theme.is_none_or(|theme| entry.themes.contains(&theme))
                && !skipped.contains(&fen_of(entry).as_str())
        });
        let fresh = fitting.clone().filter(|entry| !tried.contains(&fen_of(entry)));
        fresh.choose(&mut random_source()).or_else(|| fitting.choose(&mut random_source())).map(of_stock)
    };
    let (task, again) = chosen.unzip();
    Ok(Json(NextExercise { exercise: task.map(StoredExercise::view).transpose()?, again: again.unwrap_or_default() }))
}

#[derive(Serialize)]
pub struct StudyExercise {
    exercise: Option<ExerciseView>,
    /// Whether there is no exercise because this is a whole game, and not because no solution was found.
    is_whole_game: bool,
    /// The file's comments: those before the solution, and those after each of its moves.
    comments: Vec<Vec<String>>,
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
    let (mut exercise, is_whole_game) = (Exercise::from_record(record), is_whole_game(record));
    if exercise.is_none() && !is_whole_game {
        let game = Game::with_rules(record.last_position(), app.rules);
        app.check_no_ranked_game(visitor, &game).await?;
        let solve =
            move |player: &mut Player| Exercise::solve(&game, player.engine(), SOLVING, &Signals::new()).ok().flatten();
        exercise = app.search_pool.run(Priority::Review, solve).await?;
        if let Some(exercise) = exercise.as_mut().filter(|it| it.goal == Goal::Save && Goal::of(record) == Goal::Draw) {
            exercise.goal = Goal::Draw;
        }
    }
    let comments = exercise.as_ref().map(|exercise| comments(&record.main, exercise)).unwrap_or_default();
    let exercise = exercise.map(|exercise| StoredExercise::of(&exercise).view()).transpose()?;
    Ok(Json(StudyExercise { exercise, is_whole_game, comments, heading: Heading::of(record), count: games.count() }))
}

/// The comments of a problem's line. Those on a move that comes before the exercise count as before it.
fn comments(line: &Line, exercise: &Exercise) -> Vec<Vec<String>> {
    let texts = |notes: &[Note]| -> Vec<_> {
        notes.iter().filter_map(|note| if let Note::Comment(text) = note { Some(text.clone()) } else { None }).collect()
    };
    let first = line.plies.iter().position(|ply| ply.position == exercise.position).unwrap_or(line.plies.len());
    let (before, solution) = line.plies.split_at(first);
    let opening = texts(&line.notes).into_iter().chain(before.iter().flat_map(|ply| texts(&ply.notes))).collect();
    std::iter::once(opening).chain(solution.iter().map(|ply| texts(&ply.notes))).collect()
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
    /// That answer, and what follows up to the end of its captures.
    refutation: Vec<MoveView>,
}

/// Judges a move that differs from the solution. It never passes in a graded exercise, whose solution is unique.
pub async fn judge(State(app): AppState, visitor: Visitor, Body(body): Body<JudgeRequest>) -> ApiResult<JudgeResponse> {
    let is_graded = body.task.grade.is_some();
    let solution = StoredExercise { sequel: Vec::new(), ..body.task }.game(app.rules)?;
    let mut tried = solution.clone();
    while tried.moves().len() > body.ply && tried.undo().is_some() {}
    app.check_no_ranked_game(visitor, &tried).await?;
    let (solver, variant) = (tried.position().turn(), tried.position().variant());
    tried.play_all([&body.r#move]).map_err(InputError::from)?;
    app.check_no_ranked_game(visitor, &tried).await?;
    app.check_no_ranked_game(visitor, &solution).await?;
    let compare = move |player: &mut Player| {
        let tried = best_play(player.engine(), &tried, solver);
        let as_good = !is_graded && is_as_good(&tried, &best_play(player.engine(), &solution, solver), variant);
        JudgeResponse { as_good, reply: tried.moves.first().cloned(), refutation: tried.moves }
    };
    Ok(Json(app.search_pool.run(Priority::Deep, compare).await?))
}

fn is_as_good(tried: &BestPlay, solution: &BestPlay, variant: Variant) -> bool {
    let (own, wanted) = (tried.evaluation, solution.evaluation);
    // In a hopeless position a piece more or less hardly moves the score, so the pieces are counted.
    let gives_piece = own.is_hopeless() && variant.material_is_asset() && tried.piece_lead < solution.piece_lead;
    let keeps_result = Judgement::of(wanted.expected() - own.expected()).is_none();
    keeps_result && !gives_piece && (own.expected() >= WON || wanted.score - own.score < CLEARLY_WORSE)
}

/// What follows a game's last position, up to the end of the captures. Its figures are for one side.
struct BestPlay {
    evaluation: Evaluation,
    moves: Vec<MoveView>,
    /// After those moves.
    piece_lead: i32,
}

fn best_play(engine: &mut Engine, game: &Game, side: Side) -> BestPlay {
    let position = game.position();
    if let Some(ending) = game.ending() {
        let won = Evaluation::new(Score::win_in(0), position);
        let of_win = |winner| if winner == side { won } else { won.reversed() };
        let evaluation = ending.outcome.winner().map_or(Evaluation::DRAW, of_win);
        return BestPlay { evaluation, moves: Vec::new(), piece_lead: piece_lead(position, side) };
    }
    let report = engine.search_silently(game, &Limits::to_nodes(JUDGING_NODES));
    let score = if position.turn() == side { report.score() } else { -report.score() };
    let moves = Analysis::new(game, &report, engine.tables()).lines.first().map(|line| line.shown(position, 1));
    let moves = moves.unwrap_or_default();
    BestPlay {
        evaluation: Evaluation::new(score, position),
        moves: Line::of(position, &moves).plies.iter().map(|ply| MoveView::of(&ply.position, ply.mv)).collect(),
        piece_lead: piece_lead(&after(position, &moves), side),
    }
}
