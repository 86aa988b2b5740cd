//! The solution of a direct or self problem as a tree: attacks, their threats, and the defences.

use crate::board::{Move, Position};
use crate::limits::Interrupted;
use crate::mate::{Key, Rules, Solver};

/// A move of the attacker.
#[derive(Clone, Debug)]
pub struct Attack {
    /// Null for a key that was played before the diagram.
    pub mv: Move,
    /// The number of attacking moves that it needs or is allowed, itself included.
    pub length: u8,
    /// `None` until the tree has grown this far.
    pub play: Option<Variations>,
}

#[derive(Clone, Debug, Default)]
pub struct Variations {
    /// The quickest moves if the defender could pass.
    pub threats: Vec<Attack>,
    pub is_zugzwang: bool,
    /// Every defence but the refutations.
    pub defences: Vec<Defence>,
    pub refutations: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Defence {
    pub mv: Move,
    /// The quickest moves; more than one is a dual. None if the defence completes a selfmate.
    pub answers: Vec<Attack>,
}

/// How much of the tree to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One answer to every defence.
    Proof,
    /// Threats, and all answers to the defences that change something, as problemists write it.
    Theme,
    /// Threats, and all answers to every defence.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Whole,
}

impl From<Key> for Attack {
    fn from(key: Key) -> Attack {
        Attack { mv: key.mv, length: key.length, play: None }
    }
}

impl Defence {
    #[cfg(feature = "cli")]
    pub fn length(&self) -> u8 {
        self.answers.first().map_or(0, |answer| answer.length)
    }

    /// Whether after this defence every threat still works, and nothing quicker does.
    pub fn allows(&self, threats: &[Attack]) -> bool {
        // The defence may have turned a threat into a capture.
        let same = |threat: &Attack, answer: &Attack| {
            (threat.mv.squares(), threat.mv.promotion(), threat.length)
                == (answer.mv.squares(), answer.mv.promotion(), answer.length)
        };
        !threats.is_empty()
            && threats.iter().all(|threat| self.answers.iter().any(|answer| same(threat, answer)))
    }
}

impl Attack {
    pub fn after(&self, position: &Position) -> Position {
        if self.mv.is_null() { position.clone() } else { position.play(self.mv) }
    }
}

/// Grows trees a level at a time, so that a limit cuts off only the deepest play.
pub struct TreeBuilder<'s, 'a> {
    pub solver: &'s mut Solver<'a>,
    pub scope: Scope,
    /// How many more moves may be added.
    pub moves_left: usize,
}

/// Why a tree is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Size,
    Time,
}

impl From<Interrupted> for Cut {
    fn from(_: Interrupted) -> Cut {
        Cut::Time
    }
}

impl TreeBuilder<'_, '_> {
    /// Adds the threats and defences of every attack down to `level` moves below this one.
    pub fn grow(&mut self, position: &Position, attack: &mut Attack, level: u8) -> Result<(), Cut> {
        let after = if attack.mv.is_null() {
            position.clone()
        } else {
            self.solver.rules().after(position, attack.mv)
        };
        let play = match &mut attack.play {
            Some(play) => play,
            None => attack.play.insert(self.play(&after, attack.length - 1)?),
        };
        if let Some(level) = level.checked_sub(1) {
            if self.scope != Scope::Proof {
                play.threats.iter_mut().try_for_each(|threat| self.grow(&after.pass(), threat, level))?;
            }
            for defence in &mut play.defences {
                if self.scope != Scope::Theme || !defence.allows(&play.threats) {
                    self.grow_answers(&after, defence, level)?;
                }
            }
        }
        Ok(())
    }

    pub fn grow_answers(&mut self, position: &Position, defence: &mut Defence, level: u8) -> Result<(), Cut> {
        let (after, wanted) = (
            self.solver.rules().after(position, defence.mv),
            if self.scope == Scope::Proof { 1 } else { usize::MAX },
        );
        defence.answers.iter_mut().take(wanted).try_for_each(|answer| self.grow(&after, answer, level))
    }

    /// One level of play after an attack that has `moves` more moves.
    pub fn play(&mut self, position: &Position, moves: u8) -> Result<Variations, Cut> {
        if !position.has_legal_move() || self.solver.rules().is_reached(position) {
            return Ok(Variations::default());
        }
        if self.moves_left == 0 {
            return Err(Cut::Size);
        }
        let mut play = variations(self.solver, position, moves)?;
        if moves > 0 && !position.in_check() && !self.solver.rules().must_mate(position, false) {
            play.threats =
                self.solver.quickest(&position.pass(), moves)?.into_iter().map(Attack::from).collect();
            play.is_zugzwang = play.threats.is_empty();
        }
        let added =
            play.threats.len() + play.defences.iter().map(|defence| 1 + defence.answers.len()).sum::<usize>();
        self.moves_left = self.moves_left.saturating_sub(added);
        Ok(play)
    }
}

/// Each of the defender's moves with its answers within `moves`, or as a refutation.
pub fn variations(solver: &mut Solver, position: &Position, moves: u8) -> Result<Variations, Interrupted> {
    let mut play = Variations::default();
    for mv in moves_in_board_order(solver.rules(), position, false) {
        let after = solver.rules().after(position, mv);
        let answers: Vec<_> = solver.quickest(&after, moves)?.into_iter().map(Attack::from).collect();
        if !answers.is_empty() || solver.rules().is_reached_by_defender(&after) {
            play.defences.push(Defence { mv, answers });
        } else {
            play.refutations.push(mv);
        }
    }
    Ok(play)
}

/// The allowed moves with each man's together, as a reader expects them.
pub fn moves_in_board_order(rules: &Rules, position: &Position, is_attacker: bool) -> Vec<Move> {
    let mut moves = rules.allowed_moves(position, is_attacker).to_vec();
    moves.sort_by_cached_key(|mv| 64 * mv.from() as usize + mv.to() as usize);
    moves
}
