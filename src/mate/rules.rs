//! What is to be proved, and under which drawing rules.

use crate::board::{FIFTY_MOVE_PLIES, Game, Position, mix};
use crate::table::ProofKey;

/// What the last move must bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Mate,
    Stalemate,
}

impl Aim {
    /// Whether the move that led to `position` has reached the aim.
    #[inline(always)]
    pub fn is_reached(self, position: &Position) -> bool {
        position.in_check() == (self == Aim::Mate) && !position.has_legal_move()
    }
}

/// Who works towards the aim, and who resists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// The attacker reaches the aim against every defence.
    Direct,
    /// The attacker forces the defender to reach it.
    DirectSelf,
    /// Both sides cooperate.
    Help,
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
    pub play: Play,
    pub aim: Aim,
    counts_fifty_moves: bool,
    seen_twice: Vec<ProofKey>,
    salt: u64,
}

impl From<Aim> for Rules {
    fn from(aim: Aim) -> Rules {
        Rules::of_problem(Play::Direct, aim)
    }
}

impl Rules {
    /// Problems know no draws by repetition or the fifty-move rule.
    pub fn of_problem(play: Play, aim: Aim) -> Rules {
        let salt = aim as u64 | (play as u64) << 2;
        Rules { play, aim, counts_fifty_moves: false, seen_twice: Vec::new(), salt }
    }

    pub fn of_game(game: &Game) -> Rules {
        let keys: Vec<_> = game.repeatable().iter().chain([game.position()]).map(whole_key).collect();
        let seen_twice: Vec<_> = keys
            .iter()
            .enumerate()
            .filter(|&(index, key)| keys[..index].contains(key))
            .map(|(_, &key)| key)
            .collect();
        let salt = seen_twice.iter().fold(0, |salt, key| mix(salt ^ key.0, key.1));
        Rules { play: Play::Direct, aim: Aim::Mate, counts_fifty_moves: true, seen_twice, salt }
    }

    #[inline(always)]
    pub fn is_direct_mate(&self) -> bool {
        self.play == Play::Direct && self.aim == Aim::Mate
    }

    /// Whether the attacker's move to `position` has reached the goal by itself.
    pub fn is_reached(&self, position: &Position) -> bool {
        self.play != Play::DirectSelf && self.aim.is_reached(position)
    }

    /// Whether the defender's move to `position` has reached the goal.
    #[inline(always)]
    pub fn is_reached_by_defender(&self, position: &Position) -> bool {
        self.play == Play::DirectSelf && self.aim.is_reached(position)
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
