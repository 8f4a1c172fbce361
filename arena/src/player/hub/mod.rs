//! An engine that speaks Hub on its standard input and output.

mod dialect;

use std::io::{BufReader, Write};
use std::process::ChildStdin;
use std::time::Duration;

use damier_board::{Game, Side};
use damier_protocol::hub::{Command, FrameReader, GoMode, Reply};
use dialect::Dialect;

use super::os::Pipe;
use super::process::Process;
use super::watch::{SLICE, Sliced, is_timeout};
use super::{Answer, Fault, Player, Transcript, Watch, printable, quotable};
use crate::record::Insight;
use crate::referee::Clock;
use crate::stats::Outcome;
use crate::{EngineSpec, Limits};

/// An engine greets before it loads anything.
const GREETING_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_PING_PATIENCE: Duration = Duration::from_secs(2);

pub struct HubPlayer {
    process: Process,
    input: ChildStdin,
    output: FrameReader<BufReader<Sliced<Pipe>>>,
    transcript: Transcript,
    dialect: Dialect,
    identity: String,
    answers_ping: bool,
    last_line: String,
}

impl HubPlayer {
    pub fn start(spec: &EngineSpec, limits: &Limits, transcript: Transcript, watch: &mut Watch) -> Result<Self, Fault> {
        let mut process = Process::start(&spec.command, spec.dir.as_deref(), &transcript)?;
        let (input, output) = process.take_pipes().ok_or_else(|| Fault::Refusal("it has no pipes".to_owned()))?;
        let mut player = Self {
            process,
            input,
            output: FrameReader::lines(BufReader::new(Sliced::new(Pipe::new(output, SLICE)))),
            transcript,
            dialect: Dialect::Hub2,
            identity: String::new(),
            answers_ping: false,
            last_line: String::new(),
        };
        let declared = player.greet(&mut watch.within(GREETING_PATIENCE)).map_err(|fault| match fault {
            Fault::Late(_) => Fault::Refusal(format!("{fault} to \"hub\"; does its command lack an argument?")),
            other => other,
        })?;
        player.check_terms(spec, limits, &declared)?;
        player.initialise(spec, watch)?;
        player.answers_ping = match player.ping(&mut watch.within(FIRST_PING_PATIENCE)) {
            Err(Fault::Late(_) | Fault::Refusal(_)) => false,
            answered => answered.map(|()| true)?,
        };
        Ok(player)
    }

    /// Learns the engine's version of Hub and its name, and returns the names of its parameters.
    fn greet(&mut self, watch: &mut Watch) -> Result<Vec<String>, Fault> {
        self.send(&[Command::Hub]);
        let mut declared = Vec::new();
        loop {
            self.read_line(watch)?;
            self.dialect = Dialect::of_greeting(&self.last_line).unwrap_or(self.dialect);
            match self.dialect.read(&self.last_line) {
                Some(Reply::Id(id)) => self.identity = printable(&format!("{} {}", id.name, id.version)),
                Some(Reply::Param(param)) => declared.push(printable(&param.name)),
                Some(Reply::Wait) => return Ok(declared),
                _ => {}
            }
        }
    }

    /// Engines ignore what they do not know, which would spoil a match in silence.
    fn check_terms(&self, spec: &EngineSpec, limits: &Limits, declared: &[String]) -> Result<(), Fault> {
        if self.dialect == Dialect::Hub1 && limits.nodes.is_some() {
            return Err(Fault::Refusal("Hub 1 has no node limit: give it its own move-time= or depth=".to_owned()));
        }
        let is_checked = !declared.is_empty() && !spec.has_hidden_params;
        let Some(name) = spec.params.keys().find(|name| is_checked && !declared.contains(name)) else { return Ok(()) };
        let (declared, remedy) = (declared.join(", "), "hidden-params=true sends it anyway");
        Err(Fault::Refusal(format!("it declares no parameter \"{name}\", only {declared} ({remedy})")))
    }

    fn initialise(&mut self, spec: &EngineSpec, watch: &mut Watch) -> Result<(), Fault> {
        let params = spec.params.clone().into_iter().map(|(name, value)| Command::SetParam { name, value });
        self.send(&params.chain([Command::Init]).collect::<Vec<_>>());
        self.expect(&Reply::Ready, watch)
    }

    fn ping(&mut self, watch: &mut Watch) -> Result<(), Fault> {
        self.send(&[Command::Ping]);
        self.expect(&Reply::Pong, watch)
    }

    fn expect(&mut self, awaited: &Reply, watch: &mut Watch) -> Result<(), Fault> {
        loop {
            match self.receive(watch)? {
                Reply::Error(message) => return Err(Fault::Refusal(format!("it said {}", quotable(&message)))),
                reply if reply == *awaited => return Ok(()),
                _ => {}
            }
        }
    }

    /// In one write, so that the engine wakes once.
    fn send(&mut self, commands: &[Command]) {
        let lines: String = commands.iter().map(|command| self.dialect.write(command)).collect();
        self.transcript.note('>', &lines);
        // If the engine is gone, the next read finds out how.
        let _ = self.input.write_all(lines.as_bytes());
    }

    fn receive(&mut self, watch: &mut Watch) -> Result<Reply, Fault> {
        loop {
            self.read_line(watch)?;
            if let Some(reply) = self.dialect.read(&self.last_line) {
                return Ok(reply);
            }
        }
    }

    fn read_line(&mut self, watch: &mut Watch) -> Result<(), Fault> {
        loop {
            match self.output.next() {
                Some(Ok(line)) if line.is_cut => return Err(Fault::Flood),
                Some(Ok(line)) => {
                    self.transcript.note('<', &line.text);
                    self.last_line = line.text;
                    return watch.heard(self.last_line.len());
                }
                Some(Err(error)) if is_timeout(&error) => {
                    // What a dead engine wrote is still to be read, and then the pipe ends.
                    self.process.has_exited();
                    watch.check()?;
                }
                Some(Err(_)) | None => {
                    let is_remark = matches!(self.dialect.read(&self.last_line), None | Some(Reply::Error(_)));
                    return Err(self.process.post_mortem(if is_remark { &self.last_line } else { "" }));
                }
            }
        }
    }
}

impl Player for HubPlayer {
    fn identity(&self) -> &str {
        &self.identity
    }

    /// The ping keeps the clearing of tables off the clock, and sweeps up what is left of the last game.
    fn begin(&mut self, _game: &Game, _side: Side, _clock: &Clock, watch: &mut Watch) -> Result<(), Fault> {
        self.send(&[Command::NewGame]);
        if self.answers_ping {
            self.send(&[Command::Ping]);
            while self.receive(watch)? != Reply::Pong {}
        }
        Ok(())
    }

    fn think(&mut self, game: &Game, clock: &Clock, watch: &mut Watch) -> Result<Answer, Fault> {
        self.send(&[Command::pos(game), Command::Level(clock.level()), Command::Go(GoMode::Think)]);
        let (mut insight, mut complaint) = (Insight::default(), String::new());
        let best = loop {
            match self.receive(watch)? {
                Reply::Info(info) if info.line.is_none_or(|rank| rank == 1) => {
                    insight.score = info.score.map(|men| (men * 100.0).round() as i32).or(insight.score);
                    insight.depth = info.depth.or(insight.depth);
                    insight.nodes = info.nodes.or(insight.nodes);
                }
                Reply::Error(message) => complaint = format!(" after saying {}", quotable(&message)),
                Reply::Done { best, .. } => break best,
                _ => {}
            }
        };
        let best = best.ok_or_else(|| Fault::Illegal(format!("it gave no move{complaint}")))?;
        let mv = game.position().parse_move(&best).map_err(|error| Fault::Illegal(printable(&error.to_string())))?;
        Ok(Answer::Move(mv, insight))
    }

    fn end(&mut self, _outcome: Outcome, _watch: &mut Watch) -> Result<(), Fault> {
        Ok(())
    }

    fn dismiss(mut self: Box<Self>) {
        self.send(&[Command::Quit]);
        drop(self.input);
        self.process.await_exit();
    }
}
