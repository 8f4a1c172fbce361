//! DXP messages as real peers write them.

use std::io::Read;
use std::time::Duration;

use damier_board::{Position, Side};
use damier_protocol::dxp::{DxpError, EndReason, GameAnswer, GameRequest, Message, Receiver, TimeControl};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn request(clock: TimeControl) -> Message {
    Message::GameRequest(GameRequest { name: "damier".into(), follower: Side::Black, clock, start: Position::START })
}

#[test]
fn a_request_has_three_digits_each_for_minutes_and_moves() {
    let text = request(TimeControl::Period { time: Duration::from_secs(300), moves: 75 }).to_string();
    assert_eq!(text, "R01damier                          Z005075A");
    assert_eq!(text.len(), 43);
}

#[test]
fn times_keep_their_width() {
    for (seconds, field) in
        [(0, "000"), (3, ".05"), (150, "2.5"), (600, "010"), (750, "012"), (6000, "100"), (1 << 20, "999")]
    {
        let text = request(TimeControl::Period { time: Duration::from_secs(seconds), moves: 5000 }).to_string();
        assert_eq!(&text[36..], format!("{field}999A"));
    }
    let fischer =
        request(TimeControl::Fischer { time: Duration::from_secs(300), increment: Duration::from_millis(500) });
    assert_eq!(&fischer.to_string()[35..], "Z0003000000.5A");
    assert_eq!(format!("F01{:32}Z00030000.500A", "damier").parse(), Ok(fischer));
}

#[test]
fn messages_print_as_they_were_read() {
    let set_up = format!("R01{:32}W.05000BZWz{}wZ", "mm", "e".repeat(46));
    let accept = format!("A{:32}0", "Scan 3.1");
    for text in [&set_up, &accept, "M0002322800", "M000128190123", "M000001070106", "B003W", "K2", "E10", "E01", "C hi"]
    {
        assert_eq!(text.parse::<Message>().unwrap().to_string(), text);
    }
}

#[test]
fn victims_come_in_any_order() {
    let Ok(Message::Move(stated)) = "M0000352203301819".parse() else { panic!() };
    assert_eq!(stated.legal_in(&"W:W35:B6,18,19,30".parse().unwrap()).unwrap().to_string(), "35x22x18x19x30");
    assert_eq!(stated.legal_in(&Position::START), None);
}

#[test]
fn a_name_may_be_padded_by_bytes_or_by_characters() {
    for blanks in [28, 27] {
        let Ok(Message::GameRequest(request)) = format!("R01René{}W001000A", " ".repeat(blanks)).parse() else {
            panic!()
        };
        assert_eq!((request.name.as_str(), request.follower), ("René", Side::White));
    }
    assert_eq!(Message::GameAccept { name: "é".repeat(40), answer: GameAnswer::Refused }.to_string().len(), 34);
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        (&*format!("R02{:32}W001000A", ""), "version '02'"),
        (&format!("R01{:32}B001000A", ""), "'B' is not valid as the follower's colour"),
        (&format!("R01{:32}W00050075A", ""), "'7' is not valid as the start"),
        (&format!("R01{:32}Winf000A", ""), "'inf' is not valid as the minutes"),
        (&format!("R01{:32}W001000BWw{}", "", "e".repeat(49)), "crowning row"),
        ("M00003251", "'51' is not valid as the target"),
        ("M000028190223", "ends before the victim"),
        ("M00002819022323", "listed twice"),
        ("M000032280023", "'23' follows the last field"),
        ("Bx", "move number"),
    ] {
        let refusal = text.parse::<Message>().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn messages_may_be_split_joined_or_endless() {
    let flood = vec![b'x'; 100_000];
    let stream = b"E1".chain(&b"0\0Ccaf\xe9\0\0"[..]).chain(&flood[..]).chain(&b"\0E21\0"[..]);
    let received: Vec<_> = Receiver::new(stream).map(Result::unwrap).collect();
    assert_eq!(received[0], Ok(Message::GameEnd { reason: EndReason::SenderLoses, stop: false }));
    assert_eq!(received[1], Ok(Message::Chat("café".into())));
    assert!(matches!(received[2], Err(DxpError::UnknownType(_))));
    assert_eq!(received[3..], [Ok(Message::GameEnd { reason: EndReason::Draw, stop: true })]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_read_prints_as_short_ascii(text in "(R01|F01|[AMECBK])[0-3WZAé. ]{0,140}") {
        if let Ok(message) = text.parse::<Message>() {
            let printed = message.to_string();
            prop_assert!(printed.is_ascii() && printed.len() <= 127, "{printed}");
        }
    }
}
