//! The book's file format.
//!
//! After the common header of our files come the name of the variant and a line feed. Version 1 has no name, and is
//! the normal game's. All the rest is unsigned LEB128 numbers.
//! Entries stand in the order of their positions' codes, and each holds:
//!
//! 1. its position's code, less that of the entry before;
//! 2. its ply;
//! 3. twice the number of its moves, plus 1 if they have game counts;
//! 4. for each legal move, ordered by origin, target and victims: its score in zigzag encoding, and then
//!    perhaps its wins, draws, losses and unfinished games.
//!
//! A code is the whole position, so no two collide, and the format depends neither on hash keys nor on bit layouts.

use damier_board::{Bitboard, Move, Piece, Position, Rank, Side, Variant};
use damier_system::sealed::{Format, SealError};

use super::{BookMove, Entry, GameCounts};

const FORMAT: Format = Format { name: "book", magic: *b"DMR-BOOK", version: 2 };

/// The piece that each digit of a position's code stands for.
const DIGITS: [Option<Piece>; 5] = [
    None,
    Some(Piece { side: Side::White, rank: Rank::Man }),
    Some(Piece { side: Side::Black, rank: Rank::Man }),
    Some(Piece { side: Side::White, rank: Rank::King }),
    Some(Piece { side: Side::Black, rank: Rank::King }),
];

/// The entries as they were stored, with an index.
#[derive(Debug, Default)]
pub struct Contents {
    pub variant: Variant,
    bytes: Vec<u8>,
    codes: Vec<u128>,
    offsets: Vec<usize>,
}

impl Contents {
    pub fn open(file: &[u8]) -> Result<Self, SealError> {
        let opened = FORMAT.open(file)?;
        Self::index(opened.contents, opened.version).ok_or(SealError::Damaged)
    }

    fn index(mut bytes: &[u8], version: u32) -> Option<Self> {
        let mut variant = Variant::Normal;
        if version > 1 {
            let name = bytes.split_off(..=bytes.iter().position(|&byte| byte == b'\n')?)?;
            variant = str::from_utf8(name).ok()?.parse().ok()?;
        }
        let (mut codes, mut offsets) = (Vec::<u128>::new(), Vec::new());
        let mut numbers = Leb128Reader(bytes);
        while !numbers.0.is_empty() {
            let code_delta = numbers.read::<u128>().filter(|&code_delta| code_delta > 0)?;
            codes.push(codes.last().unwrap_or(&0).checked_add(code_delta)?);
            offsets.push(bytes.len() - numbers.0.len());
            let (_, count, has_games) = numbers.entry_header()?;
            (0..count).try_for_each(|_| numbers.score_and_games(has_games).map(drop))?;
        }
        Some(Self { variant, bytes: bytes.to_vec(), codes, offsets })
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.find(position).is_some()
    }

    /// A code stores neither the variant nor a king streak, so a position of another variant, or with a streak, is
    /// never found.
    fn find(&self, position: &Position) -> Option<usize> {
        self.codes.binary_search(&code_of(position)).ok().filter(|_| *position == position.with_variant(self.variant))
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.codes.iter().filter_map(|&code| Some(position_of(code)?.with_variant(self.variant)))
    }

    pub fn entry(&self, position: &Position) -> Option<Entry> {
        let index = self.find(position)?;
        let mut numbers = Leb128Reader(&self.bytes[self.offsets[index]..]);
        let mut legal = position.legal_moves();
        legal.sort_by_cached_key(|&mv| file_order(mv));
        let (ply, _, has_games) = numbers.entry_header().filter(|&(_, count, _)| count == legal.len())?;
        let book_move = |&mv| numbers.score_and_games(has_games).map(|(score, games)| BookMove { mv, score, games });
        Some(Entry { ply, moves: legal.iter().map(book_move).collect::<Option<_>>()? })
    }
}

pub fn seal(variant: Variant, entries: impl IntoIterator<Item = (Position, Entry)>) -> Vec<u8> {
    let mut entries: Vec<_> = entries.into_iter().map(|(position, entry)| (code_of(&position), entry)).collect();
    entries.sort_by_key(|&(code, _)| code);
    let (mut bytes, mut previous) = (Vec::new(), 0);
    for (code, Entry { ply, mut moves }) in entries {
        let has_games = moves.iter().any(|book_move| book_move.games.total() > 0);
        write(&mut bytes, code - previous);
        write(&mut bytes, ply);
        write(&mut bytes, 2 * moves.len() as u64 + u64::from(has_games));
        moves.sort_by_cached_key(|book_move| file_order(book_move.mv));
        for BookMove { score, games, .. } in moves {
            write(&mut bytes, (score << 1 ^ score >> 15) as u16);
            if has_games {
                for count in [games.wins, games.draws, games.losses, games.unfinished] {
                    write(&mut bytes, count);
                }
            }
        }
        previous = code;
    }
    FORMAT.seal(&[format!("{variant}\n").into_bytes(), bytes].concat())
}

fn file_order(mv: Move) -> Vec<damier_board::Square> {
    [mv.origin(), mv.target()].into_iter().chain(mv.victims()).collect()
}

/// The side to move (1 or 2), then squares 1 to 50, as the digits of a number in base 5.
fn code_of(position: &Position) -> u128 {
    let digit = |square| DIGITS.iter().position(|&piece| piece == position.piece_at(square)).unwrap_or(0);
    let turn = if position.turn() == Side::White { 1 } else { 2 };
    Bitboard::ALL.into_iter().fold(turn, |code, square| 5 * code + digit(square) as u128)
}

fn position_of(code: u128) -> Option<Position> {
    let turn = if code / 5_u128.pow(50) == 1 { Side::White } else { Side::Black };
    let pieces = Bitboard::ALL.into_iter().filter_map(|square| {
        let digit = code / 5_u128.pow(50 - square.number()) % 5;
        Some((square, DIGITS[digit as usize]?))
    });
    Position::from_pieces(turn, pieces).ok()
}

fn write(bytes: &mut Vec<u8>, number: impl Into<u128>) {
    let mut rest = number.into();
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

/// The bytes that are still to be read.
struct Leb128Reader<'a>(&'a [u8]);

impl Leb128Reader<'_> {
    /// The ply, the number of moves, and whether they have game counts.
    fn entry_header(&mut self) -> Option<(u8, usize, bool)> {
        let (ply, count_and_flag) = (self.read()?, self.read::<usize>()?);
        Some((ply, count_and_flag / 2, count_and_flag % 2 == 1))
    }

    fn score_and_games(&mut self, has_games: bool) -> Option<(i16, GameCounts)> {
        let zigzag: u16 = self.read()?;
        let mut count = || if has_games { self.read() } else { Some(0) };
        let games = GameCounts { wins: count()?, draws: count()?, losses: count()?, unfinished: count()? };
        Some(((zigzag >> 1) as i16 ^ -((zigzag & 1) as i16), games))
    }

    fn read<T: TryFrom<u128>>(&mut self) -> Option<T> {
        const MAX_BYTES: usize = 18;
        let length = self.0.iter().take(MAX_BYTES).position(|byte| byte & 0x80 == 0)? + 1;
        let digits = self.0.split_off(..length)?;
        digits.iter().rfold(0, |number: u128, byte| number << 7 | u128::from(byte & 0x7f)).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_values_come_back() {
        let position: Position = "B:WK10,18,26,40,K50:BK1,7,19,22,24,27,30,39".parse().unwrap();
        let games = GameCounts { wins: u32::MAX, draws: 0, losses: 128, unfinished: 1 };
        let scores = [i16::MIN, -1, 0, 64, i16::MAX].into_iter().cycle();
        let mut moves: Vec<_> =
            position.legal_moves().iter().zip(scores).map(|(&mv, score)| BookMove { mv, score, games }).collect();
        moves.sort_by_key(|book_move| file_order(book_move.mv));
        let entry = Entry { ply: 255, moves };
        let contents = Contents::open(&seal(Variant::Normal, [(position, entry.clone())])).unwrap();
        assert_eq!(contents.entry(&position), Some(entry));
        assert_eq!(contents.positions().collect::<Vec<_>>(), [position]);
    }

    #[test]
    fn nonsense_in_a_sound_envelope_is_refused() {
        for contents in [&[1][..], &[0, 0, 0], &[1, 0, 0xfe, 0xff, 0xff, 0x7f], &[0xff; 40]] {
            assert_eq!(Contents::open(&FORMAT.seal(&[b"normal\n", contents].concat())).err(), Some(SealError::Damaged));
        }
    }
}
