//! Which moves have caused cutoffs lately, for ordering, pruning and reducing.

use bytemuck::Zeroable;
use shakmaty::Bitboard;

use super::tunables::*;
use crate::board::{Move, Position, piece_index, role_index};

const LANDINGS: usize = 12 * 64;
/// How many plies back the moves lie that a quiet move is rated as a follow-up to.
pub const FOLLOWED_PLIES: [usize; 3] = [1, 2, 4];

/// A piece and the square that it moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Landing(u16);

impl Landing {
    /// A pass, or a move before the root. It takes the slot of a white pawn landing on a1.
    pub const NONE: Landing = Landing(6 * 64);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Landing {
        Landing((piece_index(position.mover(mv)) * 64 + mv.to() as usize) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What quiet moves are rated by at one node.
#[derive(Clone, Copy)]
pub struct Context {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// See [`Position::checking_squares`].
    pub checks: [Bitboard; 6],
    /// The moves [`FOLLOWED_PLIES`] ago.
    pub earlier: [Landing; FOLLOWED_PLIES.len()],
}

impl Context {
    /// Whether a quiet move gives check from a square that the opponent does not attack.
    #[inline(always)]
    pub fn is_safe_check(&self, position: &Position, mv: Move) -> bool {
        (self.checks[role_index(position.mover(mv).role)] & !self.threats).contains(mv.to())
    }
}

#[derive(Zeroable)]
pub struct History {
    /// By colour, whether origin and target are attacked, and origin and target.
    quiet: [[[i16; 64 * 64]; 4]; 2],
    /// By an earlier move's landing, then this move's.
    follow_up: [[i16; LANDINGS]; LANDINGS],
    /// By victim, then landing.
    noisy: [[i16; LANDINGS]; 6],
}

/// Moves `value` towards `±limit`, the more slowly the nearer it is.
#[inline(always)]
pub fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*value);
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}

#[inline(always)]
pub fn bonus(depth: i32) -> i32 {
    (history_bonus_per_ply() * depth + history_bonus_offset()).min(history_max_bonus())
}

#[inline(always)]
fn quiet_slot(threats: Bitboard, mv: Move) -> (usize, usize) {
    let attacked = 2 * usize::from(threats.contains(mv.from())) + usize::from(threats.contains(mv.to()));
    (attacked, mv.squares())
}

/// Promotions without capture take the king's place.
#[inline(always)]
fn victim_slot(position: &Position, mv: Move) -> usize {
    position.victim(mv).map_or(5, role_index)
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let (attacked, squares) = quiet_slot(context.threats, mv);
        let landing = Landing::of(position, mv).index();
        let [reply, plan, slow_plan] =
            context.earlier.map(|earlier| i32::from(self.follow_up[earlier.index()][landing]));
        i32::from(self.quiet[position.turn() as usize][attacked][squares]) + reply + plan + slow_plan / 2
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[victim_slot(position, mv)][Landing::of(position, mv).index()].into()
    }

    #[inline(always)]
    pub fn update(&mut self, position: &Position, context: &Context, mv: Move, bonus: i32) {
        let landing = Landing::of(position, mv).index();
        if mv.is_noisy() {
            nudge(&mut self.noisy[victim_slot(position, mv)][landing], bonus, HISTORY_LIMIT);
            return;
        }
        let (attacked, squares) = quiet_slot(context.threats, mv);
        nudge(&mut self.quiet[position.turn() as usize][attacked][squares], bonus, HISTORY_LIMIT);
        for earlier in context.earlier {
            if earlier != Landing::NONE {
                nudge(&mut self.follow_up[earlier.index()][landing], bonus, HISTORY_LIMIT);
            }
        }
    }
}
