//! The play after any line of moves, for a reader who explores a problem move by move.

use super::solving::ProblemSolver;
use super::stipulation::Stipulation;
use super::tree::{Attack, Cut, Scope, TreeBuilder, Variations};
use crate::board::Move;

/// One level of play.
#[derive(Clone, Debug)]
pub enum Continuation {
    /// After a move of the attacker. It has failed if there are refutations, or if it ended the game
    /// in the wrong way.
    Defences(Variations),
    /// After a defence: the quickest moves that force the aim in time. With none, the defence holds.
    Attacks(Vec<Attack>),
}

impl ProblemSolver<'_> {
    /// What follows a legal `line` from the diagram, under a stipulation in which one side resists.
    pub fn examine(&mut self, stipulation: Stipulation, line: &[Move]) -> Result<Continuation, Cut> {
        let solver = &mut self.solver;
        let end = line
            .iter()
            .fold(self.problem.position.clone(), |position, &mv| solver.rules().after(&position, mv));
        let plies = line.len() + usize::from(self.problem.options.is_post_key);
        let left = usize::from(stipulation.moves()).saturating_sub(plies.div_ceil(2)) as u8;
        Ok(if plies.is_multiple_of(2) {
            Continuation::Attacks(solver.quickest(&end, left)?.into_iter().map(Attack::from).collect())
        } else {
            Continuation::Defences(
                TreeBuilder { solver, scope: Scope::Proof, moves_left: usize::MAX }.play(&end, left)?,
            )
        })
    }
}
