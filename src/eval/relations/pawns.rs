//! Pawn structure and passed pawns.

use shakmaty::{Bitboard, Role, Square};

use super::groups::*;
use super::{Attacks, Receiver, Side};
use crate::board::shifts::{ahead, beside, files, span};
use crate::board::{king_steps, role_index};

const QUEEN_WING: Bitboard = Bitboard(0x0707_0707_0707_0707);
const KING_WING: Bitboard = Bitboard(0xe0e0_e0e0_e0e0_e0e0);

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    pub(super) fn pawn_structure(&mut self, ours: &Attacks, theirs: &Attacks) {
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
    pub(super) fn passed_pawns(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, pawns) = (self.color, self.ours(Role::Pawn));
        let watched = span(!us, self.theirs(Role::Pawn));
        let passed = pawns & !(watched | beside(watched) | span(!us, pawns));
        self.note_any(
            CONNECTED_PASSED_PAWNS,
            (passed & (beside(pawns) | ours.by_role[role_index(Role::Pawn)])).count(),
        );
        let behind = |rooks: Bitboard| usize::from(rooks.intersects(span(!us, passed)));
        self.note_any(
            ROOKS_BEHIND_PASSED_PAWNS,
            behind(self.ours(Role::Rook)) + 2 * behind(self.theirs(Role::Rook)),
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
