//! The client for a DXP engine. The engine is the protocol's follower, and the runner is its initiator and opponent.

mod clock;
mod connection;

use std::net::TcpStream;
use std::time::Duration;

use damier_board::{Game, Outcome, Position, Side};
use damier_protocol::dxp::{self, BackAnswer, EndReason, GameRequest, Message, MoveMessage, Receiver, TimeControl};

use super::client::{Action, EngineClient};
use super::fault::{Fault, printable, quoted};
use super::log::EngineLog;
use super::process::Process;
use super::timer::{PollingReader, Timer, is_timeout};
use crate::clock::Clock;
use crate::record::SearchInfo;
use crate::spec::{DxpLink, EngineSpec};

const ACKNOWLEDGEMENT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct DxpClient {
    process: Option<Process>,
    stream: TcpStream,
    messages: Receiver<PollingReader<TcpStream>>,
    log: EngineLog,
    trusts_claims: bool,
    /// How many plies of the game the engine has seen, or none if it is not in a game.
    known_plies: Option<usize>,
    last_chat: String,
    /// Whether the engine is known to reject a time with a fraction of a minute.
    needs_whole_minutes: bool,
}

impl DxpClient {
    pub fn start(spec: &EngineSpec, link: &DxpLink, log: EngineLog, timer: &mut Timer) -> Result<Self, Fault> {
        let (stream, process) = connection::open(spec, link, &log, timer)?;
        let input = stream.try_clone().map_err(|error| Fault::Refused(error.to_string()))?;
        let mut client = Self {
            process,
            stream,
            messages: Receiver::new(PollingReader::new(input)),
            log,
            trusts_claims: spec.trusts_claims,
            known_plies: None,
            last_chat: String::new(),
            needs_whole_minutes: false,
        };
        spec.chat.iter().for_each(|text| client.send(&Message::Chat(text.clone())));
        Ok(client)
    }

    /// Asks for a game from the current position.
    fn request_game(&mut self, game: &Game, follower: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault> {
        let (start, clock) = (*game.position(), clock::time_control(clock, self.needs_whole_minutes));
        self.last_chat.clear();
        self.send(&Message::GameRequest(GameRequest { name: "damier match".to_owned(), follower, clock, start }));
        let hint = match clock {
            TimeControl::Fischer { .. } => "; few DXP engines take an increment",
            TimeControl::Period { time, .. } if !clock::is_whole_minutes(time) => {
                "; some DXP engines need a clock of whole minutes"
            }
            TimeControl::Period { .. } => "",
        };
        loop {
            match self.receive(timer) {
                Ok(Message::GameAccept { answer: dxp::GameAnswer::Accepted, name }) => {
                    // Scan crashes on a fraction of a minute rather than refuse it, so we cannot find out by trying.
                    self.needs_whole_minutes |= name.starts_with("Scan");
                    break;
                }
                Ok(Message::GameAccept { .. }) => {
                    let why = if self.last_chat.is_empty() { "" } else { ", saying " };
                    return Err(Fault::Refused(format!("it refused the game{why}{}{hint}", self.last_chat)));
                }
                Err(late @ Fault::Timeout(_)) => {
                    return Err(Fault::Refused(format!("{late} to the game request{hint}")));
                }
                Ok(_) | Err(Fault::Illegal(_)) => {}
                Err(Fault::Crash(cause)) => return Err(Fault::Crash(cause + hint)),
                Err(fault) => return Err(fault),
            }
        }
        self.known_plies = Some(game.moves().len());
        Ok(())
    }

    fn await_answer(&mut self, position: &Position, timer: &mut Timer) -> Result<Option<Action>, Fault> {
        loop {
            match self.receive(timer)? {
                Message::Move(stated) => {
                    let illegal = || Fault::Illegal(format!("{} is illegal", stated.notation()));
                    let mv = stated.legal_in(position).ok_or_else(illegal)?;
                    self.known_plies = self.known_plies.map(|plies| plies + 1);
                    return Ok(Some(Action::Move(mv, SearchInfo::default())));
                }
                Message::GameEnd { reason, stop } => {
                    self.known_plies = None;
                    self.send(&Message::GameEnd { reason: EndReason::Unstated, stop });
                    return Ok(match reason {
                        EndReason::SenderLoses => Some(Action::Claim(Outcome::Win(position.turn().opponent()))),
                        EndReason::Draw if self.trusts_claims => Some(Action::Claim(Outcome::Draw)),
                        EndReason::SenderWins if self.trusts_claims => {
                            Some(Action::Claim(Outcome::Win(position.turn())))
                        }
                        _ => None,
                    });
                }
                _ => {}
            }
        }
    }

    fn send(&mut self, message: &Message) {
        self.log.write('>', &message.to_string());
        // If the engine has died, the next read reports the crash.
        let _ = dxp::send(&mut self.stream, message);
    }

    fn receive(&mut self, timer: &mut Timer) -> Result<Message, Fault> {
        loop {
            match self.messages.next() {
                Some(Ok(Ok(message))) => {
                    self.log.write('<', &message.to_string());
                    timer.count_line(0)?;
                    match message {
                        Message::Chat(text) => self.last_chat = quoted(&text),
                        Message::BackRequest { .. } => self.send(&Message::BackAccept(BackAnswer::Unsupported)),
                        other => return Ok(other),
                    }
                }
                Some(Ok(Err(malformed))) => {
                    self.log.write('!', &malformed.to_string());
                    timer.count_line(0)?;
                    if matches!(malformed, dxp::DxpError::Move(_)) {
                        return Err(Fault::Illegal(printable(&malformed.to_string())));
                    }
                }
                Some(Err(error)) if is_timeout(&error) => {
                    self.process.as_mut().map(Process::has_exited);
                    timer.check()?;
                }
                Some(Err(_)) | None => {
                    let hung_up = || Fault::Crash("it closed the connection".to_owned());
                    return Err(self.process.as_mut().map_or_else(hung_up, |process| process.crash_report("")));
                }
            }
        }
    }
}

impl EngineClient for DxpClient {
    fn identity(&self) -> &'static str {
        ""
    }

    fn start_game(&mut self, game: &Game, side: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault> {
        self.request_game(game, side, clock, timer)
    }

    /// Engines end a game when a period's moves are played, or by draw rules of their own. Only the referee may end a
    /// game, so the engine is then asked for a new game from the current position.
    fn go(&mut self, game: &Game, clock: &Clock, timer: &mut Timer) -> Result<Action, Fault> {
        let unseen = &game.moves()[self.known_plies.replace(game.moves().len()).unwrap_or_default()..];
        for &mv in unseen {
            self.send(&Message::Move(MoveMessage::new(mv, Duration::ZERO)));
        }
        if let Some(answer) = self.await_answer(game.position(), timer)? {
            return Ok(answer);
        }
        match self.request_game(game, game.position().turn(), clock, timer) {
            Err(Fault::Refused(_)) if !self.needs_whole_minutes => {
                self.needs_whole_minutes = true;
                self.request_game(game, game.position().turn(), clock, timer)?;
            }
            answered => answered?,
        }
        let answer = self.await_answer(game.position(), timer)?;
        answer.ok_or_else(|| Fault::Refused("it ended a game that was not over, and would not play on".to_owned()))
    }

    /// DXP lets a side end a game only on its own turn. The opponent's last move is never sent, so the turn is ours.
    fn end_game(&mut self, outcome: Outcome, side: Side, timer: &mut Timer) -> Result<(), Fault> {
        if self.known_plies.take().is_some() {
            self.send(&Message::GameEnd { reason: EndReason::of(outcome, side.opponent()), stop: false });
            let mut timer = timer.capped_at(ACKNOWLEDGEMENT_TIMEOUT);
            while !matches!(self.receive(&mut timer)?, Message::GameEnd { .. }) {}
        }
        Ok(())
    }

    /// DXP has no quit message between games, so the connection is just closed.
    fn quit(self: Box<Self>) {}
}
