//! Files that are loaded lazily.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use damier_board::{Game, Position};
use damier_endgame::{Prober, Tablebases, UnusableFile, Wait, Wdl};
use tempfile::{TempDir, tempdir};

const FILE: &[u8] = include_bytes!("../../../tests/data/tables/4001.dtb");

fn won() -> Position {
    "W:WK47,K48,K49,K50:B1".parse().unwrap()
}

fn open_lazily(file: &[u8]) -> (TempDir, Tablebases, Vec<UnusableFile>) {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("4001.dtb"), file).unwrap();
    let (tables, left_out) = Tablebases::open_where(dir.path(), |material| material.to_string() == "4001", 0);
    (dir, tables, left_out)
}

fn probe_at_once(tables: &Tablebases) -> Option<Wdl> {
    Prober { tables, wait: Wait::No }.probe_wdl(&won(), Game::new(won()).counters()).map(|ending| ending.outcome)
}

#[test]
fn a_probe_that_cannot_wait_has_the_file_checked_meanwhile() {
    let (_dir, tables, left_out) = open_lazily(FILE);
    assert!(left_out.is_empty());
    assert_eq!(probe_at_once(&tables), None);
    tables.wait_for_files(Duration::from_secs(600));
    assert_eq!(probe_at_once(&tables), Some(Wdl::Win));
    let (_dir, tables, _) = open_lazily(FILE);
    assert_eq!(tables.probe(&won()), Some(Wdl::Win));
}

#[test]
fn damage_is_named_once_when_the_file_is_first_needed() {
    let mut damaged = FILE.to_vec();
    damaged[FILE.len() / 2] ^= 1;
    for wait in [Wait::Yes, Wait::No] {
        let ((_dir, tables, left_out), (sender, named)) = (open_lazily(&damaged), mpsc::channel());
        tables.on_left_out(move |file| sender.send(file.to_string()).unwrap());
        assert!(left_out.is_empty());
        for _ in 0..2 {
            assert_eq!(if wait == Wait::Yes { tables.probe(&won()) } else { probe_at_once(&tables) }, None);
            tables.wait_for_files(Duration::from_secs(600));
        }
        let named: Vec<String> = named.try_iter().collect();
        assert!(matches!(&named[..], [one] if one.contains("4001.dtb") && one.contains("checksum")), "{named:?}");
    }
}

#[test]
fn a_cut_file_is_named_at_once() {
    for length in [0, 10, 26, FILE.len() - 1] {
        let (_dir, tables, left_out) = open_lazily(&FILE[..length]);
        assert!(left_out[0].to_string().contains("cut short"), "{length}");
        assert_eq!(tables.probe(&won()), None);
    }
}
