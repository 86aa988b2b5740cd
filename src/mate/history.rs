//! Which moves have worked lately. It guides the choice and the order of moves, and nothing else.

use super::progress::RecentProofs;
use crate::board::Move;

/// A value for each length of play that remains.
type ByLength<T> = [T; 128];
/// A value for each origin and target of a move.
type BySquares<T> = [T; 64 * 64];

#[derive(Clone)]
pub struct MoveHistory {
    pub last_attack: ByLength<Move>,
    pub last_defences: ByLength<[Move; 2]>,
    /// How often a move has been part of a proof.
    pub successes: BySquares<u16>,
    /// The longest mate that a move has begun in a selective search.
    pub longest: BySquares<u8>,
    /// The attacker's move that last carried on a proof after this one.
    pub follow_ups: BySquares<Move>,
    pub proofs: RecentProofs,
}

impl Default for MoveHistory {
    fn default() -> MoveHistory {
        MoveHistory {
            last_attack: [Move::NULL; 128],
            last_defences: [[Move::NULL; 2]; 128],
            successes: [0; 64 * 64],
            longest: [0; 64 * 64],
            follow_ups: [Move::NULL; 64 * 64],
            proofs: RecentProofs::default(),
        }
    }
}
