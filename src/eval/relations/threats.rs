//! Attacks on the opponent's men, and those that a move would make.

use shakmaty::attacks::knight_attacks;
use shakmaty::{Bitboard, Role};

use super::groups::*;
use super::{Attacks, Receiver, Side, at, patterns, piece_bits};
use crate::board::role_index;
use crate::board::shifts::{ahead, around, beside};
use crate::board::sliders::{bishop_attacks, rook_attacks};

impl Attacks {
    /// From pawn to queen, the squares that a man of that role or a cheaper one attacks.
    #[inline(always)]
    fn up_to_each_role(&self) -> [Bitboard; 5] {
        let [pawn, knight, bishop, rook, queen, _] = self.by_role;
        let minor = pawn | knight | bishop;
        [pawn, pawn | knight, minor, minor | rook, minor | rook | queen]
    }

    /// The squares where this side has a pawn's support, or enough defenders.
    #[inline(always)]
    pub(super) fn holds_against(&self, attackers: &Attacks) -> Bitboard {
        self.by_role[role_index(Role::Pawn)] | self.twice | (self.all & !attackers.twice)
    }
}

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn attacked_men(&mut self, ours: &Attacks, theirs: &Attacks) {
        let attackers = ours.up_to_each_role();
        let [their_pawn, _, their_minor, their_rook, their_queen] = theirs.up_to_each_role();
        let defenders = [their_pawn, their_minor, their_rook, their_queen, theirs.all];
        let beside_king = theirs.by_role[role_index(Role::King)];
        for square in self.men.by_color(!self.color) & !self.theirs(Role::King) & ours.all {
            let at = |squares| at(squares, square);
            let victim = self.men.role_index_at(square);
            let attacker = 5 - attackers.into_iter().map(at).sum::<usize>();
            let pair = 6 * victim + attacker;
            let defender: usize = defenders.into_iter().map(at).sum();
            self.note(EXCHANGES, ((6 * pair + defender) * 2 + at(theirs.twice)) * 2 + at(ours.twice));
            let rank = (self.color.relative_rank(square.rank()) as usize).saturating_sub(1);
            let place = rank.max(7 * at(beside_king));
            self.note(THREAT_PLACES, (2 * pair + at(theirs.all)) * 8 + place);
        }
    }

    #[inline(always)]
    pub(super) fn threats(&mut self, ours: &Attacks, theirs: &Attacks) {
        let us = self.color;
        let [pawn, knight, bishop, rook, ..] = ours.by_role;
        let minor = pawn | knight | bishop;
        let victims = self.men.by_color(!us) & !self.theirs(Role::King);
        let safe = (ours.all | !theirs.all) & !theirs.by_role[role_index(Role::Pawn)];
        let pushed = ahead(us, self.ours(Role::Pawn)) & !self.men.occupied() & safe;
        let push_threats = (beside(ahead(us, pushed)) & victims & !self.theirs(Role::Pawn)).count();

        let (rooks, queens) = (self.theirs(Role::Rook), self.theirs(Role::Queen));
        let attacked_pieces = victims & ours.all & !self.theirs(Role::Pawn);
        let en_prise = attacked_pieces & (!theirs.all | pawn | (rooks & minor) | (queens & (minor | rook)));
        let [.., their_queen, their_king] = theirs.by_role;
        let tying = victims & ours.all & (their_queen | their_king) & !theirs.twice;
        let targets = 3 * en_prise.count().min(2) + tying.count().min(2);

        let (mut once, mut twice) = (knight_attacks(self.men.king(!us)), Bitboard::EMPTY);
        for square in rooks | queens {
            twice |= once & knight_attacks(square);
            once |= knight_attacks(square);
        }
        let forks = knight & twice & !self.men.by_color(us);
        self.note_all(patterns::TACTICS, [forks.intersects(!theirs.all).into(), push_threats, targets]);
    }

    /// Only for the side to move. The other side's would cost as much to find, and tell little.
    #[inline(always)]
    pub(super) fn coming_threats(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, occupied) = (self.color, self.men.occupied());
        let undefended = self.men.by_color(!us) & !self.theirs(Role::King) & !theirs.all;
        let [_, knight, bishop, rook, queen, king] = ours.by_role;
        // By the way of attacking: as a knight, along a diagonal, and along a rank or file.
        let ways = |target| {
            [knight_attacks(target), bishop_attacks(target, occupied), rook_attacks(target, occupied)]
        };
        let (mut once, mut twice) = ([Bitboard::EMPTY; 3], [Bitboard::EMPTY; 3]);
        for target in undefended {
            for (way, squares) in ways(target).into_iter().enumerate() {
                twice[way] |= once[way] & squares;
                once[way] |= squares;
            }
        }
        let reached = |[leap, diagonal, straight]: [Bitboard; 3]| {
            (knight & leap) | ((bishop | queen) & diagonal) | ((rook | queen) & straight)
        };
        let checks = ways(self.men.king(!us));
        // Only a queen can attack one target along a diagonal and another along a rank or file.
        let mixed =
            |one: [Bitboard; 3], other: [Bitboard; 3]| queen & ((one[1] & other[2]) | (one[2] & other[1]));
        let safe = !self.men.by_color(us) & !theirs.all;
        let single = safe & (reached(once) | (king & around(undefended)));
        let double = safe & (reached(twice) | mixed(once, once));
        let with_check =
            reached([once[0] & checks[0], once[1] & checks[1], once[2] & checks[2]]) | mixed(once, checks);
        let counts = 3 * single.count().min(5) + double.count().min(2);
        self.note(COMING_THREATS, 2 * counts + usize::from(with_check.intersects(safe)));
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
            let flights = (diagonal | straight) & !barred;
            self.note_all(patterns::QUEEN_ATTACK, [piece_bits(threats), flights.count()]);
            let snipers = self.ours(Role::Bishop) | self.ours(Role::Rook);
            self.blockers(QUEEN_PINS, self.men.blockers_and_snipers(queen, snipers).0, ours);
        }
    }

    /// Notes the men that are pinned, or that would discover an attack by moving.
    #[inline(always)]
    pub(super) fn blockers(&mut self, group: Group, blockers: Bitboard, ours: &Attacks) {
        for square in blockers {
            let at = |squares| at(squares, square);
            let (is_ours, is_pressed) =
                (at(self.men.by_color(self.color)), at(ours.by_role[role_index(Role::Pawn)] | ours.twice));
            self.note(group, 4 * self.men.role_index_at(square) + 2 * is_ours + is_pressed);
        }
    }
}
