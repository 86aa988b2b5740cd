//! A node's legal moves, likeliest first, generated only as they are needed.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::history::{History, MoveContext, Quiet};
use super::tunables::*;
use crate::board::{MAX_MOVES, Move, MoveKinds, MoveList, Position, role_index};
use crate::cpu::Cpu;

/// A rank packs a move's score above the bits of its index, so the largest rank names the best move.
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
/// The rank of a move that is not to be given.
const DROPPED: i32 = i32::MIN;
/// Ranks are compared this many at a time, so their list is filled up to a multiple of it.
const LANES: usize = 8;
/// Above every history score.
const KILLER_BONUS: i32 = 1 << 16;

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
    /// Whether captures that lose material wait until after the quiet moves.
    defers_bad_noisy: bool,
    skips_quiets: bool,
    moves: MoveList,
    /// One for each of `moves`.
    ranks: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The highest among the moves not yet given.
    best_rank: i32,
    bad_noisy: MoveList,
    bad_noisy_given: usize,
}

impl Picker {
    /// Neither move need be legal.
    #[inline(always)]
    pub fn new(table_move: Move, killer: Move) -> Picker {
        Picker {
            stage: Stage::TableMove,
            table_move,
            killer,
            defers_bad_noisy: true,
            skips_quiets: false,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            best_rank: DROPPED,
            bad_noisy: MoveList::new(),
            bad_noisy_given: 0,
        }
    }

    /// Captures and queenings, and in check every move, for a caller that tests the exchanges itself.
    #[inline(always)]
    pub fn tactical(position: &Position, table_move: Move) -> Picker {
        let is_calm = !position.in_check();
        let table_move = if is_calm && !table_move.is_noisy() { Move::NULL } else { table_move };
        let mut picker = Picker::new(table_move, Move::NULL);
        (picker.defers_bad_noisy, picker.skips_quiets) = (false, is_calm);
        picker
    }

    /// Replaces the table move, before any move is given.
    #[inline(always)]
    pub fn begin_with(&mut self, mv: Move) {
        self.table_move = mv;
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Drops the quiet moves still to come, except those that give check.
    #[inline(always)]
    pub fn keep_quiet_checks(&mut self, position: &Position, context: &MoveContext) {
        for (rank, &mv) in self.ranks.iter_mut().zip(&self.moves) {
            *rank = select_unpredictable(position.checks_directly(mv, &context.checks), *rank, DROPPED);
        }
        self.find_best_up_to(self.best_rank);
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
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
            self.add(
                cpu,
                position,
                MoveKinds::Noisy,
                #[inline(always)]
                |mv| victim_weight() * position.immediate_gain(mv) + history.noisy(position, mv),
            );
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best() {
                if !self.defers_bad_noisy || position.see_at_least(mv, -score / good_capture_divisor()) {
                    return Some(mv);
                }
                self.bad_noisy.push(mv);
            }
            self.stage = Stage::Quiet;
            if !self.skips_quiets {
                let (killer, attacking) = (self.killer, context.attacking_squares(position));
                self.add(
                    cpu,
                    position,
                    MoveKinds::Quiet,
                    #[inline(always)]
                    |mv| {
                        history.quiet(Quiet::of(position, context, mv))
                            + safety_bonus() * context.safety_gain(position, mv)
                            + safe_check_bonus() * i32::from(context.is_safe_check(position, mv))
                            + attack_bonus()
                                * i32::from(attacking[role_index(position.mover(mv).role)].contains(mv.to()))
                            + KILLER_BONUS * i32::from(mv == killer)
                    },
                );
            }
        }
        if self.stage == Stage::Quiet {
            if !self.skips_quiets
                && let Some((mv, _)) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_given += 1;
        self.bad_noisy.get(self.bad_noisy_given - 1).copied()
    }

    #[inline(always)]
    fn add(&mut self, cpu: impl Cpu, position: &Position, kinds: MoveKinds, score: impl Fn(Move) -> i32) {
        cpu.run(
            #[inline(always)]
            || {
                self.moves.clear();
                self.ranks.clear();
                position.generate_inline(kinds, &mut self.moves);
                let (table_move, mut best) = (self.table_move, DROPPED);
                for (index, &mv) in self.moves.iter().enumerate() {
                    let rank = score(mv) << INDEX_BITS | index as i32;
                    let rank = select_unpredictable(mv == table_move, DROPPED, rank);
                    self.ranks.push(rank);
                    best = best.max(rank);
                }
                self.best_rank = best;
                let _ = self.ranks.try_extend_from_slice(&[DROPPED; LANES - 1]);
            },
        );
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        let (mv, rank) = (self.upcoming()?, self.best_rank);
        self.find_best_up_to(rank - 1);
        Some((mv, rank >> INDEX_BITS))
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
