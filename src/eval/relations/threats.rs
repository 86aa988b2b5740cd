//! Attacks on the opponent's men, and those that a move would make.

use shakmaty::attacks::knight_attacks;
use shakmaty::{Bitboard, Role};

use super::groups::*;
use super::{Attacks, Receiver, Side, piece_bits};
use crate::board::role_index;
use crate::board::shifts::{ahead, beside, far_half};
use crate::board::sliders::{bishop_attacks, rook_attacks};

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn threats(&mut self, ours: &Attacks, theirs: &Attacks) {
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

        let (rooks, queens) = (self.theirs(Role::Rook), self.theirs(Role::Queen));
        let attacked_pieces = victims & ours.all & !self.theirs(Role::Pawn);
        let en_prise = attacked_pieces & (!theirs.all | pawn | (rooks & minor) | (queens & (minor | rook)));
        let [.., their_queen, their_king] = theirs.by_role;
        let tying = victims & ours.all & (their_queen | their_king) & !theirs.twice;
        self.note_any(TARGETS, 3 * en_prise.count().min(2) + tying.count().min(2));

        let (mut once, mut twice) = (knight_attacks(self.men.king(!us)), Bitboard::EMPTY);
        for square in rooks | queens {
            twice |= once & knight_attacks(square);
            once |= knight_attacks(square);
        }
        let forks = knight & twice & !self.men.by_color(us);
        self.note_any(KNIGHT_FORKS, usize::from(forks.intersects(!theirs.all)));
    }

    #[inline(always)]
    pub(super) fn queen_attack(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, occupied) = (self.color, self.men.occupied());
        let ([pawn, knight, bishop, rook, ..], [their_pawn, ..]) = (ours.by_role, theirs.by_role);
        let safe = !self.men.by_color(us) & (!theirs.all | (ours.twice & !their_pawn));
        let pushed = ahead(us, self.ours(Role::Pawn)) & !occupied & ours.all;
        let barred = self.men.by_color(!us) | pawn | knight | bishop | rook | (ours.all & !theirs.twice);
        for queen in self.theirs(Role::Queen) {
            let (diagonal, straight) = (bishop_attacks(queen, occupied), rook_attacks(queen, occupied));
            let threats = [
                knight & knight_attacks(queen) & safe,
                bishop & diagonal & safe,
                rook & straight & safe,
                pushed & beside(ahead(!us, queen.into())),
            ];
            self.note_any(QUEEN_HARASSMENT, piece_bits(threats));
            self.note(QUEEN_FLIGHTS, ((diagonal | straight) & !barred).count());
            let snipers = self.ours(Role::Bishop) | self.ours(Role::Rook);
            self.blockers(QUEEN_PINS, self.men.blockers_and_snipers(queen, snipers).0, ours);
        }
    }

    /// Notes the men that are pinned, or that would discover an attack by moving.
    #[inline(always)]
    pub(super) fn blockers(&mut self, group: Group, blockers: Bitboard, ours: &Attacks) {
        for square in blockers {
            let at = |squares: Bitboard| usize::from(squares.contains(square));
            let (is_ours, is_pressed) =
                (at(self.men.by_color(self.color)), at(ours.by_role[role_index(Role::Pawn)] | ours.twice));
            self.note(group, 4 * self.men.role_index_at(square) + 2 * is_ours + is_pressed);
        }
    }
}
