use std::fs;
use std::net::TcpListener;

use damier_web::{Config, Server};
use serde_json::json;

use crate::client::hub_moves;
use crate::{Expect, Site, play_on};

#[test]
fn a_version_1_file_keeps_its_games_replies_and_scores() {
    let site = Site::unstarted();
    fs::write(site.database(), include_bytes!("../data/version-1.db")).unwrap();
    let site = site.started(|_| {});
    let mut client = site.client();
    client.cookie = format!("damier_player={:032}", 1);
    let me = client.get("me").granted();
    assert_eq!(me["daily"]["ending"]["reason"], "resigned");
    assert_eq!(
        client.get("ranking").granted()["own"],
        json!({ "place": 1, "nickname": "Zoë", "points": 0, "own": true })
    );
    assert_eq!(hub_moves(&play_on(&mut client, me["game"].clone(), 1), "moves")[..3], ["32-28", "19-23", "28x19x23"]);

    let (mut newcomer, game) = site.daily("Ada");
    assert_eq!(hub_moves(&newcomer.act(&game, "move", Some("32-28")).granted(), "moves"), ["32-28", "20-25"]);
}

#[test]
fn a_file_that_is_not_ours_to_read_is_refused_and_left_alone() {
    let assert_refused = |site: &Site, cause: &str| {
        let before = fs::read(site.database()).unwrap();
        let server = Server::new(TcpListener::bind("127.0.0.1:0").unwrap(), Config::new(site.database()));
        let message = server.err().unwrap().to_string();
        assert!(message.contains("games.db") && message.contains(cause), "{message}");
        assert_eq!(fs::read(site.database()).unwrap(), before);
    };
    let site = Site::unstarted();
    site.sql("CREATE TABLE recipes (name)");
    assert_refused(&site, "another program's database");
    fs::write(site.database(), include_bytes!("../data/version-1.db")).unwrap();
    site.sql("PRAGMA user_version = 99");
    assert_refused(&site, "version 99, from a later release");
    fs::write(site.database(), "1. 32-28 19-23 ".repeat(100)).unwrap();
    assert_refused(&site, "not a database");
}
