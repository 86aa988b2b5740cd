//! Pawn structure and passed pawns.

use shakmaty::{Bitboard, Role, Square};

use super::groups::*;
use super::{Attacks, Receiver, Side, at, lead, patterns, piece_bits};
use crate::board::shifts::{ahead, beside, far_half, files, span};
use crate::board::{king_steps, role_index};

const QUEEN_WING: Bitboard = Bitboard(0x0707_0707_0707_0707);
const KING_WING: Bitboard = Bitboard(0xe0e0_e0e0_e0e0_e0e0);

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn pawn_structure(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns) = (self.color, self.ours(Role::Pawn));
        let guarded = ours.by_role[role_index(Role::Pawn)];
        let isolated = pawns & !beside(files(pawns));
        let doubled = pawns & span(us, pawns);
        let stopped = theirs.by_role[role_index(Role::Pawn)] & !(guarded | span(us, guarded));
        let backward = ahead(us, pawns & !isolated) & stopped;
        self.note_all(patterns::WEAK_PAWNS, [doubled.count(), backward.count(), isolated.count()]);

        let connected = pawns & (guarded | beside(pawns));
        let is_spread = pawns.intersects(QUEEN_WING) & pawns.intersects(KING_WING);
        let mobile = ahead(us, pawns) & !self.men.by_role(Role::Pawn);
        self.note_all(
            patterns::SOUND_PAWNS,
            [connected.count(), 2 * mobile.count() + usize::from(is_spread)],
        );
    }

    #[inline(always)]
    pub(super) fn passed_pawns(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns) = (self.color, self.ours(Role::Pawn));
        let watched = span(!us, self.theirs(Role::Pawn));
        let passed = pawns & !(watched | beside(watched) | span(!us, pawns));
        let connected = passed & (beside(pawns) | ours.by_role[role_index(Role::Pawn)]);
        let behind = |rooks: Bitboard| usize::from(rooks.intersects(span(!us, passed)));
        let rooks = behind(self.ours(Role::Rook)) + 2 * behind(self.theirs(Role::Rook));
        let space = ours.all & far_half(us) & !theirs.holds_against(ours);
        self.note_all(patterns::ADVANCE, [rooks, connected.count(), space.count()]);
        let opponents = piece_bits([
            self.theirs(Role::Knight),
            self.theirs(Role::Bishop),
            self.theirs(Role::Rook),
            self.theirs(Role::Queen),
        ]);
        for square in passed {
            let rank = us.relative_rank(square.rank()) as usize - 1;
            let (stop, way) = (ahead(us, square.into()), span(us, square.into()));
            let (occupied, hostile) = (self.men.occupied(), theirs.all & !ours.all);
            let freedom = usize::from(!stop.intersects(occupied))
                + usize::from(!stop.intersects(occupied | hostile))
                + usize::from(!way.intersects(occupied | hostile));
            let stop = Square::new(stop.0.trailing_zeros() & 63);
            let distance = |color| 6 * rank + king_steps(self.men.king(color), stop).min(5);
            self.note_all(patterns::PASSED_PAWN_KINGS, [distance(us), distance(!us)]);

            let support = at(ours.all, square) + at(ours.by_role[role_index(Role::Pawn)], square);
            self.note(PASSED_PAWN_SUPPORT, ((4 * rank + freedom) * 3 + support) * 2 + at(theirs.all, square));
            self.note(PASSED_PAWN_OPPONENTS, (4 * rank + freedom) * 16 + opponents);
            let control = |side: &Attacks| at(side.all, stop) + at(side.twice, stop);
            let blocker = at(occupied, stop) + at(self.men.by_color(!us), stop);
            self.note(PASSED_PAWN_STOPS, ((3 * rank + control(theirs)) * 3 + control(ours)) * 3 + blocker);
            let chase = king_steps(self.men.king(!us), Square::from_coords(square.file(), (!us).backrank()));
            let race = lead(chase, (6 - rank).min(5), 2);
            self.note(PASSED_PAWN_RACE, (5 * rank + race) * 3 + self.their_pieces().count().min(2));
        }
    }
}
