//! One side's attempt to mate within a length, which can be carried on a share of nodes at a time.

use super::history::MoveHistory;
use super::outcome::{Effort, Outcome};
use super::prover::SearchContext;
use super::root::{LineExtraction, RootSearch};
use crate::board::{Move, Position};

/// Adding this much effort about doubles the size of a selective search.
const EFFORT_STEP: u8 = 6;

pub struct Attempt {
    /// Whether the attacker is the side to move.
    pub mover_attacks: bool,
    pub root_moves: Vec<Move>,
    pub moves: u8,
    /// No mate exists within this many moves.
    pub disproved: u8,
    effort: Effort,
    history: Box<MoveHistory>,
}

impl Attempt {
    pub fn new(mover_attacks: bool, root_moves: &[Move], moves: u8) -> Attempt {
        let (root_moves, history) = (root_moves.to_vec(), Box::default());
        Attempt { mover_attacks, root_moves, moves, disproved: 0, effort: Effort(0), history }
    }

    pub fn is_open(&self) -> bool {
        self.disproved < self.moves
    }

    /// From now on, only a mate of fewer than `plies` counts.
    pub fn undercut(&mut self, plies: usize) {
        let moves = plies.div_ceil(2).saturating_sub(1);
        if moves < self.moves.into() {
            (self.moves, self.effort) = (moves as u8, Effort(0));
        }
    }

    /// Searches at full width or selectively for about so many nodes, and gives a proof's line.
    pub fn advance(
        &mut self,
        context: &SearchContext,
        position: &Position,
        is_full: bool,
        nodes: u64,
    ) -> Option<Vec<Move>> {
        let last_node = context.node_budget.nodes().saturating_add(nodes);
        while self.is_open() {
            let (moves, effort) =
                if is_full { (self.disproved + 1, Effort::FULL) } else { (self.moves, self.effort) };
            let root = RootSearch {
                position,
                mover_attacks: self.mover_attacks,
                root_moves: &self.root_moves,
                moves,
                effort,
            };
            let nodes = last_node.checked_sub(context.node_budget.nodes())?;
            match context.run(&root, &mut self.history, nodes).ok()? {
                (Outcome::Refuted, _) => self.disproved = moves,
                (Outcome::Open(needed), _) => self.effort = effort.next(needed, EFFORT_STEP),
                (Outcome::Proved(moves), key) => {
                    let extraction = LineExtraction { root: RootSearch { moves, ..root }, key };
                    return context.run(&extraction, &mut self.history, u64::MAX).ok();
                }
            }
            // A search looks at the clock only after many nodes, so a run of short ones would never do so.
            if context.node_budget.is_spent() {
                break;
            }
        }
        None
    }

    /// Searches selectively for about so many nodes, undercutting each mate that it proves, and gives the last.
    pub fn shorten(&mut self, context: &SearchContext, position: &Position, nodes: u64) -> Option<Vec<Move>> {
        let (last_node, mut shortest) = (context.node_budget.nodes().saturating_add(nodes), None);
        while let Some(nodes) = last_node.checked_sub(context.node_budget.nodes())
            && let Some(line) = self.advance(context, position, false, nodes)
        {
            self.undercut(line.len());
            shortest = Some(line);
            if context.node_budget.is_spent() {
                break;
            }
        }
        shortest
    }
}
