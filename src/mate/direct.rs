//! The AND/OR search: the attacker needs one move that works, against every defence.

use super::defences;
use super::in_one::mating_move;
use super::prover::{Prover, Rota};
use super::rules::{Goal, Turn};
use super::selective::{Effort, LATER_DEFENCE_BONUS};
use crate::board::{Move, MoveKinds, Position};
use crate::cpu::Cpu;
use crate::limits::Interrupted;
use crate::table::{Facts, ProofKey};

/// Searches of fewer moves than this are too small to share among threads.
const SHARED_MOVES: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The goal can be forced in this many of the attacker's moves, and perhaps in fewer.
    Proved(u8),
    Refuted,
    /// Moves were left out, and would be again with less than this effort.
    Open(Effort),
}

pub type Search = Result<Outcome, Interrupted>;

impl Outcome {
    /// What stored facts say about a search of this length and effort.
    #[inline(always)]
    fn recalled(facts: Facts, moves: u8, effort: Effort) -> Option<Outcome> {
        if (1..=moves).contains(&facts.proved) {
            Some(Outcome::Proved(facts.proved))
        } else if facts.refuted >= moves {
            Some(Outcome::Refuted)
        } else {
            (facts.tried >= moves && effort < Effort(facts.needed_effort))
                .then_some(Outcome::Open(Effort(facts.needed_effort)))
        }
    }
}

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
                if self.rules.goal == Goal::Mate {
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
            // Short first: a weak defence usually loses quickly, and each round orders the next.
            let shortest = facts.refuted.max(u8::from(self.rules.goal == Goal::Mate)) + 1;
            for length in shortest..=moves {
                (outcome, best) = self.try_every_move(position, length)?;
                if outcome != Outcome::Refuted {
                    break;
                }
            }
        } else {
            (outcome, best) = self.try_likely_moves(position, None, moves, effort)?;
        }
        if let Outcome::Proved(_) = outcome {
            self.experience.last_attack[usize::from(moves)] = best;
            let successes = &mut self.experience.successes[best.squares()];
            *successes = successes.saturating_add(1);
        }
        self.remember(key, moves, outcome, best);
        Ok((outcome, best))
    }

    #[inline(always)]
    fn try_every_move(&mut self, position: &Position, moves: u8) -> Result<(Outcome, Move), Interrupted> {
        let mut rota = Rota::new();
        let list = rota.moves();
        position.generate(MoveKinds::Noisy, list);
        position.generate(MoveKinds::Quiet, list);
        // Checks are the likeliest to work, and the cheapest to refute.
        let (checking, mut front) = (position.checking_squares(), 0);
        for index in 0..list.len() {
            if position.checks_directly(list[index], &checking) {
                list.swap(index, front);
                front += 1;
            }
        }
        if let Some(index) = list.iter().position(|&mv| mv == self.experience.last_attack[usize::from(moves)])
        {
            list.swap(0, index);
        }

        while let Some((mv, _claim)) = rota.next(self, position, moves >= SHARED_MOVES) {
            let mut child = position.clone();
            child.make(mv);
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
                if (moves == 0 && self.rules.goal != Goal::SelfMate) || self.rules.is_drawn(position) {
                    return Ok(if self.rules.goal.is_reached(position) {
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
        let (outcome, defence) = self.try_defences(position, moves, effort, facts.best_move)?;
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
        let recent = self.experience.last_defences[usize::from(moves)];
        // Near the end any defence that holds will do. Earlier, the choice decides the tree's size.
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

        let mut rota = Rota::new();
        self.cpu.run(
            #[inline(always)]
            || defences::in_order(position, guesses, recent, rota.moves()),
        );
        // Other threads join in only when the best defence has failed.
        while let Some((defence, _claim)) =
            rota.next(self, position, longest.is_some() && moves >= SHARED_MOVES)
        {
            let mv = defence.into();
            let bonus = if longest.is_some() { LATER_DEFENCE_BONUS } else { 0 };
            match self.try_defence(position, mv, moves, effort.plus(bonus))? {
                Outcome::Proved(length) => longest = longest.max(Some(length)),
                holds => {
                    if mv != recent[0] {
                        self.experience.last_defences[usize::from(moves)] = [mv, recent[0]];
                    }
                    let holds = if let Outcome::Open(needed) = holds {
                        Outcome::Open(needed.minus(bonus))
                    } else {
                        holds
                    };
                    return Ok((holds, mv));
                }
            }
        }
        let outcome = longest.or_else(|| self.rules.goal.is_reached(position).then_some(0));
        Ok((outcome.map_or(Outcome::Refuted, Outcome::Proved), Move::NULL))
    }

    #[inline(always)]
    pub fn try_defence(&mut self, position: &Position, mv: Move, moves: u8, effort: Effort) -> Search {
        self.meter.count(1)?;
        let mut child = position.clone();
        child.make(mv);
        if self.rules.goal.is_reached_by_defender(&child) {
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
            // A proof keeps its move, whatever a shorter search finds.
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
