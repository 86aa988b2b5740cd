//! A best-first search of everything that can follow a position. It ends in a helpmate, or runs out
//! of positions and so proves that there is none. The order decides only how soon.

use super::guide::{Bearing, Goal, Guide, ORDERS};
use super::material;
use super::reach::Reach;
use super::store::Store;
use super::{Question, Reason, Verdict};
use crate::board::{MAX_MOVES, Move, Position};
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};
use crate::mate::mating_move;

/// At some 100 bytes each.
const MAX_POSITIONS: usize = 6_000_000;
/// Working out the ranges takes about as long as this many positions.
const NODES_PER_REACH: u64 = 20;
const NONE: u32 = u32::MAX;

struct Visit {
    /// The next position of equal priority in each order.
    next: [u32; ORDERS],
    goal: u32,
    /// Whether the move here may have changed where men can go.
    is_turning_point: bool,
    is_expanded: bool,
}

/// For each priority, the first and last of a list through [`Visit::next`].
struct Queue {
    lists: [(u32, u32); 256],
    lowest: usize,
}

pub struct Explorer<'a> {
    question: &'a Question<'a>,
    store: Store,
    visits: Vec<Visit>,
    goals: Vec<Goal>,
    guide: Guide,
    queues: [Queue; ORDERS],
    expansions: usize,
    /// Whether some position was given up because of its ranges.
    has_pruned: bool,
}

impl<'a> Explorer<'a> {
    /// The game must not be over.
    pub fn new(question: &'a Question<'a>) -> Explorer<'a> {
        let mut explorer = Explorer {
            question,
            store: Store::new(question.position, question.counters.is_some()),
            visits: Vec::with_capacity(512),
            goals: vec![Goal::RIM],
            guide: Guide::new(question.winner),
            queues: std::array::from_fn(|_| Queue { lists: [(NONE, NONE); 256], lowest: 0 }),
            expansions: 0,
            has_pruned: false,
        };
        explorer.enqueue(0, true, [0; ORDERS]);
        explorer
    }

    /// Goes on for about `nodes`, unless it finds the answer or fills its memory.
    pub fn advance<C: Cpu>(
        &mut self,
        cpu: C,
        meter: &mut Meter,
        nodes: u64,
    ) -> Result<Option<Verdict>, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let mut spent = 0;
                while spent < nodes {
                    let Some(number) = self.dequeue() else {
                        return Ok(Some(Verdict::Unwinnable(self.reason())));
                    };
                    if !self.make_room() {
                        return Ok(Some(Verdict::Undetermined));
                    }
                    let mut cost = 1;
                    let mate = self.expand(number, &mut cost);
                    if let Some(last_moves) = mate {
                        let line = [self.store.line(number), last_moves].concat();
                        return Ok(Some(Verdict::Winnable(line)));
                    }
                    spent += cost;
                    meter.count(cost)?;
                }
                Ok(None)
            },
        )
    }

    /// For one expansion.
    #[inline(always)]
    fn make_room(&mut self) -> bool {
        self.store.len() + MAX_MOVES <= MAX_POSITIONS
            && self.store.make_room(MAX_MOVES)
            && self.visits.try_reserve(MAX_MOVES).is_ok()
            && self.goals.try_reserve(1).is_ok()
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
        let Visit { mut goal, is_turning_point, .. } = self.visits[number as usize];
        if is_turning_point && !moves.is_empty() {
            *cost += NODES_PER_REACH;
            goal = self.find_goal(&position, goal)?;
        }
        let bearing =
            Bearing::new(position.king(!winner), &self.goals[goal as usize], self.store.last_move(number));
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
            let is_turning_point =
                child.halfmoves() == 0 || position.in_check() || position.en_passant().is_some();
            let priorities = self.guide.rate(&child, mv, &bearing);
            self.enqueue(goal, is_turning_point, priorities);
        }
        None
    }

    /// `None` if no mate can follow.
    #[inline(always)]
    fn find_goal(&mut self, position: &Position, earlier: u32) -> Option<u32> {
        let winner = self.question.winner;
        let goal = Reach::of(position, winner).map_or(Goal::RIM, |reach| Goal {
            mating_squares: reach.mating_squares(winner).collect(),
            king_squares: reach.king_squares(!winner),
        });
        if goal.mating_squares.is_empty() {
            self.has_pruned = true;
            None
        } else if goal == self.goals[earlier as usize] {
            Some(earlier)
        } else {
            self.goals.push(goal);
            Some(self.goals.len() as u32 - 1)
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, goal: u32, is_turning_point: bool, priorities: [u8; ORDERS]) {
        let number = self.visits.len() as u32;
        self.visits.push(Visit { next: [NONE; ORDERS], goal, is_turning_point, is_expanded: false });
        for (order, queue) in self.queues.iter_mut().enumerate() {
            let priority = usize::from(priorities[order]);
            match &mut queue.lists[priority] {
                list @ (NONE, _) => *list = (number, number),
                (_, last) => self.visits[std::mem::replace(last, number) as usize].next[order] = number,
            }
            queue.lowest = queue.lowest.min(priority);
        }
    }

    /// The orders take turns. Every position is in each of them, so one that is empty ends the search.
    #[inline(always)]
    fn dequeue(&mut self) -> Option<u32> {
        self.expansions += 1;
        let order = self.expansions % ORDERS;
        let queue = &mut self.queues[order];
        loop {
            let (first, _) = queue.lists.get_mut(queue.lowest)?;
            if *first == NONE {
                queue.lowest += 1;
                continue;
            }
            let (number, visit) = (*first, &mut self.visits[*first as usize]);
            *first = visit.next[order];
            if !std::mem::replace(&mut visit.is_expanded, true) {
                return Some(number);
            }
        }
    }
}
