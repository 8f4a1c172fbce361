//! Fuzzes the readers of the binary formats. The magic bytes at the start of the input select the format.
#![no_main]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use damier_arena::{MatchFiles, merge, report};
use damier_board::Side;
use damier_engine::book::{Book, Variety};
use damier_engine::endgame::Tablebases;
use damier_engine::endgame::table::{Bytes, Table};
use damier_engine::network::Network;
use damier_engine::{Config, Limits};
use damier_fuzz::{resealed, resealed_on_disk};
use damier_selfplay::{Labelling, Reader};
use damier_trainer::duel::EngineSetup;
use damier_trainer::spsa::Tuner;

libfuzzer_sys::fuzz_target!(|file: &[u8]| match file.first_chunk() {
    Some(b"DMR-BOOK") => book(file),
    Some(b"DMR-DATA") => games(file),
    Some(b"DMR-ENDG") => table(file),
    Some(b"DMR-MTCH") => match_state(file),
    Some(b"DMR-NET\n") => network(file),
    Some(b"DMR-SPSA") => tuning_state(file),
    _ => {}
});

/// A book that opens offers only legal moves, and its lines are finite.
fn book(file: &[u8]) {
    let Ok(book) = Book::from_bytes(&resealed(file)) else { return };
    for (position, _) in book.entries() {
        for candidate in book.candidates(&position, Variety::default()) {
            assert!(position.legal_moves().contains(&candidate.mv));
            book.line(&position, candidate.mv);
        }
    }
}

/// Self-play games that can be read can also be labelled for training.
fn games(file: &[u8]) {
    let sealed = resealed_on_disk(file);
    for batch in Reader::open(sealed.path()).unwrap().map_while(Result::ok) {
        let mut samples = Vec::new();
        for game in &batch.games {
            game.label(Labelling::default(), batch.score_per_logit, &mut samples);
        }
        for sample in samples {
            sample.position().legal_moves();
        }
    }
}

/// An endgame table that opens can be probed at any index, and decompressed.
fn table(file: &[u8]) {
    let sealed = resealed_on_disk(file);
    // SAFETY: nothing else knows of this file.
    let map = unsafe { memmap2::Mmap::map(sealed.as_file()) };
    let Some(table) = map.ok().and_then(|map| Table::open(Bytes::Mapped(map)).ok()) else { return };
    for turn in Side::BOTH {
        table.columns(turn).for_each(drop);
        for rank in 0..50 {
            table.value(turn, [rank, rank / 2, rank / 3, rank / 5], 0);
        }
    }
}

/// A match state that opens gives its games and every kind of report.
fn match_state(file: &[u8]) {
    let sealed = resealed_on_disk(file);
    let files = MatchFiles { pdn: Some("/dev/null".into()), ..MatchFiles::default() };
    if let Ok(board) = merge(&[sealed.path().to_owned()], &files, true) {
        let _ = (report::summary(&board), report::json(&board), report::html(&board));
    }
}

/// A network that opens evaluates without overflow, and survives being written and read again.
fn network(file: &[u8]) {
    let Ok(network) = Network::from_bytes(&resealed(file)) else { return };
    let (written, start) = (network.to_bytes(), network.variant().start());
    assert!(Network::from_bytes(&written).unwrap().to_bytes() == written);
    let config = Config { network: Some(Arc::new(network)), tt_size_log2: 10, ..Config::default() };
    let mut engine = config.engine().unwrap();
    engine.evaluate(&start);
    engine.evaluate(&start.play_unchecked(start.legal_moves()[0]));
}

/// A tuning state that opens keeps each constant within its range.
fn tuning_state(file: &[u8]) {
    let sealed = resealed_on_disk(file);
    let setup = EngineSetup { network: Network::built_in(), tables: Arc::new(Tablebases::none()) };
    let tuner = Tuner { setup, pairs: 0, limits: Limits::default(), names: Vec::new(), rate: 0.1, seed: 1 };
    let Ok(estimates) = tuner.run(sealed.path(), &AtomicBool::new(false), &|_| {}) else { return };
    for tunable in tuner.tunables().unwrap() {
        assert!((f64::from(tunable.min)..=f64::from(tunable.max)).contains(&estimates.of(&tunable)));
    }
}
