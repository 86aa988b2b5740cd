//! One self-contained page on which the reader clicks through the solution.

use serde::Serialize;

use super::report::Report;
use crate::board::{Move, Position};
use crate::notation::diagram;
use crate::notation::moves::san;
use crate::notation::text::escape_markup;
use crate::problem::solution::Answer;
use crate::problem::tree::Attack;

const PAGE: &str = include_str!("page.html");

/// What the page's script is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData {
    board: String,
    next: Vec<Node>,
    first_ply: usize,
    is_help: bool,
    remarks: String,
}

/// A move, the board after it, and the moves that may follow.
#[derive(Default, Serialize)]
struct Node {
    san: String,
    squares: [u8; 2],
    board: String,
    note: String,
    next: Vec<Node>,
}

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let position = &problem.position;
    let (next, is_help) = match &solution.answer {
        Answer::Tree(tree) => match &tree.keys[..] {
            [played] if played.mv.is_null() => (attack(position, played).next, false),
            keys => (keys.iter().map(|key| attack(position, key)).collect(), false),
        },
        Answer::Lines(_) => {
            let mut lines = solution.answer.lines();
            lines.sort_by(|one, other| one.iter().map(|mv| mv.bits()).cmp(other.iter().map(|mv| mv.bits())));
            (help_choices(position, &lines), !lines.is_empty())
        }
    };
    let data = PageData {
        board: board(position),
        next,
        first_ply: report.first_ply(),
        is_help,
        remarks: report.remarks().join(" "),
    };
    let title = Some(problem.title()).filter(|title| !title.is_empty()).unwrap_or("Chess problem".into());

    // One pass, so that nothing in a title is taken for a placeholder.
    let parts = PAGE.split("@@").enumerate().map(|(index, part)| match (index % 2, part) {
        (1, "title") => escape_markup(&title),
        (1, "task") => escape_markup(&report.task()),
        (1, "board") => diagram::svg(position, &[], "The board"),
        (1, _) => super::json::to_line(&data).trim_end().replace('<', "\\u003c"),
        _ => part.into(),
    });
    parts.collect()
}

fn board(position: &Position) -> String {
    position.to_setup().board.to_string()
}

fn node(position: &Position, mv: Move, note: &str, next: Vec<Node>) -> Node {
    if mv.is_null() {
        return Node { next, ..Node::default() };
    }
    let after = position.play(mv);
    let note = match (after.has_legal_move(), after.in_check()) {
        (true, _) => note,
        (false, true) => "Checkmate.",
        (false, false) => "Stalemate.",
    };
    Node {
        san: san(position, mv),
        squares: [mv.from() as u8, mv.to() as u8],
        board: board(&after),
        note: note.into(),
        next,
    }
}

fn attack(position: &Position, found: &Attack) -> Node {
    let after = found.after(position);
    let Some(play) = &found.play else {
        return node(position, found.mv, "The tree is cut here.", Vec::new());
    };
    let threats: Vec<_> = play.threats.iter().map(|threat| san(&after.pass(), threat.mv)).collect();
    let note = match play.is_zugzwang {
        true => "Zugzwang.".into(),
        false if threats.is_empty() => String::new(),
        false => format!("Threat: {}.", threats.join(", ")),
    };
    let defences = play.defences.iter().map(|defence| {
        let defended = after.play(defence.mv);
        node(
            &after,
            defence.mv,
            "",
            defence.answers.iter().take(1).map(|answer| attack(&defended, answer)).collect(),
        )
    });
    node(position, found.mv, &note, defences.collect())
}

/// `lines` are sorted, so that those with the same first move are together.
fn help_choices(position: &Position, lines: &[&[Move]]) -> Vec<Node> {
    let groups =
        lines.chunk_by(|one, other| one.first() == other.first()).filter(|group| !group[0].is_empty());
    let choices = groups.map(|group| {
        let rests: Vec<&[Move]> = group.iter().map(|line| &line[1..]).collect();
        node(position, group[0][0], "", help_choices(&position.play(group[0][0]), &rests))
    });
    choices.collect()
}
