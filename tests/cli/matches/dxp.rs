use super::support::{MatchDir, column, mock, random_mocks, score};

fn listening(rest: &str) -> String {
    mock(&format!("protocol=dxp mode=dxp-listen port={{port}} {rest}"))
}

#[test]
fn either_end_of_a_connection_plays_the_games_that_hub_does() {
    let dir = MatchDir::new();
    let engines = [listening("name=A salt=1"), mock("listen=0 mode=dxp-connect port={port} name=B salt=2")];
    dir.play(&random_mocks(), "--games 8 --pdn hub.pdn");
    dir.play(&engines, "--games 8 --concurrency 2 --pdn dxp.pdn");
    assert_eq!(dir.moves("dxp.pdn"), dir.moves("hub.pdn"));
    // The mocks end their game after each period.
    dir.play(&engines, "--games 8 --clock 7/60 --pdn periods.pdn");
    assert_eq!(dir.moves("periods.pdn"), dir.moves("hub.pdn"));
}

#[test]
fn a_continued_game_is_not_rounded_up_to_a_minute() {
    let dir = MatchDir::new();
    // The mock leaves every game after two moves, as an engine with draw rules of its own may.
    dir.play(&[listening("stay=2"), mock("")], "--games 1 --clock 60 --max-moves 3 --log log");
    let log = dir.read("log");
    let minutes: Vec<_> = log.lines().filter_map(|line| Some(&line.split_once("> R01")?.1[33..36])).collect();
    assert!(matches!(minutes[..], ["001", later] if later.starts_with(".9")), "{minutes:?}");
}

#[test]
fn damier_plays_over_dxp() {
    let engine =
        format!("protocol=dxp \"{}\" dxp --listen 127.0.0.1:{{port}} --move-time 0.001", env!("CARGO_BIN_EXE_damier"));
    let report = MatchDir::new().play(&[engine, mock("")], "--games 2 --clock 600+1 --max-moves 5");
    assert_eq!(column(&report, "ending"), ["move-limit"; 2]);
}

#[test]
fn faults_and_claims_end_the_game() {
    for (settings, ending, result) in [
        ("fault=crash", "crash", [0, 0, 2]),
        ("fault=illegal", "illegal-move", [0, 0, 2]),
        ("fault=resign", "resignation", [0, 0, 2]),
        ("fault=claim", "false-claim", [0, 0, 2]),
        ("fault=claim trust-claims=true", "claim", [0, 2, 0]),
    ] {
        let report = MatchDir::new().play(&[listening(&format!("{settings} at=3")), mock("")], "--games 2");
        assert_eq!(score(&report), result, "{settings}");
        assert_eq!(column(&report, "ending"), [ending; 2]);
    }
}

#[test]
fn what_dxp_cannot_do_is_refused() {
    let dir = MatchDir::new();
    dir.run(&[listening(""), mock("")], "--nodes 100").refused_with("neither nodes nor depth");
    dir.run(&[listening("param.book=false"), mock("")], "").refused_with("DXP has no parameters");
    dir.run(&[listening(""), mock("")], "--clock 60+1")
        .refused_with("refused the game; few DXP engines take an increment");
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let fixed = listening(&format!("connect={}", taken.local_addr().unwrap()));
    dir.run(&[fixed.clone(), mock("")], "--concurrency 2").refused_with("one game at a time");
    dir.run(&[fixed, mock("")], "").refused_with(&format!("cannot start: {}", taken.local_addr().unwrap()));
    assert_eq!(dir.files(), [""; 0]);
}

#[test]
fn damier_plays_a_variant_over_dxp() {
    let damier = env!("CARGO_BIN_EXE_damier");
    let engine = format!("protocol=dxp \"{damier}\" dxp --listen {{port}} --move-time 0.001 --variant frysk");
    let report = MatchDir::new().play(&[engine, mock("hidden-params=true")], "--games 2 --clock 600 --variant frysk");
    assert_eq!((&report["engines"][0]["faults"], score(&report)[2]), (&0.into(), 0));
}
