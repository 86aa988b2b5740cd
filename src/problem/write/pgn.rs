//! The proof as PGN: one answer to every defence, so that any program can check it.

use super::lines::numbered;
use super::report::Report;
use crate::board::{Move, Position};
use crate::notation::moves::san;
use crate::notation::pgn::{Line, Note, Record};
use crate::problem::solution::{Answer, position_for};
use crate::problem::tree::Attack;

/// The glyph `!`.
const GOOD_MOVE: u8 = 1;

/// A move, with the alternatives that may follow it.
struct Node {
    mv: Move,
    notes: Vec<Note>,
    next: Vec<Node>,
}

pub fn write(report: Report) -> String {
    let Report { problem, solution, .. } = report;
    let position = &problem.start();
    let title = Some(problem.title()).filter(|title| !title.is_empty()).unwrap_or(report.stipulation());
    let mut record = Record::new(position.clone(), problem.mode);
    record.set_tag("Event", &title);
    if !problem.is_proof_game() {
        record.state_start();
    }
    record.set_tag("Stipulation", &report.stipulation());
    if problem.options.is_post_key {
        record.set_tag("PostKeyPlay", "1");
    }

    // Tries do not end in mate, and set play begins with a pass, so they go in comments.
    let (mut roots, mut remarks) = (Vec::new(), report.remarks());
    let set_play = |line: &[Move]| format!("Set play: {}", numbered(&position.pass(), line, 1));
    match &solution.answer {
        Answer::Lines(lines) => {
            report
                .played_out(position, &lines.solutions)
                .iter()
                .for_each(|line| add_line(&mut roots, &with_passes(position, line)));
            remarks.extend(lines.set_play.iter().map(|line| set_play(line)));
        }
        Answer::Tree(tree) => {
            for key in &tree.keys {
                let mut node = proof(position, key, report.is_keys_only);
                if key.mv.is_null() {
                    roots = node.next;
                } else {
                    node.notes.insert(0, Note::Glyph(GOOD_MOVE));
                    roots.push(node);
                }
            }
            for defence in &tree.set_play {
                remarks.extend(defence.answers.iter().map(|answer| set_play(&[defence.mv, answer.mv])));
            }
            for attack in tree.tries.iter().filter(|attack| !attack.mv.is_null()) {
                let refutations = attack.play.iter().flat_map(|play| &play.refutations);
                let names = refutations.map(|&mv| format!(" {}!", san(&attack.after(position), mv)));
                remarks.push(format!("Try: {}?{}", san(position, attack.mv), names.collect::<String>()));
            }
        }
    }
    remarks.into_iter().for_each(|remark| record.line.annotate(Note::Comment(remark)));
    extend(&mut record.line, roots);
    record.to_string()
}

fn proof(position: &Position, attack: &Attack, is_keys_only: bool) -> Node {
    let (after, mut node) =
        (attack.after(position), Node { mv: attack.mv, notes: Vec::new(), next: Vec::new() });
    let Some(play) = attack.play.as_ref().filter(|_| !is_keys_only) else {
        node.notes.extend((!is_keys_only && after.has_legal_move()).then(|| Note::Comment("etc.".into())));
        return node;
    };
    match play.threats.first() {
        Some(threat) => node.notes.push(Note::Comment(format!("threat: {}", san(&after.pass(), threat.mv)))),
        None if play.is_zugzwang => node.notes.push(Note::Comment("zugzwang".into())),
        None => {}
    }
    let mut defences: Vec<_> = play.defences.iter().collect();
    defences.sort_by_cached_key(|defence| usize::from(u8::MAX - defence.length()));
    for defence in defences {
        let defended = after.play(defence.mv);
        let mut answer = defence.answers.first().map(|answer| proof(&defended, answer, false));
        if let (Some(answer), [_, duals @ ..]) = (&mut answer, &defence.answers[..]) {
            answer
                .notes
                .extend(duals.iter().map(|dual| Note::Comment(format!("or {}", san(&defended, dual.mv)))));
        }
        node.next.push(Node { mv: defence.mv, notes: Vec::new(), next: answer.into_iter().collect() });
    }
    node
}

/// PGN has the sides alternate, so the other side's turns in a series become null moves.
fn with_passes(start: &Position, line: &[Move]) -> Vec<Move> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for &mv in line {
        moves.extend((!position.us().contains(mv.from())).then_some(Move::NULL).into_iter().chain([mv]));
        position = position_for(position, mv).play(mv);
    }
    moves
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
fn extend(line: &mut Line, alternatives: Vec<Node>) {
    let mut alternatives = alternatives.into_iter();
    let Some(main) = alternatives.next() else { return };
    line.moves.push(main.mv);
    main.notes.into_iter().for_each(|note| line.annotate(note));
    for other in alternatives {
        let mut variation = Line::default();
        extend(&mut variation, vec![other]);
        line.annotate(Note::Variation(variation));
    }
    extend(line, main.next);
}
