//! One self-contained page on which the reader clicks through the solution.

use serde::Serialize;

use super::report::Report;
use crate::board::{Move, Position};
use crate::notation::moves::san;
use crate::notation::page::{BOARD_SCRIPT, Page};
use crate::notation::text::{escape_markup, json_line};
use crate::problem::solution::{Answer, position_for};
use crate::problem::tree::Attack;

const STYLE: &str = "#line { font-weight: 600; min-height: 1.5em; }\n";

const CONTROLS: &str = r#"<main class="stage">
<div id="board"></div>
<section class="card">
  <button id="reveal" class="primary">Show the solution</button>
  <div id="solution" hidden aria-live="polite">
    <div class="row"><button id="back">Back</button><button id="start">Start</button></div>
    <p id="line"></p>
    <p id="note"></p>
    <div id="choices" class="row"></div>
    <p id="remarks" class="muted"></p>
  </div>
</section>
</main>"#;

/// What the page's script is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData {
    diagram: String,
    /// The position from which the solution is played. In a proof game it is not the diagram.
    start: Node,
    first_ply: usize,
    is_help: bool,
    remarks: String,
}

/// A move, the board after it, and the moves that may follow.
#[derive(Default, Serialize)]
struct Node {
    san: String,
    /// Whether the other side passes before it, as in a series.
    passes: bool,
    squares: Vec<String>,
    board: String,
    /// The square of a king in check.
    check: Option<String>,
    note: String,
    next: Vec<Node>,
}

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let position = &problem.start();
    let (next, is_help) = match &solution.answer {
        Answer::Tree(tree) => match &tree.keys[..] {
            [played] if played.mv.is_null() => (attack(position, played).next, false),
            keys => (keys.iter().map(|key| attack(position, key)).collect(), false),
        },
        Answer::Lines(found) => {
            let shown = report.played_out(position, &found.solutions);
            let mut lines: Vec<&[Move]> = shown.iter().map(Vec::as_slice).collect();
            lines.sort_by(|one, other| one.iter().map(|mv| mv.bits()).cmp(other.iter().map(|mv| mv.bits())));
            (help_choices(position, &lines), !lines.is_empty())
        }
    };
    let data = PageData {
        diagram: board(&problem.position),
        start: unmoved(position, next),
        first_ply: report.first_ply(),
        is_help,
        remarks: report.remarks().join(" "),
    };
    let title = Some(problem.title()).filter(|title| !title.is_empty()).unwrap_or("Chess problem".into());
    let (heading, task) = (escape_markup(&title), escape_markup(&report.task()));
    let body = format!("<div class=\"sheet\">\n<h1>{heading}</h1>\n<p>{task}</p>\n{CONTROLS}\n</div>");
    let (data, script) = (&json_line(&data), include_str!("page.js"));
    Page { title: &title, style: STYLE, body: &body, data, modules: &[BOARD_SCRIPT], script }.html()
}

/// A node without a move.
fn unmoved(position: &Position, next: Vec<Node>) -> Node {
    let check = position.in_check().then(|| position.king(position.turn()).to_string());
    Node { board: board(position), check, next, ..Node::default() }
}

fn board(position: &Position) -> String {
    position.to_setup().board.to_string()
}

fn node(position: &Position, mv: Move, note: &str, next: Vec<Node>) -> Node {
    if mv.is_null() {
        return unmoved(position, next);
    }
    let after = position.play(mv);
    let note = match (after.has_legal_move() || !next.is_empty(), after.in_check()) {
        (true, _) => note,
        (false, true) => "Checkmate.",
        (false, false) => "Stalemate.",
    };
    let squares = vec![mv.from().to_string(), mv.to().to_string()];
    Node { san: san(position, mv), squares, note: note.into(), ..unmoved(&after, next) }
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
        let (mv, turn) = (group[0][0], position.turn());
        let position = position_for(position.clone(), mv);
        Node {
            passes: position.turn() != turn,
            ..node(&position, mv, "", help_choices(&position.play(mv), &rests))
        }
    });
    choices.collect()
}
