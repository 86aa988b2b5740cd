//! Solving chess problems.

use std::time::{Duration, Instant};

use shakmaty::Move;

use super::error::Error;
use super::game::Game;
use super::support::{export_line, on_deep_stack};
use crate::limits::Signals;
use crate::problem::{Problem, ProblemSolver, Resources, Verdict};
use crate::table::Arena;

/// The system supplies its pages as they are needed.
const TABLE_MEGABYTES: usize = 256;

/// The answer to a chess problem.
#[derive(Clone, Debug)]
pub struct Solution {
    lines: Vec<Vec<Move>>,
    is_complete: bool,
}

impl Solution {
    /// In direct and self play each key, as a line of one move; in help play each whole solution.
    pub fn lines(&self) -> &[Vec<Move>] {
        &self.lines
    }

    /// Whether these are all, so that none means that there is no solution. It is false when the
    /// time ran out, or beyond 100,000 solutions.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

/// Solves the game's position as a problem, on one thread and for at most `time`. The stipulation is
/// `#n`, `=n`, `s#n`, `h#n` or `h=n`, and the side to move starts.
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
    let position = game.played.position();
    let mut problem = Problem::new(position.clone(), Some(stipulation.parse().map_err(Error::Stipulation)?));
    problem.options.max_time = Some(time);
    let (arena, signals) = (&Arena::new(TABLE_MEGABYTES)?, &Signals::new(Instant::now()));
    let resources = Resources { arena, threads: 1, signals, max_moves: 0 };
    let solution = on_deep_stack(|| ProblemSolver::new(&problem, resources).solve(&mut |_| {}))?;
    Ok(Solution {
        lines: solution.answer.lines().into_iter().map(|line| export_line(position, line)).collect(),
        is_complete: solution.verdict != Verdict::Undetermined && !solution.has_more,
    })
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
        assert!(matches!(solve(&Game::default(), "r#2", Duration::MAX), Err(Error::Stipulation(_))));
    }
}
