//! What is to be proved, and under which drawing rules.

use shakmaty::Square;

use super::in_one::has_mate_in_one;
use crate::board::{FIFTY_MOVE_PLIES, Game, Men, Move, MoveList, Position, mix};
use crate::table::ProofKey;

/// What the last move must bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Mate,
    Stalemate,
    /// Any legal move will do.
    AnyMove,
    /// A given position, as in a proof game.
    Diagram,
}

impl Aim {
    /// Whether the move that led to `position` has reached the aim.
    #[inline(always)]
    pub fn is_reached(self, position: &Position) -> bool {
        match self {
            Aim::Mate | Aim::Stalemate => {
                position.in_check() == (self == Aim::Mate) && !position.has_legal_move()
            }
            Aim::AnyMove => true,
            // The search for proof games compares the men itself.
            Aim::Diagram => false,
        }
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
    /// Self play in which either side must mate in one if it can.
    Reflex,
    /// Self play in which the defender must mate in one if it can.
    SemiReflex,
    /// Both cooperate, until the last move leaves only replies that reach the aim.
    HelpSelf,
    /// One side makes all the moves.
    Series,
    /// One side makes all the moves but the last.
    SeriesHelp,
    /// One side's series leaves only replies that reach the aim.
    SeriesSelf,
}

impl Play {
    /// Whether the opponent of the side that makes the last free move is forced to reach the aim.
    #[inline]
    pub fn is_self(self) -> bool {
        matches!(self, Play::DirectSelf | Play::Reflex | Play::SemiReflex | Play::HelpSelf | Play::SeriesSelf)
    }

    #[inline]
    pub fn is_reflex(self) -> bool {
        matches!(self, Play::Reflex | Play::SemiReflex)
    }

    pub fn is_series(self) -> bool {
        matches!(self, Play::Series | Play::SeriesHelp | Play::SeriesSelf)
    }
}

/// What a problem may add to its stipulation.
#[derive(Clone, Debug, Default)]
pub struct Provisos {
    /// In self play, the attacker may also reach the aim itself.
    pub is_quodlibet: bool,
    /// Castling with the first rook of a pair takes away the right of the second.
    pub exclusive_castlings: Vec<(Square, Square)>,
    pub restrictions: Restrictions,
}

/// Limits on the attacks that are followed up. They may hide keys, but never make a false one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restrictions {
    /// An attack must check, or threaten to succeed within this many moves.
    pub threat: Option<u8>,
    /// It must leave the defender's king at most this many flights.
    pub flights: Option<u8>,
    pub non_trivial: Option<NonTrivial>,
}

/// The defender may have one defence at each turn that cannot be met within `moves`, and over a
/// whole line `spare` more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NonTrivial {
    pub spare: u8,
    pub moves: u8,
}

impl Restrictions {
    pub fn any(self) -> bool {
        self != Restrictions::default()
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
    /// The defender, in a search under [`Restrictions`].
    Restricted,
}

/// No stored result depends on the path to it. A proof never needs to repeat a position, so
/// repetition comes down to a fixed set of positions that the game has had twice; that set, and the
/// fifty-move count wherever it could matter, are part of the key.
#[derive(Clone, Debug)]
pub struct Rules {
    pub play: Play,
    pub aim: Aim,
    pub provisos: Provisos,
    /// The men that [`Aim::Diagram`] asks for.
    pub diagram: Option<Men>,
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
    /// The rules of a composed problem, in which repetition and the fifty-move rule do not apply.
    pub fn of_problem(play: Play, aim: Aim) -> Rules {
        let salt = aim as u64 | (play as u64) << 2;
        Rules {
            play,
            aim,
            provisos: Provisos::default(),
            diagram: None,
            counts_fifty_moves: false,
            seen_twice: Vec::new(),
            salt,
        }
    }

    pub fn with(self, provisos: Provisos) -> Rules {
        let salt = self.salt ^ u64::from(provisos.is_quodlibet) << 6;
        let pairs = provisos.exclusive_castlings.iter();
        let salt = pairs.fold(salt, |salt, &(one, other)| mix(salt, (one as u64) << 6 | other as u64));
        Rules { provisos, salt, ..self }
    }

    /// Sets the position that a proof game must reach.
    pub fn towards(self, diagram: &Position) -> Rules {
        Rules { diagram: Some(**diagram), salt: mix(self.salt ^ diagram.key(), diagram.second_key()), ..self }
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
        Rules { counts_fifty_moves: true, seen_twice, salt, ..Aim::Mate.into() }
    }

    #[inline(always)]
    pub fn is_direct_mate(&self) -> bool {
        self.play == Play::Direct && self.aim == Aim::Mate
    }

    /// Whether the attacker's move to `position` has reached the goal by itself.
    pub fn is_reached(&self, position: &Position) -> bool {
        (!self.play.is_self() || self.provisos.is_quodlibet) && self.aim.is_reached(position)
    }

    /// Whether the defender's move to `position` has reached the goal.
    #[inline(always)]
    pub fn is_reached_by_defender(&self, position: &Position) -> bool {
        self.play.is_self() && self.aim.is_reached(position)
    }

    /// Whether the mover is obliged to mate at once, and can.
    #[inline]
    pub fn must_mate(&self, position: &Position, is_attacker: bool) -> bool {
        (self.play == Play::Reflex || (self.play == Play::SemiReflex && !is_attacker))
            && has_mate_in_one(position)
    }

    /// The legal moves, or only the mates if the mover [must mate](Rules::must_mate).
    pub fn allowed_moves(&self, position: &Position, is_attacker: bool) -> MoveList {
        let mut moves = position.legal_moves();
        if self.must_mate(position, is_attacker) {
            moves.retain(|mv| position.play(*mv).is_checkmate());
        }
        moves
    }

    /// The position after a legal move.
    #[inline]
    pub fn after(&self, position: &Position, mv: Move) -> Position {
        let mut child = position.clone();
        child.make(mv);
        self.exclude_castling(&mut child, mv);
        child
    }

    /// Takes away the rights that `mv`, which led to `child`, excludes.
    #[inline]
    pub fn exclude_castling(&self, child: &mut Position, mv: Move) {
        if !self.provisos.exclusive_castlings.is_empty() && mv.castling_side().is_some() {
            self.drop_excluded_rights(child, mv.to());
        }
    }

    #[cold]
    fn drop_excluded_rights(&self, child: &mut Position, rook: Square) {
        let excluded = self.provisos.exclusive_castlings.iter().filter(|pair| pair.0 == rook);
        let rights = excluded.fold(child.castling_rooks(), |rights, pair| rights.without(pair.1));
        *child = Position::assemble(
            child.pieces(),
            child.turn(),
            rights,
            None,
            child.halfmoves(),
            child.move_number(),
        );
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
