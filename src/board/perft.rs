//! Counting the lines of play of a given length.

use super::{Move, Position};
use crate::cpu::{Cpu, with_best_cpu};

/// Bounds the recursion; no count this deep could finish.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// How many sequences of `depth` legal moves there are, or `None` once `stopped` says so. Calls
/// `each` with the count for every first move.
pub fn divide(
    position: &Position,
    depth: u32,
    stopped: &dyn Fn() -> bool,
    mut each: impl FnMut(Move, u64),
) -> Option<u64> {
    let Some(rest) = depth.checked_sub(1) else { return Some(1) };
    let counts = position.legal_moves().into_iter().map(|mv| {
        with_best_cpu!(|cpu| perft(cpu, &position.play(mv), rest, stopped)).inspect(|&count| each(mv, count))
    });
    counts.sum()
}

fn perft(cpu: impl Cpu, position: &Position, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    cpu.run(
        #[inline(always)]
        || {
            if depth == 0 {
                return Some(1);
            }
            let moves = position.legal_moves();
            if depth == 1 {
                return Some(moves.len() as u64);
            }
            if stopped() {
                return None;
            }
            let mut total = 0;
            for &mv in &moves {
                total += perft(cpu, &position.play(mv), depth - 1, stopped)?;
            }
            Some(total)
        },
    )
}
