//! Listing the lines of one length that reach the aim.

use std::sync::{Mutex, PoisonError};

use shakmaty::attacks::pawn_attacks;
use shakmaty::{Bitboard, ByColor};

use super::distances::DistanceTable;
use super::patterns::{Candidates, Goal, Patterns};
use super::proof_game::DiagramBound;
use crate::board::sliders::{diagonals, straights};
use crate::board::{Move, Position};
use crate::cpu::Cpu;
use crate::limits::{Interrupted, Meter};
use crate::mate::in_one::has_mate_in_one;
use crate::mate::prover::{Prover, Task};
use crate::mate::queue::{BusyMoves, MoveQueue};
use crate::mate::rules::{Aim, Play, Rules, Turn};
use crate::table::ProofTable;

/// Searches of fewer plies than this are too small to share among threads.
const SHARED_PLIES: u8 = 4;
/// Going through this many patterns takes about as long as a node.
const PATTERNS_PER_NODE: u64 = 32;
/// About how many moves a position has.
const BRANCHING: u64 = 30;
/// With fewer plies left, no patterns are listed.
const LEAST_LISTED_PLIES: u8 = 3;
/// Listing is given up after this many drafts for each ply, multiplied, or after `MAX_DRAFTS`. That is a small part
/// of the work of playing every move. In self play the patterns rule out less, and are given up sooner.
const DRAFTS_PER_PLY: u64 = 20;
const DRAFTS_PER_PLY_OF_SELF_PLAY: u64 = 10;
const MAX_DRAFTS: u64 = 50_000_000;
/// When fewer solutions than this are wanted, moves are searched in the order of the board, so that
/// the ones shown are the first that a reader would look at.
const MAX_ORDERED_LINES: usize = 1000;

/// What the bounds need to know of the aim. All threads and all lengths share it.
pub enum Target {
    King(Box<Goal>),
    Diagram(Box<DiagramBound>),
    /// No pruning, which the tests compare the bounds with.
    #[cfg(test)]
    Unbounded,
}

impl Target {
    /// For the lines of `plies` plies from `start`, and the shorter ones.
    pub fn new(rules: &Rules, start: &Position, plies: u8) -> Target {
        if let Some(diagram) = rules.diagram {
            return Target::Diagram(DiagramBound::new(start, diagram).into());
        }
        let finisher = match rules.play {
            Play::Series | Play::SeriesSelf => start.turn(),
            Play::SeriesHelp => !start.turn(),
            _ => start.turn() ^ plies.is_multiple_of(2),
        };
        let loser = finisher ^ !rules.play.is_self();
        let is_mate = rules.aim == Aim::Mate;
        let captures = ByColor::new_with(|color| {
            // A king is never captured, and a mate needs one more man to give check.
            start.by_color(!color).count().saturating_sub(1 + usize::from(color == loser && is_mate))
        });
        Target::King(Box::new(Goal { loser, is_mate, distances: DistanceTable::new(start, captures) }))
    }
}

/// Lists the solutions of exactly `plies` plies.
pub struct LineSearch<'a> {
    pub position: &'a Position,
    pub target: &'a Target,
    pub plies: u8,
    pub most: usize,
    /// For the patterns of each thread.
    pub max_bytes: usize,
    /// The longest list that a thread had when it was interrupted.
    pub unfinished: Mutex<Vec<Vec<Move>>>,
}

impl Task for LineSearch<'_> {
    /// Up to `most` solutions and one more, to show that there are more.
    type Output = Vec<Vec<Move>>;

    /// [`Lister`] is not generic over the [`Cpu`], so that it is compiled only once.
    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Self::Output, Interrupted> {
        let patterns = match self.target {
            Target::King(goal) => Some(Patterns::new(goal, self.max_bytes)),
            _ => None,
        };
        let mut lister = Lister {
            task: self,
            rules: prover.rules,
            table: prover.table,
            busy: prover.busy,
            meter: &mut prover.meter,
            patterns,
            line: Vec::new(),
            solutions: Vec::new(),
        };
        if let Err(Interrupted) = lister.search(self.position, self.plies, None) {
            let mut longest = self.unfinished.lock().unwrap_or_else(PoisonError::into_inner);
            if lister.solutions.len() > longest.len() {
                *longest = lister.solutions;
            }
            return Err(Interrupted);
        }
        Ok(lister.solutions)
    }
}

/// One thread's state.
struct Lister<'a, 'm> {
    task: &'a LineSearch<'a>,
    rules: &'a Rules,
    table: ProofTable<'a>,
    busy: BusyMoves<'a>,
    meter: &'a mut Meter<'m>,
    patterns: Option<Patterns<'a>>,
    line: Vec<Move>,
    solutions: Vec<Vec<Move>>,
}

impl<'a> Lister<'a, '_> {
    /// Lists the solutions of exactly `plies` more plies, and tells whether there is one of at most
    /// that many. The table keeps the second, so that an entry also serves every shorter search.
    /// Without `candidates` the patterns are not known, and every move is searched.
    fn search(
        &mut self,
        position: &Position,
        plies: u8,
        candidates: Option<&Candidates<'a>>,
    ) -> Result<bool, Interrupted> {
        self.meter.count(1)?;
        if plies == 1 {
            return Ok(self.last_moves(position, None, true));
        }
        let (play, is_series) = (self.rules.play, self.rules.play.is_series());
        let may_end = if is_series { play != Play::SeriesHelp } else { plies % 2 == 1 };
        let moves = if is_series { plies } else { plies.div_ceil(2) };
        let key = self.rules.key(position, if may_end { Turn::Finisher } else { Turn::Helper }, moves);
        if self.table.probe(key).refuted >= moves {
            return Ok(false);
        }

        let found = if candidates.is_none() { self.find_patterns(position, plies) } else { None };
        let (candidates, mut is_solved) = (candidates.or(found.as_ref()), false);
        if candidates.is_none_or(|candidates| candidates.count() > 0) {
            is_solved = may_end && self.last_moves(position, candidates, false);
            is_solved |= self.search_moves(position, plies, candidates)?;
        }
        if !is_solved {
            self.table.update(key, |entry| entry.refuted = entry.refuted.max(moves));
        }
        Ok(is_solved)
    }

    fn search_moves(
        &mut self,
        position: &Position,
        plies: u8,
        candidates: Option<&Candidates<'a>>,
    ) -> Result<bool, Interrupted> {
        // Near the end it is quicker to play every move than to go through a long list for each.
        let candidates = candidates.filter(|candidates| {
            candidates.count() as u64 <= BRANCHING.saturating_pow(u32::from(plies) - 1)
                && self.patterns.as_ref().is_some_and(|patterns| patterns.has_room_after(candidates))
        });
        let mut moves = position.legal_moves();
        if self.task.most < MAX_ORDERED_LINES {
            moves.sort_unstable_by_key(|mv| (mv.from(), mv.to().file(), mv.to().rank(), mv.bits()));
        }
        let (mut queue, mut is_solved) = (MoveQueue::new(&mut moves), false);
        while self.solutions.len() <= self.task.most
            && let Some((mv, _claim)) = queue.next(self.busy, position, plies >= SHARED_PLIES)
        {
            let mut left = None;
            if let Some((patterns, candidates)) = self.patterns.as_mut().zip(candidates) {
                self.meter.count(candidates.count() as u64 / PATTERNS_PER_NODE)?;
                left = patterns.after(candidates, position, mv);
                if left.is_none() {
                    continue;
                }
            }
            let child = self.rules.after(position, mv);
            if self.may_reach_diagram(&child, mv, plies - 1) {
                self.line.push(mv);
                is_solved |= self.search_after(&child, plies - 1, left.as_ref())?;
                self.line.pop();
            }
        }
        // A search that has stopped early has refuted nothing.
        Ok(is_solved || self.solutions.len() > self.task.most)
    }

    /// Goes on from a move that is not the last. In a series the same side moves again.
    fn search_after(
        &mut self,
        child: &Position,
        plies: u8,
        candidates: Option<&Candidates<'a>>,
    ) -> Result<bool, Interrupted> {
        let play = self.rules.play;
        if !play.is_series() || (play == Play::SeriesHelp && plies == 1) {
            return self.search(child, plies, candidates);
        }
        let ends_early = play == Play::SeriesHelp && self.last_moves(child, candidates, false);
        // Only the last move of a series may give check.
        Ok((!child.in_check() && self.search(&child.pass(), plies, candidates)?) || ends_early)
    }

    /// The moves that each side makes in `plies` plies from here.
    fn moves_left(&self, position: &Position, plies: u8) -> ByColor<u8> {
        let (own, other) = match self.rules.play {
            Play::SeriesHelp if plies > 1 => (plies - 1, 1),
            play if play.is_series() => (plies, 0),
            _ => (plies.div_ceil(2), plies / 2),
        };
        let mut moves = ByColor::new_with(|color| if color == position.turn() { own } else { other });
        if let Target::King(goal) = self.task.target {
            // In self play the winner's forced last move comes after the line.
            moves[!goal.loser] += u8::from(self.rules.play.is_self());
        }
        moves
    }

    fn find_patterns(&mut self, position: &Position, plies: u8) -> Option<Candidates<'a>> {
        let per_ply = if self.rules.play.is_self() { DRAFTS_PER_PLY_OF_SELF_PLAY } else { DRAFTS_PER_PLY };
        let (moves, max_drafts) =
            (self.moves_left(position, plies), per_ply.saturating_pow(plies.into()).min(MAX_DRAFTS));
        self.patterns
            .as_mut()
            .filter(|_| plies >= LEAST_LISTED_PLIES)?
            .find(position, moves, max_drafts, self.meter)
    }

    /// `mv` has led to `child`. Unless it captured, it has changed nothing for the other side.
    fn may_reach_diagram(&self, child: &Position, mv: Move, plies: u8) -> bool {
        let Target::Diagram(bound) = self.task.target else { return true };
        let allows = |color| bound.allows(child, color, self.moves_left(child, plies)[color]);
        allows(!child.turn()) && (!mv.is_capture() || allows(child.turn()))
    }

    /// Whether a move completes a solution. If `lists`, each of them is added to the solutions.
    fn last_moves(&mut self, position: &Position, candidates: Option<&Candidates>, lists: bool) -> bool {
        let is_near = |(patterns, candidates): (&Patterns, _)| {
            patterns.is_any_within(candidates, self.moves_left(position, 1))
        };
        let is_direct_mate = self.rules.aim == Aim::Mate && !self.rules.play.is_self();
        if !self.patterns.as_ref().zip(candidates).is_none_or(is_near)
            || matches!(self.task.target, Target::Diagram(bound) if !bound.is_one_move_away(position))
            || (is_direct_mate && !has_mate_in_one(position))
        {
            return false;
        }
        let mut is_solved = false;
        for mv in position.legal_moves() {
            if self.is_end(&self.rules.after(position, mv)) {
                is_solved = true;
                if !lists || self.solutions.len() > self.task.most {
                    break;
                }
                self.solutions.push([&self.line[..], &[mv]].concat());
            }
        }
        is_solved
    }

    fn is_end(&self, position: &Position) -> bool {
        let aim = self.rules.aim;
        match self.task.target {
            Target::Diagram(bound) => bound.is_reached(position),
            _ if self.rules.play.is_self() => {
                !has_idle_pawn_move(position)
                    && has_mate_in_one(position)
                    && position.legal_moves().iter().all(|&mv| aim.is_reached(&position.play(mv)))
            }
            _ => aim.is_reached(position),
        }
    }
}

/// Whether a pawn can step forward without giving check, which is a quick sign that the mover need not mate.
fn has_idle_pawn_move(position: &Position) -> bool {
    let (color, king) = (position.turn(), position.king(!position.turn()));
    let pawns = position.by_piece(color.pawn()) & !position.pinned() & !diagonals(king) & !straights(king);
    let steps = pawns.shift(color.fold_wb(8, -8)) & !position.occupied();
    !position.in_check() && (steps & !Bitboard::BACKRANKS & !pawn_attacks(!color, king)).any()
}
