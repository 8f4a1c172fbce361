use std::thread;

use serde_json::json;

use crate::client::{hub_moves, path_of};
use crate::{Expect, TestServer, play_on};

#[test]
fn of_doubled_requests_one_counts() {
    let site = TestServer::new();
    let (mut client, game) = site.casual();
    let mut twins: Vec<_> = (0..8).map(|_| site.client()).collect();
    let mut statuses: Vec<_> = thread::scope(|scope| {
        let mut requests = Vec::new();
        for twin in &mut twins {
            twin.cookie.clone_from(&client.cookie);
            requests.push(scope.spawn(|| twin.act(&game, "move", Some("32-28")).unwrap().status));
        }
        requests.into_iter().map(|request| request.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409, 409, 409, 409, 409, 409]);
    assert_eq!(hub_moves(&client.get(&path_of(&game)).granted(), "moves").len(), 2);
}

#[test]
fn a_request_stays_stale_when_its_position_comes_back() {
    let (site, first) = (TestServer::new(), Some("32-28"));
    let (mut client, game) = site.casual();
    let moved = client.act(&game, "move", first).granted();
    let back = client.act(&moved, "take-back", None).granted();
    assert_eq!(back["moves"], json!([]));
    client.act(&game, "move", first).refused(409, "stale");
    client.act(&back, "take-back", None).refused(409, "nothing-to-take-back");
}

#[test]
fn nobody_sees_or_moves_in_anothers_game() {
    let site = TestServer::new();
    let (mut owner, game) = site.casual();
    for mut other in [site.casual().0, site.client()] {
        other.get(&path_of(&game)).refused(404, "no-such-game");
        other.get(&format!("{}/pdn", path_of(&game))).refused(404, "no-such-game");
        for (action, mv) in [("move", Some("32-28")), ("resign", None), ("take-back", None), ("hint", None)] {
            other.act(&game, action, mv).refused(404, "no-such-game");
        }
    }
    assert_eq!(owner.get(&path_of(&game)).granted(), game);
}

#[test]
fn bad_requests_name_their_cause_and_change_nothing() {
    let site = TestServer::new();
    let (mut client, game) = site.casual();
    assert!(client.act(&game, "move", Some("32-23")).refused(400, "bad-move").contains("32-23 is illegal"));
    for (body, code, cause) in [
        (json!({ "level": "grandmaster" }), "bad-request", "easy, medium or hard"),
        (json!({ "level": "easy", "side": "red" }), "bad-request", "white or black"),
        (json!({ "level": "easy", "points": 180 }), "bad-request", "unknown field `points`"),
        (json!({ "level": "easy", "fen": "W:W51:B1" }), "bad-position", "square 51"),
        (json!({ "level": "easy", "moves": ["32-28", "28-23"] }), "bad-position", "ply 2"),
    ] {
        assert!(client.post("games", &body).refused(400, code).contains(cause), "{body}");
    }
    let form = ureq::http::Request::post(format!("{}api/games", site.url)).header("content-type", "text/plain");
    assert!(client.send(form, r#"{"level":"easy"}"#).refused(400, "bad-request").contains("application/json"));
    client.get("ranking/yesterday").refused(400, "bad-request");
    client.get("games").refused(405, "wrong-method");
    client.get("nothing").refused(404, "not-found");
    assert_eq!(client.get("me").granted()["game"], game);
}

#[test]
fn a_finished_game_takes_no_move() {
    let site = TestServer::new();
    let (mut client, game) = site.casual();
    let over = play_on(&mut client, game, 120);
    assert!(over["ending"]["points"].is_u64());
    for (action, mv) in [("move", Some("32-28")), ("resign", None), ("hint", None)] {
        client.act(&over, action, mv).refused(409, "game-over");
    }
}

#[test]
fn the_list_of_games_goes_back_page_by_page() {
    let site = TestServer::new();
    let (mut client, oldest) = site.daily("Ada");
    for _ in 0..50 {
        client.post("games", &json!({ "level": "easy" })).granted();
    }
    let first = client.get("me/games").granted();
    let second = client.get(&format!("me/games?before={}", first["games"][49]["id"].as_str().unwrap())).granted();
    assert_eq!(
        (&first["more"], &second["more"], &second["games"][0]["id"]),
        (&json!(true), &json!(false), &oldest["id"])
    );
    assert_eq!(client.get("me/games?daily=true").granted(), second);
    assert_eq!(site.client().get("me/games").granted()["games"], json!([]));
}
