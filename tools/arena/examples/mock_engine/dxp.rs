//! The mock as a DXP follower.

use std::net::TcpStream;
use std::time::Duration;

use damier_board::{Position, Side};
use damier_protocol::dxp::{self, EndReason, GameAnswer, Message, MoveMessage, Receiver, TimeControl};

use crate::engine::{Action, MockEngine, number};

struct Game {
    position: Position,
    side: Side,
    /// Like real engines, the mock ends the game after the period's moves. The argument `stay` sets another number.
    moves_left: u32,
}

/// Plays games until the connection closes. It refuses a time control with an increment.
pub fn follow(mut engine: MockEngine, stream: &TcpStream) {
    stream.set_nodelay(true).unwrap();
    let send = |message: Message| dxp::send(&mut &*stream, &message).unwrap();
    let mut game = None;
    for message in Receiver::new(stream).map_while(Result::ok) {
        match message.unwrap() {
            Message::GameRequest(request) => {
                assert!(game.is_none(), "a request within a game");
                if let TimeControl::Period { moves, .. } = request.clock {
                    let moves_left = number("stay").unwrap_or(if moves == 0 { u32::MAX } else { moves });
                    game = Some(Game { position: request.start, side: request.follower, moves_left });
                }
                let answer = if game.is_some() { GameAnswer::Accepted } else { GameAnswer::Refused };
                send(Message::GameAccept { name: "Mock".to_owned(), answer });
            }
            Message::Move(stated) => {
                let position = &mut game.as_mut().unwrap().position;
                *position = position.play_unchecked(stated.legal_in(position).unwrap());
            }
            Message::GameEnd { stop, .. } if game.take().is_some() => {
                send(Message::GameEnd { reason: EndReason::Unstated, stop });
            }
            _ => {}
        }
        if let Some(own_turn) = game.as_mut().filter(|game| game.position.turn() == game.side) {
            let reply = take_turn(&mut engine, own_turn);
            game.take_if(|_| matches!(reply, Message::GameEnd { .. }));
            send(reply);
        }
    }
}

fn take_turn(engine: &mut MockEngine, game: &mut Game) -> Message {
    let end = |reason| Message::GameEnd { reason, stop: false };
    if game.moves_left == 0 {
        return end(EndReason::Unstated);
    }
    match engine.next_action(&game.position) {
        Action::Play(mv, _) => {
            game.position = game.position.play_unchecked(mv);
            game.moves_left -= 1;
            Message::Move(MoveMessage::new(mv, Duration::ZERO))
        }
        Action::Fault(fault) => match fault.as_str() {
            "illegal" => "M0000015000".parse().unwrap(),
            "resign" => end(EndReason::SenderLoses),
            "claim" => end(EndReason::Draw),
            _ => panic!("no such fault: {fault}"),
        },
    }
}
