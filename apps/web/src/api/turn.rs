//! Applies one change to a game under the visitor's lock, adds the computer's reply, and saves both atomically.

use std::sync::Arc;

use damier_board::Move;
use damier_play::level::Level;

use crate::app::App;
use crate::record::Record;
use crate::refusal::Refusal;
use crate::searchers::Lane;
use crate::visitor::Visitor;

/// Runs `change` once the visitor's earlier requests are done, then adds the computer's reply and saves the game. The
/// work is spawned, so that it completes even if the client disconnects.
pub async fn take(
    app: Arc<App>,
    player: Visitor,
    change: impl Future<Output = Result<Change, Refusal>> + Send + 'static,
) -> Result<Record, Refusal> {
    let turn = app.live.take_turn(player).await?;
    let work = async move {
        let saved = match change.await {
            Ok(Change::Save(record)) => answer_and_save(&app, record).await,
            Ok(Change::Keep(record)) => Ok(record),
            Err(refusal) => Err(refusal),
        };
        drop(turn);
        let is_over = saved.as_ref().is_ok_and(|record| record.contest.ending().is_some());
        if is_over || matches!(saved, Err(Refusal::NoSuchGame)) {
            app.live.leave(player);
        }
        saved
    };
    tokio::spawn(work).await?
}

pub enum Change {
    Save(Record),
    Keep(Record),
}

async fn answer_and_save(app: &App, mut record: Record) -> Result<Record, Refusal> {
    if record.contest.awaits_computer() {
        let reply =
            if record.daily.is_some() { daily_reply(app, &record).await? } else { search(app, &record).await? };
        record.contest.play(reply)?;
    }
    Ok(app.store.save(record).await?)
}

async fn daily_reply(app: &App, record: &Record) -> Result<Move, Refusal> {
    let reply = match app.store.reply(record).await? {
        Some(reply) => reply,
        None => app.store.settle_reply(record, search(app, record).await?.to_string()).await?,
    };
    let position = record.contest.game().position();
    position.parse_move(&reply).map_err(|cause| Refusal::Internal(format!("a stored reply is damaged: {cause}")))
}

async fn search(app: &App, record: &Record) -> Result<Move, Refusal> {
    let (game, level, seed) = (record.contest.game().clone(), record.level, record.seed);
    let lane = if level == Level::Hard { Lane::Deep } else { Lane::Quick };
    let reply = app.searchers.run(lane, move |computer| level.reply(computer, &game, seed)).await?;
    reply.ok_or_else(|| Refusal::Internal("the search found no move".to_owned()))
}
