//! Visits every sketch that can follow a position. If none may be mate, no position is.

use std::collections::HashSet;

use shakmaty::Color;

use super::sketch::Sketch;
use crate::board::Position;
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};

/// Limits on memory.
const MAX_SEEN: usize = 3 << 20;
const MAX_WAITING: usize = 1 << 18;
/// A sketch takes about as long as this many positions.
const NODES_PER_SKETCH: u64 = 2;

pub struct Survey {
    winner: Color,
    seen: HashSet<u128>,
    /// By the number of men. The fewest come first, since captures open the board and so end a
    /// hopeless survey soonest.
    waiting: Vec<Vec<Sketch>>,
    waiting_count: usize,
    has_failed: bool,
}

impl Survey {
    pub fn new(position: &Position, winner: Color) -> Survey {
        let (root, mut waiting) = (Sketch::of(position), vec![Vec::new(); 65]);
        let has_failed = root.is_none();
        waiting[64].extend(root);
        Survey { winner, seen: HashSet::new(), waiting, waiting_count: 1, has_failed }
    }

    /// Goes on for about `nodes`, and tells whether the proof is complete.
    pub fn advance<C: Cpu>(&mut self, cpu: C, meter: &mut Meter, nodes: u64) -> Result<bool, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let mut spent = 0;
                while !self.has_failed && spent < nodes {
                    let Some(sketch) = self.waiting.iter_mut().find_map(Vec::pop) else { return Ok(true) };
                    let cost = self.expand(&sketch) * NODES_PER_SKETCH;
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
    fn expand(&mut self, sketch: &Sketch) -> u64 {
        let mut successors = 0;
        self.waiting_count -= 1;
        sketch.successors(
            #[inline(always)]
            |next, step| {
                successors += 1;
                if next.has_bare_king(self.winner) {
                    return;
                }
                self.has_failed |= sketch.turn() == self.winner && next.may_be_mate(step);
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
