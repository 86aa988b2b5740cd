//! What is to be proved, and under which drawing rules.

use crate::board::{FIFTY_MOVE_PLIES, Game, Position, mix};
use crate::table::ProofKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
    /// The defender is forced to mate the attacker.
    SelfMate,
}

impl Goal {
    /// Whether the attacker's move to `position` has reached the goal by itself.
    pub fn is_reached(self, position: &Position) -> bool {
        self != Goal::SelfMate && position.in_check() == (self == Goal::Mate) && !position.has_legal_move()
    }

    /// Whether the defender's move to `position` has.
    #[inline(always)]
    pub fn is_reached_by_defender(self, position: &Position) -> bool {
        self == Goal::SelfMate && position.is_checkmate()
    }
}

/// Whose turn it is at a node, which the table must tell apart.
#[derive(Clone, Copy)]
pub enum Turn {
    Attacker,
    Defender,
    /// In help play, by whether the mover makes the last move.
    Finisher,
    Helper,
}

/// No stored result depends on the path to it. A proof never needs to repeat a position, so
/// repetition comes down to a fixed set of positions that the game has had twice; that set, and the
/// fifty-move count wherever it could matter, are part of the key.
#[derive(Clone, Debug)]
pub struct Rules {
    pub goal: Goal,
    counts_fifty_moves: bool,
    seen_twice: Vec<ProofKey>,
    salt: u64,
}

impl Rules {
    /// Problems know no draws by repetition or the fifty-move rule.
    pub fn of_problem(goal: Goal) -> Rules {
        Rules { goal, counts_fifty_moves: false, seen_twice: Vec::new(), salt: goal as u64 }
    }

    pub fn of_game(game: &Game) -> Rules {
        let keys: Vec<_> = game.repeatable().iter().chain([game.position()]).map(whole_key).collect();
        let seen_twice: Vec<_> = keys
            .iter()
            .enumerate()
            .filter(|&(index, key)| keys[..index].contains(key))
            .map(|(_, &key)| key)
            .collect();
        let salt = seen_twice.iter().fold(Goal::Mate as u64, |salt, key| mix(salt ^ key.0, key.1));
        Rules { goal: Goal::Mate, counts_fifty_moves: true, seen_twice, salt }
    }

    /// Whether a draw can be claimed. The caller looks for mate first, which beats the claim.
    #[inline(always)]
    pub fn is_drawn(&self, position: &Position) -> bool {
        self.counts_fifty_moves
            && (position.halfmoves() >= FIFTY_MOVE_PLIES
                || self.seen_twice.iter().any(|key| key.0 == position.key() && *key == whole_key(position)))
    }

    /// The key for searches of at most `moves` more moves of the attacker.
    #[inline(always)]
    pub fn key(&self, position: &Position, turn: Turn, moves: u8) -> ProofKey {
        let halfmoves = position.halfmoves().min(FIFTY_MOVE_PLIES);
        let is_near_limit = self.counts_fifty_moves && halfmoves + 2 * u16::from(moves) > FIFTY_MOVE_PLIES;
        let count = if is_near_limit { u64::from(halfmoves) + 1 } else { 0 };
        let salt = self.salt ^ (turn as u64) << 8 ^ count << 16;
        let ProofKey(first, second) = whole_key(position);
        ProofKey(first ^ salt, mix(second, salt))
    }
}

#[inline(always)]
fn whole_key(position: &Position) -> ProofKey {
    ProofKey(position.key(), position.second_key())
}
