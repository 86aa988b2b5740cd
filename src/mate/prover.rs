//! The state of one proving thread, and how several share a search.
//!
//! All threads run the same search. Each marks the moves that it is busy with, and the others leave
//! those until last, by when the table usually has the answer (the ABDADA scheme).

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::policy::Policy;
use super::rules::Rules;
use crate::board::{Move, Position, mix};
use crate::cpu::Cpu;
use crate::limits::{Account, Interrupted, Meter, searching_thread};
use crate::table::ProofTable;

const BUSY_SLOTS: usize = 1 << 12;

/// A value for each length of play that remains.
pub type ByLength<T> = [T; 128];

/// Which moves have worked lately. It guides the order of moves and nothing else.
#[derive(Clone)]
pub struct Experience {
    pub last_attack: ByLength<Move>,
    pub last_defences: ByLength<[Move; 2]>,
    /// How often a move, by origin and target, has been part of a proof.
    pub successes: [u16; 64 * 64],
}

impl Default for Experience {
    fn default() -> Experience {
        Experience {
            last_attack: [Move::NULL; 128],
            last_defences: [[Move::NULL; 2]; 128],
            successes: [0; 64 * 64],
        }
    }
}

/// What the threads of a job share.
pub struct Crew<'a> {
    pub table: ProofTable<'a>,
    pub rules: Rules,
    pub account: &'a Account<'a>,
    pub policy: &'a Policy,
    pub threads: usize,
}

pub struct Prover<'a, C> {
    pub cpu: C,
    pub table: ProofTable<'a>,
    pub rules: &'a Rules,
    pub policy: &'a Policy,
    pub meter: Meter<'a>,
    pub experience: &'a mut Experience,
    /// Empty on one thread.
    busy: &'a [AtomicU64],
}

/// A search that any number of threads can run together.
pub trait Step: Sync {
    type Output: Send;

    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Self::Output, Interrupted>;
}

impl Crew<'_> {
    /// Runs `step` until a thread finishes it or it has had `nodes`. A small step is not worth
    /// starting threads for.
    pub fn run<S: Step>(
        &self,
        step: &S,
        experience: &mut Experience,
        nodes: u64,
    ) -> Result<S::Output, Interrupted> {
        const SOLO_NODES: u64 = 4096;
        let last_node = self.account.nodes().saturating_add(nodes);
        let is_done = AtomicBool::new(false);
        let work = |experience: &mut Experience, busy: &[AtomicU64], last_node| {
            let meter = Meter::new(self.account, &is_done, last_node);
            let Crew { table, ref rules, policy, .. } = *self;
            let _alarm = PanicAlarm(&is_done);
            let output = crate::cpu::with_best_cpu!(|cpu| step.run(&mut Prover {
                cpu,
                table,
                rules,
                policy,
                meter,
                experience,
                busy
            }));
            is_done.fetch_or(output.is_ok(), Relaxed);
            output
        };
        if self.threads <= 1 {
            return work(experience, &[], last_node);
        }
        let solo = work(experience, &[], last_node.min(self.account.nodes() + SOLO_NODES));
        if solo.is_ok() || self.account.is_spent() {
            return solo;
        }

        let busy: Vec<AtomicU64> = (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect();
        let (work, busy) = (&work, &busy[..]);
        std::thread::scope(|scope| {
            let spawned = (1..self.threads).map_while(|_| {
                let mut experience = experience.clone();
                searching_thread("prover")
                    .spawn_scoped(scope, move || work(&mut experience, busy, last_node))
                    .ok()
            });
            let helpers: Vec<_> = spawned.collect();
            let own = work(experience, busy, last_node);
            helpers.into_iter().fold(own, |best, helper| {
                best.or(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }
}

/// Ends the other threads' step if this one panics.
struct PanicAlarm<'a>(&'a AtomicBool);

impl Drop for PanicAlarm<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// Marks a move as being searched, until it is dropped.
pub struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(0, Relaxed);
        }
    }
}

/// The moves of a node in order, except that those which other threads have claimed come last.
pub struct Rota<T> {
    moves: arrayvec::ArrayVec<T, { crate::board::MAX_MOVES }>,
    next: usize,
    /// The moves put off so far have been swapped to the front.
    put_off: usize,
    is_second_round: bool,
}

impl<T: Copy + Into<Move>> Rota<T> {
    #[inline(always)]
    pub fn new() -> Rota<T> {
        Rota { moves: arrayvec::ArrayVec::new(), next: 0, put_off: 0, is_second_round: false }
    }

    /// To be filled before the first call of `next`.
    #[inline(always)]
    pub fn moves(&mut self) -> &mut arrayvec::ArrayVec<T, { crate::board::MAX_MOVES }> {
        &mut self.moves
    }

    /// `is_shared` tells whether the next move's search is large enough to leave to another thread.
    #[inline(always)]
    pub fn next<'a, C>(
        &mut self,
        prover: &Prover<'a, C>,
        position: &Position,
        is_shared: bool,
    ) -> Option<(T, Claim<'a>)> {
        loop {
            if self.next == self.moves.len() && !std::mem::replace(&mut self.is_second_round, true) {
                self.moves.truncate(self.put_off);
                self.next = 0;
            }
            let item = *self.moves.get(self.next)?;
            self.next += 1;
            if !is_shared || prover.busy.is_empty() || self.is_second_round {
                return Some((item, Claim(None)));
            }
            let mark = mix(position.key(), item.into().bits().into());
            let slot = &prover.busy[mark as usize % BUSY_SLOTS];
            if slot.swap(mark, Relaxed) != mark {
                return Some((item, Claim(Some(slot))));
            }
            self.moves[self.put_off] = item;
            self.put_off += 1;
        }
    }
}
