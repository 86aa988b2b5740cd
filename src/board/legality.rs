//! Whether one given move is legal, without generating the others.

use shakmaty::attacks::{aligned, between, king_attacks, pawn_attacks};
use shakmaty::{Bitboard, CastlingSide, Rank, Role, Square};

use super::sliders::attacks;
use super::{Move, Position};

impl Position {
    /// Accepts any bit pattern, since moves from tables may belong to other positions.
    pub fn is_legal(&self, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.to());
        if !self.us().contains(from) {
            return false;
        }
        let piece = self.mover(mv);
        if let Some(side) = mv.castling_side() {
            return piece.role == Role::King
                && (self.castling_rooks() & self.us()).contains(to)
                && self.may_castle(side, to);
        }
        if mv.is_en_passant() {
            return piece.role == Role::Pawn
                && self.en_passant() == Some(to)
                && pawn_attacks(piece.color, from).contains(to)
                && self.en_passant_is_safe(mv);
        }

        let plain = Move::normal(from, to, self.them().contains(to));
        let promotes = piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
        let well_formed = match mv.promotion() {
            Some(role) => promotes && mv == plain.promoting_to(role),
            None => !promotes && mv == plain,
        };
        let reach = if piece.role == Role::Pawn && !mv.is_capture() {
            self.pawn_steps(from)
        } else {
            attacks(from, piece, self.occupied())
        };
        if !well_formed || !(reach & !self.us()).contains(to) {
            return false;
        }
        if piece.role == Role::King {
            return !self.is_attacked(to, self.occupied().without(from));
        }
        self.evasion_targets().contains(to)
            && (!self.pinned().contains(from) || aligned(self.king(piece.color), from, to))
    }

    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// In check, which is the usual case for callers, this mostly answers without generating moves.
    pub fn has_legal_move(&self) -> bool {
        let (us, king) = (self.us(), self.king(self.turn()));
        // A pinned man can never answer a check.
        let free = us.without(king) & !self.pinned();
        if let Some(checker) = self.checkers().single_square()
            && self.attackers(checker, self.occupied()).intersects(free)
        {
            return true;
        }
        for to in king_attacks(king) & !us {
            if !self.is_attacked(to, self.occupied().without(king)) {
                return true;
            }
        }
        let is_hopeless =
            self.in_check() && self.en_passant().is_none() && !self.evasion_targets().more_than_one();
        !is_hopeless && !self.legal_moves().is_empty()
    }

    /// The squares on which a man other than the king captures the checker or blocks the check: all squares
    /// when not in check, and none in double check.
    #[inline]
    pub fn evasion_targets(&self) -> Bitboard {
        match self.checkers().first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers().more_than_one() => Bitboard::EMPTY,
            Some(checker) => between(self.king(self.turn()), checker).with(checker),
        }
    }

    #[inline]
    pub(super) fn is_attacked(&self, square: Square, occupied: Bitboard) -> bool {
        (self.attackers(square, occupied) & self.them()).any()
    }

    pub(super) fn en_passant_is_safe(&self, mv: Move) -> bool {
        let occupied = self.occupied().without(mv.from()).without(mv.victim_square()).with(mv.to());
        (self.attackers(self.king(self.turn()), occupied) & self.them() & occupied).is_empty()
    }

    pub(super) fn may_castle(&self, side: CastlingSide, rook: Square) -> bool {
        let (us, king) = (self.turn(), self.king(self.turn()));
        let (king_to, rook_to) = (side.king_to(us), side.rook_to(us));
        // In Chess960 the rook may have been shielding a square on the king's way.
        let others = self.occupied().without(king).without(rook);
        let king_path = between(king, king_to).with(king_to);
        if self.in_check() || (king_path | between(rook, rook_to).with(rook_to)).intersects(others) {
            return false;
        }
        for square in king_path {
            if self.is_attacked(square, others) {
                return false;
            }
        }
        true
    }

    #[inline]
    pub fn pawn_steps(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.turn(), !self.occupied());
        let forward = us.fold_wb(8, -8);
        let single = Bitboard::from_square(from).shift(forward) & empty;
        single | ((single & us.relative_rank(Rank::Third)).shift(forward) & empty)
    }
}
