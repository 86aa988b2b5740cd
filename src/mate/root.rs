//! The steps of a hunt: one pass over the root's moves, and reading the line of its proof.

use super::defences::{self, Ranked};
use super::direct::Outcome;
use super::prover::{Prover, Rota, Step};
use super::selective::Effort;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// The root is searched apart from other nodes, since only some of its moves may be allowed.
pub struct Pass<'a> {
    pub position: &'a Position,
    /// Whether the attacker is the side to move.
    pub is_movers: bool,
    pub root_moves: &'a [Move],
    pub moves: u8,
    pub effort: Effort,
}

impl Step for Pass<'_> {
    /// With the key, if the mover has one.
    type Output = (Outcome, Move);

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<(Outcome, Move), Interrupted> {
        if !self.is_movers {
            Ok((self.try_defences(prover)?, Move::NULL))
        } else if self.effort == Effort::FULL {
            self.try_every_move(prover)
        } else {
            prover.try_likely_moves(self.position, Some(self.root_moves), self.moves, self.effort)
        }
    }
}

impl Pass<'_> {
    /// Checks and captures come first, which suits either side.
    fn rota(&self, recent: [Move; 2]) -> Rota<Ranked> {
        let mut rota = Rota::new();
        defences::in_order(self.position, [Move::NULL; 2], recent, rota.moves());
        rota.moves().retain(|ranked| self.root_moves.contains(&(*ranked).into()));
        rota
    }

    fn try_every_move<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<(Outcome, Move), Interrupted> {
        let mut rota = self.rota([Move::NULL; 2]);
        while let Some((ranked, _claim)) = rota.next(prover, self.position, true) {
            let mv = ranked.into();
            if let Outcome::Proved(length) =
                prover.defend(&self.position.play(mv), self.moves - 1, Effort::FULL)?
            {
                return Ok((Outcome::Proved(length + 1), mv));
            }
        }
        Ok((Outcome::Refuted, Move::NULL))
    }

    fn try_defences<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Outcome, Interrupted> {
        let (mut rota, mut longest) =
            (self.rota(prover.experience.last_defences[usize::from(self.moves)]), 0);
        while let Some((ranked, _claim)) = rota.next(prover, self.position, longest > 0) {
            match prover.try_defence(self.position, ranked.into(), self.moves, self.effort)? {
                Outcome::Proved(length) => longest = longest.max(length),
                holds => {
                    prover.experience.last_defences[usize::from(self.moves)][0] = ranked.into();
                    return Ok(holds);
                }
            }
        }
        Ok(Outcome::Proved(longest))
    }
}

/// Reading the line of a pass that succeeded with `key`.
pub struct Reading<'a> {
    pub pass: Pass<'a>,
    pub key: Move,
}

impl Step for Reading<'_> {
    type Output = Vec<Move>;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Vec<Move>, Interrupted> {
        let Pass { position, root_moves, moves, is_movers, .. } = self.pass;
        if is_movers {
            prover.line_of_attack(position, self.key, moves)
        } else {
            prover.longest_defence(position, root_moves, moves)
        }
    }
}
