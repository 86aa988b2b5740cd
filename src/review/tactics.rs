//! What a line of play does on the board: the men that it wins, and whether it begins with a fork.

use shakmaty::attacks::attacks;
use shakmaty::{Role, Square};

use crate::board::{Move, Position, worth};

/// Further into a line, a gain of material is too remote to explain its first move.
const MAX_PLIES: usize = 9;

/// The captures and promotions at the start of a line, as the side that moves first sees them.
#[derive(Default)]
pub struct Exchange {
    /// The plies up to the last of them.
    pub plies: usize,
    /// Equal trades are left out of these two.
    pub won: Vec<Role>,
    pub lost: Vec<Role>,
    /// In pawns, promotions included.
    pub gain: i32,
}

impl Exchange {
    /// Follows the line, for at least `least_plies`, until two quiet moves show that the tactics are over.
    pub fn of(position: &Position, line: &[Move], least_plies: usize) -> Exchange {
        let (mut exchange, mut position) = (Exchange::default(), position.clone());
        let is_quiet = |mv: &Move| !mv.is_capture() && mv.promotion().is_none();
        for (ply, &mv) in line.iter().enumerate() {
            let has_settled = !position.in_check() && line[ply..].iter().take(2).all(is_quiet);
            // A line that is cut off before a recapture would show a gain that is not there.
            let is_cut_off = ply + 1 == line.len() && !position.see_at_least(mv, position.immediate_gain(mv));
            if (ply >= least_plies && has_settled) || (ply >= MAX_PLIES && is_quiet(&mv)) || is_cut_off {
                break;
            }
            if !is_quiet(&mv) {
                exchange.add(position.victim(mv), mv.promotion(), ply % 2 == 0);
                exchange.plies = ply + 1;
            }
            position = position.play(mv);
        }
        exchange
    }

    fn add(&mut self, victim: Option<Role>, promotion: Option<Role>, is_ours: bool) {
        let gain = victim.map_or(0, worth) + promotion.map_or(0, |role| worth(role) - 1);
        self.gain += if is_ours { gain } else { -gain };
        let Some(victim) = victim else { return };
        let (taken, given) =
            if is_ours { (&mut self.won, &mut self.lost) } else { (&mut self.lost, &mut self.won) };
        match given.iter().position(|&role| worth(role) == worth(victim)) {
            Some(index) => _ = given.remove(index),
            None => taken.push(victim),
        }
    }
}

/// The men that the line's first move forks, if the same man then takes one of them.
pub fn fork(position: &Position, line: &[Move]) -> Option<Vec<Square>> {
    let &[mv, _, capture, ..] = line else { return None };
    let after = position.play(mv);
    let attacker = after.piece_at(mv.to())?;
    let is_threatened = |&square: &Square| match after.role_at(square) {
        Some(Role::King) => true,
        Some(Role::Pawn) | None => false,
        Some(role) => {
            worth(role) > worth(attacker.role)
                || !after.attackers(square, after.occupied()).intersects(after.us())
        }
    };
    let attacked = attacks(mv.to(), attacker, after.occupied()) & after.us();
    let targets: Vec<Square> = attacked.into_iter().filter(is_threatened).collect();
    let collects = capture.from() == mv.to() && capture.is_capture() && targets.contains(&capture.to());
    (targets.len() > 1 && collects).then_some(targets)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    pub fn line(start: &Position, text: &str) -> Vec<Move> {
        let mut position = start.clone();
        let read = |word| {
            let mv = find_move(&position, word);
            position = position.play(mv);
            mv
        };
        text.split(' ').map(read).collect()
    }

    #[test]
    fn an_exchange_is_counted_to_its_end_and_no_further() {
        let start = position("3rk3/8/2p5/3n4/8/1B6/8/3RK3 w");
        for (text, gain, plies) in [
            ("Bxd5 cxd5 Ke2 Ke7", 0, 2),
            ("Rxd5 cxd5 Ke2 Ke7", -2, 2),
            ("Bxd5", 0, 0),
            ("Ke2 Ke7 Kf2 Kf7 Rxd5 cxd5", 0, 0),
        ] {
            let exchange = Exchange::of(&start, &line(&start, text), 1);
            assert_eq!((exchange.gain, exchange.plies), (gain, plies), "{text}");
        }
    }

    #[test]
    fn a_fork_needs_two_targets_and_a_capture() {
        let start = position("r3k3/8/8/3N4/8/8/8/4K3 w");
        let fork = |text| fork(&start, &line(&start, text));
        assert_eq!(fork("Nc7+ Kd7 Nxa8"), Some(vec![Square::A8, Square::E8]));
        assert_eq!([fork("Nc7+ Kd7 Nb5"), fork("Nb6 Ke7 Nxa8")], [None, None]);
    }
}
