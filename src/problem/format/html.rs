//! One self-contained page on which the reader clicks through the solution.

use serde_json::{Value, json};

use super::Report;
use crate::board::{Move, Position};
use crate::notation::diagram;
use crate::notation::moves::san;
use crate::notation::text::escape_markup;
use crate::problem::Stipulation;
use crate::problem::tree::Attack;

const PAGE: &str = include_str!("page.html");

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let position = &problem.position;
    let (mut first_ply, mut choices) = (usize::from(problem.options.is_post_key), Vec::new());
    for key in &solution.keys {
        let mut node = attack(position, key);
        if key.mv.is_null() {
            choices = node["next"].as_array_mut().map(std::mem::take).unwrap_or_default();
        } else {
            choices.push(node);
        }
    }
    if let Some(Stipulation::Help { plies, .. }) = solution.stipulation {
        let mut lines: Vec<&[Move]> = solution.help_solutions.iter().map(Vec::as_slice).collect();
        lines.sort_by_cached_key(|line| line.iter().map(|mv| mv.bits()).collect::<Vec<_>>());
        (first_ply, choices) = (usize::from(plies % 2), help_choices(position, &lines));
    }
    let is_help = !solution.help_solutions.is_empty();
    let data = json!({ "board": board(position), "next": choices, "firstPly": first_ply, "isHelp": is_help, "remarks": report.remarks().join(" ") });
    let title = Some(problem.title()).filter(|title| !title.is_empty()).unwrap_or("Chess problem".into());

    // One pass, so that nothing in a title is taken for a placeholder.
    let parts = PAGE.split("@@").enumerate().map(|(index, part)| match (index % 2, part) {
        (1, "title") => escape_markup(&title),
        (1, "task") => escape_markup(&report.task()),
        (1, "board") => diagram::svg(position, &[], "The board"),
        (1, _) => data.to_string().replace('<', "\\u003c"),
        _ => part.into(),
    });
    parts.collect()
}

fn board(position: &Position) -> String {
    position.to_setup().board.to_string()
}

fn step(position: &Position, mv: Move, note: &str, next: Vec<Value>) -> Value {
    if mv.is_null() {
        return json!({ "next": next });
    }
    let after = position.play(mv);
    let note = match (after.has_legal_move(), after.in_check()) {
        (true, _) => note,
        (false, true) => "Checkmate.",
        (false, false) => "Stalemate.",
    };
    json!({ "san": san(position, mv), "squares": [mv.from() as u8, mv.to() as u8], "board": board(&after), "note": note, "next": next })
}

fn attack(position: &Position, found: &Attack) -> Value {
    let after = found.after(position);
    let Some(play) = &found.play else {
        return step(position, found.mv, "The tree is cut here.", Vec::new());
    };
    let threats: Vec<_> = play.threats.iter().map(|threat| san(&after.pass(), threat.mv)).collect();
    let note = match play.is_zugzwang {
        true => "Zugzwang.".into(),
        false if threats.is_empty() => String::new(),
        false => format!("Threat: {}.", threats.join(", ")),
    };
    let defences = play.defences.iter().map(|defence| {
        let defended = after.play(defence.mv);
        step(
            &after,
            defence.mv,
            "",
            defence.answers.iter().take(1).map(|answer| attack(&defended, answer)).collect(),
        )
    });
    step(position, found.mv, &note, defences.collect())
}

/// `lines` are sorted, so that those with the same first move are together.
fn help_choices(position: &Position, lines: &[&[Move]]) -> Vec<Value> {
    let groups =
        lines.chunk_by(|one, other| one.first() == other.first()).filter(|group| !group[0].is_empty());
    let choices = groups.map(|group| {
        let rests: Vec<&[Move]> = group.iter().map(|line| &line[1..]).collect();
        step(position, group[0][0], "", help_choices(&position.play(group[0][0]), &rests))
    });
    choices.collect()
}
