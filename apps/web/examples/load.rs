//! The load benchmark: `cargo run --release -p damier-web --example load -- BINARY [SECONDS] [together]`.
//!
//! It starts `BINARY serve` on loopback with a scratch database. 200 players each make a random move a second in the
//! daily game, spread over the second or all `together`. Then it kills the server in mid-play, starts it again, and
//! checks what was acknowledged. It fails if a reply differs between players, or anything is refused or lost.

#[path = "../tests/api/client.rs"]
mod client;

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use client::{Client, hub_moves, path_of};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const USERS: u32 = 200;
const SCORES: u32 = 100_000;
const SECOND: Duration = Duration::from_secs(1);
/// Users resign at random, so that scores are written throughout even a short run.
const RESIGN_CHANCE: f64 = 0.02;

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let binary = args.first().context("usage: load BINARY [SECONDS] [together]")?;
    let seconds: u32 = args.get(1).map_or(Ok(30), |seconds| seconds.parse()).context("bad SECONDS")?;
    let spacing = if args.get(2).is_some_and(|word| word == "together") { Duration::ZERO } else { SECOND / USERS };
    let dir = tempfile::tempdir()?;
    let database = dir.path().join("games.db");

    let server = Server::start(binary, &database)?;
    let start = Instant::now() + SECOND;
    let threads: Vec<_> = (0..USERS)
        .map(|number| {
            let user = SimulatedUser { client: Client::new(&server.url), games: Vec::new(), latencies: Vec::new() };
            thread::spawn(move || user.play(number, start + spacing * number))
        })
        .collect();
    thread::sleep(SECOND * (seconds + 1) + Duration::from_millis(20));
    println!("server's peak memory: {}", server.peak_memory().unwrap_or_else(|| "not known on this system".into()));
    drop(server);
    let mut users = Vec::new();
    for thread in threads {
        users.push(thread.join().ok().context("a player failed")??);
    }
    print_times("replies", users.iter().flat_map(|user| user.latencies.clone()).collect());
    compare_replies(&users)?;

    let server = Server::start(binary, &database)?;
    check_nothing_lost(&mut users, &server.url)?;
    time_ranking(&mut users, &database)
}

struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start(binary: &str, database: &Path) -> Result<Self> {
        let mut command = Command::new(binary);
        command.args(["serve", "--listen", "127.0.0.1:0", "--db"]).arg(database).stdout(Stdio::piped());
        let mut process = command.spawn().with_context(|| format!("cannot start {binary}"))?;
        let line = BufReader::new(process.stdout.take().context("no pipe")?).lines().next();
        let url = line.context("the server ended")??.replace("listening on ", "");
        Ok(Self { process, url })
    }

    fn peak_memory(&self) -> Option<String> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kib: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
        Some(format!("{} MiB", kib / 1024))
    }
}

/// Kills the server with no chance to clean up, as `kill -9` does.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

struct SimulatedUser {
    client: Client,
    /// Each game as it was last acknowledged.
    games: Vec<Value>,
    latencies: Vec<Duration>,
}

impl SimulatedUser {
    /// Plays until the server is gone. Latency counts from when a move was due, so that a backlog shows in it.
    fn play(mut self, number: u32, mut due: Instant) -> Result<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(number.into());
        loop {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let ongoing = self.games.last().filter(|game| game["ending"].is_null());
            let answer = match ongoing {
                None => self.client.post("daily", &json!({ "nickname": format!("Player {number}") })),
                Some(game) if random.random_bool(RESIGN_CHANCE) => self.client.act(game, "resign", None),
                Some(game) => self.client.act(game, "move", hub_moves(game, "legal").choose(&mut random).copied()),
            };
            let Ok(answer) = answer else { return Ok(self) };
            ensure!(answer.status == 200, "refused: {}", answer.body);
            self.latencies.push(due.elapsed());
            self.games.retain(|game| game["id"] != answer.body["id"]);
            self.games.push(answer.body);
            due += SECOND;
        }
    }
}

fn print_times(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
    println!("{} {what}: median {:.1?}, 99th percentile {:.1?}, longest {:.1?}", times.len(), at(50), at(99), at(100));
}

fn compare_replies(users: &[SimulatedUser]) -> Result<()> {
    let (mut replies, mut repeated) = (HashMap::new(), 0);
    for game in users.iter().flat_map(|user| &user.games) {
        let moves = hub_moves(game, "moves");
        for ply in (1..moves.len()).step_by(2) {
            if let Some(earlier) = replies.insert((game["day"].as_str(), moves[..ply].join(" ")), moves[ply]) {
                ensure!(earlier == moves[ply], "{:?} got both {earlier} and {}", &moves[..ply], moves[ply]);
                repeated += 1;
            }
        }
    }
    println!("{repeated} replies to moves that another player had made: all identical");
    Ok(())
}

fn check_nothing_lost(users: &mut [SimulatedUser], url: &str) -> Result<()> {
    let (mut plies, mut scores) = (0, 0);
    for SimulatedUser { client, games, .. } in users {
        url.clone_into(&mut client.url);
        for game in games {
            let stored = client.get(&path_of(game))?.body;
            ensure!(hub_moves(&stored, "moves").starts_with(&hub_moves(game, "moves")), "moves were lost: {stored}");
            plies += hub_moves(game, "moves").len();
            if game["daily"]["ranked"] == true && !game["ending"].is_null() {
                let ranking = client.get(&format!("ranking/{}", game["day"].as_str().unwrap_or_default()))?.body;
                ensure!(ranking["own"]["points"] == game["ending"]["points"], "a score was lost: {game}");
                scores += 1;
            }
        }
    }
    println!("after kill -9: all {plies} acknowledged plies and {scores} scores are there");
    Ok(())
}

fn time_ranking(users: &mut [SimulatedUser], database: &Path) -> Result<()> {
    rusqlite::Connection::open(database)?.execute(
        "WITH RECURSIVE each(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < ?)
         INSERT INTO scores (day, player, nickname, points) SELECT date(), randomblob(16), n, n % 90 * 2 FROM each",
        [SCORES],
    )?;
    let mut times = Vec::new();
    for user in users {
        let start = Instant::now();
        let ranking = user.client.get("ranking")?.body;
        times.push(start.elapsed());
        ensure!(ranking["players"].as_u64() >= Some(SCORES.into()), "the ranking is short");
    }
    print_times(&format!("rankings of {SCORES} scores"), times);
    Ok(())
}
