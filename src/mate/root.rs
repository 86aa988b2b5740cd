//! The tasks of a mate search: one search of the root's moves, and extracting the line of its proof.

use super::defences;
use super::outcome::{Effort, Outcome};
use super::prover::{Prover, Task};
use super::queue::MoveQueue;
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// The root is searched apart from other nodes, since only some of its moves may be allowed.
pub struct RootSearch<'a> {
    pub position: &'a Position,
    /// Whether the attacker is the side to move.
    pub mover_attacks: bool,
    pub root_moves: &'a [Move],
    pub moves: u8,
    pub effort: Effort,
}

impl Task for RootSearch<'_> {
    /// The outcome, and the key if the mover has one.
    type Output = (Outcome, Move);

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<(Outcome, Move), Interrupted> {
        if !self.mover_attacks {
            Ok((self.try_defences(prover)?, Move::NULL))
        } else if self.effort == Effort::FULL {
            self.try_every_move(prover)
        } else {
            prover.try_likely_moves(self.position, Some(self.root_moves), self.moves, self.effort)
        }
    }
}

impl RootSearch<'_> {
    /// Checks and captures come first, which suits either side.
    fn ordered_moves(&self, recent: [Move; 2]) -> Vec<Move> {
        let mut moves = defences::likeliest_first(self.position, recent);
        moves.retain(|mv| self.root_moves.contains(mv));
        moves
    }

    fn try_every_move<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<(Outcome, Move), Interrupted> {
        let mut moves = self.ordered_moves([Move::NULL; 2]);
        let mut queue = MoveQueue::new(&mut moves);
        while let Some((mv, _claim)) = queue.next(prover.busy, self.position, true) {
            if let Outcome::Proved(length) =
                prover.defend(&self.position.play(mv), self.moves - 1, Effort::FULL)?
            {
                return Ok((Outcome::Proved(length + 1), mv));
            }
        }
        Ok((Outcome::Refuted, Move::NULL))
    }

    fn try_defences<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Outcome, Interrupted> {
        let mut defences = self.ordered_moves(prover.history.last_defences[usize::from(self.moves)]);
        let (mut queue, mut longest) = (MoveQueue::new(&mut defences), 0);
        while let Some((mv, _claim)) = queue.next(prover.busy, self.position, longest > 0) {
            match prover.try_defence(self.position, mv, self.moves, self.effort)? {
                Outcome::Proved(length) => longest = longest.max(length),
                holds => {
                    prover.history.last_defences[usize::from(self.moves)][0] = mv;
                    return Ok(holds);
                }
            }
        }
        Ok(Outcome::Proved(longest))
    }
}

/// Extracts the line of a root search that succeeded with `key`.
pub struct LineExtraction<'a> {
    pub root: RootSearch<'a>,
    pub key: Move,
}

impl Task for LineExtraction<'_> {
    type Output = Vec<Move>;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Vec<Move>, Interrupted> {
        let RootSearch { position, root_moves, moves, mover_attacks, .. } = self.root;
        if mover_attacks {
            prover.line_of_attack(position, self.key, moves)
        } else {
            prover.longest_defence(position, root_moves, moves)
        }
    }
}
