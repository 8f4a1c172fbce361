//! `damier selfplay`, `train`, `train loop` and `tune`.

use std::path::{Path, PathBuf};

use damier_board::Position;
use damier_engine::bench;
use damier_engine::network::inputs::FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES;
use damier_engine::network::{Body, Evaluator, Network};
use damier_system::cpu::Portable;
use damier_system::sealed::Format;
use damier_trainer::data::Reader;

use crate::common::{Run, damier};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn run_in(dir: &Path, command: &str) -> Run {
    Run::of(damier().current_dir(dir).args(command.split(' ')))
}

#[test]
fn games_become_a_network_that_plays() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command| run_in(dir.path(), command).succeeded();
    assert!(run("selfplay --out a.games --games 60 --nodes 20").last_line().starts_with("60 games, "));
    assert_eq!(run("selfplay --out a.games --games 60 --nodes 20").last_line(), "0 games, 0 decided, 0 positions");
    let trained = run("train a.games --out a.net --width 128 --epochs 2");
    assert!(trained.stdout.contains("epoch 2: loss ") && trained.last_line().starts_with("wrote a.net from "));
    assert!(std::fs::read_to_string(dir.path().join("a.net.loss.svg")).unwrap().contains("<polyline"));
    assert!(run("selfplay --out b.games --games 2 --nodes 20 --network a.net").last_line().starts_with("2 games, "));
}

#[test]
fn the_loop_learns_from_nothing_and_resumes() {
    let dir = tempfile::tempdir().unwrap();
    // With more threads the games reach their file in another order each time.
    let command = "train loop --dir run --games 1000 --nodes 20 --width 128 --epochs 10 --test-pairs 40 --test-nodes 100 \
                  --threads 1";
    let first = run_in(dir.path(), &format!("{command} --generations 1")).succeeded();
    assert!(first.stdout.starts_with("generation 1: ") && first.stdout.contains(", promoted"), "{}", first.stdout);
    let read = |name: &str| std::fs::read(dir.path().join("run").join(name)).unwrap();
    assert_eq!(read("best.net"), read("generation-001.net"));
    let second = run_in(dir.path(), &format!("{command} --generations 2")).succeeded();
    assert!(second.stdout.starts_with("generation 2: "), "{}", second.stdout);
}

#[test]
fn each_round_is_played_by_a_network_that_has_learned_from_the_one_before() {
    let dir = tempfile::tempdir().unwrap();
    let command = "train loop --dir . --games 300 --round-games 100 --nodes 20 --width 128 --epochs 1 --test-pairs 1 \
                  --test-nodes 50 --threads 1 --generations 1";
    let whole = run_in(dir.path(), command).succeeded().stdout;
    let path = |name: &str| dir.path().join(format!("generation-{name}"));
    let mut positions = 0;
    let players = [("001", "000"), ("001-02", "001-02"), ("001-03", "001-03")].map(|(round, player)| {
        let player = Network::load(&path(&format!("{player}.net"))).unwrap().checksum().crc;
        let batches: Vec<_> = Reader::open(&path(&format!("{round}.games"))).unwrap().map(Result::unwrap).collect();
        assert!(batches.iter().all(|batch| batch.provenance.unwrap().network == player), "{round}");
        let games: Vec<_> = batches.iter().flat_map(|batch| &batch.games).collect();
        assert_eq!(games.len(), 100);
        positions += games.iter().map(|game| game.sample_count()).sum::<usize>();
        player
    });
    assert!(players[0] != players[1] && players[1] != players[2]);
    assert!(whole.starts_with(&format!("generation 1: {positions} positions")), "{whole}");

    // As if it had been killed in the second round.
    let challenger = std::fs::read(path("001.net")).unwrap();
    for name in ["001-02.games", "001-03.games", "001-03.net", "001.slow", "001.net"] {
        std::fs::remove_file(path(name)).unwrap();
    }
    std::fs::remove_file(dir.path().join("loop.state")).unwrap();
    assert_eq!(run_in(dir.path(), command).succeeded().stdout, whole);
    assert_eq!(std::fs::read(path("001.net")).unwrap(), challenger);
}

#[test]
fn only_a_deep_network_gets_new_heads_and_the_same_with_any_number_of_threads() {
    let dir = tempfile::tempdir().unwrap();
    let before = Network::built_in();
    before.save(&dir.path().join("a.net")).unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let command = format!("train heads a.net --out b.net --games 2 --threads {threads}");
        assert_eq!(run_in(dir.path(), &command).succeeded().last_line(), "wrote b.net");
        Network::load(&dir.path().join("b.net")).unwrap().weights().clone()
    });
    assert!(one == two && one.body == before.weights().body && one.head == before.weights().head);
    assert!(one.uncertainty.is_some() && one.uncertainty != before.weights().uncertainty);
    std::fs::copy(stored("format-1.net"), dir.path().join("flat.net")).unwrap();
    run_in(dir.path(), "train heads flat.net --out c.net").refused_with("flat.net is flat");
}

#[test]
fn slow_endings_teach_the_worth_of_kings_and_leave_other_scores_alone() {
    let (dir, mut weights) = (tempfile::tempdir().unwrap(), Network::built_in().weights().clone());
    weights.head.output_weights[FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES * weights.body.units()..].fill(0);
    weights.head.direct[FIRST_BUCKET_WITH_KINGS_ON_BOTH_SIDES..].fill([0; 3]);
    let before = Network::new(weights).unwrap();
    before.save(&dir.path().join("a.net")).unwrap();
    let command = "train endings a.net --out b.net --games 300 --nodes 200";
    assert_eq!(run_in(dir.path(), command).succeeded().last_line(), "wrote b.net");
    let after = Network::load(&dir.path().join("b.net")).unwrap();
    let score = |network, position: &Position| Evaluator::new(network).evaluate(Portable, position).hundredths();
    let [ahead, behind] = ["W", "B"].map(|turn| format!("{turn}:WK9,K11,K24,K26,K49:BK5,K10").parse().unwrap());
    assert_eq!([score(&before, &ahead), score(&before, &behind)], [0, 0]);
    assert!(score(&after, &ahead) > 0 && score(&after, &behind) < 0);
    let one_sided = "B:W6,9,36,43,49:BK2,K15,20,K37,42".parse().unwrap();
    for position in bench::positions().filter(|position| position.kings().is_empty()).chain([one_sided]) {
        assert_eq!(score(&after, &position), score(&before, &position), "{position}");
    }
    std::fs::copy(stored("format-1.net"), dir.path().join("flat.net")).unwrap();
    run_in(dir.path(), "train endings flat.net --out c.net").refused_with("flat.net is flat");
}

#[test]
fn tuning_moves_the_chosen_constants_and_resumes() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::copy(stored("format-1.net"), dir.path().join("n")).unwrap();
    let tune = |pairs| {
        let command = format!(
            "tune --state s --network n --nodes 200 --only reduction_base --rate 1 --threads 1 --pairs {pairs}"
        );
        run_in(dir.path(), &command).succeeded().stdout
    };
    let runs = [tune(5), tune(5), tune(10), tune(15)];
    assert_eq!(runs[0], runs[1]);
    assert!(runs[3].starts_with("reduction_base = ") && runs[3].ends_with(")\n15 pairs\n"), "{}", runs[3]);
    assert!(runs.iter().any(|run| run.lines().next() != runs[0].lines().next()), "{runs:?}");
}

#[test]
fn a_network_gains_stages_or_depth_and_keeps_them() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command| run_in(dir.path(), command).succeeded();
    run("selfplay --out games --games 60 --nodes 20");
    run("train games --out plain --width 128 --epochs 1");
    run("train games --out staged --width 128 --epochs 1 --from plain --staged");
    run("train games --out later --width 128 --epochs 1 --from staged");
    run("train games --out deep --epochs 1 --from later --deep");
    run("train games --out wider --width 256 --epochs 1 --from deep");
    let shape = |name| match &Network::load(&dir.path().join(name)).unwrap().weights().body {
        Body::Flat(flat) => (if flat.staged { "staged" } else { "flat" }, flat.width),
        Body::Deep(deep) => ("deep", deep.width),
    };
    let shapes = [("flat", 128), ("staged", 128), ("staged", 128), ("deep", 128), ("deep", 256)];
    assert_eq!(["plain", "staged", "later", "deep", "wider"].map(shape), shapes);
    run_in(dir.path(), "train games --out n --from wider --width 128").refused_with("cannot be narrowed");
    run_in(dir.path(), "train games --out n --deep --width 640").refused_with("at most 512");
}

#[test]
fn a_loop_and_a_tuning_of_format_1_go_on_where_they_stood() {
    let dir = tempfile::tempdir().unwrap();
    let files = [("format-1.loop", "loop.state"), ("format-1.net", "generation-001.net"), ("format-1.tuning", "spsa")];
    for (name, copy) in files {
        std::fs::copy(stored(name), dir.path().join(copy)).unwrap();
    }
    assert!(!run_in(dir.path(), "train loop --dir . --generations 1").succeeded().stdout.contains("generation 1"));
    assert_eq!(std::fs::read(dir.path().join("best.net")).unwrap(), std::fs::read(stored("format-1.net")).unwrap());
    let tuned = run_in(dir.path(), "tune --state spsa --only reduction_base --pairs 10").succeeded().stdout;
    assert!(tuned.starts_with("reduction_base = 14.6 ") && tuned.ends_with("10 pairs\n"), "{tuned}");
}

#[test]
fn a_constant_has_its_old_name_only_in_a_stored_tuning_state() {
    let dir = tempfile::tempdir().unwrap();
    let format = Format { name: "tuning state", magic: *b"DMR-SPSA", version: 1 };
    std::fs::write(dir.path().join("s"), format.seal(br#"{"pairs":3,"values":{"standing_margin":17.5}}"#)).unwrap();
    let tuned = run_in(dir.path(), "tune --state s --only futility_margin --pairs 3").succeeded().stdout;
    assert!(tuned.starts_with("futility_margin = 17.5 "), "{tuned}");
    run_in(dir.path(), "tune --state s --only standing_margin").refused_with("no constant named standing_margin");
}

#[test]
fn bad_input_names_its_cause() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("notes"), "1. 32-28").unwrap();
    std::fs::write(dir.path().join("empty"), "").unwrap();
    for (command, cause) in [
        ("train missing --out n", "missing: "),
        ("train notes --out n", "notes: at byte 0: not a damier training data file"),
        ("train empty --out n", "0 positions"),
        ("train empty --out n --width 200", "multiple of 128"),
        ("selfplay --out notes", "not a damier training data file"),
        ("selfplay --out g --network notes", "notes: not a damier network file"),
        ("selfplay --out g --tables nowhere", "cannot read the directory nowhere"),
        ("tune --state s --only speed", "no constant named speed"),
        ("tune --state notes", "notes: not a damier tuning state file"),
    ] {
        run_in(dir.path(), command).refused_with(cause);
    }
    assert_eq!(std::fs::read_to_string(dir.path().join("notes")).unwrap(), "1. 32-28");
    assert_eq!(run_in(dir.path(), "selfplay --out g --shard 3/2").status, Some(2));
}

#[test]
fn a_checkpoint_of_format_1_goes_on_after_its_first_epoch() {
    let dir = tempfile::tempdir().unwrap();
    for (name, copy) in [("format-1.games", "games"), ("format-1.checkpoint", "n.checkpoint")] {
        std::fs::copy(stored(name), dir.path().join(copy)).unwrap();
    }
    let resumed = run_in(dir.path(), "train games --out n --width 128 --epochs 3").succeeded();
    assert!(resumed.stdout.starts_with("epoch 2: "), "{}", resumed.stdout);
}

/// The stored file has two games, played with the network of format 1.
#[test]
fn a_self_play_file_of_format_2_recognises_its_network_and_goes_on() {
    let dir = tempfile::tempdir().unwrap();
    for (name, copy) in [("format-2.games", "games"), ("format-1.net", "net")] {
        std::fs::copy(stored(name), dir.path().join(copy)).unwrap();
    }
    let run =
        |games: u64| run_in(dir.path(), &format!("selfplay --out games --network net --nodes 20 --games {games}"));
    assert!(run(2).succeeded().last_line().starts_with("0 games"));
    let more = run(3).succeeded();
    assert!(more.last_line().starts_with("1 games") && more.stderr.is_empty(), "{}", more.stderr);
}

#[test]
fn self_play_names_how_its_file_differs() {
    let dir = tempfile::tempdir().unwrap();
    run_in(dir.path(), "selfplay --out g --games 4 --nodes 20").succeeded();
    run_in(dir.path(), "selfplay --out g --games 4 --nodes 30").refused_with("played with --nodes 20, not 30");
    let more = run_in(dir.path(), "selfplay --out g --games 6 --nodes 30").succeeded();
    assert!(more.last_line().starts_with("2 games") && more.stderr.contains("--nodes 20, not 30"), "{}", more.stderr);
    run_in(dir.path(), "selfplay --out g --games 4 --nodes 30 --seed 2").succeeded();
}

#[test]
fn each_variant_learns_and_what_it_stores_is_refused_by_another() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command: &str| run_in(dir.path(), command);
    let small = "--generations 1 --games 20 --nodes 20 --width 128 --epochs 1 --test-pairs 2 --test-nodes 50";
    for variant in ["killer", "breakthrough", "losing", "frisian"] {
        run(&format!("train loop --variant {variant} --dir {variant} {small}")).succeeded();
        assert_eq!(Network::load(&dir.path().join(variant).join("best.net")).unwrap().variant().name(), variant);
    }
    run("train losing/generation-001.games --out n --width 128 --epochs 1").succeeded();
    run("tune --state s --variant losing --nodes 50 --pairs 1").succeeded();
    run("book build --book b --variant losing --positions 2 --nodes 50").succeeded();
    assert!(run("book show --book b --variant losing").succeeded().stdout.contains("9 moves"));
    for command in [
        "selfplay --out g --network n",
        "selfplay --out losing/generation-001.games",
        "train losing/generation-001.games --variant normal --out m",
        "train loop --dir losing",
        "tune --state s",
        "book show --book b",
        "book build --book b",
    ] {
        run(command).refused_with("losing draughts, not normal");
    }
    run("train killer/generation-001.games losing/generation-001.games --out m")
        .refused_with("losing draughts, not killer");
}
