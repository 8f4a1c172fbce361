//! Prints the best move, its score and the nodes searched: `best_move VARIANT NODES FEN`.

use damier_api::{Engine, Game, Position, Search};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, variant, nodes, fen] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: best_move VARIANT NODES FEN".into());
    };
    let game = Game::new(Position::from_fen(fen, variant.parse()?)?);
    let report = Engine::new()?.search(&game, &Search::new().nodes(nodes.parse()?))?;
    println!("{} {} {}", report.best().ok_or("there is no legal move")?, report.score, report.nodes);
    Ok(())
}
