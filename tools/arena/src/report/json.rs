//! For scripts. Fields may be added, but none changes its meaning. A figure that is infinite or unknown is null.

use serde_json::{Value, json};

use super::notes::notes;
use super::pdn;
use crate::scoreboard::{Score, Scoreboard, Summary};
use crate::stats::{Decision, Estimate, SprtDriver};

const VERSION: u32 = 1;

pub fn json(board: &Scoreboard) -> String {
    let pairing = |[first, second]: [usize; 2]| json!({ "engine": board.name(first), "opponent": board.name(second), "score": score(board.duel(first, second)) });
    let report = json!({
        "version": VERSION,
        "finished": board.is_finished(),
        "shard": board.shard.to_string(),
        "variant": board.plan.conditions.variant.name(),
        "openings": board.plan.openings,
        "score": score(board.total(0)),
        "repeated_games": board.repeats(),
        "notes": notes(board),
        "sprt": board.test.as_ref().map(test),
        "engines": (0..board.usage.len()).map(|number| engine(board, number)).collect::<Value>(),
        "pairings": board.plan.pairings().into_iter().map(pairing).collect::<Value>(),
        "endings": board.endings(),
        "games": board.games.iter().map(|(number, summary)| game(board, *number, summary)).collect::<Value>(),
    });
    format!("{report:#}\n")
}

fn score(Score { tally, pairs }: Score) -> Value {
    let estimate =
        |elo: Estimate| json!({ "value": elo.value, "low": elo.low, "high": elo.high, "margin": elo.margin() });
    json!({
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "draw_rate": tally.draw_rate(),
        "pentanomial": pairs,
        "elo": pairs.elo().map(estimate),
        "normalised_elo": pairs.normalised_elo().map(estimate),
        "los": pairs.los(),
    })
}

fn test(test: &SprtDriver) -> Value {
    json!({
        "settings": test.sprt(),
        "thresholds": test.sprt().thresholds(),
        "llr": test.llr(),
        "pentanomial": test.pairs(),
        "accepted": test.decision().map(|decision| if decision == Decision::Stronger { "H1" } else { "H0" }),
    })
}

fn engine(board: &Scoreboard, number: usize) -> Value {
    let (config, usage) = (&board.plan.engines[number], &board.usage[number]);
    json!({
        "name": config.name,
        "identity": config.identity,
        "command": config.command,
        "params": config.params,
        "limits": config.limits.to_string(),
        "score": score(board.total(number)),
        "moves": usage.moves,
        "seconds": usage.time.as_secs_f64(),
        "longest_move": usage.longest.as_secs_f64(),
        "mean_depth": usage.mean_depth(),
        "nodes_per_second": usage.nodes_a_second(),
        "faults": usage.faults,
    })
}

fn game(board: &Scoreboard, number: u64, game: &Summary) -> Value {
    json!({
        "number": number + 1,
        "white": board.name(game.engines[0]),
        "black": board.name(game.engines[1]),
        "result": pdn::result(game.outcome).to_string(),
        "ending": game.ending,
        "fault": game.fault,
        "plies": game.plies,
        "repeat": game.is_repeat,
    })
}
