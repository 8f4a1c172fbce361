use serde_json::{Value, json};

use crate::{Expect, TestServer};

fn task(fen: &str, solution: &[&str]) -> Value {
    json!({ "variant": "normal", "fen": fen, "solution": solution, "sequel": [], "goal": "win", "grade": null })
}

#[test]
fn a_failed_exercise_comes_back_at_growing_intervals() {
    let (site, task) = (TestServer::new(), task("W:W32:B27", &["32x21x27"]));
    let mut client = site.client();
    client.post("exercises/attempt", &json!({ "task": task, "solved": false })).granted();
    let mut returns = Vec::new();
    for day in 1..=31 {
        site.set_day(&format!("2030-05-{day:02}"));
        if client.get("exercises/next").granted()["exercise"]["task"] == task {
            returns.push(day);
        }
        client.post("exercises/attempt", &json!({ "task": task, "solved": true })).granted();
    }
    assert_eq!(returns, [1, 2, 6, 20]);
}

#[test]
fn a_second_way_to_win_is_told_from_a_wrong_move() {
    let (site, task) = (TestServer::new(), task("W:W28,32,37,50:B19,29", &["28-23", "19x28", "32x34"]));
    let judge =
        |task: &Value, mv| site.client().post("exercises/judge", &json!({ "task": task, "ply": 0, "move": mv }));
    judge(&task, "28-17").refused(400, "bad-position");
    let task = self::task("W:W46,47:B36", &["46-41"]);
    let wrong = judge(&task, "47-41").granted();
    assert_eq!((&wrong["as_good"], &wrong["reply"]["pdn"]), (&json!(false), &json!("36x47")));
    assert_eq!(judge(&self::task("W:WK46:B28", &["46x23"]), "46x5").granted()["as_good"], true);
}

#[test]
fn giving_a_piece_away_is_wrong_even_in_a_lost_game() {
    let (site, task) = (TestServer::new(), task("W:W32,45,46,47,48,49,50:B1-15,21", &["50-44"]));
    let judge = |mv| site.client().post("exercises/judge", &json!({ "task": task, "ply": 0, "move": mv })).granted();
    let judged = judge("32-27");
    assert_eq!((&judged["as_good"], &judged["reply"]["pdn"]), (&json!(false), &json!("21x32")));
    assert_eq!(judge("49-44")["as_good"], true);
}
