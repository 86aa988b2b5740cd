//! The proof as PGN: one answer to every defence, so that any program can check it.

use shakmaty::CastlingMode;

use super::Report;
use crate::board::{Move, Position};
use crate::notation::fen;
use crate::notation::moves::san;
use crate::notation::text::one_line;
use crate::problem::tree::Attack;

const LINE_WIDTH: usize = 79;

/// A move, with the alternatives that may follow it.
struct Node {
    mv: Move,
    /// Glyphs and comments.
    notes: Vec<String>,
    next: Vec<Node>,
}

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let position = &problem.position;
    let title = Some(problem.title()).filter(|title| !title.is_empty()).unwrap_or(report.stipulation());
    let mut tags = vec![("Event", title)];
    tags.extend(
        [
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "?"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", "*"),
            ("SetUp", "1"),
        ]
        .map(|(name, value)| (name, value.into())),
    );
    tags.extend([("FEN", fen::write(position)), ("Stipulation", report.stipulation())]);
    tags.extend(problem.options.is_post_key.then(|| ("PostKeyPlay", "1".into())));
    tags.extend((problem.mode == CastlingMode::Chess960).then(|| ("Variant", "Chess960".into())));
    let mut text: String = tags
        .iter()
        .map(|(name, value)| {
            format!("[{name} \"{}\"]\n", one_line(value).replace('\\', "\\\\").replace('"', "\\\""))
        })
        .collect();

    let mut roots = Vec::new();
    for key in &solution.keys {
        let mut node = proof(position, key, report.is_keys_only);
        if key.mv.is_null() {
            roots = node.next;
        } else {
            node.notes.insert(0, "$1".into());
            roots.push(node);
        }
    }
    solution.help_solutions.iter().for_each(|line| add_line(&mut roots, line));
    // Tries would be lines that do not end in mate, so they go in a comment.
    let mut remarks = report.remarks();
    for attack in solution.tries.iter().filter(|attack| !attack.mv.is_null()) {
        let refutations = attack
            .play
            .iter()
            .flat_map(|play| &play.refutations)
            .map(|&mv| format!(" {}!", san(&attack.after(position), mv)));
        remarks.push(format!("Try: {}?{}", san(position, attack.mv), refutations.collect::<String>()));
    }
    let mut words: Vec<String> = remarks.iter().flat_map(|remark| comment(remark)).collect();
    write_moves(position, &roots, true, &mut words);
    words.push("*".into());

    let mut line = String::new();
    for word in words {
        if line.len() + 1 + word.len() > LINE_WIDTH {
            text += &format!("\n{}", std::mem::take(&mut line));
        }
        line += &format!("{}{word}", if line.is_empty() { "" } else { " " });
    }
    format!("{text}\n{line}\n\n")
}

fn comment(text: &str) -> Vec<String> {
    format!("{{{text}}}").split(' ').map(str::to_owned).collect()
}

fn proof(position: &Position, attack: &Attack, is_keys_only: bool) -> Node {
    let (after, mut node) =
        (attack.after(position), Node { mv: attack.mv, notes: Vec::new(), next: Vec::new() });
    let Some(play) = attack.play.as_ref().filter(|_| !is_keys_only) else {
        node.notes.extend(comment("etc.").into_iter().filter(|_| !is_keys_only && after.has_legal_move()));
        return node;
    };
    match play.threats.first() {
        Some(threat) => node.notes = comment(&format!("threat: {}", san(&after.pass(), threat.mv))),
        None if play.is_zugzwang => node.notes = comment("zugzwang"),
        None => {}
    }
    let mut defences: Vec<_> = play.defences.iter().collect();
    defences.sort_by_key(|defence| std::cmp::Reverse(defence.length()));
    for defence in defences {
        let defended = after.play(defence.mv);
        let mut answer = defence.answers.first().map(|answer| proof(&defended, answer, false));
        if let (Some(answer), [_, duals @ ..]) = (&mut answer, &defence.answers[..]) {
            answer
                .notes
                .extend(duals.iter().flat_map(|dual| comment(&format!("or {}", san(&defended, dual.mv)))));
        }
        node.next.push(Node { mv: defence.mv, notes: Vec::new(), next: answer.into_iter().collect() });
    }
    node
}

fn add_line(nodes: &mut Vec<Node>, line: &[Move]) {
    let [mv, rest @ ..] = line else { return };
    let index = nodes.iter().position(|node| node.mv == *mv).unwrap_or_else(|| {
        nodes.push(Node { mv: *mv, notes: Vec::new(), next: Vec::new() });
        nodes.len() - 1
    });
    add_line(&mut nodes[index].next, rest);
}

/// The first of `alternatives` continues the line; the others are variations.
fn write_moves(position: &Position, alternatives: &[Node], needs_number: bool, words: &mut Vec<String>) {
    let [main, others @ ..] = alternatives else { return };
    if position.turn().is_white() || needs_number {
        words.push(format!("{}{}", position.move_number(), position.turn().fold_wb(".", "...")));
    }
    words.push(san(position, main.mv));
    words.extend(main.notes.iter().cloned());
    for other in others {
        words.push("(".into());
        write_moves(position, std::slice::from_ref(other), true, words);
        words.push(")".into());
    }
    write_moves(&position.play(main.mv), &main.next, !others.is_empty() || !main.notes.is_empty(), words);
}
