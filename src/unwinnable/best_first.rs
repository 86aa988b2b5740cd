//! A best-first search of every position that can follow. It either finds a helpmate, or runs out of
//! positions and so proves that there is none. The priorities affect only how soon it ends.

use super::material;
use super::priority::{KingDistance, KingTarget, Prioritiser, QUEUES};
use super::question::{Question, Reason, Winnability};
use super::reachability::Reachability;
use super::store::Store;
use crate::board::{MAX_MOVES, Move, Position};
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};
use crate::mate::mating_move;

/// Each position takes about 100 bytes.
const MAX_POSITIONS: usize = 6_000_000;
/// Computing the men's ranges ([`Reachability`]) takes about as long as generating this many positions.
const NODES_PER_REACHABILITY: u64 = 20;
const NONE: u32 = u32::MAX;

struct Node {
    /// The next position with the same priority, in each queue.
    next: [u32; QUEUES],
    target: u32,
    /// Whether the move that led here may have changed where men can go, so that the ranges are computed
    /// again.
    needs_ranges: bool,
    is_expanded: bool,
}

/// A bucket queue. For each priority it has the first and last position of a list that [`Node::next`] links.
struct Queue {
    lists: [(u32, u32); 256],
    lowest: usize,
}

pub struct BestFirstSearch<'a> {
    question: &'a Question<'a>,
    store: Store,
    nodes: Vec<Node>,
    targets: Vec<KingTarget>,
    prioritiser: Prioritiser,
    queues: [Queue; QUEUES],
    expansions: usize,
    /// Whether some position was pruned because its ranges allow no mate.
    has_pruned: bool,
}

impl<'a> BestFirstSearch<'a> {
    /// The game must not be over.
    pub fn new(question: &'a Question<'a>) -> BestFirstSearch<'a> {
        let mut search = BestFirstSearch {
            question,
            store: Store::new(question.position, question.counters.is_some()),
            nodes: Vec::with_capacity(512),
            targets: vec![KingTarget::EDGE],
            prioritiser: Prioritiser::new(question.winner),
            queues: std::array::from_fn(|_| Queue { lists: [(NONE, NONE); 256], lowest: 0 }),
            expansions: 0,
            has_pruned: false,
        };
        search.enqueue(0, true, [0; QUEUES]);
        search
    }

    /// Searches about `nodes` more, and gives the answer if it has one. Full memory leaves it undetermined.
    pub fn advance<C: Cpu>(
        &mut self,
        cpu: C,
        meter: &mut Meter,
        nodes: u64,
    ) -> Result<Option<Winnability>, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let mut spent = 0;
                while spent < nodes {
                    let Some(number) = self.dequeue() else {
                        return Ok(Some(Winnability::Unwinnable(self.reason())));
                    };
                    if !self.make_room() {
                        return Ok(Some(Winnability::Undetermined));
                    }
                    let mut cost = 1;
                    let mate = self.expand(number, &mut cost);
                    if let Some(last_moves) = mate {
                        let line = [self.store.line(number), last_moves].concat();
                        return Ok(Some(Winnability::Winnable(line)));
                    }
                    spent += cost;
                    meter.count(cost)?;
                }
                Ok(None)
            },
        )
    }

    /// Reserves the memory for the successors of one position, and tells whether that succeeded.
    #[inline(always)]
    fn make_room(&mut self) -> bool {
        self.store.len() + MAX_MOVES <= MAX_POSITIONS
            && self.store.make_room(MAX_MOVES)
            && self.nodes.try_reserve(MAX_MOVES).is_ok()
            && self.targets.try_reserve(1).is_ok()
    }

    fn reason(&self) -> Reason {
        const FORCED_POSITIONS: usize = 32;
        match (self.has_pruned, self.store.len() <= FORCED_POSITIONS) {
            (true, _) => Reason::Blockade,
            (false, true) => Reason::ForcedLines,
            (false, false) => Reason::Exhausted,
        }
    }

    /// Adds the position's new successors, or gives the moves that mate.
    #[inline(always)]
    fn expand(&mut self, number: u32, cost: &mut u64) -> Option<Vec<Move>> {
        let (position, winner) = (self.store.position(number), self.question.winner);
        if number == 0
            && position.turn() == winner
            && let Some(mate) = mating_move(&position)
        {
            return Some(vec![mate]);
        }
        let moves = position.legal_moves();
        let Node { mut target, needs_ranges, .. } = self.nodes[number as usize];
        if needs_ranges && !moves.is_empty() {
            *cost += NODES_PER_REACHABILITY;
            target = self.find_target(&position, target)?;
        }
        let king_distance = KingDistance::new(
            position.king(!winner),
            &self.targets[target as usize],
            self.store.last_move(number),
        );
        *cost += moves.len() as u64;
        for mv in moves {
            let mut child = position.clone();
            child.make(mv);
            if (child.halfmoves() == 0 && material::is_insufficient(&child, winner))
                || self.question.is_drawn(&child)
                || self.store.add(&child, number, mv).is_none()
            {
                continue;
            }
            if child.turn() == winner
                && let Some(mate) = mating_move(&child)
            {
                return Some(vec![mv, mate]);
            }
            let needs_ranges =
                child.halfmoves() == 0 || position.in_check() || position.en_passant().is_some();
            let priorities = self.prioritiser.rate(&child, mv, &king_distance);
            self.enqueue(target, needs_ranges, priorities);
        }
        None
    }

    /// Gives the index of the position's [`KingTarget`], or `None` if the ranges prove that no mate can
    /// follow.
    #[inline(always)]
    fn find_target(&mut self, position: &Position, earlier: u32) -> Option<u32> {
        let winner = self.question.winner;
        let target = Reachability::of(position, winner).map_or(KingTarget::EDGE, |reach| KingTarget {
            mating_squares: reach.mating_squares(winner).collect(),
            king_squares: reach.king_squares(!winner),
        });
        if target.mating_squares.is_empty() {
            self.has_pruned = true;
            None
        } else if target == self.targets[earlier as usize] {
            Some(earlier)
        } else {
            self.targets.push(target);
            Some(self.targets.len() as u32 - 1)
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, target: u32, needs_ranges: bool, priorities: [u8; QUEUES]) {
        let number = self.nodes.len() as u32;
        self.nodes.push(Node { next: [NONE; QUEUES], target, needs_ranges, is_expanded: false });
        for (queue_index, queue) in self.queues.iter_mut().enumerate() {
            let priority = usize::from(priorities[queue_index]);
            match &mut queue.lists[priority] {
                list @ (NONE, _) => *list = (number, number),
                (_, last) => self.nodes[std::mem::replace(last, number) as usize].next[queue_index] = number,
            }
            queue.lowest = queue.lowest.min(priority);
        }
    }

    /// Takes the next position from each queue in turn. Every position is in all of the queues, so the search
    /// is over as soon as one of them is empty.
    #[inline(always)]
    fn dequeue(&mut self) -> Option<u32> {
        self.expansions += 1;
        let queue_index = self.expansions % QUEUES;
        let queue = &mut self.queues[queue_index];
        loop {
            let (first, _) = queue.lists.get_mut(queue.lowest)?;
            if *first == NONE {
                queue.lowest += 1;
                continue;
            }
            let (number, node) = (*first, &mut self.nodes[*first as usize]);
            *first = node.next[queue_index];
            if !std::mem::replace(&mut node.is_expanded, true) {
                return Some(number);
            }
        }
    }
}
