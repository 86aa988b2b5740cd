//! Reading a proof's longest line out of the table.

use super::outcome::{Effort, Outcome};
use super::prover::Prover;
use super::rules::Turn;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// How much more effort each attempt gets when a proof has dropped out of the table.
const RETRY_EFFORT: u8 = 8;

/// The attacker's moves in a line that the defender starts.
fn length(line: &[Move]) -> u8 {
    (line.len() / 2) as u8
}

impl<C: Cpu> Prover<'_, C> {
    /// The longest of `defences`, which are all known to be mated within `moves`, with its play.
    ///
    /// Stored lengths are upper bounds, and a line may turn out shorter. So the choice is made again
    /// until the chosen line is as long as every other defence's bound: then its length is proved.
    pub fn longest_defence(
        &mut self,
        position: &Position,
        defences: &[Move],
        moves: u8,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut bounds = Vec::new();
        for &mv in defences {
            let (bound, answer) = self.prove_again(&position.play(mv), moves)?;
            bounds.push((bound, mv, answer, None::<Vec<Move>>));
        }
        while let Some((bound, mv, answer, line)) =
            bounds.iter_mut().max_by_key(|(bound, _, _, line)| (*bound, line.is_some()))
        {
            if let Some(line) = line.take() {
                return Ok(line);
            }
            let child = position.play(*mv);
            let found = [vec![*mv], self.line_of_attack(&child, *answer, *bound)?].concat();
            let key = self.rules.key(&child, Turn::Attacker, *bound);
            *bound = length(&found);
            self.remember(key, *bound, Outcome::Proved(*bound), *answer);
            *line = Some(found);
        }
        Ok(Vec::new())
    }

    /// The play that starts with `mv`, which is known to mate within `moves`.
    pub fn line_of_attack(
        &mut self,
        position: &Position,
        mv: Move,
        moves: u8,
    ) -> Result<Vec<Move>, Interrupted> {
        let child = position.play(mv);
        Ok([vec![mv], self.longest_defence(&child, &child.legal_moves(), moves - 1)?].concat())
    }

    fn prove_again(&mut self, position: &Position, moves: u8) -> Result<(u8, Move), Interrupted> {
        let mut effort = Effort(0);
        loop {
            self.meter.count(1)?;
            match self.attack(position, moves, effort)? {
                (Outcome::Proved(length), mv) => return Ok((length, mv)),
                (Outcome::Open(needed), _) => effort = effort.next(needed, RETRY_EFFORT),
                (Outcome::Refuted, _) => {
                    log::error!("a proved position was refuted; reporting nothing");
                    return Err(Interrupted);
                }
            }
        }
    }
}
