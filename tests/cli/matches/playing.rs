use damier_board::Verdict;
use damier_pdn::GameResult;
use serde_json::json;

use super::support::{MatchDir, column, mock, random_mocks, score};

#[test]
fn the_shortest_command_ends_in_the_score_and_leaves_no_file() {
    let dir = MatchDir::new();
    let run = dir.run(&[mock("sight=2"), mock("")], "--games 4").succeeded();
    assert!(run.stdout.starts_with("Mock 2 vs Mock 2 #2, 0.1 s a move\n"), "{}", run.stdout);
    assert_eq!((run.last_line(), run.stderr.as_str()), ("+4 =0 -0 Elo +inf ± inf", ""));
    assert_eq!(dir.files(), [""; 0]);
}

#[test]
fn each_opening_is_played_with_both_colours_and_ends_by_the_rules() {
    let dir = MatchDir::new();
    let report = dir.play(&random_mocks(), "--games 41 --concurrency 3 --pdn games.pdn");
    let games = dir.games("games.pdn");
    assert_eq!(games.len(), 41);
    for pair in games.chunks_exact(2) {
        assert_eq!(pair[0].tag("FEN"), pair[1].tag("FEN"));
        assert_eq!([pair[0].tag("White"), pair[1].tag("White")], [Some("A"), Some("B")]);
    }
    let (mut tally, mut pairs, mut points) = ([0; 3], [0; 5], Vec::new());
    for (index, record) in games.iter().enumerate() {
        let mut game = record.game();
        assert!(game.verdict().is_over());
        let winner = game.verdict().winner();
        assert_eq!(record.outcome(), winner.map_or(GameResult::Draw, GameResult::Win));
        points.push(winner.map_or(1, |side| if side as usize == index % 2 { 2 } else { 0 }));
        tally[2 - points[index]] += 1;
        game.undo();
        assert_eq!(game.verdict(), Verdict::Ongoing);
    }
    points.chunks_exact(2).for_each(|pair| pairs[pair[0] + pair[1]] += 1);
    assert_eq!((score(&report), &report["score"]["pentanomial"]), (tally, &json!(pairs)));
}

#[test]
fn both_versions_of_hub_play_the_same_games_with_scores_for_white() {
    let dir = MatchDir::new();
    dir.write("start.fen", "B:W32,50:B1,2,3,4");
    for mode in ["hub1", "hub2"] {
        let engines = [mock(&format!("name=A mode={mode} param.book=false")), mock("name=B pong=never")];
        dir.play(&engines, &format!("--games 2 --clock 600+1 --openings start.fen --timeout 1.5 --pdn {mode}.pdn"));
        for ply in &dir.games(&format!("{mode}.pdn"))[0].main.plies[..2] {
            assert!(ply.comments().next().unwrap().starts_with("[%eval -2.00] [%depth 3] [%emt "));
        }
    }
    assert_eq!(dir.moves("hub1.pdn"), dir.moves("hub2.pdn"));
}

#[test]
fn parameters_limits_and_odds_reach_the_engines() {
    let dir = MatchDir::new();
    let engines = [mock("odds=0.5"), mock("mode=hub1 depth=7 param.book=true")];
    dir.play(&engines, "--games 1 --clock 40/600+2 --nodes 1000 --each param.book=false --log log");
    let log = dir.read("log");
    for line in [
        "engine1/1 > set-param name=book value=false",
        "engine1/1 > level nodes=500 moves=40 time=300 inc=1",
        "engine1/1 > level nodes=500 moves=39 time=",
        "engine2/1 > set book true",
        "engine2/1 > depth 7",
    ] {
        assert!(log.contains(line), "{line}");
    }
}

#[test]
fn a_round_robin_has_every_pairing_and_a_gauntlet_the_first_engine_s() {
    let (dir, engines) = (MatchDir::new(), [mock("name=A"), mock("name=B sight=2"), mock("name=C salt=1")]);
    let table = dir.run(&engines, "--games 2 --concurrency 2").succeeded().stdout;
    let leader = table.lines().find(|line| line.starts_with("1. ")).unwrap();
    assert_eq!(leader.split_whitespace().collect::<Vec<_>>().join(" "), "1. B +inf ± inf 8 4 0.0% · +2 =0 -0 +2 =0 -0");
    assert_eq!(column(&dir.play(&engines, "--games 2"), "white"), ["A", "B", "A", "C", "B", "C"]);
    assert_eq!(column(&dir.play(&engines, "--games 2 --gauntlet"), "white"), ["A", "B", "A", "C"]);
}

#[test]
fn an_sprt_stops_by_itself_at_the_same_pair_however_many_games_run_at_once() {
    let (dir, [strong, weak]) = (MatchDir::new(), [mock("sight=1"), mock("")]);
    let flags = "--sprt 0,150 --openings ballots";
    let alone = dir.play(&[strong.clone(), weak.clone()], flags);
    assert_eq!((&alone["sprt"]["accepted"], &alone["finished"]), (&json!("H1"), &json!(true)));
    assert_eq!(dir.play(&[strong.clone(), weak.clone()], &format!("{flags} --concurrency 4"))["sprt"], alone["sprt"]);
    assert_eq!(dir.play(&[weak, strong], "--sprt -20,100 --sprt-model normalised")["sprt"]["accepted"], "H0");
}

#[test]
fn games_are_adjudicated_by_score_and_length() {
    let dir = MatchDir::new();
    dir.write("ahead.fen", "W:W41-50:B1-5");
    let first_game = |flags: &str| {
        let game = &dir.play(&random_mocks(), &format!("--games 1 {flags}"))["games"][0];
        format!("{} {} {}", game["result"], game["ending"], game["plies"]).replace('"', "")
    };
    assert_eq!(first_game("--openings ahead.fen --resign-score 5 --resign-moves 2"), "2-0 win-by-score 4");
    assert_eq!(
        first_game("--openings ahead.fen --resign-score 5.01 --resign-moves 1 --max-moves 2"),
        "1-1 move-limit 4"
    );
    assert_eq!(first_game("--openings start --draw-score 0 --draw-moves 1 --draw-after 1"), "1-1 draw-by-score 2");
}

#[test]
fn tables_adjudicate_for_the_right_side() {
    let dir = MatchDir::new();
    dir.write("endings.fen", "B:WK46,K47,K48:B6\nW:W45:BK1,K2,K3\nW:WK48:BK2");
    let report = dir.play(&random_mocks(), "--games 5 --openings endings.fen --tables 4");
    assert_eq!(column(&report, "result")[..4], ["2-0", "2-0", "0-2", "0-2"]);
    assert_eq!(report["endings"], json!({ "tables": 5 }));
    dir.run(&random_mocks(), "--tables 5").refused_with("no tables of 5 pieces");
}

#[test]
fn names_stay_text_in_every_report() {
    let (dir, name) = (MatchDir::new(), "<script>\"É\" & ]{");
    let engines = [mock(&format!("name='{name}' fault=crash at=9")), mock("")];
    let report = dir.play(&engines, "--games 4 --sprt 0,5 --html report.html --pdn games.pdn");
    assert_eq!(report["engines"][0]["name"], name);
    assert_eq!(dir.games("games.pdn")[0].tag("White"), Some(name));
    let page = dir.read("report.html");
    assert!(page.contains("&lt;script&gt;&quot;É&quot; &amp; ]{") && page.contains("&lt;cheese&gt;"));
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(["<script", "<cheese", "http", "NaN"].iter().all(|text| !page.contains(text)));
}

#[test]
fn damier_plays_itself() {
    let engine = "damier hub param.tt-size=16 param.book=false".to_owned();
    let dir = MatchDir::new();
    let mut command = dir.command(&[engine.clone(), engine], "--games 2 --nodes 300");
    let run = crate::common::Run::of(command.env("PATH", "")).succeeded();
    assert!(run.last_line().contains(" Elo +0.00 ") && run.stderr.is_empty(), "{}{}", run.stdout, run.stderr);
}
