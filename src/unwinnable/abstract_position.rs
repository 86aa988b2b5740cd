//! A position in which each mobile piece is known only by the region in which it stands.
//!
//! Kings, pawns, pieces with few squares and the side to move stay exact, so stalemate and zugzwang still
//! count, which `reachability` ignores. An abstract position stands for every position that has its exact
//! men, and any of its mobile pieces somewhere in their regions. Each legal move of such a position leads to
//! a position for which one of the abstract successors stands.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, pawn_attacks};
use shakmaty::{Bitboard, Color, Piece, Rank, Role, Square};

use super::mate_pattern::MatePatterns;
use super::range::{Range, contact_attacks, flood_fill, forward};
use crate::board::sliders::attacks;
use crate::board::{Position, mix, piece_index, role_index};

/// Pieces beyond this number stay exact.
const MAX_MOBILE: usize = 24;
/// A piece that can reach fewer squares stays exact: that adds few positions, and its tempo may matter.
const MIN_REGION: usize = 5;
const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

#[derive(Clone, Copy, Debug)]
struct MobilePiece {
    piece: Piece,
    /// It holds no exact man, and the piece cannot leave it except by a capture.
    region: Bitboard,
}

#[derive(Clone, Debug)]
pub struct AbstractPosition {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    mobile: ArrayVec<MobilePiece, MAX_MOBILE>,
    turn: Color,
    /// The square that a pawn has just passed, if another could take it there.
    en_passant: Bitboard,
}

/// What the last move did, which limits the checks that it can have given.
#[derive(Clone, Copy)]
pub enum LastMove {
    /// An exact man moved, and these squares became empty.
    Exact {
        vacated: Bitboard,
    },
    Mobile,
}

impl AbstractPosition {
    /// Gives `None` while a castling right remains, because abstract positions have no castling.
    pub fn of(position: &Position) -> Option<AbstractPosition> {
        position.castling_rooks().is_empty().then(|| AbstractPosition {
            by_role: Role::ALL.map(|role| position.by_role(role)),
            by_color: [Color::Black, Color::White].map(|color| position.by_color(color)),
            mobile: ArrayVec::new(),
            turn: position.turn(),
            en_passant: position.en_passant().into_iter().collect(),
        })
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn men(&self) -> usize {
        self.occupied().count() + self.mobile.len()
    }

    #[inline(always)]
    pub fn has_bare_king(&self, color: Color) -> bool {
        !self.by_color[color as usize].more_than_one()
            && self.mobile.iter().all(|man| man.piece.color != color)
    }

    /// Joins two independent hashes. The order of the mobile pieces does not affect them.
    #[inline(always)]
    pub fn key(&self) -> u128 {
        let [first, second] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f].map(|seed: u64| {
            let mobile = self.mobile.iter().fold(seed, |sum, man| {
                sum.wrapping_add(mix(mix(seed, man.region.0), seed + piece_index(man.piece) as u64))
            });
            let state = Bitboard(self.en_passant.0 | self.turn as u64);
            let words = self.by_role.into_iter().chain([self.by_color[0], state]);
            words.fold(mobile, |hash, word| mix(hash ^ word.0, seed))
        });
        u128::from(first) << 64 | u128::from(second)
    }

    #[inline(always)]
    fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    fn by_piece(&self, piece: Piece) -> Bitboard {
        self.by_role[role_index(piece.role)] & self.by_color[piece.color as usize]
    }

    #[inline(always)]
    fn king(&self, color: Color) -> Square {
        Square::new(self.by_piece(color.king()).0.trailing_zeros() & 63)
    }

    #[inline(always)]
    fn clear(&mut self, squares: Bitboard) {
        for men in self.by_role.iter_mut().chain(&mut self.by_color) {
            *men &= !squares;
        }
    }

    /// Whether an exact man gives check along a line that no mobile piece could block.
    #[inline(always)]
    fn is_surely_in_check(&self, color: Color) -> bool {
        let maybe_occupied =
            self.mobile.iter().fold(self.occupied(), |maybe_occupied, man| maybe_occupied | man.region);
        let king = self.king(color);
        Role::ALL.into_iter().any(|role| {
            let men = self.by_piece(role.of(!color));
            men.any() && attacks(king, role.of(color), maybe_occupied).intersects(men)
        })
    }

    /// Calls `visit` for every successor. Mobile pieces are taken never to block, pin or check, which can
    /// only add moves.
    #[inline(always)]
    pub fn successors(&self, mut visit: impl FnMut(AbstractPosition, LastMove)) {
        let us = self.turn;
        let mut offer = |mut next: AbstractPosition, last_move| {
            next.turn = !us;
            next.update_regions();
            if !next.is_surely_in_check(us) {
                visit(next, last_move);
            }
        };
        let base = AbstractPosition { en_passant: Bitboard::EMPTY, ..self.clone() };
        let base = if self.is_surely_in_check(us) { base } else { base.with_pieces_abstracted() };
        let capturable = base.by_color[!us as usize] & !base.by_role[role_index(Role::King)];
        let landing = !base.occupied() | capturable;

        // A piece that lands in the region of a mobile piece may have captured it. That needs no successor of
        // its own, because an abstract position also stands for those that lack a mobile piece.
        for role in PIECES.into_iter().chain([Role::King]) {
            for from in base.by_piece(role.of(us)) {
                for to in attacks(from, role.of(us), base.occupied()) & landing {
                    offer(base.moved(from, to, role), LastMove::Exact { vacated: from.into() });
                }
            }
        }
        for from in base.by_piece(us.pawn()) {
            base.pawn_moves(from, capturable, self.en_passant, &mut offer);
        }
        let mut can_wait = false;
        for (index, man) in base.mobile.iter().enumerate().filter(|(_, man)| man.piece.color == us) {
            let attacked = contact_attacks(us, Some(man.piece.role), man.region);
            can_wait |= attacked.intersects(man.region);
            for to in attacked & capturable {
                let mut next = base.moved(to, to, man.piece.role);
                next.mobile.swap_remove(index);
                offer(next, LastMove::Mobile);
            }
        }
        if can_wait {
            offer(base, LastMove::Mobile);
        }
    }

    /// Replaces the squares of the mover's mobile pieces by regions. Any choice of pieces is sound. One that
    /// cannot get out without giving check stays exact, because the check may end the game.
    #[inline(always)]
    fn with_pieces_abstracted(mut self) -> AbstractPosition {
        let (us, their_king) = (self.turn, self.king(!self.turn));
        let mut shields = Bitboard::EMPTY;
        for role in [Role::Bishop, Role::Rook, Role::Queen] {
            for slider in self.by_piece(role.of(us)) & attacks(their_king, role.of(us), Bitboard::EMPTY) {
                shields.extend((between(their_king, slider) & self.occupied()).single_square());
            }
        }
        for role in PIECES {
            let checks = contact_attacks(us, Some(role), their_king.into());
            for square in self.by_piece(role.of(us)) & !shields {
                let region = flood_fill(Some(role), square.into(), !self.occupied() & !checks);
                if region.count() >= MIN_REGION && !self.mobile.is_full() {
                    self.clear(square.into());
                    self.mobile.push(MobilePiece { piece: role.of(us), region });
                }
            }
        }
        self.update_regions();
        self
    }

    #[inline(always)]
    fn moved(&self, from: Square, to: Square, role: Role) -> AbstractPosition {
        let mut next = self.clone();
        next.clear(Bitboard::from(from).with(to));
        next.by_role[role_index(role)].add(to);
        next.by_color[self.turn as usize].add(to);
        next
    }

    #[inline(always)]
    fn pawn_moves(
        &self,
        from: Square,
        capturable: Bitboard,
        en_passant: Bitboard,
        offer: &mut impl FnMut(AbstractPosition, LastMove),
    ) {
        let us = self.turn;
        let mut land = |before: &AbstractPosition, to: Square, vacated| {
            let roles = if Bitboard::BACKRANKS.contains(to) { &PIECES[..] } else { &[Role::Pawn] };
            for &role in roles {
                let mut next = before.moved(from, to, role);
                if from.rank().distance(to.rank()) == 2 {
                    let capturers = contact_attacks(!us, Some(Role::Pawn), self.by_piece((!us).pawn()));
                    next.en_passant = between(from, to) & capturers;
                }
                offer(next, LastMove::Exact { vacated });
            }
        };
        let single = forward(us, from.into()) & !self.occupied();
        let double = forward(us, single & us.relative_rank(Rank::Third)) & !self.occupied();
        for to in single | double | (pawn_attacks(us, from) & capturable) {
            land(self, to, from.into());
        }
        if let Some(to) = (pawn_attacks(us, from) & en_passant).first() {
            let (mut before, victim) = (self.clone(), forward(!us, en_passant));
            before.clear(victim);
            land(&before, to, victim.with(from));
        }
        for (index, man) in self.mobile.iter().enumerate().filter(|(_, man)| man.piece.color != us) {
            for to in pawn_attacks(us, from) & man.region {
                let mut before = self.clone();
                before.mobile.swap_remove(index);
                land(&before, to, from.into());
            }
        }
    }

    #[inline(always)]
    fn update_regions(&mut self) {
        let free = !self.occupied();
        self.mobile.retain(|man| {
            man.region = flood_fill(Some(man.piece.role), man.region & free, free);
            man.region.any()
        });
    }

    /// Whether the move that led here may have mated the side to move.
    #[inline(always)]
    pub fn may_be_mate(&self, last_move: LastMove) -> bool {
        let (winner, king) = (!self.turn, self.king(self.turn));
        let (fixed, mut men) = (self.occupied(), ArrayVec::<Range, 64>::new());
        let mut add = |piece: Piece, squares, attacks| {
            let number = men.len() as u8;
            men.push(Range { color: piece.color, role: Some(piece.role), number, squares, attacks });
        };
        for man in &self.mobile {
            let Piece { color, role } = man.piece;
            let mut attacks = contact_attacks(color, Some(role), man.region);
            if role != Role::Knight && attacks.contains(king) {
                attacks |= contact_attacks(color, Some(role), king.into());
            }
            add(man.piece, man.region, attacks);
        }
        for piece in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color))) {
            for square in self.by_piece(piece) {
                add(piece, square.into(), attacks(square, piece, fixed.without(king)));
            }
        }
        // There was no check before the move, so a mobile piece that did not move can only give a discovered
        // check.
        MatePatterns::new(winner, &men, fixed).allows_mate(king, |from| match last_move {
            LastMove::Exact { vacated } => fixed.contains(from) || between(king, from).intersects(vacated),
            LastMove::Mobile => true,
        })
    }
}
