//! Positions, moves and games as the page gets them. The page knows no rule: all that it shows comes from here.

use chrono::NaiveDate;
use damier_board::{Bitboard, DrawCounters, Game, Move, Position, Rank, Route, Side, Square};
use damier_play::scoring::{Ending, MOVE_LIMIT};
use serde::Serialize;

use crate::record::{Record, side_name};

/// A king can make one capture in thousands of ways, of which a few are enough to choose it by.
const MOST_ROUTES: usize = 16;
/// The counts that run in most games are shown once they are worth knowing.
const KING_PLIES_SHOWN: u32 = 4;
const GAME_PLIES_SHOWN: u32 = 160;

#[derive(Serialize)]
pub struct GameView {
    id: String,
    revision: u32,
    level: &'static str,
    side: &'static str,
    day: NaiveDate,
    daily: Option<DailyView>,
    #[serde(flatten)]
    line: LineView,
    legal: Vec<MoveView>,
    counts: Vec<CountView>,
    can_take_back: bool,
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct DailyView {
    nickname: String,
    ranked: bool,
}

/// A set-up position and the moves from it.
#[derive(Serialize)]
pub struct LineView {
    fen: String,
    board: String,
    first: &'static str,
    moves: Vec<MoveView>,
}

#[derive(Serialize)]
pub struct MoveView {
    hub: String,
    pdn: String,
    routes: Vec<RouteView>,
    crowns: bool,
    passes_far_row: bool,
    /// The board after the move.
    board: String,
}

#[derive(Serialize)]
struct RouteView {
    stops: Vec<u32>,
    victims: Vec<u32>,
}

/// A draw count that is running.
#[derive(Serialize)]
struct CountView {
    rule: &'static str,
    plies: u32,
    limit: u32,
}

impl From<Record> for GameView {
    fn from(record: Record) -> Self {
        let (game, ending) = (record.contest.game(), record.contest.ending());
        Self {
            id: record.id,
            revision: record.revision,
            level: record.level.name(),
            side: side_name(record.contest.player()),
            day: record.day,
            line: LineView::of(game),
            legal: if ending.is_none() { legal_moves(game.position()) } else { Vec::new() },
            counts: if ending.is_none() { counts(game) } else { Vec::new() },
            can_take_back: record.daily.is_none() && record.contest.can_take_back(),
            daily: record.daily.map(|daily| DailyView { nickname: daily.nickname, ranked: daily.ranked }),
            ending,
        }
    }
}

impl LineView {
    pub fn of(game: &Game) -> Self {
        let moves = game.positions().iter().zip(game.moves()).map(|(position, &mv)| MoveView::of(position, mv));
        let start = game.start();
        Self { fen: start.to_string(), board: board(start), first: side_name(start.turn()), moves: moves.collect() }
    }
}

impl MoveView {
    pub fn of(position: &Position, mv: Move) -> Self {
        let routes = position.routes(mv);
        let crowns = position.crowns(mv);
        let touches_far_row =
            |route: &Route| route.stops.iter().any(|&stop| position.turn().crowning_row().contains(stop));
        let numbers = |squares: &[Square]| squares.iter().map(|square| square.number()).collect();
        let view = |route: &Route| RouteView { stops: numbers(&route.stops), victims: numbers(&route.victims) };
        Self {
            hub: mv.to_string(),
            pdn: position.pdn_move(mv),
            routes: routes.iter().take(MOST_ROUTES).map(view).collect(),
            crowns,
            passes_far_row: !crowns && position.men().contains(mv.origin()) && routes.iter().any(touches_far_row),
            board: board(&position.play_unchecked(mv)),
        }
    }
}

pub fn legal_moves(position: &Position) -> Vec<MoveView> {
    let mut moves = position.legal_moves();
    moves.sort_by_key(|mv| (mv.origin(), mv.target(), mv.victims().bits()));
    moves.iter().map(|&mv| MoveView::of(position, mv)).collect()
}

/// Squares 1 to 50: `w` and `b` for men, `W` and `B` for kings, and `.` for none.
fn board(position: &Position) -> String {
    let letter = |square| match position.piece_at(square).map(|piece| (piece.side, piece.rank)) {
        None => '.',
        Some((Side::White, Rank::Man)) => 'w',
        Some((Side::White, Rank::King)) => 'W',
        Some((Side::Black, Rank::Man)) => 'b',
        Some((Side::Black, Rank::King)) => 'B',
    };
    Bitboard::ALL.into_iter().map(letter).collect()
}

fn counts(game: &Game) -> Vec<CountView> {
    let (counters, plies) = (game.counters(), game.moves().len() as u32);
    let king_plies = counters.king_plies();
    let all = [
        ("5-moves", counters.two_plies(), DrawCounters::TWO_PLIES_LIMIT),
        ("16-moves", counters.three_plies(), DrawCounters::THREE_PLIES_LIMIT),
        ("25-moves", (king_plies >= KING_PLIES_SHOWN).then_some(king_plies), DrawCounters::KING_PLIES_LIMIT),
        ("move-limit", (plies >= GAME_PLIES_SHOWN).then_some(plies), 2 * MOVE_LIMIT as u32),
    ];
    let mut running: Vec<_> =
        all.into_iter().filter_map(|(rule, plies, limit)| Some(CountView { rule, plies: plies?, limit })).collect();
    running.sort_by_key(|count| count.limit.saturating_sub(count.plies));
    running
}
