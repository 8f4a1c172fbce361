//! A batch of games as bytes. A game is stored as its moves, which takes 4 bytes for each position.
//!
//! All numbers are little-endian. A batch is its seed (8 bytes), its first game's number (8), the score of one
//! logit (2), a line of JSON with the variant and the [`Provenance`], and its games. A game is a line of play, its
//! number of branches (1) and a line of play for each. Version 1 has no JSON and no branches, and is the normal game's.
//!
//! A line of play is its first position in Hub's 51 letters, White's points out of 2 (1), its number of plies (2) and
//! its plies. A ply is a move (2) and a score (2, or -32768 for none). A move is, from the lowest bit: the numbers of
//! its origin and its target (6 bits each), its index among the legal moves between those two squares, sorted by the
//! bitboard of their captured pieces (3), and whether it was played at random (1).

use damier_board::{Move, MoveList, Position, Square, Variant};
use damier_engine::Score;
use serde::{Deserialize, Serialize};

use crate::Provenance;

const NO_SCORE: i16 = i16::MIN;
const AT_RANDOM: u16 = 1 << 15;
/// The number of captures with the same origin and target that a move's 3 index bits can tell apart.
const MAX_MOVES_BETWEEN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub mv: Move,
    /// The search's score for the side that moves. A forced move has none.
    pub score: Option<Score>,
    /// The move was not chosen by the search, so later scores and the result must not go into this position's label.
    pub at_random: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    pub start: Position,
    pub plies: Vec<Ply>,
    /// 2 for a win, 1 for a draw, 0 for a loss.
    pub white_points: u8,
    /// Short side lines, each from a position inside one of the game's search trees. They have no branches themselves.
    pub branches: Vec<GameRecord>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub seed: u64,
    /// The first game's number within the run of this seed. The other games have the numbers that follow.
    pub first_game: u64,
    /// The scale of the scores: a side with this score expects 73% of the points.
    pub score_per_logit: u16,
    pub variant: Variant,
    /// `None` in a file of version 1, which did not record it.
    pub provenance: Option<Provenance>,
    pub games: Vec<GameRecord>,
}

#[derive(Serialize, Deserialize)]
struct BatchHeader {
    variant: String,
    provenance: Option<Provenance>,
}

fn moves_between(position: &Position, origin: Square, target: Square) -> MoveList {
    let mut moves = position.moves_along(&[origin, target]);
    moves.sort_unstable_by_key(|mv| mv.victims().bits());
    moves
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

impl GameRecord {
    /// `None` for a game that the format cannot hold.
    fn encode(&self) -> Option<Vec<u8>> {
        let branches: Vec<_> = self.branches.iter().filter_map(Self::encode_line).take(u8::MAX.into()).collect();
        Some([self.encode_line()?, vec![branches.len() as u8], branches.concat()].concat())
    }

    fn decode(bytes: &mut &[u8], variant: Variant, version: u32) -> Option<Self> {
        let line = Self::decode_line(bytes, variant)?;
        let [branches] = if version > 1 { take(bytes)? } else { [0] };
        Some(Self {
            branches: (0..branches).map(|_| Self::decode_line(bytes, variant)).collect::<Option<_>>()?,
            ..line
        })
    }

    fn encode_line(&self) -> Option<Vec<u8>> {
        let mut bytes = self.start.to_hub().into_bytes();
        bytes.push(self.white_points);
        bytes.extend(u16::try_from(self.plies.len()).ok()?.to_le_bytes());
        let mut position = self.start;
        for ply in &self.plies {
            let (origin, target) = (ply.mv.origin(), ply.mv.target());
            let index =
                moves_between(&position, origin, target).iter().take(MAX_MOVES_BETWEEN).position(|&mv| mv == ply.mv)?;
            let code = (origin.number() | target.number() << 6 | (index as u32) << 12) as u16;
            bytes.extend((if ply.at_random { code | AT_RANDOM } else { code }).to_le_bytes());
            bytes.extend(ply.score.map_or(NO_SCORE, |score| score.hundredths() as i16).to_le_bytes());
            position = position.play_unchecked(ply.mv);
        }
        Some(bytes)
    }

    fn decode_line(bytes: &mut &[u8], variant: Variant) -> Option<Self> {
        let start = Position::from_hub(str::from_utf8(bytes.split_off(..51)?).ok()?).ok()?.with_variant(variant);
        let [white_points] = take(bytes).filter(|&[points]| points <= 2)?;
        let mut position = start;
        let plies = (0..u16::from_le_bytes(take(bytes)?)).map(|_| {
            let (code, score) = (u16::from_le_bytes(take(bytes)?), i16::from_le_bytes(take(bytes)?));
            let square = |shift: u32| Square::from_number(u32::from(code >> shift & 0x3F));
            let mv =
                *moves_between(&position, square(0)?, square(6)?).get(usize::from(code >> 12) % MAX_MOVES_BETWEEN)?;
            position = position.play_unchecked(mv);
            let score = (score != NO_SCORE).then(|| Score::new(score.into()));
            Some(Ply { mv, score, at_random: code & AT_RANDOM != 0 })
        });
        Some(Self { start, plies: plies.collect::<Option<_>>()?, white_points, branches: Vec::new() })
    }
}

impl Batch {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let numbers =
            [&self.seed.to_le_bytes()[..], &self.first_game.to_le_bytes(), &self.score_per_logit.to_le_bytes()];
        let header = BatchHeader { variant: self.variant.to_string(), provenance: self.provenance };
        let header = serde_json::to_vec(&header).unwrap_or_default();
        let games = self.games.iter().filter_map(GameRecord::encode).flatten();
        numbers.concat().into_iter().chain(header).chain(*b"\n").chain(games).collect()
    }

    pub(crate) fn decode(mut bytes: &[u8], version: u32) -> Option<Self> {
        let (seed, first_game) = (u64::from_le_bytes(take(&mut bytes)?), u64::from_le_bytes(take(&mut bytes)?));
        let score_per_logit = take(&mut bytes).map(u16::from_le_bytes).filter(|&scale| scale > 0)?;
        let (mut variant, mut provenance, mut games) = (Variant::Normal, None, Vec::new());
        if version > 1 {
            let line = bytes.split_off(..=bytes.iter().position(|&byte| byte == b'\n')?)?;
            let header: BatchHeader = serde_json::from_slice(line).ok()?;
            (variant, provenance) = (header.variant.parse().ok()?, header.provenance);
        }
        while !bytes.is_empty() {
            games.push(GameRecord::decode(&mut bytes, variant, version)?);
        }
        Some(Self { seed, first_game, score_per_logit, variant, provenance, games })
    }
}
