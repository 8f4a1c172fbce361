//! Published leaf counts and draw verdicts.

use damier_board::{DrawCounters, DrawRules, Game, Position, Rules, Variant, Verdict};

fn cases(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty())
}

fn leaves(position: &Position, depth: usize) -> u64 {
    let moves = position.legal_moves();
    if depth == 1 {
        moves.len() as u64
    } else {
        moves.iter().map(|&mv| leaves(&position.play_unchecked(mv), depth - 1)).sum()
    }
}

#[test]
fn leaf_counts_up_to_a_million() {
    let normal = cases(include_str!("../../../tests/data/perft.txt")).map(|line| ("normal", line));
    let others =
        cases(include_str!("../../../tests/data/perft-variants.txt")).map(|line| line.split_once(' ').unwrap());
    for (variant, line) in normal.chain(others) {
        let mut fields = line.split_whitespace();
        let position = Position::from_fen(fields.next().unwrap(), variant.parse().unwrap()).unwrap();
        let counts = fields.map(|count| count.parse::<u64>().unwrap()).take_while(|&count| count < 1_000_000);
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(leaves(&position, depth), count, "{position:?} at depth {depth}");
        }
    }
}

fn verdict_after(mut game: Game, moves: &str) -> Verdict {
    for text in moves.split_whitespace() {
        assert_eq!(game.verdict(), Verdict::Ongoing, "before {text} in {moves}");
        game.play(game.position().parse_move(text).unwrap()).unwrap();
    }
    game.verdict()
}

#[test]
fn draw_verdicts() {
    for line in cases(include_str!("../../../tests/data/draws.txt")) {
        let [fen, moves, verdict] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!(verdict_after(Game::new(fen.parse().unwrap()), moves).to_string(), verdict, "{line}");
    }
}

#[test]
fn verdicts_of_the_variants() {
    for line in cases(include_str!("../../../tests/data/verdicts-variants.txt")) {
        let [variant, fen, moves, verdict] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let mut game = Game::new(Position::from_fen(fen, variant.parse().unwrap()).unwrap());
        for text in moves.split_whitespace() {
            assert_eq!(game.ending(), None, "before {text} in {line}");
            game.play_line(text).unwrap();
        }
        assert_eq!(game.ending().map_or("ongoing".to_owned(), |ending| ending.to_string()), verdict, "{line}");
        assert!(game.verdict().to_string().starts_with(verdict), "{line}");
    }
}

/// The running counts, such as `16-moves 3`, after some moves.
fn counts_after(fen: &str, variant: Variant, rules: Rules, moves: &str) -> Vec<String> {
    let mut game = Game::with_rules(Position::from_fen(fen, variant).unwrap(), rules);
    game.play_line(moves).unwrap();
    game.counters().running().map(|count| format!("{} {}", count.rule.name(), count.plies)).collect()
}

#[test]
fn on_lidraughts_a_count_stops_with_its_material() {
    let (fmjd, lidraughts) = (Rules::default(), Rules::default().with_draw_rules(DrawRules::Lidraughts));
    let counts = |fen, rules, moves| counts_after(fen, Variant::Normal, rules, moves);
    let (three, takes_one) = ("W:WK47,K48,K49:BK5", "47-41 5x46 49-44");
    assert_eq!(counts(three, fmjd, takes_one), ["25-moves 1", "16-moves 3", "5-moves 1"]);
    assert_eq!(counts(three, lidraughts, takes_one), ["25-moves 1", "5-moves 1"]);
    let (with_man, takes_the_king) = ("W:WK47,45:BK5", "47-41 5x46");
    assert_eq!(counts(with_man, fmjd, takes_the_king), ["25-moves 0", "5-moves 2"]);
    assert_eq!(counts(with_man, lidraughts, takes_the_king), ["25-moves 0"]);
    assert_eq!(counts("W:WK47,K49:BK5", lidraughts, "47-41 5x46"), ["25-moves 0", "5-moves 2"]);
}

#[test]
fn each_variant_has_its_own_counts() {
    let counts = |fen, variant, moves| counts_after(fen, variant, Rules::default().with_long_diagonal(true), moves);
    assert_eq!(counts("W:WK47,K49:BK5", Variant::Frisian, "47-41"), ["7-moves 1"]);
    assert_eq!(counts("W:WK47,K35:BK5", Variant::Frysk, "47-41 5x46"), ["2-moves 0"]);
    for (fen, variant) in [
        ("W:WK47,45:BK5", Variant::Frisian),
        ("W:WK47-49:BK5", Variant::Frisian),
        ("W:WK47-49:BK5", Variant::Killer),
        ("W:WK47:BK5", Variant::Losing),
    ] {
        assert_eq!(counts(fen, variant, "47-42"), [""; 0], "{variant} {fen}");
    }
}

#[test]
fn the_limit_against_a_lone_king_is_that_of_the_count_that_starts() {
    for (fen, normal, frisian) in [
        ("W:WK47:BK5", Some(10), Some(4)),
        ("W:WK47,K48:BK5", Some(10), Some(14)),
        ("W:WK47,48:BK5", Some(10), None),
        ("W:WK47,48,49:BK5", Some(32), None),
        ("W:W47,48:BK5", None, None),
        ("W:WK47-50:BK5", None, None),
    ] {
        for (variant, limit) in [(Variant::Normal, normal), (Variant::Frysk, frisian), (Variant::Killer, None)] {
            let position = Position::from_fen(fen, variant).unwrap();
            let (pieces, kings) = (position.own().count(), (position.own() & position.kings()).count());
            assert_eq!(DrawCounters::lone_king_limit(variant, pieces, kings), limit, "{variant} {fen}");
            let running = Game::new(position).counters().running().map(|count| count.limit).min();
            assert_eq!(running, limit.or(DrawCounters::reversible_limit(variant)), "{variant} {fen}");
        }
    }
}

#[test]
fn the_long_diagonal_clause_gives_five_moves() {
    let start: Position = "W:WK47,K48,K49:BK5".parse().unwrap();
    let moves = "47-33 5-41 33-24 41-28 49-38 28-5 24-15 5-19 38-33 19-46";
    let rules = Rules::default().with_long_diagonal(true);
    assert_eq!(verdict_after(Game::new(start), moves), Verdict::Ongoing);
    assert_eq!(verdict_after(Game::with_rules(start, rules), moves), Verdict::Draw5Moves);
    for square in (1..=50).filter(|square| !(47..=49).contains(square)) {
        let game = Game::with_rules(format!("W:WK47-49:BK{square}").parse().unwrap(), rules);
        let on_diagonal = [5, 10, 14, 19, 23, 28, 32, 37, 41, 46].contains(&square);
        assert_eq!(game.counters().two_plies().is_some(), on_diagonal, "{square}");
    }
    assert_eq!(Game::with_rules("W:WK46-48:BK5".parse().unwrap(), rules).counters().two_plies(), None);
}
