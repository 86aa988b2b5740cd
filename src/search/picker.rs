//! A node's legal moves, likeliest first, generated only as they are needed.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use shakmaty::Bitboard;

use super::history::{MoveContext, Noisy, Quiet};
use super::policy::inputs::Inputs;
use super::policy::{Policy, Weights};
use super::tunables::*;
use super::worker::Worker;
use crate::board::{MAX_MOVES, Move, MoveKinds, MoveList, Position};
use crate::cpu::Cpu;

/// A rank packs a move's rating above the bits of its index, so the largest rank names the best move.
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
/// The rank of a move that is not to be given.
const DROPPED: i32 = i32::MIN;
/// Ranks are compared this many at a time, so their list is filled up to a multiple of it.
const LANES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    stage: Stage,
    table_move: Move,
    killer: Move,
    /// How far a quiet move has to beat the evaluation, which is an input of the policy.
    gain: i32,
    /// In quiescence, captures that lose material are not put off, and quiet moves go by their history alone.
    is_tactical: bool,
    skips_quiets: bool,
    wants_only_checks: bool,
    has_dropped_quiets: bool,
    moves: MoveList,
    /// One for each of `moves`.
    ranks: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The highest among the moves not yet given.
    best_rank: i32,
    rating: i32,
    bad_noisy: MoveList,
    bad_noisy_given: usize,
}

impl Picker {
    /// Neither move need be legal.
    #[inline(always)]
    pub fn new(table_move: Move, killer: Move, gain: i32) -> Picker {
        Picker {
            stage: Stage::TableMove,
            table_move,
            killer,
            gain,
            is_tactical: false,
            skips_quiets: false,
            wants_only_checks: false,
            has_dropped_quiets: false,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            best_rank: DROPPED,
            rating: 0,
            bad_noisy: MoveList::new(),
            bad_noisy_given: 0,
        }
    }

    /// The table move, then captures and queenings, and in check every move, for a caller that tests the
    /// exchanges itself.
    #[inline(always)]
    pub fn tactical(position: &Position, table_move: Move) -> Picker {
        let mut picker = Picker::new(table_move, Move::NULL, 0);
        (picker.is_tactical, picker.skips_quiets) = (true, !position.in_check());
        picker
    }

    /// What the last move was sorted by. It means nothing for the table move, or for a capture that was put off.
    #[inline(always)]
    pub fn rating(&self) -> i32 {
        self.rating
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Drops the quiet moves that give no check as soon as they are generated, which saves rating them.
    #[inline(always)]
    pub fn want_only_checks(&mut self) {
        self.wants_only_checks = true;
    }

    #[inline(always)]
    pub fn has_dropped_quiets(&self) -> bool {
        self.has_dropped_quiets
    }

    /// Drops the quiet moves still to come, except those that give check.
    #[inline(always)]
    pub fn keep_quiet_checks(&mut self, position: &Position, context: &MoveContext) {
        for (rank, &mv) in self.ranks.iter_mut().zip(&self.moves) {
            *rank = select_unpredictable(position.checks_directly(mv, &context.checks), *rank, DROPPED);
        }
        self.find_best_up_to(self.best_rank);
        self.has_dropped_quiets = true;
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &Worker<impl Cpu>,
        position: &Position,
        context: &MoveContext,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if !self.table_move.is_null() && position.is_legal(self.table_move) {
                return Some(self.table_move);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.add_noisy(worker, position);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.take_best() {
                worker.prefetch_child(position, mv);
                if self.is_tactical || position.see_at_least(mv, -self.rating / good_capture_divisor()) {
                    return Some(mv);
                }
                self.bad_noisy.push(mv);
            }
            self.stage = Stage::Quiet;
            if !self.skips_quiets {
                self.add_quiets(worker, position, context);
            }
        }
        if self.stage == Stage::Quiet {
            if !self.skips_quiets
                && let Some(mv) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_given += 1;
        self.bad_noisy.get(self.bad_noisy_given - 1).copied()
    }

    #[inline(always)]
    fn add_noisy(&mut self, worker: &Worker<impl Cpu>, position: &Position) {
        let history = &worker.histories.moves;
        worker.cpu.run(
            #[inline(always)]
            || {
                self.generate(position, MoveKinds::Noisy, None);
                self.rank(
                    #[inline(always)]
                    |mv| {
                        victim_weight() * position.immediate_gain(mv) + history.noisy(Noisy::of(position, mv))
                    },
                )
            },
        );
    }

    #[inline(always)]
    fn add_quiets(&mut self, worker: &Worker<impl Cpu>, position: &Position, context: &MoveContext) {
        let (cpu, history) = (worker.cpu, &worker.histories.moves);
        cpu.run(
            #[inline(always)]
            || {
                if self.is_tactical {
                    self.generate(position, MoveKinds::Quiet, None);
                    return self.rank(|mv| history.quiet(Quiet::of(position, context, mv)));
                }
                // The compiler knows that copies cannot change while the ranks are written, so it reads them once.
                let (position, context) = (&position.clone(), &context.clone());
                self.generate(position, MoveKinds::Quiet, Some(context.threats.all));
                if self.wants_only_checks {
                    let count = self.moves.len();
                    self.moves.retain(|mv| position.checks_directly(*mv, &context.checks));
                    self.has_dropped_quiets = self.moves.len() < count;
                    if self.moves.is_empty() {
                        return;
                    }
                }
                worker.prefetch_child(position, self.killer);
                history.prefetch_quiets(position.turn(), context);
                let inputs = Inputs::new(position, &context.threats, &context.checks, self.gain);
                let (policy, killer) = (Policy::new(Weights::embedded(), inputs), self.killer);
                self.rank(
                    #[inline(always)]
                    |mv| {
                        history.quiet(Quiet::of(position, context, mv))
                            + policy_weight() * (policy.log_probability(cpu, mv) - USUAL_LOG_PROBABILITY)
                            + killer_bonus() * i32::from(mv == killer)
                    },
                );
            },
        );
    }

    #[inline(always)]
    fn generate(&mut self, position: &Position, kinds: MoveKinds, threats: Option<Bitboard>) {
        self.moves.clear();
        self.ranks.clear();
        position.generate_inline(kinds, threats, &mut self.moves);
    }

    #[inline(always)]
    fn rank(&mut self, rate: impl Fn(Move) -> i32) {
        let (table_move, mut best) = (self.table_move, DROPPED);
        for (index, &mv) in self.moves.iter().enumerate() {
            let rank = rate(mv) << INDEX_BITS | index as i32;
            let rank = select_unpredictable(mv == table_move, DROPPED, rank);
            self.ranks.push(rank);
            best = best.max(rank);
        }
        self.best_rank = best;
        let _ = self.ranks.try_extend_from_slice(&[DROPPED; LANES - 1]);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        let (mv, rank) = (self.upcoming()?, self.best_rank);
        self.rating = rank >> INDEX_BITS;
        self.find_best_up_to(rank - 1);
        Some(mv)
    }

    /// The move that will probably come next, so that its table entry can be fetched early.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        (self.best_rank != DROPPED).then(|| self.moves[self.best_rank as usize % (1 << INDEX_BITS)])
    }

    /// Leaves the list as it is, since a vector read just after a small write would wait for it.
    #[inline(always)]
    fn find_best_up_to(&mut self, limit: i32) {
        // The ranks above the limit wrap round to the greatest distances.
        let distance = |rank: i32| limit.wrapping_sub(rank) as u32;
        let mut least = [distance(DROPPED); LANES];
        for ranks in self.ranks.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                least[lane] = least[lane].min(distance(ranks[lane]));
            }
        }
        self.best_rank = limit.wrapping_sub(least.into_iter().fold(u32::MAX, u32::min) as i32);
    }
}
