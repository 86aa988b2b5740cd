//! Which moves have caused cutoffs lately, for ordering, pruning and reducing.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Square};

use super::tunables::*;
use crate::board::{AttackMap, Move, Position, piece_index, role_index};
use crate::cpu::prefetch;

pub const PIECE_TO_COUNT: usize = 12 * 64;
const QUIET_SLOTS: usize = 8 * 64 * 64;
const PAWN_SLOTS: usize = 256;
/// Continuation history pairs a quiet move with the moves played this many plies earlier.
pub const CONTINUATION_PLIES: [usize; 3] = [1, 2, 4];

/// A piece and the square that it moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// A null move, or a move before the root. It uses the index of a white pawn on a1, which cannot occur.
    pub const NONE: PieceTo = PieceTo(6 * 64);

    #[inline]
    pub fn of(position: &Position, mv: Move) -> PieceTo {
        PieceTo((piece_index(position.mover(mv)) * 64 + mv.to() as usize) as u16)
    }

    #[inline]
    pub fn lands_on(self, square: Square) -> bool {
        self != PieceTo::NONE && self.index() % 64 == square as usize
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What quiet moves are rated by at one node.
#[derive(Clone, Copy)]
pub struct MoveContext {
    /// What the opponent attacks.
    pub threats: AttackMap,
    /// See [`Position::checking_squares`].
    pub checks: [Bitboard; 6],
    /// The moves [`CONTINUATION_PLIES`] ago.
    pub earlier: [PieceTo; CONTINUATION_PLIES.len()],
    /// The key of the pawn structure.
    pub pawns: u16,
}

/// The indices of a noisy move in the capture history.
#[derive(Clone, Copy)]
pub struct Noisy {
    victim: u8,
    piece_to: PieceTo,
}

impl Noisy {
    /// A promotion without capture uses the king's index, which is free because a king is never captured.
    #[inline]
    pub fn of(position: &Position, mv: Move) -> Noisy {
        Noisy { victim: position.victim(mv).map_or(5, role_index) as u8, piece_to: PieceTo::of(position, mv) }
    }
}

/// The indices of a quiet move in the history tables.
#[derive(Clone, Copy)]
pub struct Quiet {
    /// The butterfly index: the colour, and then the origin and the target, each with whether it is attacked. One
    /// man's moves then share cache lines.
    slot: u16,
    pawns: u16,
    piece_to: PieceTo,
    earlier: [PieceTo; CONTINUATION_PLIES.len()],
}

impl Quiet {
    #[inline]
    pub fn of(position: &Position, context: &MoveContext, mv: Move) -> Quiet {
        let place = |square: Square| 2 * square as usize + usize::from(context.threats.all.contains(square));
        let slot = ((position.turn() as usize * 128 + place(mv.from())) * 128 + place(mv.to())) as u16;
        Quiet { slot, pawns: context.pawns, piece_to: PieceTo::of(position, mv), earlier: context.earlier }
    }
}

/// Where a move's history is kept.
#[derive(Clone, Copy)]
pub enum Slots {
    Quiet(Quiet),
    Noisy(Noisy),
}

impl Slots {
    #[inline(always)]
    pub fn of(position: &Position, context: &MoveContext, mv: Move) -> Slots {
        match mv.is_noisy() {
            true => Slots::Noisy(Noisy::of(position, mv)),
            false => Slots::Quiet(Quiet::of(position, context, mv)),
        }
    }
}

/// Aligned so that each colour's half of a row fills whole cache lines.
#[derive(Zeroable)]
#[repr(align(64))]
pub struct History {
    quiet: [i16; QUIET_SLOTS],
    /// Indexed by the [`PieceTo`] of an earlier move, then by that of this move.
    continuation: [[i16; PIECE_TO_COUNT]; PIECE_TO_COUNT],
    /// Indexed by the pawn structure, then by the move's [`PieceTo`].
    by_pawns: [[i16; PIECE_TO_COUNT]; PAWN_SLOTS],
    /// Capture history, indexed by the victim's role, then by the move's [`PieceTo`].
    noisy: [[i16; PIECE_TO_COUNT]; 6],
}

/// Moves `value` towards `±limit`, the more slowly the nearer it is.
#[inline]
pub fn update_with_gravity(value: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*value);
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}

#[inline]
pub fn bonus(depth: i32) -> i32 {
    (history_bonus_per_ply() * depth + history_bonus_offset()).min(history_max_bonus())
}

#[inline]
pub fn penalty(depth: i32) -> i32 {
    -(history_penalty_per_ply() * depth + history_penalty_offset()).min(history_max_penalty())
}

impl History {
    /// Makes room for what the next search learns.
    #[inline(always)]
    pub fn age(&mut self) {
        let kept = history_kept() as i16;
        self.quiet.iter_mut().for_each(|value| *value = *value / 16 * kept);
    }

    /// The continuations of the earlier moves, and then the row of the pawn structure.
    #[inline(always)]
    fn rows(&self, earlier: [PieceTo; CONTINUATION_PLIES.len()], pawns: u16) -> [&[i16; PIECE_TO_COUNT]; 4] {
        let after = |back: usize| &self.continuation[earlier[back].index()];
        [after(0), after(1), after(2), &self.by_pawns[usize::from(pawns) % PAWN_SLOTS]]
    }

    /// Starts loading the rows that a node's quiet moves will be rated by.
    #[inline(always)]
    pub fn prefetch_quiets(&self, turn: Color, context: &MoveContext) {
        const VALUES_PER_CACHE_LINE: usize = 32;
        let first = 64 * piece_index(turn.pawn());
        for row in self.rows(context.earlier, context.pawns) {
            for line in 0..PIECE_TO_COUNT / 2 / VALUES_PER_CACHE_LINE {
                prefetch(&row[first + line * VALUES_PER_CACHE_LINE]);
            }
        }
    }

    #[inline]
    pub fn quiet(&self, mv: Quiet) -> i32 {
        let [one_back, two_back, four_back, by_pawns] = self.rows(mv.earlier, mv.pawns);
        let value = |row: &[i16; PIECE_TO_COUNT]| i32::from(row[mv.piece_to.index()]);
        i32::from(self.quiet[usize::from(mv.slot) % QUIET_SLOTS])
            + value(one_back)
            + value(two_back)
            + (value(four_back) + value(by_pawns)) / 2
    }

    #[inline]
    pub fn noisy(&self, mv: Noisy) -> i32 {
        self.noisy[usize::from(mv.victim)][mv.piece_to.index()].into()
    }

    #[inline(always)]
    pub fn get(&self, mv: Slots) -> i32 {
        match mv {
            Slots::Quiet(mv) => self.quiet(mv),
            Slots::Noisy(mv) => self.noisy(mv),
        }
    }

    #[inline]
    pub fn update(&mut self, position: &Position, context: &MoveContext, mv: Move, bonus: i32) {
        match Slots::of(position, context, mv) {
            Slots::Quiet(mv) => self.update_quiet(mv, bonus),
            Slots::Noisy(mv) => self.update_noisy(mv, bonus),
        }
    }

    #[inline]
    pub fn update_noisy(&mut self, mv: Noisy, bonus: i32) {
        update_with_gravity(
            &mut self.noisy[usize::from(mv.victim)][mv.piece_to.index()],
            bonus,
            HISTORY_LIMIT,
        );
    }

    #[inline]
    pub fn update_quiet(&mut self, mv: Quiet, bonus: i32) {
        self.update_butterfly(mv, bonus);
        let by_pawns = &mut self.by_pawns[usize::from(mv.pawns) % PAWN_SLOTS][mv.piece_to.index()];
        update_with_gravity(by_pawns, bonus, HISTORY_LIMIT);
        // The whole history sets the gravity, so that a continuation learns only what the other tables miss.
        let change = bonus - self.quiet(mv) / 2 * bonus.abs() / HISTORY_LIMIT;
        for earlier in mv.earlier {
            if earlier != PieceTo::NONE {
                let value = &mut self.continuation[earlier.index()][mv.piece_to.index()];
                *value = (i32::from(*value) + change).clamp(-HISTORY_LIMIT, HISTORY_LIMIT) as i16;
            }
        }
    }

    #[inline]
    pub fn update_butterfly(&mut self, mv: Quiet, bonus: i32) {
        update_with_gravity(&mut self.quiet[usize::from(mv.slot) % QUIET_SLOTS], bonus, HISTORY_LIMIT);
    }
}
