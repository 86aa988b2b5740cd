//! Listing the lines of one length that reach the aim.

use std::sync::{Mutex, PoisonError};

use shakmaty::{Bitboard, ByColor, Color};

use super::guards::GuardFinder;
use super::mate_pattern::PatternBound;
use super::proof_game::DiagramBound;
use super::routes::RouteTable;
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
/// A bound counts as this many nodes, so that the clock is looked at about as often as elsewhere.
const BOUND_NODES: u64 = 4;
/// When fewer solutions than this are wanted, moves are searched in the order of the board, so that
/// the ones shown are the first that a reader would look at.
const MAX_ORDERED_LINES: usize = 1000;

/// What the bounds need to know of the aim. All threads and all lengths share it.
pub enum Target {
    /// `loser` is to be mated or stalemated.
    King {
        loser: Color,
        routes: ByColor<RouteTable>,
    },
    Diagram(DiagramBound),
    /// No pruning, which the tests compare the bounds with.
    #[cfg(test)]
    Unbounded,
}

impl Target {
    /// For the lines of `plies` plies from `start`, and the shorter ones.
    pub fn new(rules: &Rules, start: &Position, plies: u8) -> Target {
        if let Some(diagram) = rules.diagram {
            return Target::Diagram(DiagramBound::new(start, diagram));
        }
        let finisher = match rules.play {
            Play::Series | Play::SeriesSelf => start.turn(),
            Play::SeriesHelp => !start.turn(),
            _ => start.turn() ^ plies.is_multiple_of(2),
        };
        let loser = finisher ^ !rules.play.is_self();
        let routes = ByColor::new_with(|color| {
            // A king is never captured, and a mate needs one more man to give check.
            let spared = 1 + usize::from(color == loser && rules.aim == Aim::Mate);
            let captures = start.by_color(!color).count().saturating_sub(spared);
            RouteTable::new(color, captures, Bitboard::EMPTY, Bitboard::EMPTY)
        });
        Target::King { loser, routes }
    }
}

/// Lists the solutions of exactly `plies` plies.
pub struct LineSearch<'a> {
    pub position: &'a Position,
    pub target: &'a Target,
    pub plies: u8,
    pub most: usize,
    /// The longest list that a thread had when it was interrupted.
    pub unfinished: Mutex<Vec<Vec<Move>>>,
}

impl Task for LineSearch<'_> {
    /// Up to `most` solutions and one more, to show that there are more.
    type Output = Vec<Vec<Move>>;

    /// [`Lister`] is not generic over the [`Cpu`], so that it is compiled only once.
    fn run<C: Cpu>(&self, prover: &mut Prover<C>) -> Result<Self::Output, Interrupted> {
        let pattern_bound = match self.target {
            Target::King { loser, routes } => {
                let is_mate = prover.rules.aim == Aim::Mate;
                let finder =
                    GuardFinder::new(!*loser, is_mate, routes.get(!*loser), 2 * self.plies.min(7) + 1);
                Some(PatternBound { loser: *loser, is_mate, loser_routes: routes.get(*loser), finder })
            }
            _ => None,
        };
        let mut lister = Lister {
            task: self,
            rules: prover.rules,
            table: prover.table,
            busy: prover.busy,
            meter: &mut prover.meter,
            pattern_bound,
            line: Vec::new(),
            solutions: Vec::new(),
        };
        if let Err(Interrupted) = lister.search(self.position, self.plies, Bitboard::FULL) {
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
    pattern_bound: Option<PatternBound<'a>>,
    line: Vec<Move>,
    solutions: Vec<Vec<Move>>,
}

impl Lister<'_, '_> {
    /// Lists the solutions of exactly `plies` more plies, and tells whether there is one of at most
    /// that many. The table keeps the second, so that an entry also serves every shorter search.
    /// The loser's king can end only on one of the `king_squares`.
    fn search(
        &mut self,
        position: &Position,
        plies: u8,
        king_squares: Bitboard,
    ) -> Result<bool, Interrupted> {
        self.meter.count(1)?;
        if plies == 1 {
            return Ok(self.last_moves(position, king_squares, true));
        }
        let (play, is_series) = (self.rules.play, self.rules.play.is_series());
        let may_end = if is_series { play != Play::SeriesHelp } else { plies % 2 == 1 };
        let moves = if is_series { plies } else { plies.div_ceil(2) };
        let key = self.rules.key(position, if may_end { Turn::Finisher } else { Turn::Helper }, moves);
        if self.table.probe(key).refuted >= moves {
            return Ok(false);
        }

        self.meter.count(BOUND_NODES)?;
        let (king_squares, mut is_solved) = (self.bound(position, plies, king_squares), false);
        if king_squares.any() {
            is_solved = may_end && self.last_moves(position, king_squares, false);
            let mut queue = MoveQueue::new();
            *queue.moves() = position.legal_moves();
            if self.task.most < MAX_ORDERED_LINES {
                queue
                    .moves()
                    .sort_unstable_by_key(|mv| (mv.from(), mv.to().file(), mv.to().rank(), mv.bits()));
            }
            while let Some((mv, _claim)) = queue.next(self.busy, position, plies >= SHARED_PLIES) {
                self.line.push(mv);
                is_solved |= self.search_after(&self.rules.after(position, mv), plies - 1, king_squares)?;
                self.line.pop();
                if self.solutions.len() > self.task.most {
                    return Ok(true);
                }
            }
        }
        if !is_solved {
            self.table.update(key, |facts| facts.refuted = facts.refuted.max(moves));
        }
        Ok(is_solved)
    }

    /// Goes on from a move that is not the last. In a series the same side moves again.
    fn search_after(
        &mut self,
        child: &Position,
        plies: u8,
        king_squares: Bitboard,
    ) -> Result<bool, Interrupted> {
        let play = self.rules.play;
        if !play.is_series() || (play == Play::SeriesHelp && plies == 1) {
            return self.search(child, plies, king_squares);
        }
        let ends_early = play == Play::SeriesHelp && self.last_moves(child, king_squares, false);
        // Only the last move of a series may give check.
        Ok((!child.in_check() && self.search(&child.pass(), plies, king_squares)?) || ends_early)
    }

    /// The `king_squares` that are still possible. None are if there is no solution within `plies`.
    fn bound(&mut self, position: &Position, plies: u8, king_squares: Bitboard) -> Bitboard {
        let (mover, play) = (position.turn(), self.rules.play);
        let (own_moves, other_moves) = match play {
            Play::SeriesHelp if plies > 1 => (plies - 1, 1),
            _ if play.is_series() => (plies, 0),
            _ => (plies.div_ceil(2), plies / 2),
        };
        let moves_of = |color| if color == mover { own_moves } else { other_moves };
        match (&mut self.pattern_bound, self.task.target) {
            (Some(bound), _) => {
                // In self play the winner's forced last move comes after the line.
                let winner_moves = moves_of(!bound.loser) + u8::from(play.is_self());
                bound.king_squares(position, moves_of(bound.loser), winner_moves, king_squares)
            }
            (_, Target::Diagram(bound))
                if ![!mover, mover].iter().all(|&color| bound.allows(position, color, moves_of(color))) =>
            {
                Bitboard::EMPTY
            }
            _ => king_squares,
        }
    }

    /// Whether a move completes a solution. If `lists`, each of them is added to the solutions.
    fn last_moves(&mut self, position: &Position, king_squares: Bitboard, lists: bool) -> bool {
        let is_possible = if self.rules.aim == Aim::Mate && !self.rules.play.is_self() {
            king_squares.contains(position.king(!position.turn())) && has_mate_in_one(position)
        } else {
            self.bound(position, 1, king_squares).any()
        };
        if !is_possible {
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
                has_mate_in_one(position)
                    && position.legal_moves().iter().all(|&mv| aim.is_reached(&position.play(mv)))
            }
            _ => aim.is_reached(position),
        }
    }
}
