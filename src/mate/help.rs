//! Help play: both sides work towards the goal.

use std::sync::{Mutex, PoisonError};

use super::in_one::mating_move;
use super::outcome::Outcome;
use super::prover::{Prover, Task};
use super::queue::MoveQueue;
use super::rules::{Aim, Turn};
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;

/// Searches of fewer plies than this are too small to share among threads.
const SHARED_PLIES: u8 = 4;

/// Lists the solutions of at most `plies` plies in which the same side makes the last move.
pub struct HelpSolutions<'a> {
    pub position: &'a Position,
    pub plies: u8,
    pub most: usize,
    /// The longest list that a thread had when it was interrupted.
    pub unfinished: Mutex<Vec<Vec<Move>>>,
}

impl Task for HelpSolutions<'_> {
    /// Up to `most` solutions and one more, to show that there are more.
    type Output = Vec<Vec<Move>>;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Self::Output, Interrupted> {
        let mut listing = Listing { line: Vec::new(), solutions: Vec::new(), most: self.most };
        if let Err(Interrupted) = prover.help(self.position, self.plies, &mut listing) {
            let mut longest = self.unfinished.lock().unwrap_or_else(PoisonError::into_inner);
            if listing.solutions.len() > longest.len() {
                *longest = listing.solutions;
            }
            return Err(Interrupted);
        }
        Ok(listing.solutions)
    }
}

struct Listing {
    line: Vec<Move>,
    solutions: Vec<Vec<Move>>,
    most: usize,
}

impl<C: Cpu> Prover<'_, C> {
    #[inline(always)]
    fn help(&mut self, position: &Position, plies: u8, listing: &mut Listing) -> Result<(), Interrupted> {
        self.cpu.run(
            #[inline(always)]
            move || {
                self.meter.count(1)?;
                let (goal, finishes) = (self.rules.aim, plies % 2 == 1);
                let may_finish = finishes && (goal != Aim::Mate || mating_move(position).is_some());
                if plies == 1 && !may_finish {
                    return Ok(());
                }
                let moves = plies.div_ceil(2);
                let key =
                    self.rules.key(position, if finishes { Turn::Finisher } else { Turn::Helper }, moves);
                let finisher = position.turn() ^ !finishes;
                if (goal == Aim::Mate && position.has_lone_king(finisher))
                    || (plies > 1 && self.table.probe(key).refuted >= moves)
                {
                    return Ok(());
                }

                let found_before = listing.solutions.len();
                let mut queue = MoveQueue::new();
                *queue.moves() = position.legal_moves();
                while let Some((mv, _claim)) = queue.next(self.busy, position, plies >= SHARED_PLIES) {
                    let child = position.play(mv);
                    listing.line.push(mv);
                    if may_finish && goal.is_reached(&child) {
                        listing.solutions.push(listing.line.clone());
                    } else if plies > 1 {
                        self.help(&child, plies - 1, listing)?;
                    }
                    listing.line.pop();
                    if listing.solutions.len() > listing.most {
                        return Ok(());
                    }
                }
                if plies > 1 && listing.solutions.len() == found_before {
                    self.remember(key, moves, Outcome::Refuted, Move::NULL);
                }
                Ok(())
            },
        )
    }
}
