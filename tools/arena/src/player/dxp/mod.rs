//! An engine that follows over DXP. To it the runner is the initiator and the opponent.

mod clock;
mod connection;

use std::net::TcpStream;
use std::time::Duration;

use damier_board::{Game, Outcome, Position, Side};
use damier_protocol::dxp::{self, BackAnswer, GameRequest, Message, MoveMessage, Reason, Receiver, TimeControl};

use super::client::{Answer, Player};
use super::fault::{Fault, printable, quotable};
use super::log::EngineLog;
use super::process::Process;
use super::timer::{Sliced, Timer, is_timeout};
use crate::clock::Clock;
use crate::record::SearchInfo;
use crate::spec::{DxpLink, EngineSpec};

const ACKNOWLEDGEMENT_PATIENCE: Duration = Duration::from_secs(5);

pub struct DxpPlayer {
    process: Option<Process>,
    stream: TcpStream,
    messages: Receiver<Sliced<TcpStream>>,
    log: EngineLog,
    trusts_claims: bool,
    /// How many plies of the game the engine has seen, or none if it is not in a game.
    known_plies: Option<usize>,
    last_chat: String,
    /// Whether it is known to take no fraction of a minute.
    needs_whole_minutes: bool,
}

impl DxpPlayer {
    pub fn start(spec: &EngineSpec, link: &DxpLink, log: EngineLog, timer: &mut Timer) -> Result<Self, Fault> {
        let (stream, process) = connection::open(spec, link, &log, timer)?;
        let input = stream.try_clone().map_err(|error| Fault::Refusal(error.to_string()))?;
        let mut player = Self {
            process,
            stream,
            messages: Receiver::new(Sliced::new(input)),
            log,
            trusts_claims: spec.trusts_claims,
            known_plies: None,
            last_chat: String::new(),
            needs_whole_minutes: false,
        };
        spec.chat.iter().for_each(|text| player.send(&Message::Chat(text.clone())));
        Ok(player)
    }

    /// Asks for a game from the current position.
    fn propose(&mut self, game: &Game, follower: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault> {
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
                Ok(Message::GameAccept { answer: dxp::Answer::Accepted, name }) => {
                    // Scan dies of a fraction, where others could refuse it.
                    self.needs_whole_minutes |= name.starts_with("Scan");
                    break;
                }
                Ok(Message::GameAccept { .. }) => {
                    let why = if self.last_chat.is_empty() { "" } else { ", saying " };
                    return Err(Fault::Refusal(format!("it refused the game{why}{}{hint}", self.last_chat)));
                }
                Err(late @ Fault::Late(_)) => return Err(Fault::Refusal(format!("{late} to the game request{hint}"))),
                Ok(_) | Err(Fault::Illegal(_)) => {}
                Err(Fault::Crash(fate)) => return Err(Fault::Crash(fate + hint)),
                Err(fault) => return Err(fault),
            }
        }
        self.known_plies = Some(game.moves().len());
        Ok(())
    }

    fn await_answer(&mut self, position: &Position, timer: &mut Timer) -> Result<Option<Answer>, Fault> {
        loop {
            match self.receive(timer)? {
                Message::Move(stated) => {
                    let illegal = || Fault::Illegal(format!("{} is illegal", stated.notation()));
                    let mv = stated.legal_in(position).ok_or_else(illegal)?;
                    self.known_plies = self.known_plies.map(|plies| plies + 1);
                    return Ok(Some(Answer::Move(mv, SearchInfo::default())));
                }
                Message::GameEnd { reason, stop } => {
                    self.known_plies = None;
                    self.send(&Message::GameEnd { reason: Reason::Unstated, stop });
                    return Ok(match reason {
                        Reason::SenderLoses => Some(Answer::Claim(Outcome::Win(position.turn().opponent()))),
                        Reason::Draw if self.trusts_claims => Some(Answer::Claim(Outcome::Draw)),
                        Reason::SenderWins if self.trusts_claims => Some(Answer::Claim(Outcome::Win(position.turn()))),
                        _ => None,
                    });
                }
                _ => {}
            }
        }
    }

    fn send(&mut self, message: &Message) {
        self.log.note('>', &message.to_string());
        // If the engine is gone, the next read finds out how.
        let _ = dxp::send(&mut self.stream, message);
    }

    fn receive(&mut self, timer: &mut Timer) -> Result<Message, Fault> {
        loop {
            match self.messages.next() {
                Some(Ok(Ok(message))) => {
                    self.log.note('<', &message.to_string());
                    timer.heard(0)?;
                    match message {
                        Message::Chat(text) => self.last_chat = quotable(&text),
                        Message::BackRequest { .. } => self.send(&Message::BackAccept(BackAnswer::Unsupported)),
                        other => return Ok(other),
                    }
                }
                Some(Ok(Err(malformed))) => {
                    self.log.note('!', &malformed.to_string());
                    timer.heard(0)?;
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
                    return Err(self.process.as_mut().map_or_else(hung_up, |process| process.post_mortem("")));
                }
            }
        }
    }
}

impl Player for DxpPlayer {
    fn identity(&self) -> &'static str {
        ""
    }

    fn begin(&mut self, game: &Game, side: Side, clock: &Clock, timer: &mut Timer) -> Result<(), Fault> {
        self.propose(game, side, clock, timer)
    }

    /// Engines end a game when a period's moves are played, or by draw rules of their own. Only the referee's count, so
    /// the engine is asked to play on from there as if it were a new game.
    fn think(&mut self, game: &Game, clock: &Clock, timer: &mut Timer) -> Result<Answer, Fault> {
        let unseen = &game.moves()[self.known_plies.replace(game.moves().len()).unwrap_or_default()..];
        for &mv in unseen {
            self.send(&Message::Move(MoveMessage::new(mv, Duration::ZERO)));
        }
        if let Some(answer) = self.await_answer(game.position(), timer)? {
            return Ok(answer);
        }
        match self.propose(game, game.position().turn(), clock, timer) {
            Err(Fault::Refusal(_)) if !self.needs_whole_minutes => {
                self.needs_whole_minutes = true;
                self.propose(game, game.position().turn(), clock, timer)?;
            }
            answered => answered?,
        }
        let answer = self.await_answer(game.position(), timer)?;
        answer.ok_or_else(|| Fault::Refusal("it ended a game that was not over, and would not play on".to_owned()))
    }

    /// The opponent's last move is never sent, so it is our turn, as it must be for ending a game.
    fn end(&mut self, outcome: Outcome, side: Side, timer: &mut Timer) -> Result<(), Fault> {
        if self.known_plies.take().is_some() {
            self.send(&Message::GameEnd { reason: Reason::of(outcome, side.opponent()), stop: false });
            let mut timer = timer.within(ACKNOWLEDGEMENT_PATIENCE);
            while !matches!(self.receive(&mut timer)?, Message::GameEnd { .. }) {}
        }
        Ok(())
    }

    /// Between games DXP has no word for goodbye.
    fn dismiss(self: Box<Self>) {}
}
