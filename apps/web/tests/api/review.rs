use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::client::hub_moves;
use crate::{Expect, TestServer};

#[test]
fn a_paste_is_read_as_a_position_or_as_games() {
    let site = TestServer::new();
    let read = |body: Value| site.client().post("read", &body);
    for text in ["b:w32:b27,k1\r\n", "\u{feff}[FEN \"B:W32:BK1,27\"]", "[FEN \"B:W32:BK1,27\"]\n1... 27x38 *"] {
        assert_eq!(read(json!({ "text": text })).granted()["fen"], "B:W32:BK1,27", "{text}");
    }
    assert_eq!(hub_moves(&read(json!({ "text": "1. 32-28 19-23 2. 28x19" })).granted(), "moves")[2], "28x19x23");

    let text = "[White \"A\"]\n1. 32-23 *\n\n[White \"B\"]\n1. 31-26 *\n\n[White \"C\"]\n1. 35-30 *";
    let first_good = read(json!({ "text": text })).granted();
    assert_eq!((&first_good["game"], hub_moves(&first_good, "moves")), (&json!(2), vec!["31-26"]));
    assert_eq!(hub_moves(&read(json!({ "text": text, "game": 3 })).granted(), "moves"), ["35-30"]);
    for (body, cause) in [
        (json!({ "text": text, "game": 1 }), "line 2: move 1 of White: 32-23 is illegal"),
        (json!({ "text": text, "game": 0 }), "no game 0"),
        (json!({ "text": "W:W51:B1" }), "square 51"),
        (json!({ "text": "Dear Ada," }), "not PDN"),
        (json!({ "text": "" }), "no game"),
    ] {
        assert!(read(body).refused(400, "bad-position").contains(cause), "{cause}");
    }
}

#[test]
fn a_review_counts_down_and_ends_with_its_verdicts() {
    let site = TestServer::new();
    let stream = site.client().post("review", &json!({ "moves": ["32-28", "18-23"] })).granted();
    let lines: Vec<Value> = stream.as_str().unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (last, steps) = lines.split_last().unwrap();
    let left: Vec<_> = steps.iter().map(|step| step["left"].as_u64().unwrap()).collect();
    assert!(left.len() >= 2 && left.is_sorted_by(|earlier, later| earlier >= later), "{left:?}");
    assert_eq!(last["review"]["moves"][1]["played"]["pdn"], "18-23");
    assert_eq!(site.client().post("review", &json!({})).granted()["review"]["moves"], json!([]));
    let endless = json!({ "moves": vec!["32-28"; 601] });
    assert!(site.client().post("review", &endless).refused(400, "bad-position").contains("600 plies"));
}

#[test]
fn a_position_with_no_move_has_a_verdict_and_no_line() {
    let (site, lost) = (TestServer::new(), json!({ "fen": "W:W32:B27", "moves": ["32x21"] }));
    assert_eq!(
        site.client().post("position", &lost).granted(),
        json!({ "fen": "B:W21:B", "verdict": "white-wins", "legal": [] })
    );
    assert_eq!(site.client().post("lines", &lost).granted()["lines"], json!([]));
}

#[test]
fn an_analysis_deepens_and_gives_way_to_other_searches() {
    let site = TestServer::new();
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let request = agent.post(format!("{}api/analysis?lines=2", site.url)).content_type("application/json");
    let mut lines = BufReader::new(request.send("{}").unwrap().into_body().into_reader()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["analysis"].take();
    let first = next();
    let (mut client, game) = site.casual();
    client.act(&game, "hint", None).granted();
    let second = next();
    assert!(second["depth"].as_u64() > first["depth"].as_u64());
    assert_eq!(second["lines"].as_array().unwrap().len(), 2);
    client.post("analysis?lines=11", &json!({})).refused(400, "bad-request");
}

#[test]
fn every_route_follows_the_variant() {
    let (site, fen) = (TestServer::new(), "W:W28:B5,27");
    let mut client = site.client();
    let frisian = json!({ "variant": "frisian", "fen": fen });
    assert_eq!(hub_moves(&client.post("position", &frisian).granted(), "legal"), ["28x26x27"]);
    assert_eq!(client.post("lines", &frisian).granted()["lines"][0]["moves"][0]["pdn"], "28x26");
    assert_eq!(
        client.post("read", &json!({ "text": "[GameType \"98\"] 1. 32-28" })).granted()["tree"]["variant"],
        "losing"
    );

    let game = client.post("games", &json!({ "level": "easy", "variant": "frisian", "fen": fen })).granted();
    client.act(&game, "move", Some("28x26")).granted();
    let path = crate::client::path_of(&game);
    assert_eq!(client.get(&path).granted()["variant"], "frisian");
    assert!(client.get(&format!("{path}/pdn")).granted().as_str().unwrap().contains("[GameType \"40"));
    assert!(client.post("position", &json!({ "variant": "chess" })).refused(400, "bad-request").contains("frysk"));
}

#[test]
fn a_review_is_the_same_whatever_was_searched_before() {
    let (site, game) = (TestServer::new(), json!({ "moves": ["32-28", "18-23", "37-32"] }));
    // A slow review sends spaces as a heartbeat, so they are left out of the comparison.
    let review = || site.client().post("review", &game).granted().as_str().unwrap().replace(' ', "");
    assert_eq!(review(), review());
}
