//! The attack on the opponent's king, and the shelter of one's own.

use shakmaty::Role;
use shakmaty::attacks::knight_attacks;

use super::groups::*;
use super::{Attacks, Receiver, Side, patterns, piece_bits};
use crate::board::role_index;
use crate::board::shifts::{ahead, around, beside, far_half, files, span};
use crate::board::sliders::{bishop_attacks, diagonals, rook_attacks, straights};

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn king_attack(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (king, occupied) = (self.men.king(!self.color), self.men.occupied());
        let [_, knight, bishop, rook, queen, _] = ours.by_role;
        let [.., their_queen, zone] = theirs.by_role;
        let weak = ours.all & !theirs.twice & (!theirs.all | their_queen | zone);
        let flights = (zone & !ours.all & !self.men.by_color(!self.color)).count();

        let (us, wide) = (self.color, zone | ahead(!self.color, zone));
        let attackers = piece_bits([knight & wide, bishop & wide, rook & wide, queen & wide]);
        let wing = files(zone | beside(zone)) & far_half(us);
        let wing_attacks = (ours.all & wing).count() + (ours.twice & wing).count();
        self.note_all(patterns::KING_WING, [attackers, wing_attacks / 2]);
        let (blockers, _) = self.men.blockers_and_snipers(king, self.men.by_color(us));
        let discovers = blockers.intersects(self.men.by_color(us) & !self.ours(Role::Pawn));
        let pins = 2 * (blockers & self.men.by_color(!us)).count() + usize::from(discovers);
        self.note_all(patterns::KING_ZONE, [pins, (weak & zone).count(), ours.king_zone_attacks]);
        self.blockers(KING_PINS, blockers, ours);

        let safe = !theirs.all | (weak & ours.twice);
        let open = !self.men.by_color(us);
        let (diagonal, straight) =
            (bishop_attacks(king, occupied) & open, rook_attacks(king, occupied) & open);
        let checks = [
            knight & knight_attacks(king) & open,
            bishop & diagonal,
            rook & straight,
            queen & (diagonal | straight),
        ];
        let safe_checks = piece_bits(checks.map(|squares| squares & safe));
        let is_contact = checks[3].intersects(safe & zone);
        let are_several = ((checks[0] | checks[1] | checks[2] | checks[3]) & safe).more_than_one();
        let mating =
            (4 * safe_checks + flights.min(3)) * 4 + 2 * usize::from(is_contact) + usize::from(are_several);
        self.note(MATING_CHECKS, mating);
        let unsafe_checks = piece_bits(checks.map(|squares| squares & !safe));

        let [_, their_knight, their_bishop, their_rook, ..] = theirs.by_role;
        let guards = [their_knight & zone, their_bishop & zone, their_rook & zone, their_queen & zone];
        self.note_all(patterns::KING_DEFENCE, [piece_bits(guards), flights]);
        let (diagonal, straight, queens) = (diagonals(king), straights(king), self.ours(Role::Queen));
        let (bishops, rooks) = (self.ours(Role::Bishop), self.ours(Role::Rook));
        let x_rays = piece_bits([bishops & diagonal, rooks & straight, queens & diagonal, queens & straight]);
        self.note_all(patterns::KING_LINES, [unsafe_checks, x_rays]);
    }

    #[inline(always)]
    pub(super) fn king_and_pawns(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns, their_pawns) = (self.color, self.ours(Role::Pawn), self.theirs(Role::Pawn));
        let row = self.ours(Role::King) | beside(self.ours(Role::King));
        let bare = row & !(pawns | span(!us, pawns));
        let shelter = 4 * bare.count() + (bare & !files(their_pawns)).count();
        let front = ahead(us, row | ahead(us, row));
        let storm = (front | ahead(us, front)) & their_pawns;
        let shield = 3 * (front & pawns).count().min(3) + storm.count().min(2);
        self.note_all(patterns::KING_COVER, [shelter, shield]);

        let (loose, ring) =
            (their_pawns & !theirs.by_role[role_index(Role::Pawn)], ours.by_role[role_index(Role::King)]);
        let within = |squares| usize::from(loose.intersects(squares));
        let nearness = within(ring) + within(around(ring)) + within(around(around(ring)));

        let (safe, undefended) = (!theirs.all & !pawns, their_pawns & !theirs.all);
        let in_one = around(ring & safe);
        let in_two = around(in_one & safe);
        let raid = usize::from(in_one.intersects(undefended))
            + usize::from(in_two.intersects(undefended))
            + within(in_two);
        let raid = 3 * raid + self.their_pieces().count().min(2);
        self.note_all(patterns::KING_ACTIVITY, [self.castling.sides(us), nearness, raid]);
    }
}
