//! SAN, with the defences grouped by their answer.

use super::lines::{numbered_san, spell};
use super::report::Report;
use crate::board::{Move, Position};
use crate::notation::diagram;
use crate::notation::moves::san;
use crate::notation::text::one_line;
use crate::problem::solution::{Answer, Lines, Tree};
use crate::problem::tree::{Attack, Defence};

const DEFENCES_PER_LINE: usize = 10;
const INDENT: &str = "    ";

/// The title, the diagram and the stipulation.
pub fn head(report: Report) -> Vec<String> {
    let title = Some(one_line(&report.problem.title())).filter(|title| !title.is_empty());
    title
        .into_iter()
        .chain(diagram::text(&report.problem.position).lines().map(str::to_owned))
        .chain([report.task()])
        .collect()
}

pub fn write(report: Report) -> String {
    let body = match &report.solution.answer {
        Answer::Tree(tree) => tree_paragraphs(report, tree),
        Answer::Lines(lines) => line_paragraphs(report, lines),
    };
    let paragraphs = [head(report)].into_iter().chain(body).chain([report.remarks()]);
    let mut text = String::new();
    for lines in paragraphs.filter(|lines| !lines.is_empty()) {
        text.extend(lines.iter().flat_map(|line| [line, "\n"]).chain(["\n"]));
    }
    text.pop();
    text
}

fn tree_paragraphs(report: Report, tree: &Tree) -> Vec<Vec<String>> {
    let (position, mut paragraphs) = (&report.problem.position, Vec::new());
    if !tree.set_play.is_empty() {
        paragraphs.push(
            [vec!["Set play:".into()], defence_lines(&position.pass(), &tree.set_play, &[], 1)].concat(),
        );
    }
    paragraphs.extend(tree.tries.iter().map(|attack| attack_lines(position, attack, 1, "?")));
    for key in &tree.keys {
        let mut lines = attack_lines(position, key, 1, "!");
        if report.is_keys_only {
            lines = vec![format!("1. {}!", move_name(position, key.mv))];
        }
        if report.solution.stipulation.is_some_and(|stipulation| key.length < stipulation.moves()) {
            lines[0] += &format!(" (short solution: in {})", key.length);
        }
        paragraphs.push(lines);
    }
    paragraphs
}

fn line_paragraphs(report: Report, lines: &Lines) -> Vec<Vec<String>> {
    let (position, mut set_play) = (&report.problem.start(), Vec::new());
    if !lines.set_play.is_empty() {
        set_play.push("Set play:".into());
        set_play.extend(spell(
            &position.pass(),
            &report.played_out(&position.pass(), &lines.set_play),
            1,
            &numbered_san,
        ));
    }
    let plies = report
        .solution
        .stipulation
        .map_or(0, |stipulation| usize::from(stipulation.plies()) + usize::from(stipulation.play.is_self()));
    let shown = report.played_out(position, &lines.solutions);
    let solutions = spell(position, &shown, report.first_ply(), &numbered_san)
        .zip(shown.iter())
        .map(|(text, line)| text + if line.len() < plies { " (short solution)" } else { "" });
    vec![set_play, solutions.collect()]
}

fn move_name(position: &Position, mv: Move) -> String {
    if mv.is_null() { "(played)".into() } else { san(position, mv) }
}

/// The move with its threat or zugzwang, then its play.
pub fn attack_lines(position: &Position, attack: &Attack, number: usize, mark: &str) -> Vec<String> {
    let after = attack.after(position);
    let mut lines = vec![format!("{number}. {}{mark}", move_name(position, attack.mv))];
    if !after.in_check() && !after.has_legal_move() {
        lines[0] += " stalemate";
    }
    let Some(play) = &attack.play else {
        lines[0] += if after.has_legal_move() { " etc." } else { "" };
        return lines;
    };
    if play.is_zugzwang {
        lines[0] += " zugzwang";
    } else if !play.threats.is_empty() {
        let passed = after.pass();
        lines[0] += &format!(
            " threat: {}. {}",
            number + 1,
            names(&passed, play.threats.iter().map(|threat| threat.mv)).join(", ")
        );
        for threat in play.threats.iter().filter(|threat| threat.length > 1) {
            lines.extend(beside("threat:", 0, &attack_lines(&passed, threat, number + 1, "")));
        }
    }
    lines.extend(defence_lines(&after, &play.defences, &play.threats, number));
    if !play.refutations.is_empty() {
        lines.push(format!(
            "but {number}. ... {}!",
            names(&after, play.refutations.iter().copied()).join("! ")
        ));
    }
    lines
}

fn names(position: &Position, moves: impl Iterator<Item = Move>) -> Vec<String> {
    moves.map(|mv| san(position, mv)).collect()
}

fn defence_lines(
    position: &Position,
    defences: &[Defence],
    threats: &[Attack],
    number: usize,
) -> Vec<String> {
    // Defences share a line when all that follows them reads the same.
    let mut groups: Vec<(Vec<Vec<String>>, Vec<String>)> = Vec::new();
    for defence in defences {
        let answers = answer_blocks(&position.play(defence.mv), defence, threats, number + 1);
        match groups.iter_mut().find(|(known, _)| *known == answers) {
            Some((_, members)) => members.push(san(position, defence.mv)),
            None => groups.push((answers, vec![san(position, defence.mv)])),
        }
    }
    let rows = groups.iter().flat_map(|(answers, members)| {
        members
            .chunks(DEFENCES_PER_LINE)
            .map(move |chunk| (format!("{number}. ... {}", chunk.join(" ")), answers))
    });
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    let lines = rows.iter().flat_map(|(left, answers)| match &answers[..] {
        [] => vec![left.clone()],
        blocks => blocks.iter().flat_map(|block| beside(left, width, block)).collect(),
    });
    lines.collect()
}

/// One block of lines for each answer that has play to show, or one for all if none has.
fn answer_blocks(
    position: &Position,
    defence: &Defence,
    threats: &[Attack],
    number: usize,
) -> Vec<Vec<String>> {
    let allows_threat = defence.allows(threats);
    let dual = if defence.answers.len() > 1 && (!allows_threat || defence.answers.len() > threats.len()) {
        " (dual)"
    } else {
        ""
    };
    let is_over = |answer: &Attack| position.play(answer.mv).is_checkmate();
    if !defence.answers.is_empty() && (allows_threat || defence.answers.iter().all(is_over)) {
        let remark = if defence.answers.iter().all(is_over) { "" } else { " (as threatened)" };
        return vec![vec![format!(
            "{number}. {}{remark}{dual}",
            names(position, defence.answers.iter().map(|answer| answer.mv)).join(", ")
        )]];
    }
    let blocks = defence.answers.iter().map(|answer| {
        let mut block = attack_lines(position, answer, number, "");
        block[0] += dual;
        block
    });
    blocks.collect()
}

/// The block's first line to the right of `left`, and the others indented below.
fn beside(left: &str, width: usize, block: &[String]) -> Vec<String> {
    let rest = block[1..].iter().map(|line| format!("{INDENT}{line}"));
    [format!("{left:width$}  {}", block[0])].into_iter().chain(rest).collect()
}
