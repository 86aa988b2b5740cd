//! Positions and games for tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shakmaty::{Bitboard, Board, CastlingMode, Color, Role, Setup, Square};

use super::{Game, Move, Position};
pub use crate::notation::fen::START;
use crate::notation::{fen, moves};

/// Rich in castling, promotion, en passant and pins.
const STARTS: [&str; 7] = [
    START,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
    "1rk1r3/p1p3pp/8/1P1P1P2/1p1p1p2/8/P1P3PP/1RK1R3 w EBeb -",
    "r5kr/8/8/8/8/8/8/R5KR w HAha -",
    "3k4/pppppppp/8/1P1P1P1P/p1p1p1p1/8/PPPPPPPP/3K4 w - -",
];

pub fn position(text: &str) -> Position {
    fen::read(text, fen::Rules::Guess).unwrap().position
}

pub fn find_move(position: &Position, text: &str) -> Move {
    moves::read(position, text).unwrap()
}

pub fn game(start: &str, moves: &str) -> Game {
    let mut game = Game::new(position(start));
    for text in moves.split_whitespace() {
        game.play(find_move(game.position(), text));
    }
    game
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(69),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[derive(Clone, Debug)]
pub struct RandomLine {
    pub start: Position,
    choices: Vec<u16>,
}

impl RandomLine {
    /// Each position with the move played in it.
    pub fn steps(&self) -> Vec<(Position, Move)> {
        let mut position = self.start.clone();
        let steps = self.choices.iter().map_while(|&choice| {
            let moves = position.legal_moves();
            let mv = moves[usize::from(choice).checked_rem(moves.len())?];
            let next = position.play(mv);
            Some((std::mem::replace(&mut position, next), mv))
        });
        steps.collect()
    }
}

/// Men scattered at random, as no game would leave them, with every right that the board allows.
pub fn composed_position(men: std::ops::Range<usize>) -> impl Strategy<Value = Position> {
    let man = (0u32..64, 0usize..5, any::<bool>());
    (proptest::collection::vec(man, men), 0u32..64, 0u32..64, any::<bool>(), 0u32..8).prop_filter_map(
        "the rules cannot handle it",
        |(men, white_king, black_king, white_moves, passed_file)| {
            let mut board = Board::empty();
            for (square, role, is_white) in men {
                let (square, role) = (Square::new(square), Role::ALL[role]);
                if role != Role::Pawn || !Bitboard::BACKRANKS.contains(square) {
                    board.set_piece_at(square, role.of(Color::from_white(is_white)));
                }
            }
            board.set_piece_at(Square::new(white_king), Color::White.king());
            board.set_piece_at(Square::new(black_king), Color::Black.king());
            let turn = Color::from_white(white_moves);
            let setup = fen::from_board(board, turn, CastlingMode::Chess960).ok()?.to_setup();
            let ep_square = Some(Square::new(turn.fold_wb(40, 16) + passed_file));
            Position::from_setup(Setup { ep_square, ..setup }, CastlingMode::Chess960).ok()
        },
    )
}

pub fn random_line() -> impl Strategy<Value = RandomLine> {
    let start =
        prop_oneof![proptest::sample::select(&STARTS[..]).prop_map(position), composed_position(2..40)];
    (start, proptest::collection::vec(any::<u16>(), 1..120))
        .prop_map(|(start, choices)| RandomLine { start, choices })
}
