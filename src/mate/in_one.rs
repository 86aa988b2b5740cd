//! Mate in one, which is most of the prover's work.
//!
//! Only checks are considered, and of those only the ones that could take away every flight of the
//! king. What passes these filters is played and tested in full, so they need only never reject a
//! mate.

use arrayvec::ArrayVec;
use shakmaty::attacks::{king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, CastlingSide, Rank, Role, Square};

use crate::board::sliders::{attacks, bishop_attacks, diagonals, rook_attacks, straights};
use crate::board::{Move, Position, role_index};

/// What every candidate is tested against.
struct MateFilter<'a> {
    position: &'a Position,
    /// The squares round the king that it could step to now.
    flights: Bitboard,
    /// What the mover's sliders attack: a man that leaves one of these squares opens a line.
    on_lines: Bitboard,
    /// All men but the defending king, which cannot shield the squares behind it from a slider.
    occupied: Bitboard,
    king: Square,
    /// The men that alone stand between the king and a slider of the mover.
    blockers: Bitboard,
}

/// Some move that mates, if there is one.
#[inline(always)]
pub fn mating_move(position: &Position) -> Option<Move> {
    let (color, us, occupied) = (position.turn(), position.us(), position.occupied());
    let (our_king, king) = (position.king(color), position.king(!color));
    let checking = position.checking_squares();
    let blockers = position.blockers_and_snipers(king, us).0;
    let discoverers = blockers & us;
    let answers = position.evasion_targets() & !us;

    let mut candidates = ArrayVec::<(Square, Role, Bitboard), 128>::new();
    let mut offer = |from, role, reach: Bitboard| {
        let targets = if discoverers.contains(from) { reach } else { reach & checking[role_index(role)] };
        if targets.any() {
            candidates.push((from, role, targets));
        }
    };
    let mut on_lines = Bitboard::EMPTY;
    for from in us & position.diagonal_sliders() {
        let reach = bishop_attacks(from, occupied);
        on_lines |= reach;
        offer(from, position.role_at(from).unwrap_or(Role::Bishop), reach & answers);
    }
    for from in us & position.straight_sliders() {
        let reach = rook_attacks(from, occupied);
        on_lines |= reach;
        offer(from, position.role_at(from).unwrap_or(Role::Rook), reach & answers);
    }
    let pawns = us & position.by_role(Role::Pawn);
    let mut guarded = on_lines | king_attacks(our_king) | position.pawn_threats(color);
    for from in us & position.by_role(Role::Knight) {
        guarded |= knight_attacks(from);
        offer(from, Role::Knight, knight_attacks(from) & answers);
    }
    offer(our_king, Role::King, king_attacks(our_king) & !us);
    let promoting = pawns & color.relative_rank(Rank::Seventh);
    let pawn_reach =
        |from| (position.pawn_steps(from) | (pawn_attacks(color, from) & position.them())) & answers;
    for from in pawns & !promoting & (discoverers | pawn_checking_zone(king)) {
        offer(from, Role::Pawn, pawn_reach(from));
    }

    let filter = MateFilter {
        position,
        flights: king_attacks(king) & !position.them() & !guarded,
        on_lines,
        occupied: occupied.without(king),
        king,
        blockers,
    };
    for &(from, role, targets) in &candidates {
        for to in targets {
            let mv = Move::normal(from, to, position.them().contains(to));
            if filter.may_cover_flights(mv, role)
                && (discoverers.contains(from) || !filter.is_surely_captured(mv))
                && filter.mates(mv)
            {
                return Some(mv);
            }
        }
    }
    for from in promoting {
        for to in pawn_reach(from) {
            // A queen mates wherever a rook or a bishop does.
            for role in [Role::Queen, Role::Knight] {
                let mv = Move::normal(from, to, position.them().contains(to)).promoting_to(role);
                let checks = discoverers.contains(from)
                    || attacks(to, role.of(color), occupied.without(from)).contains(king);
                if checks && filter.may_cover_flights(mv, role) && filter.mates(mv) {
                    return Some(mv);
                }
            }
        }
    }
    if position.en_passant().is_some() || position.castling_rooks().intersects(us) {
        filter.rare_mate()
    } else {
        None
    }
}

/// As [`mating_move`], but not inlined, for callers that do not need the speed.
#[inline(never)]
pub fn has_mate_in_one(position: &Position) -> bool {
    mating_move(position).is_some()
}

/// A pawn that gives check comes from within two files and three ranks of the king.
#[inline(always)]
fn pawn_checking_zone(king: Square) -> Bitboard {
    let files = (0b1_1111u64 << king.file() as u32 >> 2) & 0xff;
    let ranks = 0x0001_0101_0101_0101u128 << (8 * king.rank() as u32) >> 24;
    Bitboard(files.wrapping_mul(ranks as u64))
}

impl MateFilter<'_> {
    #[inline(always)]
    fn may_cover_flights(&self, mv: Move, role: Role) -> bool {
        let from = mv.from();
        let opened =
            if self.on_lines.contains(from) { diagonals(from) | straights(from) } else { Bitboard::EMPTY };
        let open = self.flights & !opened;
        open.is_empty()
            || open.is_subset(attacks(mv.to(), role.of(self.position.turn()), self.occupied.without(from)))
    }

    /// Whether the man that gives check can be taken. The move must not uncover a second check.
    #[inline(always)]
    fn is_surely_captured(&self, mv: Move) -> bool {
        let (position, from) = (self.position, mv.from());
        let attackers = position.attackers(mv.to(), self.occupied.without(from)).without(from);
        if attackers.contains(self.king) && !attackers.intersects(position.us()) {
            return true;
        }
        // Leaving its square may pin a man on the same line.
        let may_be_pinned = self.blockers | ray(self.king, from);
        // The king was left out of the board, so a slider behind it only seems to reach the square.
        let may_be_behind_king = ray(self.king, mv.to());
        attackers.intersects(position.them().without(self.king) & !may_be_pinned & !may_be_behind_king)
    }

    #[inline(always)]
    fn mates(&self, mv: Move) -> bool {
        if !self.position.is_legal(mv) {
            return false;
        }
        let mut child = self.position.clone();
        child.make(mv);
        child.is_checkmate()
    }

    /// Castling and en passant move two men, which the filters do not allow for.
    #[inline(always)]
    fn rare_mate(&self) -> Option<Move> {
        let (position, color) = (self.position, self.position.turn());
        let (our_king, king) = (position.king(color), position.king(!color));
        let mut moves = ArrayVec::<Move, 4>::new();
        for rook in position.castling_rooks() & position.us() {
            if straights(CastlingSide::from_king_side(rook > our_king).rook_to(color)).contains(king) {
                moves.push(Move::castling(our_king, rook));
            }
        }
        if let Some(to) = position.en_passant() {
            moves.extend(
                (pawn_attacks(!color, to) & position.by_piece(color.pawn()))
                    .into_iter()
                    .map(|from| Move::en_passant(from, to)),
            );
        }
        moves.into_iter().find(|&mv| self.mates(mv))
    }
}
