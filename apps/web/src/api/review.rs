//! The review of a whole game. Nothing is stored: each request brings its own moves.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use damier_analysis::exercise::Exercise;
use damier_analysis::{Effort, Review, Reviewer};
use damier_engine::{Config, Engine, Signals};
use serde_json::json;

use super::{Body, Moves, stream};
use crate::app::App;
use crate::fault::Fault;
use crate::guard::Client;
use crate::refusal::Refusal;
use crate::searchers::Lane;
use crate::task::{Task, TaskView};
use crate::visitor::Visitor;

/// The same size as in `damier annotate`, so that both give the same marks.
const TT_SIZE_LOG2: u32 = 20;

/// Streams the number of steps left, and then the review. Each step is queued separately, at the lowest priority.
pub async fn review(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    player: Visitor,
    Body(asked): Body<Moves>,
) -> Result<Response, Refusal> {
    let game = asked.game(app.rules)?;
    app.check_no_ranked_game(player, &game).await?;
    let place = Arc::clone(&app.reviews).try_acquire_owned().map_err(|_| Refusal::Busy)?;
    app.address_reviews.admit(&client.address)?;
    Ok(stream::respond(place, async move |sender| {
        // The review gets its own engine: a shared transposition table would make the marks vary between runs.
        let config = Config { tt_size_log2: TT_SIZE_LOG2, ..app.engine.clone() };
        let mut engine = config.engine().map_err(|cause| Refusal::Internal(cause.to_string()))?;
        let mut reviewer = Reviewer::new(&game, Effort::for_game(game.moves().len()));
        while reviewer.steps_left() > 0 {
            (reviewer, engine) = step(&app, reviewer, engine).await?;
            if reviewer.steps_left() > 0 {
                sender.send(&json!({ "left": reviewer.steps_left() }));
            }
        }
        let review = reviewer.review();
        Ok(json!({ "exercises": exercises(&review)?, "review": review }))
    }))
}

async fn step(app: &App, mut reviewer: Reviewer, mut engine: Engine) -> Result<(Reviewer, Engine), Refusal> {
    let search = move |_: &mut _| reviewer.step(&mut engine, &Signals::new()).map(|()| (reviewer, engine));
    app.searchers.run(Lane::Review, search).await?.map_err(|cause| Refusal::Internal(cause.to_string()))
}

/// For each move, an exercise if the move was a mistake.
fn exercises(review: &Review) -> Result<Vec<Option<TaskView>>, Fault> {
    let view = |exercise| Task { goal: None, ..Task::of(&exercise) }.view();
    review.moves.iter().map(|reviewed| Exercise::from_mistake(reviewed).map(view).transpose()).collect()
}
