//! Inputs that say how the men bear on each other: mobility, threats, king safety, pawn structure.
//! The network could learn these from the squares alone, but only from far more games.

mod groups;
mod shifts;

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::board::{Men, king_steps, role_index};
pub use groups::RELATIONS;
use groups::*;
use shifts::{ahead, around, beside, far_half, files, span};

const QUEEN_WING: Bitboard = Bitboard(0x0707_0707_0707_0707);
const KING_WING: Bitboard = Bitboard(0xe0e0_e0e0_e0e0_e0e0);

/// What one side attacks.
#[derive(Clone, Copy)]
struct Attacks {
    by_role: [Bitboard; 6],
    all: Bitboard,
    twice: Bitboard,
    /// Summed over the pieces: the squares beside the other king that each attacks.
    king_zone_attacks: usize,
}

impl Attacks {
    /// Adds one piece's attacks, and returns them.
    #[inline(always)]
    fn add(&mut self, role: Role, attacks: Bitboard, king_zone: Bitboard) -> Bitboard {
        self.by_role[role_index(role)] |= attacks;
        self.twice |= self.all & attacks;
        self.all |= attacks;
        self.king_zone_attacks += (attacks & king_zone).count();
        attacks
    }
}

/// Takes the inputs that hold for one side's men. An input may hold several times.
pub trait Receiver {
    /// Taking the condition as a value lets a receiver avoid a branch that is hard to predict.
    fn add_if(&mut self, holds: bool, input: usize);
}

/// The receivers are by colour.
#[inline(always)]
pub fn find(men: &Men, [black, white]: [&mut impl Receiver; 2]) {
    // Each side has a constant colour here, so that the compiler can fold the direction of every shift.
    let mut whites = Side { men, color: Color::White, receiver: white };
    let mut blacks = Side { men, color: Color::Black, receiver: black };
    let (white_reach, black_reach) = (whites.pieces(), blacks.pieces());
    whites.pressure(&white_reach, &black_reach);
    blacks.pressure(&black_reach, &white_reach);
}

struct Side<'a, R> {
    men: &'a Men,
    color: Color,
    receiver: &'a mut R,
}

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    fn note(&mut self, group: Group, value: usize) {
        self.receiver.add_if(true, group.input(value));
    }

    /// As `note`, but adds no input for the value zero, which is the usual one.
    #[inline(always)]
    fn note_any(&mut self, group: Group, value: usize) {
        self.receiver.add_if(value != 0, group.input(value));
    }

    #[inline(always)]
    fn ours(&self, role: Role) -> Bitboard {
        self.men.by_piece(role.of(self.color))
    }

    #[inline(always)]
    fn theirs(&self, role: Role) -> Bitboard {
        self.men.by_piece(role.of(!self.color))
    }

    /// Notes each piece's mobility while gathering the attacks.
    #[inline(always)]
    fn pieces(&mut self) -> Attacks {
        let (us, pawns, occupied) = (self.color, self.ours(Role::Pawn), self.men.occupied());
        let (king, zone) = (king_attacks(self.men.king(us)), king_attacks(self.men.king(!us)));
        let pawn_attacks = beside(ahead(us, pawns));
        let mut reach = Attacks {
            by_role: [Bitboard::EMPTY; 6],
            all: pawn_attacks | king,
            twice: pawn_attacks & king,
            king_zone_attacks: 0,
        };
        reach.by_role[role_index(Role::Pawn)] = pawn_attacks;
        reach.by_role[role_index(Role::King)] = king;

        let open = !(pawns | self.ours(Role::King) | beside(ahead(!us, self.theirs(Role::Pawn))));
        // Sliders look through the men that they stand in a battery with.
        let past_queens = occupied ^ self.ours(Role::Queen);
        let past_rooks = past_queens ^ self.ours(Role::Rook);
        for square in self.ours(Role::Knight) {
            self.note(
                KNIGHT_MOBILITY,
                (reach.add(Role::Knight, knight_attacks(square), zone) & open).count(),
            );
        }
        for square in self.ours(Role::Bishop) {
            self.note(
                BISHOP_MOBILITY,
                (reach.add(Role::Bishop, bishop_attacks(square, past_queens), zone) & open).count(),
            );
            let colour = if square.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
            self.note(PAWNS_ON_BISHOPS_COLOUR, (pawns & colour).count());
        }
        for square in self.ours(Role::Rook) {
            self.note(
                ROOK_MOBILITY,
                (reach.add(Role::Rook, rook_attacks(square, past_rooks), zone) & open).count(),
            );
        }
        for square in self.ours(Role::Queen) {
            let attacks = bishop_attacks(square, occupied) | rook_attacks(square, occupied);
            self.note(QUEEN_MOBILITY, (reach.add(Role::Queen, attacks, zone) & open).count());
        }
        reach
    }

    /// Notes all that depends on both sides' attacks.
    #[inline(always)]
    fn pressure(&mut self, ours: &Attacks, theirs: &Attacks) {
        self.material();
        self.placement(ours, theirs);
        self.threats(ours, theirs);
        self.king_attack(ours, theirs);
        self.king_and_pawns(ours, theirs);
        self.pawn_structure(ours, theirs);
        self.passed_pawns(ours, theirs);
    }

    #[inline(always)]
    fn material(&mut self) {
        let minors = (self.ours(Role::Knight) | self.ours(Role::Bishop)).count();
        let majors = 3 * usize::from(self.ours(Role::Queen).any()) + self.ours(Role::Rook).count().min(2);
        self.note(MATERIAL, (4 * majors + minors.min(3)) * 3 + self.ours(Role::Pawn).count().min(2));

        let colours = |bishops: Bitboard| {
            usize::from(bishops.intersects(Bitboard::DARK_SQUARES))
                + 2 * usize::from(bishops.intersects(Bitboard::LIGHT_SQUARES))
        };
        let (own, other) = (colours(self.ours(Role::Bishop)), colours(self.theirs(Role::Bishop)));
        const BY_COLOURS: [[u8; 4]; 4] = [[0; 4], [1, 1, 3, 1], [1, 3, 1, 1], [2; 4]];
        self.note_any(BISHOPS, BY_COLOURS[own][other].into());
    }

    #[inline(always)]
    fn placement(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, [guarded, knight, ..], [contested, ..]) = (self.color, ours.by_role, theirs.by_role);
        let fourth_to_sixth = Bitboard(us.fold_wb(0xff_ffff << 24, 0xff_ffff << 16));
        let outposts = guarded & !(contested | span(!us, contested)) & fourth_to_sixth;
        let held = outposts & (self.ours(Role::Knight) | self.ours(Role::Bishop));
        self.note_any(
            OUTPOSTS,
            2 * held.count() + usize::from(knight.intersects(outposts & !self.men.by_color(us))),
        );

        let unblocked = self.ours(Role::Rook) & !files(self.ours(Role::Pawn));
        let half_open = files(self.theirs(Role::Pawn));
        let [open, half_open] = [(unblocked & !half_open).count(), (unblocked & half_open).count()];
        self.note_any(ROOK_FILES, 3 * open.min(2) + half_open.min(2));
    }

    #[inline(always)]
    fn threats(&mut self, ours: &Attacks, theirs: &Attacks) {
        let us = self.color;
        let [pawn, knight, bishop, rook, queen, _] = ours.by_role;
        let minor = pawn | knight | bishop;
        let up_to = [pawn, minor, minor | rook, minor | rook | queen];
        let defended = theirs.by_role[role_index(Role::Pawn)] | theirs.twice | (theirs.all & !ours.twice);
        let victims = self.men.by_color(!us) & !self.theirs(Role::King);
        // Most attacks are on defended pawns, and mean little.
        for square in victims & ours.all & !(self.theirs(Role::Pawn) & defended & !pawn) {
            let at = |squares: Bitboard| usize::from(squares.contains(square));
            let attacker = 4 - (at(up_to[0]) + at(up_to[1]) + at(up_to[2]) + at(up_to[3]));
            self.note(THREATS, (self.men.role_index_at(square) * 5 + attacker) * 2 + at(defended));
        }

        let safe = (ours.all | !theirs.all) & !theirs.by_role[role_index(Role::Pawn)];
        let pushed = ahead(us, self.ours(Role::Pawn)) & !self.men.occupied() & safe;
        self.note_any(
            PAWN_PUSH_THREATS,
            (beside(ahead(us, pushed)) & victims & !self.theirs(Role::Pawn)).count(),
        );
        self.note(SPACE, (ours.all & far_half(us) & !defended).count());
    }

    #[inline(always)]
    fn king_attack(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (king, occupied) = (self.men.king(!self.color), self.men.occupied());
        let [_, knight, bishop, rook, queen, _] = ours.by_role;
        let [.., their_queen, zone] = theirs.by_role;
        let weak = ours.all & !theirs.twice & (!theirs.all | their_queen | zone);
        self.note_any(KING_ZONE_ATTACKS, ours.king_zone_attacks);
        self.note_any(WEAK_SQUARES_BY_KING, (weak & zone).count());
        self.note(KING_FLIGHTS, (zone & !ours.all & !self.men.by_color(!self.color)).count());

        let (us, wide) = (self.color, zone | ahead(!self.color, zone));
        self.note_any(KING_ATTACKERS, piece_bits([knight & wide, bishop & wide, rook & wide, queen & wide]));
        let wing = files(zone | beside(zone)) & far_half(us);
        self.note(WING_ATTACKS, ((ours.all & wing).count() + (ours.twice & wing).count()) / 2);
        let (blockers, _) = self.men.blockers_and_snipers(king, self.men.by_color(us));
        let discovers = blockers.intersects(self.men.by_color(us) & !self.ours(Role::Pawn));
        self.note_any(PINS, 2 * (blockers & self.men.by_color(!us)).count() + usize::from(discovers));

        let safe = !self.men.by_color(us) & (!theirs.all | (weak & ours.twice));
        let (diagonal, straight) =
            (bishop_attacks(king, occupied) & safe, rook_attacks(king, occupied) & safe);
        let checks = [
            knight & knight_attacks(king) & safe,
            bishop & diagonal,
            rook & straight,
            queen & (diagonal | straight),
        ];
        self.note_any(SAFE_CHECKS, piece_bits(checks));
    }

    #[inline(always)]
    fn king_and_pawns(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns, their_pawns) = (self.color, self.ours(Role::Pawn), self.theirs(Role::Pawn));
        let row = self.ours(Role::King) | beside(self.ours(Role::King));
        let bare = row & !(pawns | span(!us, pawns));
        self.note_any(SHELTER, 4 * bare.count() + (bare & !files(their_pawns)).count());
        let front = ahead(us, row | ahead(us, row));
        let storm = (front | ahead(us, front)) & their_pawns;
        self.note(SHIELD, 3 * (front & pawns).count().min(3) + storm.count().min(2));

        let (loose, ring) =
            (their_pawns & !theirs.by_role[role_index(Role::Pawn)], ours.by_role[role_index(Role::King)]);
        let within = |squares| usize::from(loose.intersects(squares));
        self.note_any(KING_ON_PAWNS, within(ring) + within(around(ring)) + within(around(around(ring))));
    }

    #[inline(always)]
    fn pawn_structure(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns) = (self.color, self.ours(Role::Pawn));
        let guarded = ours.by_role[role_index(Role::Pawn)];
        let isolated = pawns & !beside(files(pawns));
        self.note_any(ISOLATED_PAWNS, isolated.count());
        self.note_any(DOUBLED_PAWNS, (pawns & span(us, pawns)).count());
        self.note(CONNECTED_PAWNS, (pawns & (guarded | beside(pawns))).count());
        let stopped = theirs.by_role[role_index(Role::Pawn)] & !(guarded | span(us, guarded));
        self.note_any(BACKWARD_PAWNS, (ahead(us, pawns & !isolated) & stopped).count());
        let is_spread = pawns.intersects(QUEEN_WING) & pawns.intersects(KING_WING);
        let mobile = ahead(us, pawns) & !self.men.by_role(Role::Pawn);
        self.note(MOBILE_PAWNS, 2 * mobile.count() + usize::from(is_spread));
    }

    #[inline(always)]
    fn passed_pawns(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns) = (self.color, self.ours(Role::Pawn));
        let watched = span(!us, self.theirs(Role::Pawn));
        let passed = pawns & !(watched | beside(watched) | span(!us, pawns));
        self.note_any(
            CONNECTED_PASSED_PAWNS,
            (passed & (beside(pawns) | ours.by_role[role_index(Role::Pawn)])).count(),
        );
        for square in passed {
            let rank = us.relative_rank(square.rank()) as usize - 1;
            let (stop, way) = (ahead(us, square.into()), span(us, square.into()));
            let (occupied, hostile) = (self.men.occupied(), theirs.all & !ours.all);
            let freedom = usize::from(!stop.intersects(occupied))
                + usize::from(!stop.intersects(occupied | hostile))
                + usize::from(!way.intersects(occupied | hostile));
            self.note(PASSED_PAWNS, 4 * rank + freedom);
            let stop = Square::new(stop.0.trailing_zeros() & 63);
            self.note(PASSED_PAWN_ESCORT, 6 * rank + king_steps(self.men.king(us), stop).min(5));
            self.note(PASSED_PAWN_CHASE, 6 * rank + king_steps(self.men.king(!us), stop).min(5));
        }
    }
}

/// A bit for each set that is not empty.
#[inline(always)]
fn piece_bits([knight, bishop, rook, queen]: [Bitboard; 4]) -> usize {
    usize::from(knight.any())
        | usize::from(bishop.any()) << 1
        | usize::from(rook.any()) << 2
        | usize::from(queen.any()) << 3
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{position, random_line, seeded};

    impl Receiver for Vec<u16> {
        fn add_if(&mut self, holds: bool, input: usize) {
            self.extend(holds.then_some(input as u16));
        }
    }

    fn sorted(men: &Men) -> [Vec<u16>; 2] {
        let mut inputs = [Vec::new(), Vec::new()];
        find(men, inputs.each_mut());
        inputs.iter_mut().for_each(|inputs| inputs.sort_unstable());
        inputs
    }

    #[test]
    fn a_fork_a_pin_and_a_runner_are_seen() {
        let [_, white] = sorted(&position("4k3/4n3/8/2r1b3/3P4/8/P7/K3R3 w"));
        let [_, pinning] = sorted(&position("4k3/4n3/8/8/8/8/P7/K3R3 w"));
        let pawn_threat = |victim: Role| THREATS.input(role_index(victim) * 10) as u16;
        assert!(white.contains(&pawn_threat(Role::Rook)) && white.contains(&(pawn_threat(Role::Bishop))));
        assert!(!white.contains(&(PINS.input(2) as u16)) && pinning.contains(&(PINS.input(2) as u16)));
        assert!(pinning.contains(&(PASSED_PAWNS.input(3) as u16)));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn turning_the_board_round_swaps_the_sides(line in random_line()) {
            for (position, _) in line.steps() {
                let mut turned = Men::default();
                position.pieces().for_each(|(square, piece)| turned.toggle(piece.role.of(!piece.color), square.rotate_180()));
                let ([black, white], other) = (sorted(&position), sorted(&turned));
                prop_assert_eq!(other, [white, black]);
            }
        }
    }
}
