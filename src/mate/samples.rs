//! Positions for the tests of the prover. Random boards seldom hold a stalemate or a selfmate.

use fastrand::Rng;
use shakmaty::{Board, CastlingMode, Chess, Color, Position as _, Role, Square};

use crate::board::samples::position;
use crate::board::{Move, Position};
use crate::notation::fen;

/// Each is a few moves from an end that needs one of the rarer rules.
pub const SEEDS: [&str; 22] = [
    // Castling by the winner, and by the loser.
    "8/8/8/8/8/8/R7/R3K2k w Q",
    "4k2r/5ppp/8/8/8/8/8/KQ6 b k",
    "8/8/8/8/8/8/6p1/RK3k2 w A",
    // En passant, for a mate with double check and for a stalemate.
    "2B5/2p5/8/k2P3R/7R/8/1R6/7K b",
    "k7/2K3p1/1P6/7P/8/8/8/8 b",
    // Promotion to guard, to block and to be shut in.
    "6nb/5Ppk/7p/8/8/8/8/K7 w",
    "8/8/8/8/8/1K6/1pp5/k6N b",
    "8/8/8/8/8/p7/1pK5/k7 b",
    // Pinned men and blocked pawns in a stalemate.
    "kb6/8/1K6/8/8/8/8/7R w",
    "k7/1rP5/K7/8/8/8/8/5B2 w",
    "kn6/8/1K6/7p/8/8/7P/6R1 b",
    "7k/5K2/8/p7/8/6P1/P7/8 w",
    // A pawn promotes, and captures on the square that it came from.
    "3K4/1kP2r2/8/8/8/8/8/8 w",
    // Double check, by a promotion too; and a defender that must be pinned or shut off.
    "2r5/R2Pk3/3ppp2/8/8/8/8/4K3 b",
    "5rk1/5ppp/2q5/3N4/8/8/B7/K5R1 b",
    "6rk/6pp/8/8/8/7N/8/K6R w",
    // Selfmates.
    "8/8/8/8/8/kp6/p1R5/K7 w",
    "8/8/8/6R1/8/kp6/p7/K7 w",
    "8/8/8/8/7R/kp6/p7/K4N2 w",
    // Self-stalemates, and a reflex mate.
    "8/8/8/8/8/4Q3/p1q5/K2k4 w",
    "8/8/8/8/4p3/1q6/Q7/K2k4 w",
    "8/8/8/8/7r/1k6/7P/K3N3 w",
];

/// Each legal move with the position after it, by shakmaty's rules.
pub fn children(chess: &Chess) -> impl Iterator<Item = (Move, Chess)> {
    chess.legal_moves().into_iter().map(|mv| {
        let mut child = chess.clone();
        child.play_unchecked(mv);
        (Move::import(mv).unwrap(), child)
    })
}

pub fn random_moves(rng: &mut Rng, start: Position, plies: u8) -> Position {
    (0..plies).fold(start, |position, _| {
        rng.choice(position.legal_moves()).map_or(position.clone(), |mv| position.play(mv))
    })
}

/// A seed after a few random plies, or a few men near a corner, where mates are common.
pub fn random_problem(rng: &mut Rng) -> Position {
    if rng.bool() {
        let (seed, plies) = (position(rng.choice(SEEDS).unwrap()), rng.u8(0..3));
        return random_moves(rng, seed, plies);
    }
    loop {
        let (mut board, is_flipped) = (Board::empty(), rng.bool());
        let men = (0..rng.usize(1..6))
            .map(|_| Role::ALL[rng.usize(0..5).min(rng.usize(0..5))].of(Color::from_white(rng.bool())));
        for piece in men.chain([Color::White.king(), Color::Black.king()]).collect::<Vec<_>>() {
            let square = Square::new(8 * rng.u32(0..5) + rng.u32(0..4));
            board.set_piece_at(if is_flipped { square.rotate_180() } else { square }, piece);
        }
        if let Ok(position) = fen::from_board(board, Color::from_white(rng.bool()), CastlingMode::Chess960) {
            return position;
        }
    }
}
