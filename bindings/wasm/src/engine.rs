//! The engine, as the search worker calls it.

use std::time::Duration;

use damier_api::{Options, Outcome, Position, Report, Search, Stop};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::game::{Game, line_record};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<f64>,
    clock: Option<f64>,
    increment: Option<f64>,
    lines: Option<usize>,
    skill: Option<u32>,
    seed: Option<u64>,
}

impl Request {
    fn search(&self) -> Result<Search, JsError> {
        let mut search = self.depth.into_iter().fold(Search::new(), Search::depth);
        search = self.nodes.into_iter().fold(search, Search::nodes);
        search = self.lines.into_iter().fold(search, Search::lines);
        search = self.skill.into_iter().fold(search, Search::skill);
        search = self.seed.into_iter().fold(search, Search::seed);
        if let Some(time) = self.time {
            search = search.time(Duration::try_from_secs_f64(time)?);
        }
        if let Some(clock) = self.clock {
            let increment = Duration::try_from_secs_f64(self.increment.unwrap_or_default())?;
            search = search.clock(Duration::try_from_secs_f64(clock)?, increment);
        }
        Ok(search)
    }
}

fn report_record(position: &Position, report: &Report) -> String {
    let line =
        |line: &damier_api::Line| json!({ "score": line.score.men(), "moves": line_record(position, &line.moves) });
    let record = json!({
        "score": report.score.men(),
        "lines": report.lines.iter().map(line).collect::<Value>(),
        "depth": report.depth,
        "nodes": report.nodes,
        "time": report.time.as_secs_f64(),
    });
    record.to_string()
}

#[wasm_bindgen]
pub struct Engine(damier_api::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(hash_mib: Option<usize>) -> Result<Self, JsError> {
        let options = hash_mib.into_iter().fold(Options::new(), Options::hash_mib);
        Ok(Self(damier_api::Engine::with_options(&options)?))
    }

    pub fn search(&mut self, game: &Game, request: &str, reports_progress: bool) -> Result<String, JsError> {
        let (game, search) = (&game.0, serde_json::from_str::<Request>(request)?.search()?);
        let report = self.0.search_until(game, &search, &Stop::when(crate::is_stopped), |report| {
            if reports_progress {
                crate::send_output(&report_record(game.position(), report));
            }
        })?;
        Ok(report_record(game.position(), &report))
    }

    pub fn evaluate(&mut self, game: &Game) -> Result<f64, JsError> {
        Ok(self.0.evaluate(game.0.position())?.men())
    }

    pub fn probe(&self, game: &Game) -> Option<String> {
        let word = match self.0.probe(&game.0)? {
            Outcome::Draw => "draw",
            Outcome::Win(side) if side == game.0.position().turn() => "win",
            Outcome::Win(_) => "loss",
        };
        Some(word.to_owned())
    }

    #[wasm_bindgen(js_name = newGame)]
    pub fn new_game(&mut self) {
        self.0.new_game();
    }
}
