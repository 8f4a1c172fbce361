//! The client for an engine that speaks Hub on its standard input and output.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::ChildStdin;
use std::time::Duration;

use damier_board::{DrawRules, Game, Outcome, Side, Variant};
use damier_protocol::hub::{Command, Dialect, FrameReader, GoMode, Param, ParamKind, Reply};

use super::client::{Action, EngineClient};
use super::fault::{Fault, printable, quoted};
use super::log::EngineLog;
use super::os::Pipe;
use super::process::Process;
use super::timer::{POLL_INTERVAL, PollingReader, Timer, is_timeout};
use crate::clock::Clock;
use crate::limits::Limits;
use crate::record::SearchInfo;
use crate::referee::Conditions;
use crate::spec::EngineSpec;

/// This can be short, since an engine answers `hub` before it loads anything.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_PING_TIMEOUT: Duration = Duration::from_secs(2);

pub struct HubClient {
    process: Process,
    input: ChildStdin,
    output: FrameReader<BufReader<PollingReader<Pipe>>>,
    log: EngineLog,
    dialect: Dialect,
    identity: String,
    answers_ping: bool,
    last_line: String,
}

impl HubClient {
    pub fn start(
        spec: &EngineSpec,
        limits: &Limits,
        conditions: &Conditions,
        log: EngineLog,
        timer: &mut Timer,
    ) -> Result<Self, Fault> {
        let mut process = Process::start(&spec.command, spec.dir.as_deref(), &log)?;
        let (input, output) = process.take_pipes().ok_or_else(|| Fault::Refused("it has no pipes".to_owned()))?;
        let mut client = Self {
            process,
            input,
            output: FrameReader::lines(BufReader::new(PollingReader::new(Pipe::new(output, POLL_INTERVAL)))),
            log,
            dialect: Dialect::Hub2,
            identity: String::new(),
            answers_ping: false,
            last_line: String::new(),
        };
        let declared = client.handshake(&mut timer.capped_at(HANDSHAKE_TIMEOUT)).map_err(|fault| match fault {
            Fault::Timeout(_) => Fault::Refused(format!("{fault} to \"hub\"; does its command lack an argument?")),
            other => other,
        })?;
        client.check_support(spec, limits, &declared)?;
        client.initialise(params(spec, conditions, &declared)?, timer)?;
        client.answers_ping = match client.ping(&mut timer.capped_at(FIRST_PING_TIMEOUT)) {
            Err(Fault::Timeout(_) | Fault::Refused(_)) => false,
            answered => answered.map(|()| true)?,
        };
        Ok(client)
    }

    /// Learns the engine's version of Hub and its name, and returns its parameters.
    fn handshake(&mut self, timer: &mut Timer) -> Result<Vec<Param>, Fault> {
        self.send(&[Command::Hub]);
        let mut declared = Vec::new();
        loop {
            self.read_line(timer)?;
            self.dialect = Dialect::of_greeting(&self.last_line).unwrap_or(self.dialect);
            match self.dialect.read_reply(&self.last_line) {
                Some(Reply::Id(id)) => self.identity = printable(&format!("{} {}", id.name, id.version)),
                Some(Reply::Param(param)) => declared.push(param),
                Some(Reply::Wait) => return Ok(declared),
                _ => {}
            }
        }
    }

    /// Refuses limits and parameters that the engine does not support, since it would ignore them silently.
    fn check_support(&self, spec: &EngineSpec, limits: &Limits, declared: &[Param]) -> Result<(), Fault> {
        if self.dialect == Dialect::Hub1 && limits.nodes.is_some() {
            return Err(Fault::Refused("Hub 1 has no node limit: give it its own move-time= or depth=".to_owned()));
        }
        let declared: Vec<_> = declared.iter().map(|param| printable(&param.name)).collect();
        let is_checked = !declared.is_empty() && !spec.has_hidden_params;
        let Some(name) = spec.params.keys().find(|name| is_checked && !declared.contains(name)) else { return Ok(()) };
        let (declared, remedy) = (declared.join(", "), "hidden-params=true sends it anyway");
        Err(Fault::Refused(format!("it declares no parameter \"{name}\", only {declared} ({remedy})")))
    }

    fn initialise(&mut self, params: BTreeMap<String, String>, timer: &mut Timer) -> Result<(), Fault> {
        let params = params.into_iter().map(|(name, value)| Command::SetParam { name, value });
        self.send(&params.chain([Command::Init]).collect::<Vec<_>>());
        self.expect(&Reply::Ready, timer)
    }

    fn ping(&mut self, timer: &mut Timer) -> Result<(), Fault> {
        self.send(&[Command::Ping]);
        self.expect(&Reply::Pong, timer)
    }

    fn expect(&mut self, expected: &Reply, timer: &mut Timer) -> Result<(), Fault> {
        loop {
            match self.receive(timer)? {
                Reply::Error(message) => return Err(Fault::Refused(format!("it said {}", quoted(&message)))),
                reply if reply == *expected => return Ok(()),
                _ => {}
            }
        }
    }

    /// Sends the commands in one write, so that the engine wakes only once.
    fn send(&mut self, commands: &[Command]) {
        let lines: String = commands.iter().map(|command| self.dialect.write_command(command)).collect();
        self.log.write('>', &lines);
        // If the engine has died, the next read reports the crash.
        let _ = self.input.write_all(lines.as_bytes());
    }

    fn receive(&mut self, timer: &mut Timer) -> Result<Reply, Fault> {
        loop {
            self.read_line(timer)?;
            if let Some(reply) = self.dialect.read_reply(&self.last_line) {
                return Ok(reply);
            }
        }
    }

    fn read_line(&mut self, timer: &mut Timer) -> Result<(), Fault> {
        loop {
            match self.output.next() {
                Some(Ok(line)) if line.is_truncated => return Err(Fault::Flood),
                Some(Ok(line)) => {
                    self.log.write('<', &line.text);
                    self.last_line = line.text;
                    return timer.count_line(self.last_line.len());
                }
                Some(Err(error)) if is_timeout(&error) => {
                    // If the engine has exited, this kills its children, so the pipe ends after its last output.
                    self.process.has_exited();
                    timer.check()?;
                }
                Some(Err(_)) | None => {
                    let is_message = matches!(self.dialect.read_reply(&self.last_line), None | Some(Reply::Error(_)));
                    return Err(self.process.crash_report(if is_message { &self.last_line } else { "" }));
                }
            }
        }
    }
}

/// The parameters to set: those that the user gave, and those for the match's variant and draw rules.
fn params(spec: &EngineSpec, conditions: &Conditions, declared: &[Param]) -> Result<BTreeMap<String, String>, Fault> {
    let (mut params, variant) = (spec.params.clone(), conditions.variant);
    let kind_of = |name: &str| declared.iter().find(|param| param.name == name).map(|param| &param.kind);
    let chosen = params.get("variant").and_then(|name| name.parse::<Variant>().ok());
    if let Some(chosen) = chosen.filter(|chosen| chosen.plays_like() != variant.plays_like()) {
        return Err(Fault::Refused(format!("it is set to play {chosen} in a match of {variant}: use --variant")));
    }
    let is_offered = kind_of("variant").is_some_and(|kind| match kind {
        ParamKind::Enum(values) => values.iter().any(|value| value == variant.hub_name()),
        _ => true,
    });
    if variant != Variant::default() && !params.contains_key("variant") {
        if !is_offered && !spec.has_hidden_params {
            return Err(Fault::Refused(format!("it does not declare the variant {}", variant.hub_name())));
        }
        params.insert("variant".to_owned(), variant.hub_name().to_owned());
    }
    let clauses = [
        ("long-diagonal", conditions.long_diagonal.then_some("true")),
        ("draw-rules", Some(conditions.draw_rules).filter(|&rules| rules != DrawRules::default()).map(DrawRules::name)),
    ];
    for (name, value) in clauses.into_iter().filter_map(|(name, value)| kind_of(name).and(Some((name, value?)))) {
        params.entry(name.to_owned()).or_insert_with(|| value.to_owned());
    }
    Ok(params)
}

impl EngineClient for HubClient {
    fn identity(&self) -> &str {
        &self.identity
    }

    /// The ping waits, off the clock, until the engine has cleared its tables, and skips output of the last game.
    fn start_game(&mut self, _game: &Game, _side: Side, _clock: &Clock, timer: &mut Timer) -> Result<(), Fault> {
        self.send(&[Command::NewGame]);
        if self.answers_ping {
            self.send(&[Command::Ping]);
            while self.receive(timer)? != Reply::Pong {}
        }
        Ok(())
    }

    fn go(&mut self, game: &Game, clock: &Clock, timer: &mut Timer) -> Result<Action, Fault> {
        self.send(&[Command::pos(game), Command::Level(clock.hub_limits()), Command::Go(GoMode::Think)]);
        let (mut last, mut error_text) = (SearchInfo::default(), String::new());
        let best = loop {
            match self.receive(timer)? {
                Reply::Info(info) if info.line.is_none_or(|rank| rank == 1) => {
                    last.score = info.score.map(|men| (men * 100.0).round() as i32).or(last.score);
                    last.depth = info.depth.or(last.depth);
                    last.nodes = info.nodes.or(last.nodes);
                }
                Reply::Error(message) => error_text = format!(" after saying {}", quoted(&message)),
                Reply::Done { best, .. } => break best,
                _ => {}
            }
        };
        let best = best.ok_or_else(|| Fault::Illegal(format!("it gave no move{error_text}")))?;
        let mv = game.position().parse_move(&best).map_err(|error| Fault::Illegal(printable(&error.to_string())))?;
        Ok(Action::Move(mv, last))
    }

    fn end_game(&mut self, _outcome: Outcome, _side: Side, _timer: &mut Timer) -> Result<(), Fault> {
        Ok(())
    }

    fn quit(mut self: Box<Self>) {
        self.send(&[Command::Quit]);
        drop(self.input);
        self.process.await_exit();
    }
}
