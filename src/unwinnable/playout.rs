//! Playouts: quick games in which both sides follow a policy, with some noise in each choice. One of the
//! first few nearly always ends in the wanted mate. Their failure proves nothing.

use arrayvec::ArrayVec;
use shakmaty::Color;

use super::corner_policy::CornerPolicy;
use super::material;
use super::policy::{Policy, when};
use super::queen_policy::QueenPolicy;
use super::question::Question;
use crate::board::{Move, MoveKinds, MoveList, Position, mix};
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};
use crate::mate::mating_move;

const MAX_PLIES: usize = 100;
/// A ply rates every move, which takes about as long as generating this many positions.
const NODES_PER_PLY: u64 = 3;
/// The most noise that is added to a rating, in the first playout and in later ones.
const FIRST_NOISE: i32 = 6;
const NOISE: i32 = 36;
const GOING_BACK: i32 = -20;

pub struct Playouts<'a> {
    question: &'a Question<'a>,
    playouts: u64,
}

impl<'a> Playouts<'a> {
    pub fn new(question: &'a Question<'a>) -> Playouts<'a> {
        Playouts { question, playouts: 0 }
    }

    /// Plays up to `playouts` more, and gives the first helpmate that one of them finds.
    pub fn advance<C: Cpu>(
        &mut self,
        cpu: C,
        meter: &mut Meter,
        playouts: u32,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        let Question { position, winner, .. } = *self.question;
        for _ in 0..playouts {
            self.playouts += 1;
            let line = match CornerPolicy::new(position, winner, self.playouts) {
                Some(policy) => self.play(cpu, &policy, meter)?,
                None => self.play(cpu, &QueenPolicy::new(winner), meter)?,
            };
            if line.is_some() {
                return Ok(line);
            }
        }
        Ok(None)
    }

    fn play<C: Cpu>(
        &self,
        cpu: C,
        policy: &impl Policy,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let (mut position, winner) = (self.question.position.clone(), self.question.winner);
                let mut played = ArrayVec::<(u64, Move), MAX_PLIES>::new();
                let noise = if self.playouts == 1 { FIRST_NOISE } else { NOISE };
                let mut picker = MovePicker { winner, random_state: mix(self.playouts, 0) | 1, noise };
                while !played.is_full() {
                    meter.count(NODES_PER_PLY)?;
                    if position.turn() == winner
                        && let Some(mate) = mating_move(&position)
                    {
                        played.push((position.key(), mate));
                        return Ok(Some(without_loops(&played)));
                    }
                    let own_last = played.len().checked_sub(2).map_or(Move::NULL, |ply| played[ply].1);
                    let Some(mv) = picker.choose(policy, &position, own_last) else { break };
                    played.push((position.key(), mv));
                    position.make(mv);
                    if material::is_insufficient(&position, winner) || self.question.is_drawn(&position) {
                        break;
                    }
                }
                Ok(None)
            },
        )
    }
}

struct MovePicker {
    winner: Color,
    random_state: u64,
    noise: i32,
}

impl MovePicker {
    #[inline(always)]
    fn choose(&mut self, policy: &impl Policy, position: &Position, own_last: Move) -> Option<Move> {
        let mut moves = MoveList::new();
        position.generate(MoveKinds::Noisy, &mut moves);
        position.generate(MoveKinds::Quiet, &mut moves);
        let features = policy.features(position);
        let (mut best, mut best_rating) = (None, i32::MIN);
        for &mv in &moves {
            if position.turn() != self.winner
                && policy.may_allow_mate(&features, mv)
                && mating_move(&position.play(mv)).is_some()
            {
                return Some(mv);
            }
            self.random_state = self.random_state.wrapping_mul(0xd134_2543_de82_ef95);
            let goes_back = mv.to() == own_last.from() && mv.from() == own_last.to();
            let rating = policy.rate(position, &features, mv)
                + (((self.random_state >> 56) as i32 * self.noise) >> 8)
                + when(goes_back, GOING_BACK);
            if rating > best_rating {
                (best, best_rating) = (Some(mv), rating);
            }
        }
        best
    }
}

/// Gives the moves of a line without those that only lead back to an earlier position of it.
fn without_loops(played: &[(u64, Move)]) -> Vec<Move> {
    let (mut line, mut ply) = (Vec::with_capacity(played.len()), 0);
    while let Some(&(key, _)) = played.get(ply) {
        ply = played.iter().rposition(|entry| entry.0 == key).unwrap_or(ply);
        line.push(played[ply].1);
        ply += 1;
    }
    line
}
