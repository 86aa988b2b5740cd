//! Explaining why a first move or a line works or fails.

use super::grouped;
use super::lines::numbered;
use super::report::{RESTRICTED, cut_notice};
use crate::board::{Move, Position};
use crate::limits::Interrupted;
use crate::mate::Solver;
use crate::notation::moves::{self, san};
use crate::problem::definition::Problem;
use crate::problem::solution::{Solution, Verdict};
use crate::problem::solving::ProblemSolver;
use crate::problem::stipulation::Stipulation;
use crate::problem::tree::{Attack, Scope, TreeBuilder};

/// Refutations that get their own explanation; the others are only named.
const EXPLAINED_REFUTATIONS: usize = 3;

/// Reads moves from the diagram on, with or without their numbers.
pub fn read_line(problem: &Problem, text: &str) -> Result<Vec<Move>, String> {
    let mut position = problem.start();
    let (starter, is_series) = (position.turn(), problem.rules().play.is_series());
    let words =
        text.split([' ', '\t', '.', '…', ',']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    let line: Result<Vec<Move>, String> = words
        .map(|word| {
            let goes_on = is_series && position.turn() != starter && !position.in_check();
            if goes_on && moves::read(&position.pass(), word).is_ok() {
                position = position.pass();
            }
            match moves::read(&position, word) {
                Ok(mv) if !mv.is_null() => {
                    position = position.play(mv);
                    Ok(mv)
                }
                Ok(_) => Err("--why takes no null move".into()),
                Err(error) => Err(format!("the move '{word}' of --why is {error}")),
            }
        })
        .collect();
    line.and_then(|line| if line.is_empty() { Err("--why needs a move".into()) } else { Ok(line) })
}

/// Explains `line` under `stipulation`. In help play, that needs the `solution`.
pub fn explain(
    solving: &mut ProblemSolver,
    stipulation: Option<Stipulation>,
    solution: Option<&Solution>,
    line: &[Move],
) -> Vec<String> {
    let has_timed_out = solution.is_some_and(|solution| solution.verdict == Verdict::Undetermined);
    let mut lines = Vec::new();
    let is_cut = match stipulation {
        Some(forced) if forced.is_forced() => {
            explain_forced(solving, line, forced.moves(), &mut lines).is_err()
        }
        Some(help) => {
            let numbered = |line| numbered(&solving.problem.start(), line, help.first_ply());
            let solutions = solution.iter().flat_map(|solution| solution.answer.lines());
            lines.extend(solutions.filter(|solution| solution.starts_with(line)).map(numbered));
            lines.insert(0, format!("Solutions that start with {}: {}", numbered(line), lines.len()));
            has_timed_out
        }
        None if has_timed_out => true,
        None => return vec!["Every move fails: no mate was found.".into()],
    };
    if is_cut {
        lines.push("No more can be said: the time ran out.".into());
    }
    if stipulation.is_some_and(Stipulation::is_forced) && solving.problem.options.provisos.restrictions.any()
    {
        lines.push(RESTRICTED.into());
    }
    lines
}

fn explain_forced(
    solving: &mut ProblemSolver,
    line: &[Move],
    length: u8,
    lines: &mut Vec<String>,
) -> Result<(), Interrupted> {
    let (start, solver, max_moves) =
        (&solving.problem.position, &mut solving.solver, solving.resources.max_moves);
    let first_ply = usize::from(solving.problem.options.is_post_key);
    let (mut end, plies) = (start.clone(), first_ply + line.len());
    for (ply, &mv) in (first_ply..).zip(line) {
        if !solver.rules().allowed_moves(&end, ply % 2 == 0).contains(&mv) {
            lines.push(format!(
                "{} is not allowed: the mover can mate, and so must.",
                numbered(&end, &[mv], ply)
            ));
            return Ok(());
        }
        end = solver.rules().after(&end, mv);
    }
    let (shown, played) = (numbered(start, line, first_ply), plies.div_ceil(2));
    let Some(left) = usize::from(length).checked_sub(played).map(|left| left as u8) else {
        lines.push(format!("{shown} is longer than the stipulation allows."));
        return Ok(());
    };

    if plies % 2 == 0 {
        let answers = solver.quickest(&end, left)?;
        if answers.is_empty() && !solver.rules().is_reached_by_defender(&end) {
            lines.push(format!("{shown} holds out."));
            return explain_escape(solver, &end, played + 1, left, lines);
        }
        lines.push(format!("{shown} does not hold out."));
        for answer in answers {
            show_play(solver, &end, answer.into(), played + 1, max_moves, lines);
        }
    } else if solver.defence_fails(&end, left)? {
        lines.push(format!("{shown} works."));
        if end.has_legal_move() {
            let attack = Attack { mv: Move::NULL, length: left + 1, play: None };
            show_play(solver, &end, attack, played, max_moves, lines);
        }
    } else if !end.has_legal_move() {
        lines.push(format!(
            "{shown}? fails: it is {}.",
            if end.in_check() { "checkmate" } else { "stalemate" }
        ));
    } else {
        let refutations = solver.refutations(&end, left, usize::MAX)?;
        let names: Vec<_> = refutations.iter().map(|&mv| san(&end, mv) + "!").collect();
        lines.push(format!("{shown}? fails to {played}. ... {}", names.join(" ")));
        for (mv, name) in refutations.into_iter().zip(names).take(EXPLAINED_REFUTATIONS).filter(|_| left > 0)
        {
            lines.push(format!("After {played}. ... {name}"));
            explain_escape(solver, &solver.rules().after(&end, mv), played + 1, left, lines)?;
        }
    }
    Ok(())
}

fn show_play(
    solver: &mut Solver,
    position: &Position,
    mut attack: Attack,
    number: usize,
    max_moves: usize,
    lines: &mut Vec<String>,
) {
    let mut builder = TreeBuilder { solver, scope: Scope::Theme, moves_left: max_moves };
    let grown = (0..attack.length).try_for_each(|level| builder.grow(position, &mut attack, level));
    lines.extend(grouped::attack_lines(position, &attack, number, ""));
    lines.extend(grown.err().map(|cut| cut_notice(cut, max_moves)));
}

/// Shows why the attacker cannot succeed in `left` moves, by giving an escape from each check.
fn explain_escape(
    solver: &mut Solver,
    position: &Position,
    number: usize,
    left: u8,
    lines: &mut Vec<String>,
) -> Result<(), Interrupted> {
    if left == 0 {
        return Ok(());
    }
    if solver.rules().must_mate(position, true) {
        lines.push("    The attacker can mate, and so must.".into());
        return Ok(());
    }
    let checks: Vec<_> =
        position.legal_moves().into_iter().filter(|&mv| position.play(mv).in_check()).collect();
    for &mv in &checks {
        let after = solver.rules().after(position, mv);
        let escape =
            solver.refutations(&after, left - 1, 1)?.first().map(|&escape| san(&after, escape) + "!");
        lines.push(format!(
            "    {number}. {}? {}",
            san(position, mv),
            escape.unwrap_or("ends the game".into())
        ));
    }
    let what = if checks.is_empty() { "There is no check" } else { "There is no other check" };
    let is_last_move = left == 1 && solver.rules().is_direct_mate();
    lines.push(format!("    {what}{}.", if is_last_move { "" } else { ", and every quiet move fails too" }));
    Ok(())
}
