//! Visits every abstract position that can follow. If none of them may be mate, no real position is.

use std::collections::HashSet;

use shakmaty::Color;

use super::abstract_position::AbstractPosition;
use crate::board::Position;
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};

/// The search gives up beyond these sizes, to limit its memory.
const MAX_SEEN: usize = 3 << 20;
const MAX_WAITING: usize = 1 << 18;
/// An abstract position takes about as long to generate as this many real ones.
const NODES_PER_SUCCESSOR: u64 = 2;

pub struct AbstractSearch {
    winner: Color,
    seen: HashSet<u128>,
    /// The positions to expand, by their number of men. Those with the fewest go first, because captures open
    /// the board, so a search that cannot succeed meets a possible mate soonest there.
    waiting: Vec<Vec<AbstractPosition>>,
    waiting_count: usize,
    has_failed: bool,
}

impl AbstractSearch {
    pub fn new(position: &Position, winner: Color) -> AbstractSearch {
        let (root, mut waiting) = (AbstractPosition::of(position), vec![Vec::new(); 65]);
        let has_failed = root.is_none();
        waiting[64].extend(root);
        AbstractSearch { winner, seen: HashSet::new(), waiting, waiting_count: 1, has_failed }
    }

    /// Searches about `nodes` more, and tells whether the proof is complete.
    pub fn advance<C: Cpu>(&mut self, cpu: C, meter: &mut Meter, nodes: u64) -> Result<bool, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let mut spent = 0;
                while !self.has_failed && spent < nodes {
                    let Some(position) = self.waiting.iter_mut().find_map(Vec::pop) else { return Ok(true) };
                    let cost = self.expand(&position) * NODES_PER_SUCCESSOR;
                    spent += cost;
                    meter.count(cost)?;
                }
                if self.has_failed {
                    (self.seen, self.waiting) = Default::default();
                }
                Ok(false)
            },
        )
    }

    #[inline(always)]
    fn expand(&mut self, position: &AbstractPosition) -> u64 {
        let mut successors = 0;
        self.waiting_count -= 1;
        position.successors(
            #[inline(always)]
            |next, last_move| {
                successors += 1;
                if next.has_bare_king(self.winner) {
                    return;
                }
                self.has_failed |= position.turn() == self.winner && next.may_be_mate(last_move);
                if self.seen.insert(next.key()) {
                    self.waiting_count += 1;
                    self.waiting[next.men()].push(next);
                }
            },
        );
        self.has_failed |= self.seen.len() > MAX_SEEN || self.waiting_count > MAX_WAITING;
        successors
    }
}
