//! Static exchange evaluation: what a move wins once both sides have traded on its square.

use shakmaty::attacks::ray;
use shakmaty::{Bitboard, Role};

use super::sliders::{bishop_attacks, rook_attacks};
use super::{Move, Position, role_index};

/// In centipawns. The king is never taken.
#[inline]
pub const fn exchange_value(role: Role) -> i32 {
    [100, 320, 330, 500, 950, 0][role_index(role)]
}

/// What a man is worth as beginners count it, in pawns.
#[inline]
pub const fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 0][role_index(role)]
}

impl Position {
    /// The material that a move takes or promotes to, before any recapture.
    #[inline]
    pub fn immediate_gain(&self, mv: Move) -> i32 {
        let promoted = mv.promotion().map_or(0, |role| exchange_value(role) - exchange_value(Role::Pawn));
        self.victim(mv).map_or(0, exchange_value) + promoted
    }

    /// Whether the exchange that a legal move starts wins at least `threshold`. Only the mover's
    /// pins are known, so this is a guide for ordering and pruning, never a proof.
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.castling_side().is_some() {
            return threshold <= 0;
        }
        let mut balance = self.immediate_gain(mv) - threshold;
        if balance < 0 {
            return false;
        }
        balance -= exchange_value(mv.promotion().unwrap_or(self.mover(mv).role));
        if balance >= 0 {
            return true;
        }

        let to = mv.to();
        let mut occupied = self.occupied().without(mv.from()).without(mv.victim_square());
        let unable = self.pinned() & !ray(self.king(self.turn()), to);
        let mut attackers = self.attackers(to, occupied) & occupied & !unable;
        // The side to capture next. The first side that cannot recapture, or gains nothing by it, loses.
        let mut side = !self.turn();
        while let Some((role, candidates)) = self.cheapest(attackers & self.by_color(side)) {
            side = !side;
            balance = -balance - 1 - exchange_value(role);
            if balance >= 0 {
                if role == Role::King && attackers.intersects(self.by_color(side)) {
                    side = !side;
                }
                break;
            }
            occupied ^= candidates.isolate_first();
            if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
                attackers |= bishop_attacks(to, occupied) & self.diagonal_sliders();
            }
            if matches!(role, Role::Rook | Role::Queen) {
                attackers |= rook_attacks(to, occupied) & self.straight_sliders();
            }
            attackers &= occupied & !unable;
        }
        side != self.turn()
    }

    #[inline]
    fn cheapest(&self, men: Bitboard) -> Option<(Role, Bitboard)> {
        if men.is_empty() {
            return None;
        }
        Role::ALL.into_iter().map(|role| (role, men & self.by_role(role))).find(|(_, found)| found.any())
    }
}

#[cfg(test)]
mod tests {
    use crate::board::samples::{find_move, position};

    #[test]
    fn exchanges_have_their_textbook_values() {
        for (fen, mv, value) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "e4d5", 100),
            ("4k3/8/2p5/3p4/8/8/8/3QK3 w - -", "d1d5", -850),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7a8q", 1350),
            ("r3k3/2P5/8/8/8/8/8/4K3 w - -", "c7c8q", -100),
            // The king may not recapture on a guarded square.
            ("4k3/5p2/8/6N1/2B5/8/8/4K3 w - -", "c4f7", 100),
            ("4k3/5p2/8/8/2B5/8/8/4K3 w - -", "c4f7", -230),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - -", "c3d5", -320),
        ] {
            let position = position(fen);
            let mv = find_move(&position, mv);
            assert!(position.see_at_least(mv, value), "{fen}");
            assert!(!position.see_at_least(mv, value + 1), "{fen}");
        }
    }
}
