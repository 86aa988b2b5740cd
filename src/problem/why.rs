//! Explaining why a first move or a line works or fails.

use super::format::grouped;
use super::tree::{Attack, Gardener, Scope};
use super::{Stipulation, Verdict, Workshop};
use crate::board::{Move, Position};
use crate::limits::Interrupted;
use crate::mate::{Goal, Solver};
use crate::notation::moves::{self, san};

/// Refutations that get their own explanation; the others are only named.
const EXPLAINED_REFUTATIONS: usize = 3;

/// Reads moves from the diagram on, with or without their numbers.
pub fn read_line(position: &Position, text: &str) -> Result<Vec<Move>, String> {
    let mut position = position.clone();
    let words =
        text.split([' ', '\t', '.', '…', ',']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    let line: Result<Vec<Move>, String> = words
        .map(|word| match moves::read(&position, word) {
            Ok(mv) if !mv.is_null() => {
                position = position.play(mv);
                Ok(mv)
            }
            Ok(_) => Err("--why takes no null move".into()),
            Err(error) => Err(format!("the move '{word}' of --why is {error}")),
        })
        .collect();
    line.and_then(|line| if line.is_empty() { Err("--why needs a move".into()) } else { Ok(line) })
}

pub fn explain(workshop: &mut Workshop, line: &[Move], room: usize) -> Vec<String> {
    let (mut lines, has_timed_out) = (Vec::new(), workshop.solution.verdict == Verdict::Undetermined);
    let explained = match workshop.solution.stipulation {
        Some(Stipulation::Forced { moves, .. }) => explain_forced(workshop, line, moves, room, &mut lines),
        Some(Stipulation::Help { plies, .. }) => {
            let numbered = |line| grouped::numbered(&workshop.problem.position, line, usize::from(plies % 2));
            let solutions =
                workshop.solution.help_solutions.iter().filter(|solution| solution.starts_with(line));
            lines.extend(solutions.map(|solution| numbered(solution)));
            lines.insert(0, format!("Solutions that start with {}: {}", numbered(line), lines.len()));
            if has_timed_out { Err(Interrupted) } else { Ok(()) }
        }
        None if has_timed_out => Err(Interrupted),
        None => return vec!["Every move fails: no mate was found.".into()],
    };
    if explained.is_err() {
        lines.push("No more can be said: the time ran out.".into());
    }
    lines
}

fn explain_forced(
    workshop: &mut Workshop,
    line: &[Move],
    length: u8,
    room: usize,
    lines: &mut Vec<String>,
) -> Result<(), Interrupted> {
    let (start, solver) = (&workshop.problem.position, &mut workshop.solver);
    let first_ply = usize::from(workshop.problem.options.is_post_key);
    let (end, plies) =
        (line.iter().fold(start.clone(), |position, &mv| position.play(mv)), first_ply + line.len());
    let (shown, played) = (grouped::numbered(start, line, first_ply), plies.div_ceil(2));
    let Some(left) = usize::from(length).checked_sub(played).map(|left| left as u8) else {
        lines.push(format!("{shown} is longer than the stipulation allows."));
        return Ok(());
    };

    if plies % 2 == 0 {
        let answers = solver.quickest(&end, left)?;
        if answers.is_empty() && !solver.goal().is_reached_by_defender(&end) {
            lines.push(format!("{shown} holds out."));
            return explain_escape(solver, &end, played + 1, left, lines);
        }
        lines.push(format!("{shown} does not hold out."));
        for answer in answers {
            show_play(solver, &end, answer.into(), played + 1, room, lines);
        }
    } else if solver.defence_fails(&end, left)? {
        lines.push(format!("{shown} works."));
        if end.has_legal_move() {
            let attack = Attack { mv: Move::NULL, length: left + 1, play: None };
            show_play(solver, &end, attack, played, room, lines);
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
            explain_escape(solver, &end.play(mv), played + 1, left, lines)?;
        }
    }
    Ok(())
}

fn show_play(
    solver: &mut Solver,
    position: &Position,
    mut attack: Attack,
    number: usize,
    room: usize,
    lines: &mut Vec<String>,
) {
    let mut gardener = Gardener { solver, scope: Scope::Theme, room };
    let grown = (0..attack.length).try_for_each(|level| gardener.grow(position, &mut attack, level));
    lines.extend(grouped::attack_lines(position, &attack, number, ""));
    lines.extend(grown.err().map(|cut| super::format::cut_notice(cut, room)));
}

/// The attacker cannot do it in `left` moves: each of its checks, with an escape.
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
    let checks: Vec<_> =
        position.legal_moves().into_iter().filter(|&mv| position.play(mv).in_check()).collect();
    for &mv in &checks {
        let after = position.play(mv);
        let escape =
            solver.refutations(&after, left - 1, 1)?.first().map(|&escape| san(&after, escape) + "!");
        lines.push(format!(
            "    {number}. {}? {}",
            san(position, mv),
            escape.unwrap_or("ends the game".into())
        ));
    }
    let what = if checks.is_empty() { "There is no check" } else { "There is no other check" };
    let is_last_move = left == 1 && solver.goal() == Goal::Mate;
    lines.push(format!("    {what}{}.", if is_last_move { "" } else { ", and every quiet move fails too" }));
    Ok(())
}
