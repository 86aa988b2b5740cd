//! A position in which pieces with room to roam are known only by their regions.
//!
//! Kings, pawns, cramped pieces and the turn stay exact, so a sketch knows of stalemates and of
//! spare moves, which ranges do not. It stands for every position that has its exact men, and any
//! of its roamers somewhere in their regions. Each legal move of such a position leads to a
//! position for which one of the sketch's successors stands.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, pawn_attacks};
use shakmaty::{Bitboard, Color, Piece, Rank, Role, Square};

use super::picture::Scene;
use super::range::{Range, flood, forward, touch};
use crate::board::sliders::attacks;
use crate::board::{Position, mix, piece_index, role_index};

/// Any more pieces stay exact.
const MAX_ROAMERS: usize = 24;
/// A piece with fewer squares stays exact: it is cheap to follow, and its tempo may matter.
const ROAMING_SQUARES: usize = 5;
const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

#[derive(Clone, Copy, Debug)]
struct Roamer {
    piece: Piece,
    /// Free of exact men, and closed under the piece's moves.
    region: Bitboard,
}

#[derive(Clone, Debug)]
pub struct Sketch {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    roamers: ArrayVec<Roamer, MAX_ROAMERS>,
    turn: Color,
    /// The square that a pawn has just passed, if another could take it there.
    passed: Bitboard,
}

/// What the last move did, which limits the checks that it can have given.
#[derive(Clone, Copy)]
pub enum Step {
    /// An exact man left or cleared these squares.
    Exact {
        vacated: Bitboard,
    },
    Roaming,
}

impl Sketch {
    /// `None` with a castling right, which sketches do not know.
    pub fn of(position: &Position) -> Option<Sketch> {
        position.castling_rooks().is_empty().then(|| Sketch {
            by_role: Role::ALL.map(|role| position.by_role(role)),
            by_color: [Color::Black, Color::White].map(|color| position.by_color(color)),
            roamers: ArrayVec::new(),
            turn: position.turn(),
            passed: position.en_passant().into_iter().collect(),
        })
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn men(&self) -> usize {
        self.occupied().count() + self.roamers.len()
    }

    #[inline(always)]
    pub fn has_bare_king(&self, color: Color) -> bool {
        !self.by_color[color as usize].more_than_one()
            && self.roamers.iter().all(|roamer| roamer.piece.color != color)
    }

    /// Two unrelated hashes, the same in whatever order the roamers stand.
    #[inline(always)]
    pub fn key(&self) -> u128 {
        let [first, second] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f].map(|seed: u64| {
            let roamers = self.roamers.iter().fold(seed, |sum, roamer| {
                sum.wrapping_add(mix(mix(seed, roamer.region.0), seed + piece_index(roamer.piece) as u64))
            });
            let state = Bitboard(self.passed.0 | self.turn as u64);
            let words = self.by_role.into_iter().chain([self.by_color[0], state]);
            words.fold(roamers, |hash, word| mix(hash ^ word.0, seed))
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

    /// By an exact man, along a line on which no roamer could stand.
    #[inline(always)]
    fn is_surely_in_check(&self, color: Color) -> bool {
        let crowd = self.roamers.iter().fold(self.occupied(), |crowd, roamer| crowd | roamer.region);
        let king = self.king(color);
        Role::ALL.into_iter().any(|role| {
            let men = self.by_piece(role.of(!color));
            men.any() && attacks(king, role.of(color), crowd).intersects(men)
        })
    }

    /// Calls `visit` for every successor. Roamers are not taken to block, pin or check, which only
    /// adds moves.
    #[inline(always)]
    pub fn successors(&self, mut visit: impl FnMut(Sketch, Step)) {
        let us = self.turn;
        let mut offer = |mut next: Sketch, step| {
            next.turn = !us;
            next.settle_regions();
            if !next.is_surely_in_check(us) {
                visit(next, step);
            }
        };
        let calm = Sketch { passed: Bitboard::EMPTY, ..self.clone() };
        let calm = if self.is_surely_in_check(us) { calm } else { calm.with_roamers_released() };
        let prey = calm.by_color[!us as usize] & !calm.by_role[role_index(Role::King)];
        let landing = !calm.occupied() | prey;

        // A piece that lands in a roamer's region may have captured it. A sketch covers that
        // without a successor of its own, since no roamer need be there.
        for role in PIECES.into_iter().chain([Role::King]) {
            for from in calm.by_piece(role.of(us)) {
                for to in attacks(from, role.of(us), calm.occupied()) & landing {
                    offer(calm.moved(from, to, role), Step::Exact { vacated: from.into() });
                }
            }
        }
        for from in calm.by_piece(us.pawn()) {
            calm.pawn_moves(from, prey, self.passed, &mut offer);
        }
        let mut can_wait = false;
        for (index, roamer) in calm.roamers.iter().enumerate().filter(|(_, roamer)| roamer.piece.color == us)
        {
            let touched = touch(us, Some(roamer.piece.role), roamer.region);
            can_wait |= touched.intersects(roamer.region);
            for to in touched & prey {
                let mut next = calm.moved(to, to, roamer.piece.role);
                next.roamers.swap_remove(index);
                offer(next, Step::Roaming);
            }
        }
        if can_wait {
            offer(calm, Step::Roaming);
        }
    }

    /// Forgets where the mover's roomy pieces stand. Any choice is sound, but a piece that cannot get
    /// out without giving check stays exact, since the check may end the game.
    #[inline(always)]
    fn with_roamers_released(mut self) -> Sketch {
        let (us, their_king) = (self.turn, self.king(!self.turn));
        let mut shields = Bitboard::EMPTY;
        for role in [Role::Bishop, Role::Rook, Role::Queen] {
            for slider in self.by_piece(role.of(us)) & attacks(their_king, role.of(us), Bitboard::EMPTY) {
                shields.extend((between(their_king, slider) & self.occupied()).single_square());
            }
        }
        for role in PIECES {
            let checks = touch(us, Some(role), their_king.into());
            for square in self.by_piece(role.of(us)) & !shields {
                let room = flood(Some(role), square.into(), !self.occupied() & !checks);
                if room.count() >= ROAMING_SQUARES && !self.roamers.is_full() {
                    self.clear(square.into());
                    self.roamers.push(Roamer { piece: role.of(us), region: room });
                }
            }
        }
        self.settle_regions();
        self
    }

    #[inline(always)]
    fn moved(&self, from: Square, to: Square, role: Role) -> Sketch {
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
        prey: Bitboard,
        passed: Bitboard,
        offer: &mut impl FnMut(Sketch, Step),
    ) {
        let us = self.turn;
        let mut land = |before: &Sketch, to: Square, vacated| {
            let roles = if Bitboard::BACKRANKS.contains(to) { &PIECES[..] } else { &[Role::Pawn] };
            for &role in roles {
                let mut next = before.moved(from, to, role);
                if from.rank().distance(to.rank()) == 2 {
                    let takers = touch(!us, Some(Role::Pawn), self.by_piece((!us).pawn()));
                    next.passed = between(from, to) & takers;
                }
                offer(next, Step::Exact { vacated });
            }
        };
        let single = forward(us, from.into()) & !self.occupied();
        let double = forward(us, single & us.relative_rank(Rank::Third)) & !self.occupied();
        for to in single | double | (pawn_attacks(us, from) & prey) {
            land(self, to, from.into());
        }
        if let Some(to) = (pawn_attacks(us, from) & passed).first() {
            let (mut before, victim) = (self.clone(), forward(!us, passed));
            before.clear(victim);
            land(&before, to, victim.with(from));
        }
        for (index, roamer) in self.roamers.iter().enumerate().filter(|(_, roamer)| roamer.piece.color != us)
        {
            for to in pawn_attacks(us, from) & roamer.region {
                let mut before = self.clone();
                before.roamers.swap_remove(index);
                land(&before, to, from.into());
            }
        }
    }

    #[inline(always)]
    fn settle_regions(&mut self) {
        let free = !self.occupied();
        self.roamers.retain(|roamer| {
            roamer.region = flood(Some(roamer.piece.role), roamer.region & free, free);
            roamer.region.any()
        });
    }

    /// Whether `step`, which led here, may have mated the side to move.
    #[inline(always)]
    pub fn may_be_mate(&self, step: Step) -> bool {
        let (winner, king) = (!self.turn, self.king(self.turn));
        let (walls, mut men) = (self.occupied(), ArrayVec::<Range, 64>::new());
        let mut add = |piece: Piece, squares, attacks| {
            let number = men.len() as u8;
            men.push(Range { color: piece.color, role: Some(piece.role), number, squares, attacks });
        };
        for roamer in &self.roamers {
            let Piece { color, role } = roamer.piece;
            let mut attacks = touch(color, Some(role), roamer.region);
            if role != Role::Knight && attacks.contains(king) {
                attacks |= touch(color, Some(role), king.into());
            }
            add(roamer.piece, roamer.region, attacks);
        }
        for piece in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color))) {
            for square in self.by_piece(piece) {
                add(piece, square.into(), attacks(square, piece, walls.without(king)));
            }
        }
        // There was no check before the move, so a roamer that did not move has been uncovered.
        Scene::new(winner, &men, walls).allows_mate(king, |from| match step {
            Step::Exact { vacated } => walls.contains(from) || between(king, from).intersects(vacated),
            Step::Roaming => true,
        })
    }
}
