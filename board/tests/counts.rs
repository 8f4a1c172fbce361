//! Published leaf counts and draw verdicts.

use damier_board::{Game, Position, Rules, Verdict};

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
    for line in cases(include_str!("../../tests/data/perft.txt")) {
        let mut fields = line.split_whitespace();
        let position: Position = fields.next().unwrap().parse().unwrap();
        let counts = fields.map(|count| count.parse::<u64>().unwrap()).take_while(|&count| count < 1_000_000);
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(leaves(&position, depth), count, "{position} at depth {depth}");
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
    for line in cases(include_str!("../../tests/data/draws.txt")) {
        let [fen, moves, verdict] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!(verdict_after(Game::new(fen.parse().unwrap()), moves).to_string(), verdict, "{line}");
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
