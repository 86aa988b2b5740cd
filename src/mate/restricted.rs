//! Forced play under the restrictions with which problemists shorten a long search.
//!
//! A restriction only declares an attack failed, so whatever this search proves is true.

use super::defences::likeliest_first;
use super::outcome::{Effort, Outcome};
use super::prover::Prover;
use super::rules::{Restrictions, Turn};
use crate::board::{Move, Position, mix};
use crate::cpu::Cpu;
use crate::limits::Interrupted;
use crate::table::ProofKey;

impl<C: Cpu> Prover<'_, C> {
    /// Whether the attacker, who has just moved, forces the goal within `moves` more moves. `spare` is
    /// the number of further non-trivial defences that this line may still have.
    pub fn wins_restricted(
        &mut self,
        position: &Position,
        moves: u8,
        spare: u8,
    ) -> Result<bool, Interrupted> {
        self.meter.count(1)?;
        if moves == 0 || !position.has_legal_move() || self.rules.must_mate(position, false) {
            return Ok(matches!(self.defend(position, 0, Effort::FULL)?, Outcome::Proved(_)));
        }
        let key = self.restricted_key(position, moves, spare);
        let facts = self.table.probe(key);
        if facts.proved > 0 || facts.refuted > 0 {
            return Ok(facts.proved > 0);
        }
        let wins =
            self.is_forcing(position, moves, spare)? && self.meets_all_defences(position, moves, spare)?;
        self.remember(key, moves, if wins { Outcome::Proved(moves) } else { Outcome::Refuted }, Move::NULL);
        Ok(wins)
    }

    /// The restrictions depend on the moves left, so an entry serves only a search of its own length.
    fn restricted_key(&self, position: &Position, moves: u8, spare: u8) -> ProofKey {
        let Restrictions { threat, flights, non_trivial } = self.rules.provisos.restrictions;
        let parts = [threat, flights, non_trivial.map(|limit| limit.moves), Some(moves), Some(spare)];
        let salt = parts.iter().fold(0, |salt, part| salt << 9 | part.map_or(256, u64::from));
        let ProofKey(first, second) = self.rules.key(position, Turn::Restricted, moves);
        ProofKey(first ^ salt << 16, mix(second, salt))
    }

    /// Whether the attacker's last move passes the limits on flights and threats.
    fn is_forcing(&mut self, position: &Position, moves: u8, spare: u8) -> Result<bool, Interrupted> {
        let Restrictions { threat, flights, .. } = self.rules.provisos.restrictions;
        let king = position.king(position.turn());
        let is_flight = |mv: &&Move| mv.from() == king && mv.castling_side().is_none();
        // With one move left the search is so small that a limit on flights would save nothing.
        if flights.is_some_and(|most| {
            moves > 1 && position.legal_moves().iter().filter(is_flight).count() > most.into()
        }) {
            return Ok(false);
        }
        match threat {
            Some(length) if length <= moves && !position.in_check() => {
                self.attacks_restricted(&position.pass(), length, spare)
            }
            _ => Ok(true),
        }
    }

    fn meets_all_defences(
        &mut self,
        position: &Position,
        moves: u8,
        mut spare: u8,
    ) -> Result<bool, Interrupted> {
        let mut defences = likeliest_first(position, [Move::NULL; 2]);
        // As in Popeye, the limit starts only where more than one move is left beyond the trivial length.
        let non_trivial = self.rules.provisos.restrictions.non_trivial;
        if let Some(limit) = non_trivial.filter(|limit| limit.moves < moves - 1) {
            for mv in std::mem::take(&mut defences) {
                if !self.meets_restricted(position, mv, limit.moves, spare)? {
                    defences.push(mv);
                }
                if defences.len() > usize::from(spare) + 1 {
                    return Ok(false);
                }
            }
            spare -= defences.len().saturating_sub(1) as u8;
        }
        for mv in defences {
            if !self.meets_restricted(position, mv, moves, spare)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the defence `mv` is beaten within `moves`.
    pub fn meets_restricted(
        &mut self,
        position: &Position,
        mv: Move,
        moves: u8,
        spare: u8,
    ) -> Result<bool, Interrupted> {
        let child = self.rules.after(position, mv);
        Ok(self.rules.is_reached_by_defender(&child) || self.attacks_restricted(&child, moves, spare)?)
    }

    fn attacks_restricted(&mut self, position: &Position, moves: u8, spare: u8) -> Result<bool, Interrupted> {
        if moves > 0 && matches!(self.attack(position, 1, Effort::FULL)?.0, Outcome::Proved(_)) {
            return Ok(true);
        }
        for later_moves in 1..moves {
            for mv in self.rules.allowed_moves(position, true) {
                if self.wins_restricted(&self.rules.after(position, mv), later_moves, spare)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
