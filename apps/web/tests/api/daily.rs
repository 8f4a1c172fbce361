use damier_pdn::Reader;
use serde_json::json;

use crate::client::{hub_moves, path_of};
use crate::{Expect, TestServer, play_on};

fn daily_moves(day: &str) -> String {
    let site = TestServer::new();
    site.set_day(day);
    let (mut client, game) = site.daily("Ada");
    hub_moves(&play_on(&mut client, game, 15), "moves").join(" ")
}

#[test]
fn two_servers_play_a_day_alike_and_another_day_differently() {
    assert_eq!(daily_moves("2030-05-01"), daily_moves("2030-05-01"));
    assert_ne!(daily_moves("2030-05-01"), daily_moves("2030-05-02"));
}

#[test]
fn a_stored_reply_stands_whatever_the_engine_would_play() {
    let site = TestServer::new();
    let reply = || {
        let (mut client, game) = site.daily("Ada");
        hub_moves(&client.act(&game, "move", Some("32-28")).granted(), "moves")[1].to_owned()
    };
    let other = if reply() == "16-21" { "20-25" } else { "16-21" };
    site.sql(&format!("UPDATE replies SET reply = '{other}'"));
    assert_eq!(reply(), other);
}

#[test]
fn the_first_attempt_counts_for_the_day_it_began() {
    let site = TestServer::new();
    let (mut client, first) = site.daily("Ada");
    let again = json!({ "nickname": "Ada" });
    assert_eq!(client.post("daily", &again).granted(), first, "an open attempt cannot be started afresh");
    client.act(&first, "hint", None).refused(403, "not-in-daily");
    client.act(&first, "take-back", None).refused(403, "not-in-daily");

    site.set_day("2030-05-02");
    client.act(&first, "resign", None).granted();
    assert_eq!(client.get("ranking/2030-05-01").granted()["own"]["place"], 1);
    let today = client.get("ranking").granted();
    assert_eq!((&today["players"], &today["earlier"]), (&json!(0), &json!("2030-05-01")));

    for ranked in [true, false, false] {
        let game = client.post("daily", &again).granted();
        assert_eq!(game["daily"]["ranked"], ranked);
        client.act(&game, "resign", None).granted();
    }
    assert_eq!(client.get("ranking").granted()["players"], 1);
}

#[test]
fn a_player_below_the_listed_rows_learns_their_place() {
    let site = TestServer::new();
    site.sql(
        "WITH RECURSIVE each(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM each WHERE n < 299)
         INSERT INTO scores (day, player, nickname, points) SELECT '2030-05-01', randomblob(16), n, n / 2 FROM each",
    );
    let (mut client, game) = site.daily("Ada");
    client.act(&game, "resign", None).granted();
    let ranking = client.get("ranking").granted();
    let places: Vec<_> = ranking["rows"].as_array().unwrap().iter().map(|row| row["place"].as_u64().unwrap()).collect();
    assert_eq!((places.len(), &places[..5]), (100, &[1, 1, 3, 3, 5][..]));
    assert_eq!(ranking["own"], json!({ "place": 299, "nickname": "Ada", "points": 0, "own": true }));
}

#[test]
fn a_nickname_stays_text_in_sql_and_in_pdn() {
    let (site, nickname) = (TestServer::new(), r#"Zoë "] {1-0} ');DROP--\"#);
    let (mut client, game) = site.daily(nickname);
    client.act(&game, "resign", None).granted();
    assert_eq!(client.get("ranking").granted()["rows"][0]["nickname"], nickname);
    let pdn = client.get(&format!("{}/pdn", path_of(&game))).granted();
    let record = Reader::new(pdn.as_str().unwrap().as_bytes()).next().unwrap().unwrap().record.unwrap();
    assert_eq!((record.tag("White"), record.tag("Date")), (Some(nickname), Some("2030.05.01")));
}

#[test]
fn no_game_starts_for_a_day_that_is_over() {
    let site = TestServer::new();
    let mut client = site.client();
    client.post("daily", &json!({ "nickname": "Ada", "day": "2030-04-30" })).refused(409, "new-day");
    client.post("daily", &json!({ "nickname": "Ada", "day": "2030-05-01" })).granted();
}

#[test]
fn the_engine_gives_no_help_with_an_open_ranked_game() {
    let site = TestServer::new();
    let (mut client, game) = site.daily("Ada");
    let game = play_on(&mut client, game, 1);
    let moves = json!({ "moves": hub_moves(&game, "moves") });
    for route in ["lines", "analysis", "review"] {
        client.post(route, &moves).refused(403, "ranked-game-open");
    }
    let copy = client.post("games", &json!({ "level": "easy", "moves": moves["moves"] })).granted();
    client.act(&copy, "hint", None).refused(403, "ranked-game-open");
    client.act(&game, "resign", None).granted();
    client.act(&copy, "hint", None).granted();
}

#[test]
fn a_move_added_to_an_open_ranked_game_gets_no_review_either() {
    let site = TestServer::new();
    let (mut client, game) = site.daily("Ada");
    let game = play_on(&mut client, game, 5);
    let moves = [&hub_moves(&game, "moves")[..], &hub_moves(&game, "legal")[..1]].concat();
    client.post("review", &json!({ "moves": moves })).refused(403, "ranked-game-open");
}
