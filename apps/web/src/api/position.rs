//! The routes for one position: its legal moves and its analysis. Each request carries the moves that led to it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use damier_analysis::Analysis;
use damier_board::{Game, Move};
use damier_engine::endgame::Tablebases;
use damier_engine::{Limits, Player, Report, Signals};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::stream::{self, LineSender};
use super::{ApiResult, AppState, Body, Moves, Query};
use crate::app::App;
use crate::error::ApiError;
use crate::limits;
use crate::search_pool::Priority;
use crate::view::{MoveView, barred_king, legal_moves};
use crate::visitor::Visitor;

const DEFAULT_LINES: usize = 3;
/// The budget of `/api/lines`. It is in nodes, so that a busy server takes longer but gives the same quality.
const SHORT_NODES: u64 = 500_000;
/// A streamed analysis keeps its thread at least this long before it yields to a waiting search.
const SLICE: Duration = Duration::from_millis(50);

#[derive(Serialize)]
pub struct PositionView {
    fen: String,
    verdict: String,
    legal: Vec<MoveView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    barred: Option<u32>,
    /// The moves that the endgame tables know, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<TableVerdict>,
}

#[derive(Serialize)]
struct TableVerdict {
    hub: String,
    /// The result for the side that makes the move.
    outcome: String,
    plies: u32,
    to_the_end: bool,
}

pub async fn show(State(app): AppState, visitor: Visitor, Body(request): Body<Moves>) -> ApiResult<PositionView> {
    let game = request.game(app.rules)?;
    let (position, ending) = (game.position(), game.ending());
    let mut tables = if ending.is_none() { table_verdicts(&app.engine.tables, &game) } else { Vec::new() };
    if !tables.is_empty() && app.is_ranked_game(visitor, &game).await? {
        tables.clear();
    }
    Ok(Json(PositionView {
        fen: position.to_string(),
        verdict: ending.map_or_else(|| game.verdict().to_string(), |ending| ending.to_string()),
        legal: legal_moves(position),
        barred: barred_king(position),
        tables,
    }))
}

fn table_verdicts(tables: &Tablebases, game: &Game) -> Vec<TableVerdict> {
    let probe = |&mv: &Move| Some((mv, tables.probe_dtz_after(game.position(), game.counters(), mv)?));
    let mut known: Vec<_> = game.position().legal_moves().iter().filter_map(probe).collect();
    known.sort_by_key(|&(mv, ending)| (std::cmp::Reverse(ending.rank()), mv.origin(), mv.target()));
    let verdicts = known.into_iter().map(|(mv, ending)| {
        let outcome = ending.outcome.to_string();
        TableVerdict { hub: mv.to_string(), outcome, plies: ending.plies, to_the_end: ending.to_the_end }
    });
    verdicts.collect()
}

pub async fn lines(State(app): AppState, visitor: Visitor, Body(request): Body<Moves>) -> ApiResult<Analysis> {
    let game = request.game(app.rules)?;
    app.check_no_ranked_game(visitor, &game).await?;
    let search = move |player: &mut Player| {
        let limits = Limits { multi_pv: DEFAULT_LINES, ..Limits::to_nodes(SHORT_NODES) };
        let report = player.engine().search_silently(&game, &limits);
        Analysis::new(&game, &report, player.engine().tables())
    };
    Ok(Json(app.search_pool.run(Priority::Review, search).await?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnalysisQuery {
    lines: Option<usize>,
}

/// Streams the best lines at each new depth, until the browser leaves or there is nothing more to find.
pub async fn analysis(
    State(app): AppState,
    visitor: Visitor,
    Query(query): Query<AnalysisQuery>,
    Body(request): Body<Moves>,
) -> Result<Response, ApiError> {
    let (game, lines) = (request.game(app.rules)?, query.lines.unwrap_or(DEFAULT_LINES));
    if !(1..=limits::ANALYSIS_LINES).contains(&lines) {
        return Err(ApiError::BadRequest(format!("an analysis has 1 to {} lines", limits::ANALYSIS_LINES)));
    }
    app.check_no_ranked_game(visitor, &game).await?;
    let permit = Arc::clone(&app.analyses).try_acquire_owned().map_err(|_| ApiError::Busy)?;
    Ok(stream::respond(permit, async move |sender| {
        let tables = Arc::clone(&app.engine.tables);
        let streamed = Arc::new(StreamedAnalysis { game, lines, tables, sender, depth: AtomicU32::new(0) });
        let deepen = async {
            while !streamed.search_until_others_wait(&app).await? {}
            Ok(())
        };
        tokio::time::timeout(limits::ANALYSIS_TIME, deepen).await.unwrap_or(Ok(())).map(|()| json!({ "done": true }))
    }))
}

struct StreamedAnalysis {
    game: Game,
    lines: usize,
    tables: Arc<Tablebases>,
    sender: LineSender,
    /// The greatest depth sent so far. A search that restarts sends nothing until it passes this.
    depth: AtomicU32,
}

impl StreamedAnalysis {
    /// Returns whether the search finished. If it yielded, the transposition table helps the next call catch up.
    async fn search_until_others_wait(self: &Arc<Self>, app: &App) -> Result<bool, ApiError> {
        let (stop, began) = (StopOnDrop(Signals::new()), Arc::new(OnceLock::new()));
        let (streamed, signals, beginning) = (Arc::clone(self), stop.0.clone(), Arc::clone(&began));
        let mut search = std::pin::pin!(app.search_pool.run(Priority::Review, move |player| {
            beginning.get_or_init(Instant::now);
            let limits = Limits { multi_pv: streamed.lines, ..Limits::default() };
            let report =
                player.engine().search(&streamed.game, &limits, &signals, &mut |report| streamed.send_report(report));
            streamed.send_report(&report);
            !signals.is_stopped()
        }));
        loop {
            if let Ok(is_finished) = tokio::time::timeout(SLICE / 2, &mut search).await {
                return is_finished;
            }
            if began.get().is_some_and(|began| began.elapsed() >= SLICE) && app.search_pool.has_waiting() {
                stop.0.stop();
            }
        }
    }

    fn send_report(&self, report: &Report) {
        if self.depth.fetch_max(report.depth, Ordering::Relaxed) < report.depth {
            self.sender.send(&json!({ "analysis": Analysis::new(&self.game, report, &self.tables) }));
        }
    }
}

struct StopOnDrop(Signals);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
