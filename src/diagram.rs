//! A board drawn in text.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use damier_board::{Bitboard, Piece, Position, Rank, Side, Square};

/// Draws the board with `bottom`'s side nearest, and the square numbers beside it. The pieces are ASCII letters with
/// colour codes, which `anstream` turns into what the terminal, console or pipe can take.
pub fn draw(out: &mut impl Write, position: &Position, bottom: Side) -> io::Result<()> {
    let faint = Style::new().dimmed();
    for row in 0..10 {
        let mut squares = [None; 10];
        for square in Bitboard::row(row) {
            squares[square.column() as usize] = Some(if bottom == Side::White { square } else { square.turned() });
        }
        for square in squares {
            let (letter, style) = square.map_or((' ', Style::new()), |square| symbol(position.piece_at(square)));
            write!(out, " {style}{letter}{style:#}")?;
        }
        let number = |square: Option<Square>| square.map_or("  ".to_owned(), |square| format!("{square:>2}"));
        writeln!(out, "     {faint}{}{faint:#}", squares.map(number).concat().trim_end())?;
    }
    Ok(())
}

fn symbol(piece: Option<Piece>) -> (char, Style) {
    let Some(Piece { side, rank }) = piece else { return ('.', Style::new().dimmed()) };
    let (letter, style) = match side {
        Side::White => ('w', Style::new().bold()),
        Side::Black => ('b', AnsiColor::Red.on_default().bold()),
    };
    (if rank == Rank::King { letter.to_ascii_uppercase() } else { letter }, style)
}
