use std::io::{Read, Write};
use std::net::TcpStream;

use damier_web::limits::BODY_BYTES;
use serde_json::json;

use crate::{Expect, TestServer};

#[test]
fn a_body_over_the_limit_is_refused_before_it_is_read() {
    let site = TestServer::new();
    let mut stream = TcpStream::connect(site.url.trim_start_matches("http://").trim_end_matches('/')).unwrap();
    write!(stream, "POST /api/games HTTP/1.1\r\nHost: damier\r\nContent-Length: {}\r\n\r\n", BODY_BYTES + 1).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("limit of 262144 bytes"), "{answer}");
}

#[test]
fn a_browser_that_asks_too_often_is_refused_and_its_neighbour_is_not() {
    let site = TestServer::new();
    let (mut hasty, _) = site.casual();
    let refusal = (0..5000).map(|_| hasty.get("nothing")).find(|answer| answer.as_ref().unwrap().status != 404);
    refusal.unwrap().refused(429, "too-fast");
    site.casual();
}

#[test]
fn a_full_server_takes_a_new_game_when_another_ends() {
    let site = TestServer::unstarted().started(|config| config.live_games = 2);
    let ((mut first, game), (mut second, _)) = (site.casual(), site.daily("Ada"));
    let easy = json!({ "level": "easy" });
    assert!(site.client().post("games", &easy).refused(503, "full").contains("limit of 2 live games"));
    second.post("games", &easy).granted();
    first.act(&game, "move", Some("1-2")).refused(400, "bad-move");
    site.client().post("games", &easy).refused(503, "full");
    first.act(&game, "resign", None).granted();
    site.casual();
}

#[test]
fn behind_a_proxy_each_address_has_its_own_share_of_new_games() {
    let site = TestServer::unstarted().started(|config| config.proxies = 1);
    let mut client = site.client();
    let mut start_from = |addresses: &str| {
        client.cookie.clear();
        let request = ureq::http::Request::post(format!("{}api/games", site.url));
        let request = request.header("content-type", "application/json").header("x-forwarded-for", addresses);
        client.send(request, r#"{"level":"easy","fen":"B:W21:B"}"#)
    };
    let mut answers = (0..3000).map(|n| start_from(&format!("198.51.100.{}, 192.0.2.1", n % 256)));
    answers.find(|answer| answer.as_ref().unwrap().status != 200).unwrap().refused(429, "too-fast");
    start_from("192.0.2.2").granted();
}
