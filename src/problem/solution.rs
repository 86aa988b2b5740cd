//! What solving a problem finds.

use serde::Serialize;

use super::stipulation::Stipulation;
use super::tree::{Attack, Cut, Defence};
use crate::board::{Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Solved,
    NoSolution,
    /// The time ran out. The keys found are right, but there may be others.
    Undetermined,
    /// No key passes the problem's restrictions, but there may be one that does not.
    #[serde(rename = "undetermined")]
    NoneUnderRestrictions,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    /// The problem's own, or the shortest mate once it is found.
    pub stipulation: Option<Stipulation>,
    pub answer: Answer,
    /// Whether there are more keys or solutions than were asked for.
    pub has_more: bool,
    /// Whether longer solutions were not looked for, because a short one was found.
    pub stopped_when_short: bool,
    /// Whether keys may be hidden by the problem's restrictions.
    pub is_restricted: bool,
    pub cut: Option<Cut>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// For play in which one side resists.
    Tree(Tree),
    /// For play in which nobody does.
    Lines(Lines),
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub keys: Vec<Attack>,
    /// Every key of up to this length has been found.
    pub searched: u8,
    pub tries: Vec<Attack>,
    pub set_play: Vec<Defence>,
}

#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub solutions: Vec<Vec<Move>>,
    /// The solutions if the other side starts.
    pub set_play: Vec<Vec<Move>>,
}

/// The position in which `mv` is played next. In a series, the other side passes first.
pub fn position_for(position: Position, mv: Move) -> Position {
    if position.us().contains(mv.from()) { position } else { position.pass() }
}

impl Solution {
    /// Whether every key or solution is listed.
    pub fn is_complete(&self) -> bool {
        self.verdict != Verdict::Undetermined
            && !self.has_more
            && !self.stopped_when_short
            && !self.is_restricted
    }
}

impl Answer {
    /// Each solution, or each key as a line of one move.
    pub fn lines(&self) -> Vec<&[Move]> {
        match self {
            Answer::Tree(tree) => tree.keys.iter().map(|key| std::slice::from_ref(&key.mv)).collect(),
            Answer::Lines(lines) => lines.solutions.iter().map(Vec::as_slice).collect(),
        }
    }
}
