use super::support::{Hall, column, mock, rivals, score};

fn listening(rest: &str) -> String {
    mock(&format!("protocol=dxp mode=dxp-listen port={{port}} {rest}"))
}

#[test]
fn either_end_of_a_connection_plays_the_games_that_hub_does() {
    let hall = Hall::new();
    let engines = [listening("name=A salt=1"), mock("listen=0 mode=dxp-connect port={port} name=B salt=2")];
    hall.play(&rivals(), "--games 8 --pdn hub.pdn");
    hall.play(&engines, "--games 8 --concurrency 2 --pdn dxp.pdn");
    assert_eq!(hall.moves("dxp.pdn"), hall.moves("hub.pdn"));
    // The mocks end their game after each period.
    hall.play(&engines, "--games 8 --clock 7/60 --pdn periods.pdn");
    assert_eq!(hall.moves("periods.pdn"), hall.moves("hub.pdn"));
}

#[test]
fn a_continued_game_is_not_rounded_up_to_a_minute() {
    let hall = Hall::new();
    // The mock leaves every game after two moves, as an engine with draw rules of its own may.
    hall.play(&[listening("stay=2"), mock("")], "--games 1 --clock 60 --max-moves 3 --log log");
    let log = hall.read("log");
    let minutes: Vec<_> = log.lines().filter_map(|line| Some(&line.split_once("> R01")?.1[33..36])).collect();
    assert!(matches!(minutes[..], ["001", later] if later.starts_with(".9")), "{minutes:?}");
}

#[test]
fn damier_plays_over_dxp() {
    let engine =
        format!("protocol=dxp \"{}\" dxp --listen 127.0.0.1:{{port}} --move-time 0.001", env!("CARGO_BIN_EXE_damier"));
    let report = Hall::new().play(&[engine, mock("")], "--games 2 --clock 600+1 --max-moves 5");
    assert_eq!(column(&report, "ending"), ["move-limit"; 2]);
}

#[test]
fn faults_and_claims_are_ruled_on() {
    for (settings, ending, result) in [
        ("fault=crash", "crash", [0, 0, 2]),
        ("fault=illegal", "illegal-move", [0, 0, 2]),
        ("fault=resign", "resignation", [0, 0, 2]),
        ("fault=claim", "false-claim", [0, 0, 2]),
        ("fault=claim trust-claims=true", "claim", [0, 2, 0]),
    ] {
        let report = Hall::new().play(&[listening(&format!("{settings} at=3")), mock("")], "--games 2");
        assert_eq!(score(&report), result, "{settings}");
        assert_eq!(column(&report, "ending"), [ending; 2]);
    }
}

#[test]
fn what_dxp_cannot_do_is_refused() {
    let hall = Hall::new();
    hall.run(&[listening(""), mock("")], "--nodes 100").refused_with("neither nodes nor depth");
    hall.run(&[listening("param.book=false"), mock("")], "").refused_with("DXP has no parameters");
    hall.run(&[listening(""), mock("")], "--clock 60+1")
        .refused_with("refused the game; few DXP engines take an increment");
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let fixed = listening(&format!("connect={}", taken.local_addr().unwrap()));
    hall.run(&[fixed.clone(), mock("")], "--concurrency 2").refused_with("one game at a time");
    hall.run(&[fixed, mock("")], "").refused_with(&format!("cannot start: {}", taken.local_addr().unwrap()));
    assert_eq!(hall.files(), [""; 0]);
}

#[test]
fn damier_plays_a_variant_over_dxp() {
    let damier = env!("CARGO_BIN_EXE_damier");
    let engine = format!("protocol=dxp \"{damier}\" dxp --listen {{port}} --move-time 0.001 --variant frysk");
    let report = Hall::new().play(&[engine, mock("hidden-params=true")], "--games 2 --clock 600 --variant frysk");
    assert_eq!((&report["engines"][0]["faults"], score(&report)[2]), (&0.into(), 0));
}
