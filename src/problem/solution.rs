//! Solving one problem: its keys or solutions, tries and set play.

use std::time::Duration;

use super::tree::{self, Attack, Cut, Defence, Gardener, Scope};
use super::{Problem, Stipulation};
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, Interrupted, Signals};
use crate::mate::policy::Policy;
use crate::mate::{Goal, Hunt, MAX_MATE_MOVES, Solver};
use crate::table::Arena;

pub const MAX_HELP_SOLUTIONS: usize = 100_000;
/// From this length the selective prover looks for a key first, with these nodes at most, so that
/// a search that runs out of time still has something to show.
const LONG_MATE: u8 = 7;
const SELECTIVE_NODES: u64 = 40_000_000;
/// Looking for the shortest mate may never end.
const OPEN_ENDED_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Solved,
    NoSolution,
    /// The time ran out. The keys found are right, but there may be others.
    #[default]
    Undetermined,
}

#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub verdict: Verdict,
    /// The problem's own, or the shortest mate once it is found.
    pub stipulation: Option<Stipulation>,
    /// Every key of up to this length has been found.
    pub searched: u8,
    pub keys: Vec<Attack>,
    pub tries: Vec<Attack>,
    pub set_play: Vec<Defence>,
    pub help_solutions: Vec<Vec<Move>>,
    /// With the other side starting.
    pub help_set_play: Vec<Vec<Move>>,
    /// Whether there are more keys or solutions than were asked for.
    pub has_more: bool,
    pub cut: Option<Cut>,
}

/// How far a long solve has come.
pub enum Stage {
    Length(u8),
    Key(Move),
}

/// One problem being solved.
pub struct Workshop<'a> {
    pub problem: &'a Problem,
    pub solver: Solver<'a>,
    pub solution: Solution,
    arena: &'a Arena,
    threads: usize,
    signals: &'a Signals,
}

impl<'a> Workshop<'a> {
    pub fn new(problem: &'a Problem, arena: &'a Arena, threads: usize, signals: &'a Signals) -> Workshop<'a> {
        let time = problem.options.max_time.or(problem.stipulation.is_none().then_some(OPEN_ENDED_TIME));
        let goal = problem.stipulation.map_or(Goal::Mate, Stipulation::goal);
        let solver = Solver::new(arena, goal, threads, signals, Allowance { nodes: None, time });
        let solution = Solution { stipulation: problem.stipulation, ..Solution::default() };
        Workshop { problem, solver, solution, arena, threads, signals }
    }

    /// Finds everything but the play below the first moves, which [`Workshop::grow`] adds.
    pub fn solve(&mut self, progress: &mut dyn FnMut(Stage)) -> &Solution {
        let early_key = find_early_key(self.problem, self.arena, self.threads, self.signals);
        if let Some(key) = &early_key {
            progress(Stage::Key(key.mv));
        }

        let found = self.find_solutions(progress);
        let solution = &mut self.solution;
        if found.is_ok() {
            solution.verdict = if solution.keys.is_empty() && solution.help_solutions.is_empty() {
                Verdict::NoSolution
            } else {
                Verdict::Solved
            };
            self.solution.cut = self.find_other_phases().err().map(Cut::from);
        } else if let Some(key) = early_key.filter(|early| solution.keys.iter().all(|key| key.mv != early.mv))
        {
            solution.keys.push(key);
        }
        &self.solution
    }

    fn find_solutions(&mut self, progress: &mut dyn FnMut(Stage)) -> Result<(), Interrupted> {
        let Workshop { problem, solver, solution, .. } = self;
        let (position, most) = (&problem.position, problem.options.max_solutions);
        let moves = match problem.stipulation {
            Some(Stipulation::Help { plies, .. }) => {
                let most = most.unwrap_or(usize::MAX).min(MAX_HELP_SOLUTIONS);
                let (found, outcome) = solver.help_solutions(position, plies, most);
                solution.help_solutions = found;
                solution.has_more = solution.help_solutions.len() > most;
                solution.help_solutions.truncate(most);
                return outcome;
            }
            Some(Stipulation::Forced { moves, .. }) => moves,
            None => MAX_MATE_MOVES,
        };
        solver.prepare_for(2 * u32::from(problem.stipulation.map_or(0, |_| moves)));
        let mut candidates = tree::moves_in_board_order(position);

        for length in 1..=moves {
            progress(Stage::Length(length));
            let keys = match problem.options.is_post_key {
                true if solver.defence_fails(position, length - 1)? => vec![Move::NULL],
                true => Vec::new(),
                false => solver.working(position, &candidates, length)?,
            };
            candidates.retain(|mv| !keys.contains(mv));
            solution.keys.extend(keys.iter().map(|&mv| Attack { mv, length, play: None }));
            solution.searched = length;
            let is_enough = problem.stipulation.is_none()
                || problem.options.is_post_key
                || most.is_some_and(|most| solution.keys.len() > most);
            if !keys.is_empty() && is_enough {
                solution.stipulation.get_or_insert(Stipulation::Forced { goal: Goal::Mate, moves: length });
                break;
            }
        }
        solution.has_more = most.is_some_and(|most| solution.keys.len() > most);
        solution.keys.truncate(most.unwrap_or(usize::MAX));
        Ok(())
    }

    /// Tries and set play.
    fn find_other_phases(&mut self) -> Result<(), Interrupted> {
        let Workshop { problem: Problem { position, options, .. }, solver, solution, .. } = self;
        let has_set_play = options.set_play && !position.in_check();
        match solution.stipulation {
            Some(Stipulation::Help { plies, .. }) if has_set_play && plies > 1 => {
                let (found, outcome) = solver.help_solutions(&position.pass(), plies - 1, MAX_HELP_SOLUTIONS);
                solution.help_set_play = found;
                outcome?;
            }
            Some(Stipulation::Forced { moves, .. }) if options.is_post_key => {
                // If the play fails, the key that was played is shown as a try.
                let played = Attack { mv: Move::NULL, length: moves, play: None };
                solution.tries.extend(solution.keys.is_empty().then_some(played));
            }
            Some(Stipulation::Forced { moves, .. }) => {
                if has_set_play {
                    solution.set_play = tree::play(solver, &position.pass(), moves - 1)?.defences;
                }
                if options.try_refutations > 0 {
                    solution.tries = find_tries(solver, position, moves, options.try_refutations)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the play that `scope` needs, up to about `room` moves.
    pub fn grow(&mut self, scope: Scope, room: usize) {
        let (position, Solution { keys, tries, set_play, searched, stipulation, cut, .. }) =
            (&self.problem.position, &mut self.solution);
        let levels =
            if let Some(Stipulation::Forced { moves, .. }) = *stipulation { moves } else { *searched };
        let mut gardener = Gardener { solver: &mut self.solver, scope, room };
        let grown = (0..levels).try_for_each(|level| {
            keys.iter_mut()
                .chain(&mut *tries)
                .try_for_each(|attack| gardener.grow(position, attack, level))?;
            set_play
                .iter_mut()
                .try_for_each(|defence| gardener.grow_answers(&position.pass(), defence, level))
        });
        *cut = cut.or(grown.err());
    }

    /// Gives each try its refutations, for formats that show no other play.
    pub fn refute_tries(&mut self) {
        let mut gardener = Gardener { solver: &mut self.solver, scope: Scope::Proof, room: usize::MAX };
        let grown = self
            .solution
            .tries
            .iter_mut()
            .try_for_each(|attack| gardener.grow(&self.problem.position, attack, 0));
        self.solution.cut = self.solution.cut.or(grown.err());
    }
}

/// Some key of a long direct mate, by the selective prover. Its length need not be the shortest.
fn find_early_key(problem: &Problem, arena: &Arena, threads: usize, signals: &Signals) -> Option<Attack> {
    let Stipulation::Forced { goal: Goal::Mate, moves: moves @ LONG_MATE.. } = problem.stipulation? else {
        return None;
    };
    let (game, root_moves) = (&Game::new(problem.position.clone()), &problem.position.legal_moves());
    if problem.options.is_post_key || root_moves.is_empty() {
        return None;
    }
    let allowance =
        Allowance { nodes: Some(SELECTIVE_NODES), time: problem.options.max_time.map(|time| time / 2) };
    let hunt = Hunt { game, root_moves, moves, keys: 1, allowance, threads, policy: Policy::embedded() };
    let line = hunt.run(arena, signals, &mut |_| {}).lines.pop().filter(|line| line.len() % 2 == 1)?;
    Some(Attack { mv: line[0], length: line.len().div_ceil(2) as u8, play: None })
}

/// The first moves with 1 to `most` refutations, and those that end the game in the wrong way.
fn find_tries(
    solver: &mut Solver,
    position: &Position,
    moves: u8,
    most: usize,
) -> Result<Vec<Attack>, Interrupted> {
    let mut tries = Vec::new();
    for mv in tree::moves_in_board_order(position) {
        let after = position.play(mv);
        let refutations = solver.refutations(&after, moves - 1, most.saturating_add(1))?.len();
        let ends_wrongly = !after.has_legal_move() && !solver.goal().is_reached(&after);
        if ends_wrongly || (1..=most).contains(&refutations) {
            tries.push(Attack { mv, length: moves, play: None });
        }
    }
    Ok(tries)
}
