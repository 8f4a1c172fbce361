//! Self-play data and training.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damier_board::{Position, Side, Variant};
use damier_engine::Score;
use damier_engine::endgame::Tablebases;
use damier_engine::network::{Network, Weights};
use damier_trainer::TrainerError;
use damier_trainer::data::{Appender, Batch, GameRecord, Labelling, Ply, Reader};
use damier_trainer::duel::EngineSetup;
use damier_trainer::selfplay::{self, SelfPlayConfig};
use damier_trainer::train::{self, CalibrationSamples, Dataset, Loss, Progress, TrainConfig};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/format-1.games");

fn play(path: &Path, games: u64, shard: &str) -> selfplay::Progress {
    let network = Arc::new(Network::from_bytes(include_bytes!("../../../tests/data/format-1.net")).unwrap());
    let setup = EngineSetup { network, tables: Arc::new(Tablebases::built_in()) };
    let config = SelfPlayConfig { games, seed: 7, nodes: 20, branches: 2, shard: shard.parse().unwrap(), setup };
    selfplay::run(&config, path, &AtomicBool::new(false), &|_| {}).unwrap().progress
}

fn batches(path: &Path) -> Vec<Batch> {
    let mut batches: Vec<_> = Reader::open(path).unwrap().map(Result::unwrap).collect();
    batches.sort_by_key(|batch| batch.first_game);
    batches
}

#[test]
fn shards_joined_and_a_killed_run_resumed_equal_one_whole_run() {
    let dir = tempfile::tempdir().unwrap();
    let file = |name: &str| dir.path().join(name);
    assert_eq!(play(&file("whole"), 120, "1/1").games, 120);
    assert_eq!([play(&file("a"), 120, "1/2").games, play(&file("b"), 120, "2/2").games], [70, 50]);
    fs::write(file("joined"), [fs::read(file("a")).unwrap(), fs::read(file("b")).unwrap()].concat()).unwrap();
    assert_eq!(batches(&file("joined")), batches(&file("whole")));

    let joined = fs::read(file("joined")).unwrap();
    fs::write(file("cut"), &joined[..joined.len() - 100]).unwrap();
    assert_eq!(batches(&file("cut")).len(), 2);
    assert_eq!(play(&file("cut"), 120, "1/1").games, 50);
    assert_eq!(batches(&file("cut")), batches(&file("whole")));
}

#[test]
fn asking_for_more_games_completes_a_short_last_batch() {
    let dir = tempfile::tempdir().unwrap();
    let (grown, whole) = (dir.path().join("grown"), dir.path().join("whole"));
    assert_eq!([play(&grown, 10, "1/1").games, play(&grown, 60, "1/1").games], [10, 50]);
    play(&whole, 60, "1/1");
    let games = |path: &Path| batches(path).into_iter().flat_map(|batch| batch.games).collect::<Vec<_>>();
    assert_eq!(games(&grown), games(&whole));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_as_it_is() {
    let dir = tempfile::tempdir().unwrap();
    let (path, twice) = (dir.path().join("games"), fs::read(FORMAT_1).unwrap().repeat(2));
    let flipped = |at: usize| [&twice[..at], &[twice[at] ^ 1], &twice[at + 1..]].concat();
    for (bytes, cause) in [(flipped(300), "damaged"), (flipped(18), "damaged"), (b"notes".to_vec(), "not a damier")] {
        fs::write(&path, &bytes).unwrap();
        let message = Appender::open(&path, Variant::Normal, drop).err().unwrap().to_string();
        assert!(message.contains("games: at byte 0") && message.contains(cause), "{message}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_file_has_one_writer_at_a_time() {
    let dir = tempfile::tempdir().unwrap();
    let _first = Appender::open(&dir.path().join("games"), Variant::Normal, drop).unwrap();
    assert!(
        Appender::open(&dir.path().join("games"), Variant::Normal, drop)
            .err()
            .unwrap()
            .to_string()
            .contains("another process")
    );
}

#[test]
fn a_file_of_format_1_keeps_its_meaning() {
    let games: Vec<_> = batches(Path::new(FORMAT_1)).into_iter().flat_map(|batch| batch.games).collect();
    let plies = || games.iter().flat_map(|game| &game.plies);
    let scores: i32 = plies().filter_map(|ply| ply.score).map(|score| score.hundredths().abs()).sum();
    assert_eq!((games.len(), plies().count(), scores), (6, 417, 99_969));
}

#[test]
fn a_label_looks_ahead_but_not_past_a_random_move() {
    let mut position = Position::START;
    let plies = [("32-28", 0, false), ("16-21", -50, true), ("31-26", 0, false)].map(|(text, score, at_random)| {
        let mv = position.parse_move(text).unwrap();
        position = position.play_unchecked(mv);
        Ply { mv, score: Some(Score::new(score)), at_random }
    });
    let game = GameRecord { start: Position::START, plies: plies.to_vec(), white_points: 0, branches: Vec::new() };
    let mut samples = Vec::new();
    game.label(Labelling { lookahead: 0.5, result_weight: 0.0 }, 50, &mut samples);
    let labels: Vec<_> = samples.iter().map(|sample| (sample.turn, (1000.0 * sample.target).round() as i32)).collect();
    assert_eq!(labels, [(Side::White, 250), (Side::Black, 269), (Side::White, 616)]);
}

#[test]
fn flat_training_lowers_the_loss_and_resumes_to_the_same_network() {
    train_and_resume(false);
}

#[test]
fn deep_training_lowers_the_loss_and_resumes_to_the_same_network() {
    train_and_resume(true);
}

fn train_and_resume(deep: bool) {
    let dir = tempfile::tempdir().unwrap();
    let file = |name: &str| dir.path().join(name);
    play(&file("games"), 300, "1/1");
    let data = Dataset::open(&[file("games")], Labelling::default(), None).unwrap();
    let from = Arc::new(Network::new(Weights::material()).unwrap());
    let config = TrainConfig {
        width: 128,
        staged: false,
        deep,
        epochs: 6,
        learning_rate: 0.004,
        seed: 1,
        from,
        slow_games: CalibrationSamples::default(),
    };
    let fit = |config: &TrainConfig, out: &str, stop_after: u32| {
        let (stop, losses) = (AtomicBool::new(false), std::cell::RefCell::new(Vec::<Loss>::new()));
        let outcome = train::run(config, &data, &file(out), &stop, &|progress| {
            if let Progress::Epoch { number, loss } = progress {
                losses.borrow_mut().push(loss);
                stop.store(number == stop_after, Relaxed);
            }
        });
        outcome.map(|()| losses.into_inner())
    };
    let losses = fit(&config, "whole.net", 0).unwrap();
    assert!(losses[5].training < 0.9 * losses[0].training, "{losses:?}");

    assert!(matches!(fit(&config, "resumed.net", 2), Err(TrainerError::Interrupted)));
    assert!(!file("resumed.net").exists());
    let other = fit(&TrainConfig { seed: 2, ..config.clone() }, "resumed.net", 0).unwrap_err();
    assert!(other.to_string().contains("other data or settings"));
    assert_eq!(fit(&config, "resumed.net", 0).unwrap(), losses[2..]);
    assert_eq!(fs::read(file("resumed.net")).unwrap(), fs::read(file("whole.net")).unwrap());
}

#[test]
fn games_do_not_repeat_each_other() {
    let dir = tempfile::tempdir().unwrap();
    play(&dir.path().join("games"), 1000, "1/1");
    let games = batches(&dir.path().join("games")).into_iter().flat_map(|batch| batch.games);
    let long = games.filter(|game| game.start.occupied().count() > 30 && game.plies.len() > 20);
    let middles: Vec<_> =
        long.map(|game| game.plies[..20].iter().fold(game.start, |at, ply| at.play_unchecked(ply.mv))).collect();
    assert!(middles.len() > 400);
    assert_eq!(middles.iter().collect::<std::collections::HashSet<_>>().len(), middles.len());
}

#[test]
fn a_branch_is_labelled_by_its_own_scores_and_not_by_a_result() {
    let dir = tempfile::tempdir().unwrap();
    play(&dir.path().join("games"), 30, "1/1");
    let games = batches(&dir.path().join("games")).remove(0).games;
    let cut: Vec<_> = games.iter().flat_map(|game| &game.branches).filter(|branch| branch.plies.len() >= 10).collect();
    assert!(cut.len() > 10);
    for branch in cut {
        let labels = [0, 2].map(|white_points| {
            let mut samples = Vec::new();
            let labelling = Labelling { lookahead: 0.9, result_weight: 0.5 };
            GameRecord { white_points, ..branch.clone() }.label(labelling, 50, &mut samples);
            samples
        });
        assert!(!branch.start.has_capture() && (labels[0] == labels[1] || !branch.plies.last().unwrap().at_random));
    }
}
