//! Quick games in which both sides follow a plan, with a little chance in each choice. One of the
//! first few nearly always ends in the wanted mate. Their failure proves nothing.

use arrayvec::ArrayVec;
use shakmaty::Color;

use super::assault::Assault;
use super::cornering::Cornering;
use super::{Question, material};
use crate::board::{Move, MoveKinds, MoveList, Position, mix};
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};
use crate::mate::mating_move;

const MAX_PLIES: usize = 100;
/// A ply rates every move, and takes about as long as this many positions.
const NODES_PER_PLY: u64 = 3;
/// The most that chance adds to a rating, in the first game and in later ones.
const FIRST_NOISE: i32 = 6;
const NOISE: i32 = 36;
const GOING_BACK: i32 = -20;

pub trait Plan {
    /// What the ratings of one position's moves have in common.
    type View;

    fn view(&self, position: &Position) -> Self::View;

    /// The move with the highest rating is played.
    fn rate(&self, position: &Position, view: &Self::View, mv: Move) -> i32;

    /// Whether a move of the loser is worth testing for a mate in reply.
    #[inline(always)]
    fn may_allow_mate(&self, _: &Self::View, _: Move) -> bool {
        false
    }
}

pub struct Sprint<'a> {
    question: &'a Question<'a>,
    games: u64,
}

impl<'a> Sprint<'a> {
    pub fn new(question: &'a Question<'a>) -> Sprint<'a> {
        Sprint { question, games: 0 }
    }

    /// Plays up to `games` more, and gives the first helpmate.
    pub fn advance<C: Cpu>(
        &mut self,
        cpu: C,
        meter: &mut Meter,
        games: u32,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        let Question { position, winner, .. } = *self.question;
        for _ in 0..games {
            self.games += 1;
            let line = match Cornering::new(position, winner, self.games) {
                Some(plan) => self.play(cpu, &plan, meter)?,
                None => self.play(cpu, &Assault::new(winner), meter)?,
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
        plan: &impl Plan,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        cpu.run(
            #[inline(always)]
            || {
                let (mut position, winner) = (self.question.position.clone(), self.question.winner);
                let mut steps = ArrayVec::<(u64, Move), MAX_PLIES>::new();
                let noise = if self.games == 1 { FIRST_NOISE } else { NOISE };
                let mut chooser = Chooser { winner, chance: mix(self.games, 0) | 1, noise };
                while !steps.is_full() {
                    meter.count(NODES_PER_PLY)?;
                    if position.turn() == winner
                        && let Some(mate) = mating_move(&position)
                    {
                        steps.push((position.key(), mate));
                        return Ok(Some(without_loops(&steps)));
                    }
                    let own_last = steps.len().checked_sub(2).map_or(Move::NULL, |ply| steps[ply].1);
                    let Some(mv) = chooser.choose(plan, &position, own_last) else { break };
                    steps.push((position.key(), mv));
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

struct Chooser {
    winner: Color,
    chance: u64,
    noise: i32,
}

impl Chooser {
    #[inline(always)]
    fn choose(&mut self, plan: &impl Plan, position: &Position, own_last: Move) -> Option<Move> {
        let mut moves = MoveList::new();
        position.generate(MoveKinds::Noisy, &mut moves);
        position.generate(MoveKinds::Quiet, &mut moves);
        let view = plan.view(position);
        let (mut best, mut best_rating) = (None, i32::MIN);
        for &mv in &moves {
            if position.turn() != self.winner
                && plan.may_allow_mate(&view, mv)
                && mating_move(&position.play(mv)).is_some()
            {
                return Some(mv);
            }
            self.chance = self.chance.wrapping_mul(0xd134_2543_de82_ef95);
            let goes_back = mv.to() == own_last.from() && mv.from() == own_last.to();
            let rating = plan.rate(position, &view, mv)
                + (((self.chance >> 56) as i32 * self.noise) >> 8)
                + when(goes_back, GOING_BACK);
            if rating > best_rating {
                (best, best_rating) = (Some(mv), rating);
            }
        }
        best
    }
}

#[inline(always)]
pub fn when(holds: bool, weight: i32) -> i32 {
    i32::from(holds) * weight
}

/// The moves, less any that lead back to an earlier position.
fn without_loops(steps: &[(u64, Move)]) -> Vec<Move> {
    let (mut line, mut ply) = (Vec::with_capacity(steps.len()), 0);
    while let Some(&(key, _)) = steps.get(ply) {
        ply = steps.iter().rposition(|step| step.0 == key).unwrap_or(ply);
        line.push(steps[ply].1);
        ply += 1;
    }
    line
}
