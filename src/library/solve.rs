//! Solving chess problems. Running out of time is never taken for a disproof.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shakmaty::Move;

use super::engine::Stopper;
use super::error::Error;
use super::game::Game;
use super::support::on_deep_stack;
use crate::board::{self, Position};
use crate::engine::options::MAX_THREADS;
use crate::limits::Signals;
use crate::problem::{self, Answer, ProblemSolver, Resources, Scope, position_for};
use crate::table::Arena;

/// The system supplies the table's pages as they are needed, so a short problem uses far less.
const TABLE_MEGABYTES: usize = 256;

/// A problem with the settings for solving it. [`solve`] is the short form.
///
/// ```
/// use proofmate::{Game, Problem};
///
/// let game = Game::from_fen("8/k1P5/2K5/8/8/8/8/8 w")?;
/// let problem = Problem::new(&game, "#2")?.threads(2).tree(1000);
/// let stopper = problem.stopper(); // Another thread may call `stopper.stop()`.
/// let solution = problem.solve()?;
/// let key = &solution.tree()[0];
/// assert_eq!((key.mv, key.is_zugzwang), (game.read_move("c8=R")?, true));
/// assert_eq!(key.defences[0].answers[0].mv.to().to_string(), "a8");
/// # Ok::<(), proofmate::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Problem {
    posed: problem::Problem,
    threads: usize,
    tree_moves: Option<usize>,
    signals: Arc<Signals>,
}

impl Problem {
    /// The game's position under a stipulation such as `#2`, `s#3`, `r#2`, `h=2.5`, `hs#3` or `ser-h#9`.
    /// The side to move starts. In a proof game, such as `dia7`, the position is the one to reach.
    pub fn new(game: &Game, stipulation: &str) -> Result<Problem, Error> {
        let stipulation = stipulation.parse().map_err(Error::Stipulation)?;
        let posed = problem::Problem::new(game.played.position().clone(), Some(stipulation));
        // These signals keep the clock stopped until `solve` starts it.
        Ok(Problem {
            posed,
            threads: 1,
            tree_moves: None,
            signals: Arc::new(Signals::pondering(Instant::now())),
        })
    }

    /// Gives up after so long. By default it never does.
    pub fn time(mut self, time: Duration) -> Problem {
        self.posed.options.max_time = Some(time);
        self
    }

    /// Searches on so many threads; one by default.
    pub fn threads(self, threads: usize) -> Problem {
        Problem { threads: threads.clamp(1, MAX_THREADS as usize), ..self }
    }

    /// Also finds the play after the keys, up to about `max_moves` moves in all.
    pub fn tree(self, max_moves: usize) -> Problem {
        Problem { tree_moves: Some(max_moves), ..self }
    }

    /// A handle with which any thread can end [`Problem::solve`], which then gives what it has found.
    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::clone(&self.signals))
    }

    /// Searches until the answer is complete, the time is up, or it is stopped.
    pub fn solve(self) -> Result<Solution, Error> {
        let (arena, signals) = (&Arena::new(TABLE_MEGABYTES)?, &*self.signals);
        let resources =
            Resources { arena, threads: self.threads, signals, max_moves: self.tree_moves.unwrap_or(0) };
        signals.ponder_hit();
        Ok(on_deep_stack(|| {
            let (mut solver, start) = (ProblemSolver::new(&self.posed, resources), self.posed.start());
            let mut solution = solver.solve(&mut |_| {});
            solver.grow(&mut solution, self.tree_moves.map(|_| Scope::Proof));
            Solution {
                lines: solution.answer.lines().into_iter().map(|line| export_line(&start, line)).collect(),
                tree: match &solution.answer {
                    Answer::Tree(tree) if self.tree_moves.is_some() => export_attacks(&start, &tree.keys),
                    _ => Vec::new(),
                },
                is_complete: solution.is_complete(),
                is_tree_cut: solution.cut.is_some(),
            }
        })?)
    }
}

/// The answer to a chess problem.
#[derive(Clone, Debug)]
pub struct Solution {
    lines: Vec<Vec<Move>>,
    tree: Vec<Attack>,
    is_complete: bool,
    is_tree_cut: bool,
}

impl Solution {
    /// Where one side resists, each key as a line of one move; otherwise each whole solution. In a
    /// series, the same side makes several moves in a row.
    pub fn lines(&self) -> &[Vec<Move>] {
        &self.lines
    }

    /// Whether these are all, so that none means that there is no solution. It is false when the
    /// search was stopped or ran out of time, or beyond 100,000 solutions.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Each key with its play, if one side resists and [`Problem::tree`] asked for it.
    pub fn tree(&self) -> &[Attack] {
        &self.tree
    }

    /// Whether the deepest play is missing from the tree, for want of time or of room.
    pub fn is_tree_cut(&self) -> bool {
        self.is_tree_cut
    }
}

/// A move of the attacker that forces the aim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// The move.
    pub mv: Move,
    /// The number of attacking moves that it needs, itself included.
    pub length: u32,
    /// The quickest moves if the defender could pass.
    pub threats: Vec<Move>,
    /// Whether it threatens nothing, so that only the need to move beats the defender.
    pub is_zugzwang: bool,
    /// Every defence. There are none if the move ends the game, if it is not the first answer to its
    /// defence, or if the tree is cut here.
    pub defences: Vec<Defence>,
}

/// A move of the defender, and how it is met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defence {
    /// The move.
    pub mv: Move,
    /// The quickest answers, of which several are a dual. There are none if the move completes a selfmate.
    pub answers: Vec<Attack>,
}

fn export_line(start: &Position, line: &[board::Move]) -> Vec<Move> {
    let mut reached = start.clone();
    let export = |&mv: &board::Move| {
        let position = position_for(reached.clone(), mv);
        reached = position.play(mv);
        position.export_move(mv)
    };
    line.iter().map(export).collect()
}

fn export_attacks(position: &Position, attacks: &[problem::Attack]) -> Vec<Attack> {
    let no_play = Default::default();
    let export = |attack: &problem::Attack| {
        let (after, play) = (attack.after(position), attack.play.as_ref().unwrap_or(&no_play));
        let defences = play.defences.iter().map(|defence| Defence {
            mv: after.export_move(defence.mv),
            answers: export_attacks(&after.play(defence.mv), &defence.answers),
        });
        Attack {
            mv: position.export_move(attack.mv),
            length: attack.length.into(),
            threats: play.threats.iter().map(|threat| after.export_move(threat.mv)).collect(),
            is_zugzwang: play.is_zugzwang,
            defences: defences.collect(),
        }
    };
    attacks.iter().map(export).collect()
}

/// Solves the game's position as a [`Problem`], on one thread and for at most `time`.
///
/// ```
/// use std::time::Duration;
///
/// let game = proofmate::Game::from_fen("8/k1P5/2K5/8/8/8/8/8 w")?;
/// let solution = proofmate::solve(&game, "#2", Duration::from_secs(60))?;
/// assert!(solution.is_complete());
/// assert_eq!(solution.lines(), [[game.read_move("c8=R")?]]);
/// # Ok::<(), proofmate::Error>(())
/// ```
pub fn solve(game: &Game, stipulation: &str, time: Duration) -> Result<Solution, Error> {
    Problem::new(game, stipulation)?.time(time).solve()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_solution_differs_from_giving_up() {
        let answer = |stipulation, time| {
            let solution = solve(&Game::default(), stipulation, time).unwrap();
            (solution.lines().len(), solution.is_complete())
        };
        assert_eq!(answer("#2", Duration::MAX), (0, true));
        assert_eq!(answer("h#2", Duration::MAX), (8, true));
        assert_eq!(answer("#30", Duration::from_millis(20)), (0, false));
        assert!(matches!(solve(&Game::default(), "x#2", Duration::MAX), Err(Error::Stipulation(_))));
    }

    #[test]
    fn a_problem_can_be_stopped_from_another_thread() {
        let problem = Problem::new(&Game::default(), "#30").unwrap().threads(2);
        let stopper = problem.stopper();
        let solving = std::thread::spawn(|| problem.solve().unwrap());
        stopper.stop();
        assert!(!solving.join().unwrap().is_complete());
    }

    #[test]
    fn the_tree_has_threats_and_says_when_it_is_cut() {
        let game = Game::from_fen("7k/8/5K2/8/8/8/8/R7 w").unwrap();
        let solution =
            |stipulation, size| Problem::new(&game, stipulation).unwrap().tree(size).solve().unwrap();
        let (whole, cut) = (solution("#2", 100), solution("#4", 5));
        let key = &whole.tree()[0];
        assert_eq!((key.mv, key.length), (game.read_move("Kg6").unwrap(), 2));
        assert_eq!(key.threats, [game.read_move("Ra8").unwrap()]);
        assert!(!whole.is_tree_cut() && cut.is_tree_cut() && cut.is_complete());
    }

    #[test]
    fn series_and_proof_games_give_their_lines() {
        let first_line = |fen, stipulation| {
            let solution = solve(&Game::from_fen(fen).unwrap(), stipulation, Duration::MAX).unwrap();
            solution.lines()[0]
                .iter()
                .map(|mv| format!("{}{}", mv.role().upper_char(), mv.to()))
                .collect::<Vec<_>>()
        };
        assert_eq!(first_line("k7/2P5/K7/8/8/8/8/8 w", "ser-#1"), ["Pc8"]);
        assert_eq!(first_line("k7/8/K1P5/8/8/8/8/8 w", "ser-#2"), ["Pc7", "Pc8"]);
        assert_eq!(first_line("rnbqkb1r/pppppppp/5n2/8/4P3/8/PPPP1PPP/RNBQKBNR w", "dia1"), ["Pe4", "Nf6"]);
    }
}
