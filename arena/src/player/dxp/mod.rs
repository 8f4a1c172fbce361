//! An engine that follows over DXP. To it the runner is the initiator and the opponent.

mod connection;

use std::net::TcpStream;
use std::time::Duration;

use damier_board::{Game, Position, Side};
use damier_protocol::dxp::{self, BackAnswer, GameRequest, Message, MoveMessage, Reason, Receiver, TimeControl};

use super::process::Process;
use super::watch::{Sliced, is_timeout};
use super::{Answer, Fault, Player, Transcript, Watch, printable, quotable};
use crate::EngineSpec;
use crate::record::Insight;
use crate::referee::Clock;
use crate::spec::DxpLink;
use crate::stats::Outcome;

const ACKNOWLEDGEMENT_PATIENCE: Duration = Duration::from_secs(5);
const MINUTE: Duration = Duration::from_secs(60);

pub struct DxpPlayer {
    process: Option<Process>,
    stream: TcpStream,
    messages: Receiver<Sliced<TcpStream>>,
    transcript: Transcript,
    trusts_claims: bool,
    /// How many plies of the game the engine has seen, or none if it is not in a game.
    known_plies: Option<usize>,
    last_chat: String,
}

impl DxpPlayer {
    pub fn start(spec: &EngineSpec, link: &DxpLink, transcript: Transcript, watch: &mut Watch) -> Result<Self, Fault> {
        let (stream, process) = connection::open(spec, link, &transcript, watch)?;
        let input = stream.try_clone().map_err(|error| Fault::Refusal(error.to_string()))?;
        let mut player = Self {
            process,
            stream,
            messages: Receiver::new(Sliced::new(input)),
            transcript,
            trusts_claims: spec.trusts_claims,
            known_plies: None,
            last_chat: String::new(),
        };
        spec.chat.iter().for_each(|text| player.send(&Message::Chat(text.clone())));
        Ok(player)
    }

    /// Asks for a game from the current position.
    fn propose(&mut self, game: &Game, follower: Side, clock: &Clock, watch: &mut Watch) -> Result<(), Fault> {
        let (start, clock) = (*game.position(), time_control(clock));
        self.last_chat.clear();
        self.send(&Message::GameRequest(GameRequest { name: "damier match".to_owned(), follower, clock, start }));
        let hint = match clock {
            TimeControl::Fischer { .. } => "; few DXP engines take an increment",
            TimeControl::Period { time, .. } if !is_whole_minutes(time) => {
                "; some DXP engines need a clock of whole minutes"
            }
            TimeControl::Period { .. } => "",
        };
        loop {
            match self.receive(watch) {
                Ok(Message::GameAccept { answer: dxp::Answer::Accepted, .. }) => break,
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

    fn await_answer(&mut self, position: &Position, watch: &mut Watch) -> Result<Option<Answer>, Fault> {
        loop {
            match self.receive(watch)? {
                Message::Move(stated) => {
                    let illegal = || Fault::Illegal(format!("{} is illegal", stated.notation()));
                    let mv = stated.legal_in(position).ok_or_else(illegal)?;
                    self.known_plies = self.known_plies.map(|plies| plies + 1);
                    return Ok(Some(Answer::Move(mv, Insight::default())));
                }
                Message::GameEnd { reason, stop } => {
                    self.known_plies = None;
                    self.send(&Message::GameEnd { reason: Reason::Unstated, stop });
                    return Ok(match reason {
                        Reason::SenderLoses => Some(Answer::Claim(Outcome::Loss)),
                        Reason::Draw if self.trusts_claims => Some(Answer::Claim(Outcome::Draw)),
                        Reason::SenderWins if self.trusts_claims => Some(Answer::Claim(Outcome::Win)),
                        _ => None,
                    });
                }
                _ => {}
            }
        }
    }

    fn send(&mut self, message: &Message) {
        self.transcript.note('>', &message.to_string());
        // If the engine is gone, the next read finds out how.
        let _ = dxp::send(&mut self.stream, message);
    }

    fn receive(&mut self, watch: &mut Watch) -> Result<Message, Fault> {
        loop {
            match self.messages.next() {
                Some(Ok(Ok(message))) => {
                    self.transcript.note('<', &message.to_string());
                    watch.heard(0)?;
                    match message {
                        Message::Chat(text) => self.last_chat = quotable(&text),
                        Message::BackRequest { .. } => self.send(&Message::BackAccept(BackAnswer::Unsupported)),
                        other => return Ok(other),
                    }
                }
                Some(Ok(Err(malformed))) => {
                    self.transcript.note('!', &malformed.to_string());
                    watch.heard(0)?;
                    if matches!(malformed, dxp::DxpError::Move(_)) {
                        return Err(Fault::Illegal(printable(&malformed.to_string())));
                    }
                }
                Some(Err(error)) if is_timeout(&error) => {
                    self.process.as_mut().map(Process::has_exited);
                    watch.check()?;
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

    fn begin(&mut self, game: &Game, side: Side, clock: &Clock, watch: &mut Watch) -> Result<(), Fault> {
        self.propose(game, side, clock, watch)
    }

    /// Engines end a game when a period's moves are played, or by draw rules of their own. Only the referee's count, so
    /// the engine is asked to play on from there as if it were a new game.
    fn think(&mut self, game: &Game, clock: &Clock, watch: &mut Watch) -> Result<Answer, Fault> {
        let unseen = &game.moves()[self.known_plies.replace(game.moves().len()).unwrap_or_default()..];
        for &mv in unseen {
            self.send(&Message::Move(MoveMessage::new(mv, Duration::ZERO)));
        }
        if let Some(answer) = self.await_answer(game.position(), watch)? {
            return Ok(answer);
        }
        self.propose(game, game.position().turn(), clock, watch)?;
        let answer = self.await_answer(game.position(), watch)?;
        answer.ok_or_else(|| Fault::Refusal("it ended a game that was not over, and would not play on".to_owned()))
    }

    /// The opponent's last move is never sent, so it is our turn, as it must be for ending a game.
    fn end(&mut self, outcome: Outcome, watch: &mut Watch) -> Result<(), Fault> {
        if self.known_plies.take().is_some() {
            let reason = match outcome {
                Outcome::Win => Reason::SenderLoses,
                Outcome::Draw => Reason::Draw,
                Outcome::Loss => Reason::SenderWins,
            };
            self.send(&Message::GameEnd { reason, stop: false });
            let mut watch = watch.within(ACKNOWLEDGEMENT_PATIENCE);
            while !matches!(self.receive(&mut watch)?, Message::GameEnd { .. }) {}
        }
        Ok(())
    }

    /// Between games DXP has no word for goodbye.
    fn dismiss(self: Box<Self>) {}
}

fn is_whole_minutes(time: Duration) -> bool {
    time.as_millis().is_multiple_of(MINUTE.as_millis())
}

fn time_control(clock: &Clock) -> TimeControl {
    let Some((control, time, moves)) = clock.reading() else {
        return TimeControl::Period { time: MINUTE, moves: 0 };
    };
    if !control.increment.is_zero() {
        return TimeControl::Fischer { time, increment: control.increment };
    }
    // An engine that was given whole minutes may read nothing else.
    let time =
        if is_whole_minutes(control.time) { MINUTE * (time.as_secs() / MINUTE.as_secs()).max(1) as u32 } else { time };
    TimeControl::Period { time, moves: moves.unwrap_or(0) }
}
