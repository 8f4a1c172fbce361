use std::collections::HashSet;

use damier_board::{Position, Variant};

use super::support::{MatchDir, mock, random_mocks};
use crate::common::Run;

#[test]
fn each_variant_is_played_and_judged_by_its_own_rules() {
    let dir = MatchDir::new();
    let engines = ["A param.skill=1", "B"].map(|rest| format!("damier hub param.tt-size=16 name={rest}"));
    for &variant in &Variant::ALL[1..] {
        let flags = format!("--variant {variant} --games 2 --nodes 200 --pdn {variant}.pdn");
        let run = Run::of(dir.command(&engines, &flags).env("PATH", "")).succeeded();
        assert_eq!(run.stderr, "");
        for record in dir.games(&format!("{variant}.pdn")) {
            let game = record.game();
            assert_eq!(game.variant(), variant);
            match game.ending() {
                Some(ending) => assert_eq!(record.outcome(), ending.verdict().into()),
                None => assert_eq!((record.tag("Termination"), game.moves().len()), (Some("move-limit"), 300)),
            }
        }
    }
}

#[test]
fn what_belongs_to_another_variant_is_refused_by_name() {
    let (dir, engines) = (MatchDir::new(), [mock("hidden-params=true"), mock("hidden-params=true salt=1")]);
    dir.run(&random_mocks(), "--variant breakthrough").refused_with("does not declare the variant bt");
    dir.run(&[mock("hidden-params=true param.variant=losing"), mock("")], "").refused_with("set to play losing");
    dir.run(&engines, "--variant losing --tables 3").refused_with("tables");
    dir.play(&engines, "--variant killer --games 2 --max-moves 2 --pdn games.pdn");
    dir.run(&engines, "--games 2 --max-moves 2 --pdn games.pdn --resume").refused_with("variant is killer, not normal");
    dir.run(&engines, "--variant losing --openings games.pdn").refused_with("this game is of killer, not losing");
    assert_eq!(dir.play(&[], "merge games.pdn")["variant"], "killer");
}

#[test]
fn the_draw_rules_reach_the_referee_and_the_engines() {
    let dir = MatchDir::new();
    let mut command = dir.command(
        &["damier hub param.tt-size=16".to_owned(), mock("sight=4")],
        "--draw-rules lidraughts --long-diagonal --openings ending.fen --games 1 --depth 1 --log log",
    );
    dir.write("ending.fen", "B:W16,26,K2:BK46");
    let stdout = Run::of(command.env("PATH", "")).succeeded().stdout;
    assert!(stdout.contains("5-moves 1"), "{stdout}");
    let log = dir.read("log");
    assert!(log.contains("engine1/1 > set-param name=draw-rules value=lidraughts"), "{log}");
    assert!(log.contains("engine1/1 > set-param name=long-diagonal value=true") && !log.contains("engine2/1 > set"));
}

#[test]
fn a_set_of_openings_is_seeded_distinct_and_playable() {
    let dir = MatchDir::new();
    let write = |flags: &str| dir.run(&[], &format!("openings --count 5 --nodes 300 {flags}")).succeeded().stdout;
    assert!(write("") == write("") && write("") != write("--seed 1"));
    for &variant in Variant::ALL {
        let list = write(&format!("--variant {variant} --min-lead 0 --max-lead 5"));
        let positions: HashSet<_> = list.lines().map(|fen| Position::from_fen(fen, variant).unwrap()).collect();
        assert_eq!(positions.len(), 5, "{variant}");
    }
    for fen in write("--min-lead 0.2 --max-lead 0.4").lines() {
        let mut engine = damier_engine::Config::default().sized_for(300).engine().unwrap();
        let game = damier_board::Game::new(fen.parse().unwrap());
        let lead = engine.search_silently(&game, &damier_engine::Limits::to_nodes(300)).score().hundredths().abs();
        assert!((20..=40).contains(&lead), "{fen}: {lead}");
    }
}
