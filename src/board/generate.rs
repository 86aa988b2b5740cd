//! Legal move generation.

use shakmaty::attacks::{king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, CastlingSide, Color, File, Rank, Role, Square};

use super::sliders::{bishop_attacks, rook_attacks};
use super::{Move, MoveList, Position};

/// Which moves to generate; see [`Move::is_noisy`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveKinds {
    Noisy,
    Quiet,
}

/// The three ways in which one side's pawns advance, as rotations of a bitboard.
#[derive(Clone, Copy)]
struct PawnSteps {
    forward: u32,
    west: u32,
    east: u32,
}

impl PawnSteps {
    #[inline]
    fn of(color: Color) -> PawnSteps {
        let forward = color.fold_wb(8, 56);
        PawnSteps { forward, west: forward - 1, east: forward + 1 }
    }
}

/// No pawn stands on a back rank, so nothing wraps round.
#[inline]
fn advance(pawns: Bitboard, step: u32) -> Bitboard {
    Bitboard(pawns.0.rotate_left(step))
}

#[inline]
fn origin(to: Square, step: u32) -> Square {
    Square::new((to as u32).wrapping_sub(step) & 63)
}

impl Position {
    /// Inlined, so that the long list is made in its place and not copied.
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(MoveKinds::Noisy, &mut moves);
        self.generate(MoveKinds::Quiet, &mut moves);
        moves
    }

    /// Appends the legal moves of one kind.
    pub fn generate(&self, kinds: MoveKinds, moves: &mut MoveList) {
        self.generate_inline(kinds, None, moves);
    }

    /// [`Position::generate`], compiled for the caller's instruction set and its one kind of moves. It saves work if
    /// the caller knows the opponent's `threats`.
    #[inline(always)]
    pub fn generate_inline(&self, kinds: MoveKinds, threats: Option<Bitboard>, moves: &mut MoveList) {
        let captures = kinds == MoveKinds::Noisy;
        let (us, occupied, pinned) = (self.us(), self.occupied(), self.pinned());
        let king = self.king(self.turn());
        let landing = if captures { self.them() } else { !occupied };
        let answers = self.evasion_targets();
        let targets = landing & answers;

        let pawns = us & self.by_role(Role::Pawn);
        self.generate_pawns(kinds, pawns & !pinned, answers, moves);
        for from in pawns & pinned {
            self.generate_pawns(kinds, from.into(), answers & ray(king, from), moves);
        }
        if captures && let Some(to) = self.en_passant() {
            for from in pawns & pawn_attacks(!self.turn(), to) {
                let mv = Move::en_passant(from, to);
                if self.en_passant_is_safe(mv) {
                    moves.push(mv);
                }
            }
        }

        let allowed = |from| if pinned.contains(from) { targets & ray(king, from) } else { targets };
        for from in us & self.by_role(Role::Knight) & !pinned {
            push_each(moves, from, knight_attacks(from) & targets, captures);
        }
        for from in us & self.diagonal_sliders() {
            push_each(moves, from, bishop_attacks(from, occupied) & allowed(from), captures);
        }
        for from in us & self.straight_sliders() {
            push_each(moves, from, rook_attacks(from, occupied) & allowed(from), captures);
        }

        // The threats leave out the squares that a checked king hides from its attacker.
        let are_safe = threats.is_some() && !self.in_check();
        for to in king_attacks(king) & landing & !threats.unwrap_or_default() {
            if are_safe || !self.is_attacked(to, occupied.without(king)) {
                moves.push(Move::normal(king, to, captures));
            }
        }
        if !captures {
            for rook in self.castling_rooks() & us {
                if self.may_castle(CastlingSide::from_king_side(rook > king), rook) {
                    moves.push(Move::castling(king, rook));
                }
            }
        }
    }

    #[inline(always)]
    fn generate_pawns(&self, kinds: MoveKinds, pawns: Bitboard, allowed: Bitboard, moves: &mut MoveList) {
        let steps = PawnSteps::of(self.turn());
        let empty = !self.occupied();
        let single = advance(pawns, steps.forward) & empty;
        let promotions = single & allowed & Bitboard::BACKRANKS;

        if kinds == MoveKinds::Noisy {
            for to in promotions {
                moves.push(Move::normal(origin(to, steps.forward), to, false).promoting_to(Role::Queen));
            }
            for (edge, step) in [(File::A, steps.west), (File::H, steps.east)] {
                for to in advance(pawns.without(edge), step) & self.them() & allowed {
                    let capture = Move::normal(origin(to, step), to, true);
                    if Bitboard::BACKRANKS.contains(to) {
                        moves.push(capture.promoting_to(Role::Queen));
                        push_underpromotions(moves, capture);
                    } else {
                        moves.push(capture);
                    }
                }
            }
            return;
        }

        for to in single & allowed & !promotions {
            moves.push(Move::normal(origin(to, steps.forward), to, false));
        }
        for to in advance(single & self.turn().relative_rank(Rank::Third), steps.forward) & empty & allowed {
            moves.push(Move::normal(origin(to, 2 * steps.forward), to, false));
        }
        for to in promotions {
            push_underpromotions(moves, Move::normal(origin(to, steps.forward), to, false));
        }
    }

    /// For each role, the squares from which it would attack the waiting side's king.
    #[inline]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.turn());
        let (diagonal, straight) =
            (bishop_attacks(king, self.occupied()), rook_attacks(king, self.occupied()));
        [
            pawn_attacks(!self.turn(), king),
            knight_attacks(king),
            diagonal,
            straight,
            diagonal | straight,
            Bitboard::EMPTY,
        ]
    }

    /// Whether a move lands on one of the [`Position::checking_squares`] of its piece.
    #[inline]
    pub fn checks_directly(&self, mv: Move, checking: &[Bitboard; 6]) -> bool {
        checking[super::role_index(mv.promotion().unwrap_or(self.mover(mv).role))].contains(mv.to())
    }

    #[inline]
    pub fn pawn_threats(&self, color: Color) -> Bitboard {
        let (steps, pawns) = (PawnSteps::of(color), self.by_piece(color.pawn()));
        advance(pawns.without(File::A), steps.west) | advance(pawns.without(File::H), steps.east)
    }

    /// Every square that the waiting side attacks.
    #[inline]
    pub fn threats(&self) -> Bitboard {
        self.attacked_by(!self.turn())
    }

    #[inline]
    pub fn attacked_by(&self, color: Color) -> Bitboard {
        self.attack_map(color).all
    }
}

#[inline]
fn push_each(moves: &mut MoveList, from: Square, targets: Bitboard, captures: bool) {
    for to in targets {
        moves.push(Move::normal(from, to, captures));
    }
}

#[inline]
fn push_underpromotions(moves: &mut MoveList, step: Move) {
    for role in [Role::Knight, Role::Rook, Role::Bishop] {
        moves.push(step.promoting_to(role));
    }
}
