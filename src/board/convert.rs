//! To and from shakmaty's types.

use std::num::NonZeroU32;

use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, PositionError, PositionErrorKinds, Setup};

use super::{Move, Position};

impl Default for Position {
    fn default() -> Position {
        Position::from_chess(&Chess::default())
    }
}

impl Position {
    /// Accepts whatever the rules can handle: composed positions stand, and castling or en passant
    /// rights that the board rules out are dropped.
    pub fn from_setup(setup: Setup, mode: CastlingMode) -> Result<Position, PositionErrorKinds> {
        accept(setup, mode).map(|chess| Position::from_chess(&chess))
    }

    fn from_chess(chess: &Chess) -> Position {
        Position::assemble(
            chess.board().clone(),
            chess.turn(),
            chess.castles().castling_rights(),
            chess.ep_square(EnPassantMode::Always),
            u16::try_from(chess.halfmoves()).unwrap_or(u16::MAX),
            u16::try_from(chess.fullmoves().get()).unwrap_or(u16::MAX),
        )
    }

    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.pieces().collect(),
            turn: self.turn(),
            castling_rights: self.castling_rooks(),
            ep_square: self.en_passant(),
            halfmoves: self.halfmoves().into(),
            fullmoves: NonZeroU32::new(self.move_number().into()).unwrap_or(NonZeroU32::MIN),
            ..Setup::empty()
        }
    }

    pub fn to_chess(&self) -> Chess {
        self.to_chess_in(CastlingMode::Chess960)
    }

    pub fn to_chess_in(&self, mode: CastlingMode) -> Chess {
        accept(self.to_setup(), mode).expect("legal moves keep a position valid")
    }

    /// A legal move of this position, as shakmaty has it.
    pub fn export_move(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        if mv.castling_side().is_some() {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if mv.is_en_passant() {
            shakmaty::Move::EnPassant { from, to }
        } else {
            shakmaty::Move::Normal {
                role: self.mover(mv).role,
                from,
                capture: self.victim(mv),
                to,
                promotion: mv.promotion(),
            }
        }
    }
}

impl Move {
    /// `None` for a drop, which chess does not have.
    pub fn import(mv: shakmaty::Move) -> Option<Move> {
        match mv {
            shakmaty::Move::Normal { from, to, capture, promotion, .. } => {
                let plain = Move::normal(from, to, capture.is_some());
                Some(promotion.map_or(plain, |role| plain.promoting_to(role)))
            }
            shakmaty::Move::EnPassant { from, to } => Some(Move::en_passant(from, to)),
            shakmaty::Move::Castle { king, rook } => Some(Move::castling(king, rook)),
            shakmaty::Move::Put { .. } => None,
        }
    }
}

fn accept(setup: Setup, mode: CastlingMode) -> Result<Chess, PositionErrorKinds> {
    setup
        .position(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|error| error.kinds())
}
