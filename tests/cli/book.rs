//! `damier book`.

use std::path::PathBuf;

use damier_engine::book::Book;
use tempfile::TempDir;

use crate::common::{self, Run};

const GAMES: &str = "[Result \"2-0\"]\n1. 31-26 20-25 2. 36-31 2-0\n\n[Result \"1-1\"]\n1. 31-26 16-21 1-1\n\n\
    [Result \"*\"]\n1. 31-26 *\n\n[Result \"0-2\"]\n1. 32-28 19-23 2. 28x19 0-2\n\n\
    [Result \"2-0\"]\n1. 32-28 28-32 2-0\n\n[FEN \"W:W28:B23\"]\n1. 28x19 *\n";

struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("games.pdn"), GAMES).unwrap();
        Self(dir)
    }

    fn book(&self, args: &str) -> Run {
        Run::of(common::damier().current_dir(&self.0).arg("book").args(args.split(' ')))
    }

    fn build(&self, args: &str) -> Run {
        self.book(&format!("build --nodes 500 {args}"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}

/// The words of the row of a move, from its score on.
fn row(shown: &Run, mv: &str) -> String {
    let row = shown.stdout.lines().find_map(|line| line.get(2..)?.strip_prefix(mv)).unwrap();
    row.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_built_in_book_lists_every_first_move() {
    let shown = common::run(&["book", "show"]).succeeded();
    assert_eq!(shown.stdout.matches("  1. ").count(), 9);
    assert!(shown.last_line().starts_with("9 moves"));
    assert_eq!(common::run(&["book", "show", "--fen", "W:W31:B1"]).succeeded().last_line(), "not in the book");
}

#[test]
fn a_book_is_the_same_with_any_number_of_threads() {
    let scratch = Scratch::new();
    assert_eq!(scratch.build("--positions 100 --threads 1").succeeded().last_line(), "100 positions in damier.book");
    scratch.build("--positions 100 --threads 3 --book other").succeeded();
    assert!(scratch.bytes("damier.book") == scratch.bytes("other"));
}

#[test]
fn a_build_goes_on_where_it_ended_unless_it_is_to_be_fresh() {
    let scratch = Scratch::new();
    // The first batches hold 1, 9 and 16 positions.
    for args in ["--positions 26", "--positions 60", "--positions 60 --book whole", "--positions 5"] {
        scratch.build(args).succeeded();
    }
    assert!(scratch.bytes("damier.book") == scratch.bytes("whole"));
    assert_eq!(scratch.build("--positions 5 --fresh").succeeded().last_line(), "5 positions in damier.book");
}

#[test]
fn a_killed_build_leaves_a_book_to_go_on_from() {
    let (scratch, mut command) = (Scratch::new(), common::damier());
    let mut build = command.current_dir(&scratch.0).args(["book", "build", "--positions", "2000000"]).spawn().unwrap();
    while !scratch.path("damier.book").exists() && build.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    build.kill().unwrap();
    build.wait().unwrap();
    let more = Book::load(&scratch.path("damier.book")).unwrap().len() + 3;
    assert_eq!(scratch.build(&format!("--positions {more}")).last_line(), format!("{more} positions in damier.book"));
}

#[test]
fn named_openings_come_first_on_request() {
    let scratch = Scratch::new();
    scratch.build("--positions 300 --variant normal --named-openings").succeeded();
    scratch.build("--positions 300 --book plain").succeeded();
    let keller = "33-29 17-22 39-33 11-17 44-39 6-11 50-44 1-6 31-26 16-21";
    let is_in = |book: &str| {
        let shown = common::run(&["book", "show", "--book", scratch.path(book).to_str().unwrap(), "--moves", keller]);
        shown.succeeded().last_line() != "not in the book"
    };
    assert!(is_in("damier.book") && !is_in("plain"));
    scratch.build("--variant frisian --named-openings").refused_with("for the normal game, not frisian");
}

#[test]
fn a_book_ends_where_the_play_does() {
    let scratch = Scratch::new();
    assert_eq!(scratch.build("--fen W:W28:B23").succeeded().last_line(), "1 positions in damier.book");
    assert!(row(&scratch.book("show --book damier.book --fen W:W28:B23"), "28x19").starts_with("+99.99"));
    scratch.build("--fresh --fen W:WK46,K47,K48:BK5").succeeded();
    scratch.build("--fen B:W19:B").refused_with("Black has no move");
}

#[test]
fn games_are_counted_once_and_for_the_side_that_moves() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        let built = scratch.build("--positions 20 --games games.pdn").succeeded();
        assert!(built.stdout.starts_with("4 games counted, 1 bad, 1 with no move"), "{}", built.stdout);
        assert!(built.stderr.contains("games.pdn:14: game 5"), "{}", built.stderr);
    }
    scratch.build("--positions 30").succeeded();
    let first = scratch.book("show --book damier.book").succeeded();
    assert!(row(&first, "31-26").contains(" 3 75% +1 =1 -0 "), "{}", first.stdout);
    let second = scratch.book("show --book damier.book --moves 31-26").succeeded();
    assert!(row(&second, "20-25").contains(" 1 0% +0 =0 -1 1... 20-25"), "{}", second.stdout);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.build("--book games.pdn").refused_with("games.pdn: not a damier book file");
    assert_eq!(scratch.bytes("games.pdn"), GAMES.as_bytes());
    scratch.build("--games absent.pdn").refused_with("cannot read absent.pdn");
    scratch.build("--games games.pdn --fen W:W31:B1").refused_with("0 games counted");
    scratch.build("--book absent/damier.book").refused_with("cannot write --book absent/damier.book");
    assert!(!scratch.path("damier.book").exists());

    scratch.build("--positions 3").succeeded();
    let mut damaged = scratch.bytes("damier.book");
    *damaged.last_mut().unwrap() ^= 1;
    std::fs::write(scratch.path("damier.book"), damaged).unwrap();
    scratch.book("show --book damier.book").refused_with("damier.book: the file is damaged");
}

#[test]
fn a_book_of_format_1_still_opens() {
    let shown = common::run(&["book", "show", "--book", "tests/data/format-1.book"]).succeeded();
    assert_eq!(row(&shown, "31-26"), "+0.00 2 75% +1 =1 -0 1. 31-26 17-21 2. 26x17");
}
