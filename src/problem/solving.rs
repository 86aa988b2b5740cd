//! Solving one problem: first its keys or solutions, then tries and set play, then the tree.

use std::time::Duration;

use super::definition::Problem;
use super::solution::{Answer, Lines, Solution, Tree, Verdict};
use super::stipulation::Stipulation;
use super::tree::{self, Attack, Cut, Scope, TreeBuilder};
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, Interrupted, Signals};
use crate::mate::policy::Policy;
use crate::mate::{MAX_MATE_MOVES, MateSearch, Solver};
use crate::table::Arena;

const MAX_LINES: usize = 100_000;
/// From this length the selective prover looks for a key first, with these nodes at most, so that
/// a search that runs out of time still has something to show.
const LONG_MATE: u8 = 7;
const SELECTIVE_NODES: u64 = 40_000_000;
/// The default time for a problem without a stipulation, where the search may never end.
const OPEN_ENDED_TIME: Duration = Duration::from_secs(60);

/// What a solver may use.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub arena: &'a Arena,
    pub threads: usize,
    pub signals: &'a Signals,
    /// A tree is cut when it has about this many moves.
    pub max_moves: usize,
}

/// How far a long solve has come.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows progress"))]
pub enum Stage {
    Length(u8),
    Key(Move),
}

pub struct ProblemSolver<'a> {
    pub problem: &'a Problem,
    pub solver: Solver<'a>,
    pub resources: Resources<'a>,
}

impl<'a> ProblemSolver<'a> {
    pub fn new(problem: &'a Problem, resources: Resources<'a>) -> ProblemSolver<'a> {
        let Resources { arena, threads, signals, .. } = resources;
        let time = problem.options.max_time.or(problem.stipulation.is_none().then_some(OPEN_ENDED_TIME));
        let solver = Solver::new(arena, problem.rules(), threads, signals, Allowance { nodes: None, time });
        ProblemSolver { problem, solver, resources }
    }

    /// Finds everything but the play below the first moves, which [`ProblemSolver::grow`] adds.
    pub fn solve(&mut self, progress: &mut dyn FnMut(Stage)) -> Solution {
        let mut solution = Solution {
            verdict: Verdict::Undetermined,
            stipulation: self.problem.stipulation,
            answer: Answer::Tree(Tree::default()),
            has_more: false,
            stopped_when_short: false,
            is_restricted: false,
            cut: None,
        };
        solution.answer = match solution.stipulation.filter(|stipulation| !stipulation.is_forced()) {
            Some(stipulation) => Answer::Lines(self.find_lines(stipulation, &mut solution)),
            None => Answer::Tree(self.find_tree(&mut solution, progress)),
        };
        if solution.verdict == Verdict::Solved && solution.answer.lines().is_empty() {
            solution.verdict =
                if solution.is_restricted { Verdict::NoneUnderRestrictions } else { Verdict::NoSolution };
        }
        solution
    }

    fn find_lines(&mut self, stipulation: Stipulation, solution: &mut Solution) -> Lines {
        let (start, options) = (&self.problem.start(), &self.problem.options);
        let (plies, most) = (stipulation.plies(), options.max_solutions.unwrap_or(usize::MAX).min(MAX_LINES));
        let (solutions, outcome) = self.solver.lines(start, plies, most, options.stops_when_short);
        solution.stopped_when_short =
            options.stops_when_short && solutions.iter().any(|line| line.len() < plies.into());
        let mut lines = Lines { solutions, set_play: Vec::new() };
        if outcome.is_ok() {
            solution.verdict = Verdict::Solved;
            let alternates = !stipulation.play.is_series() && !self.problem.is_proof_game();
            if options.set_play && alternates && !start.in_check() && plies > 1 {
                let (found, outcome) = self.solver.help_solutions(&start.pass(), plies - 1, most);
                (lines.set_play, solution.cut) = (found, outcome.err().map(Cut::from));
            }
        }
        for list in [&mut lines.solutions, &mut lines.set_play] {
            solution.has_more |= list.len() > most;
            list.truncate(most);
        }
        lines
    }

    fn find_tree(&mut self, solution: &mut Solution, progress: &mut dyn FnMut(Stage)) -> Tree {
        solution.is_restricted = self.problem.options.provisos.restrictions.any();
        let early_key = self.find_early_key().inspect(|key| progress(Stage::Key(key.mv)));
        let mut tree = Tree::default();
        if self.find_keys(&mut tree, solution, progress).is_err() {
            let missing = early_key.filter(|early| tree.keys.iter().all(|key| key.mv != early.mv));
            tree.keys.extend(missing);
            return tree;
        }
        solution.verdict = Verdict::Solved;
        if let Some(stipulation) = solution.stipulation {
            solution.cut = self.find_other_phases(&mut tree, stipulation.moves()).err().map(Cut::from);
        }
        tree
    }

    /// Some key of a long direct mate, by the selective prover. Its length need not be the shortest.
    fn find_early_key(&self) -> Option<Attack> {
        let Problem { position, options, stipulation, .. } = self.problem;
        let Resources { arena, threads, signals, .. } = self.resources;
        let moves = stipulation.filter(|stipulation| stipulation.is_direct_mate())?.moves();
        let (game, root_moves) = (&Game::new(position.clone()), &position.legal_moves());
        let has_provisos =
            !options.provisos.exclusive_castlings.is_empty() || options.provisos.restrictions.any();
        if moves < LONG_MATE || has_provisos || options.is_post_key || root_moves.is_empty() {
            return None;
        }
        let allowance =
            Allowance { nodes: Some(SELECTIVE_NODES), time: options.max_time.map(|time| time / 2) };
        let search = MateSearch {
            game,
            root_moves,
            moves,
            keys: 1,
            seeks_longer: false,
            allowance,
            threads,
            policy: Policy::embedded(),
        };
        let line = search.run(arena, signals, &mut |_| {}).lines.pop().filter(|line| line.len() % 2 == 1)?;
        Some(Attack { mv: line[0], length: line.len().div_ceil(2) as u8, play: None })
    }

    fn find_keys(
        &mut self,
        tree: &mut Tree,
        solution: &mut Solution,
        progress: &mut dyn FnMut(Stage),
    ) -> Result<(), Interrupted> {
        let Problem { position, options, stipulation, .. } = self.problem;
        let most = options.max_solutions.unwrap_or(usize::MAX);
        self.solver.prepare_for(stipulation.map_or(0, |stipulation| stipulation.length.into()));
        let mut candidates = tree::moves_in_board_order(self.solver.rules(), position, true);

        for length in 1..=stipulation.map_or(MAX_MATE_MOVES, Stipulation::moves) {
            progress(Stage::Length(length));
            let keys = match options.is_post_key {
                true if self.solver.defence_fails(position, length - 1)? => vec![Move::NULL],
                true => Vec::new(),
                false => self.solver.working(position, &candidates, length)?,
            };
            candidates.retain(|mv| !keys.contains(mv));
            tree.keys.extend(keys.iter().map(|&mv| Attack { mv, length, play: None }));
            tree.searched = length;
            let is_short = stipulation.is_some_and(|stipulation| length < stipulation.moves());
            solution.stopped_when_short = options.stops_when_short && is_short && !keys.is_empty();
            let is_enough = stipulation.is_none() || options.is_post_key || tree.keys.len() > most;
            if solution.stopped_when_short || (is_enough && !keys.is_empty()) {
                solution.stipulation.get_or_insert(Stipulation::direct_mate(length));
                break;
            }
        }
        solution.has_more = tree.keys.len() > most;
        tree.keys.truncate(most);
        Ok(())
    }

    /// Finds the tries and the set play.
    fn find_other_phases(&mut self, tree: &mut Tree, moves: u8) -> Result<(), Interrupted> {
        let Problem { position, options, .. } = self.problem;
        if options.is_post_key {
            // If the play fails, the key that was played is shown as a try.
            tree.tries.extend(tree.keys.is_empty().then_some(Attack {
                mv: Move::NULL,
                length: moves,
                play: None,
            }));
            return Ok(());
        }
        if options.set_play && !position.in_check() {
            tree.set_play = tree::variations(&mut self.solver, &position.pass(), moves - 1)?.defences;
        }
        if options.try_refutations > 0 {
            tree.tries = find_tries(&mut self.solver, position, moves, options.try_refutations)?;
        }
        Ok(())
    }

    /// Adds the play that `scope` asks for. With or without one, each try gets its refutations.
    pub fn grow(&mut self, solution: &mut Solution, scope: Option<Scope>) {
        let Answer::Tree(Tree { keys, tries, set_play, searched }) = &mut solution.answer else { return };
        let (position, solver) = (&self.problem.position, &mut self.solver);
        if let Some(scope) = scope {
            let mut builder = TreeBuilder { solver, scope, moves_left: self.resources.max_moves };
            let grown =
                (0..solution.stipulation.map_or(*searched, Stipulation::moves)).try_for_each(|level| {
                    keys.iter_mut()
                        .chain(&mut *tries)
                        .try_for_each(|attack| builder.grow(position, attack, level))?;
                    set_play
                        .iter_mut()
                        .try_for_each(|defence| builder.grow_answers(&position.pass(), defence, level))
                });
            solution.cut = solution.cut.or(grown.err());
        }
        let mut builder = TreeBuilder { solver, scope: Scope::Proof, moves_left: usize::MAX };
        let refuted = tries.iter_mut().try_for_each(|attack| builder.grow(position, attack, 0));
        solution.cut = solution.cut.or(refuted.err());
    }
}

/// The first moves with 1 to `most` refutations, and those that end the game in the wrong way.
fn find_tries(
    solver: &mut Solver,
    position: &Position,
    moves: u8,
    most: usize,
) -> Result<Vec<Attack>, Interrupted> {
    let mut tries = Vec::new();
    for mv in tree::moves_in_board_order(solver.rules(), position, true) {
        let after = solver.rules().after(position, mv);
        let refutations = solver.refutations(&after, moves - 1, most.saturating_add(1))?.len();
        let ends_wrongly = !after.has_legal_move() && !solver.rules().is_reached(&after);
        if ends_wrongly || (1..=most).contains(&refutations) {
            tries.push(Attack { mv, length: moves, play: None });
        }
    }
    Ok(tries)
}
