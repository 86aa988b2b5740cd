//! The AND/OR search: the attacker needs one move that works, against every defence.

use arrayvec::ArrayVec;

use super::defences;
use super::in_one::mating_move;
use super::outcome::{Effort, Outcome, Search};
use super::prover::Prover;
use super::queue::MoveQueue;
use super::rules::{Play, Turn};
use crate::board::{Move, MoveKinds, MoveList, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;
use crate::table::ProofKey;

/// Searches of fewer moves than this are too small to share among threads.
const SHARED_MOVES: u8 = 3;
/// Once the best defence is beaten the attack is probably right, so later defences get more effort.
const LATER_DEFENCE_BONUS: u8 = 24;

impl<C: Cpu> Prover<'_, C> {
    /// Whether the mover can force the goal within `moves` moves, at least one.
    #[inline(always)]
    pub fn attack(
        &mut self,
        position: &Position,
        moves: u8,
        effort: Effort,
    ) -> Result<(Outcome, Move), Interrupted> {
        self.cpu.run(
            #[inline(always)]
            move || {
                if self.rules.is_direct_mate() {
                    if position.has_lone_king(position.turn()) {
                        return Ok((Outcome::Refuted, Move::NULL));
                    }
                    if moves > 1 {
                        self.table.prefetch(self.rules.key(position, Turn::Attacker, moves));
                    }
                    match mating_move(position) {
                        Some(mv) => return Ok((Outcome::Proved(1), mv)),
                        None if moves == 1 => return Ok((Outcome::Refuted, Move::NULL)),
                        None => {}
                    }
                } else if self.rules.must_mate(position, true) {
                    let outcome =
                        if self.rules.provisos.is_quodlibet { Outcome::Proved(1) } else { Outcome::Refuted };
                    return Ok((outcome, Move::NULL));
                }
                self.cpu.run(
                    #[inline(always)]
                    move || self.attack_deeper(position, moves, effort),
                )
            },
        )
    }

    #[inline(always)]
    fn attack_deeper(
        &mut self,
        position: &Position,
        moves: u8,
        effort: Effort,
    ) -> Result<(Outcome, Move), Interrupted> {
        let key = self.rules.key(position, Turn::Attacker, moves);
        let facts = self.table.probe(key);
        if let Some(outcome) = Outcome::recalled(facts, moves, effort) {
            return Ok((outcome, facts.best_move));
        }

        let (mut outcome, mut best) = (Outcome::Refuted, Move::NULL);
        if effort == Effort::FULL || moves <= 2 {
            // Shorter lengths come first, because a weak defence usually loses quickly, and because
            // each iteration leaves move ordering in the table for the next.
            let shortest = facts.refuted.max(u8::from(self.rules.is_direct_mate())) + 1;
            for length in shortest..=moves {
                (outcome, best) = self.try_every_move(position, length)?;
                if outcome != Outcome::Refuted {
                    break;
                }
            }
        } else {
            (outcome, best) = self.try_likely_moves(position, None, moves, effort)?;
        }
        if let Outcome::Proved(length) = outcome {
            if effort != Effort::FULL {
                self.history.proofs.add(position, length);
            }
            self.history.last_attack[usize::from(moves)] = best;
            let successes = &mut self.history.successes[best.squares()];
            *successes = successes.saturating_add(1);
        }
        self.remember(key, moves, outcome, best);
        Ok((outcome, best))
    }

    #[inline(always)]
    fn try_every_move(&mut self, position: &Position, moves: u8) -> Result<(Outcome, Move), Interrupted> {
        let list = &mut MoveList::new();
        position.generate(MoveKinds::Noisy, list);
        position.generate(MoveKinds::Quiet, list);
        // Checks are the likeliest to work, and the cheapest to refute.
        let (checking, mut checks) = (position.checking_squares(), 0);
        for index in 0..list.len() {
            if position.checks_directly(list[index], &checking) {
                list.swap(index, checks);
                checks += 1;
            }
        }
        if let Some(index) = list.iter().position(|&mv| mv == self.history.last_attack[usize::from(moves)]) {
            list.swap(0, index);
        }

        let mut queue = MoveQueue::new(list);
        while let Some((mv, _claim)) = queue.next(self.busy, position, moves >= SHARED_MOVES) {
            let mut child = position.clone();
            child.make(mv);
            self.rules.exclude_castling(&mut child, mv);
            if let Outcome::Proved(length) = self.defend(&child, moves - 1, Effort::FULL)? {
                return Ok((Outcome::Proved(length + 1), mv));
            }
        }
        Ok((Outcome::Refuted, Move::NULL))
    }

    /// Whether the attacker, who has just moved, can force the goal within `moves` more moves.
    #[inline(always)]
    pub fn defend(&mut self, position: &Position, moves: u8, effort: Effort) -> Search {
        self.cpu.run(
            #[inline(always)]
            move || {
                self.meter.count(1)?;
                if self.rules.play.is_reflex() && self.rules.must_mate(position, false) {
                    return Ok(Outcome::Proved(0));
                }
                // Only in a selfmate or a self-stalemate does the defender's last move still matter.
                if (moves == 0 && self.rules.play != Play::DirectSelf) || self.rules.is_drawn(position) {
                    return Ok(if self.rules.is_reached(position) {
                        Outcome::Proved(0)
                    } else {
                        Outcome::Refuted
                    });
                }
                if moves <= 1 {
                    return Ok(self.try_defences(position, moves, effort, Move::NULL)?.0);
                }
                self.cpu.run(
                    #[inline(always)]
                    move || self.defend_deeper(position, moves, effort),
                )
            },
        )
    }

    #[inline(always)]
    fn defend_deeper(&mut self, position: &Position, moves: u8, effort: Effort) -> Search {
        let key = self.rules.key(position, Turn::Defender, moves);
        let facts = self.table.probe(key);
        if let Some(outcome) = Outcome::recalled(facts, moves, effort) {
            return Ok(outcome);
        }
        // On a first visit the bonus is too seldom earned to be worth looking for.
        let may_earn = effort != Effort::FULL && moves > 2 && !facts.best_move.is_null();
        let bonus = if may_earn { self.history.proofs.bonus(position, moves) } else { 0 };
        let (outcome, defence) = self.try_defences(position, moves, effort.plus(bonus), facts.best_move)?;
        let outcome = outcome.without_bonus(bonus);
        self.remember(key, moves, outcome, defence);
        Ok(outcome)
    }

    /// Stops at the first defence that is not beaten, and gives it.
    #[inline(always)]
    fn try_defences(
        &mut self,
        position: &Position,
        moves: u8,
        effort: Effort,
        remembered: Move,
    ) -> Result<(Outcome, Move), Interrupted> {
        let recent = self.history.last_defences[usize::from(moves)];
        // Before the last move, any defence that holds is cheap to verify, so killer moves are tried
        // first. Earlier, a weak defence would make a large tree, so only the table's move is.
        let guesses = if moves <= 1 { recent } else { [remembered, Move::NULL] };
        let mut longest = None;
        for mv in guesses {
            if !mv.is_null() && position.is_legal(mv) {
                match self.try_defence(position, mv, moves, effort)? {
                    Outcome::Proved(length) => longest = longest.max(Some(length)),
                    holds => return Ok((holds, mv)),
                }
            }
        }

        let mut ordered = ArrayVec::new();
        self.cpu.run(
            #[inline(always)]
            || defences::in_order(position, guesses, recent, &mut ordered),
        );
        let mut queue = MoveQueue::new(&mut ordered);
        // Threads share out the defences only after one has been beaten, since the first often holds.
        while let Some((defence, _claim)) =
            queue.next(self.busy, position, longest.is_some() && moves >= SHARED_MOVES)
        {
            let mv = defence.into();
            let bonus = if longest.is_some() { LATER_DEFENCE_BONUS } else { 0 };
            match self.try_defence(position, mv, moves, effort.plus(bonus))? {
                Outcome::Proved(length) => longest = longest.max(Some(length)),
                holds => {
                    if mv != recent[0] {
                        self.history.last_defences[usize::from(moves)] = [mv, recent[0]];
                    }
                    return Ok((holds.without_bonus(bonus), mv));
                }
            }
        }
        let outcome = longest.or_else(|| self.rules.is_reached(position).then_some(0));
        Ok((outcome.map_or(Outcome::Refuted, Outcome::Proved), Move::NULL))
    }

    #[inline(always)]
    pub fn try_defence(&mut self, position: &Position, mv: Move, moves: u8, effort: Effort) -> Search {
        self.meter.count(1)?;
        let mut child = position.clone();
        child.make(mv);
        self.rules.exclude_castling(&mut child, mv);
        if self.rules.is_reached_by_defender(&child) {
            Ok(Outcome::Proved(0))
        } else if moves == 0 || self.rules.is_drawn(&child) {
            Ok(Outcome::Refuted)
        } else {
            Ok(self.attack(&child, moves, effort)?.0)
        }
    }

    #[inline(always)]
    pub fn remember(&self, key: ProofKey, moves: u8, outcome: Outcome, best: Move) {
        self.table.update(key, |facts| {
            // The move of a proof must survive a later, shorter search that fails.
            let is_unproved = facts.proved == 0;
            match outcome {
                Outcome::Proved(0) => {}
                Outcome::Proved(length) if is_unproved || length < facts.proved => {
                    (facts.proved, facts.best_move) = (length, best)
                }
                Outcome::Proved(_) => {}
                Outcome::Refuted => facts.refuted = facts.refuted.max(moves),
                Outcome::Open(needed) => (facts.tried, facts.needed_effort) = (moves, needed.0),
            }
            if is_unproved {
                facts.best_move = best;
            }
        });
    }
}
