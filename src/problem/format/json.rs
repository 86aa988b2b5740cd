//! One JSON object for each problem. `docs/solving.md` lists the fields.

use serde_json::{Value, json};
use shakmaty::CastlingMode;

use super::Report;
use crate::board::{Move, Position};
use crate::notation::fen;
use crate::notation::moves::{coordinates, san};
use crate::problem::tree::{Attack, Defence};
use crate::problem::{Fault, Stipulation, Verdict};

pub fn fault(fault: &Fault) -> Value {
    json!({ "fen": null, "stipulation": null, "verdict": "error", "line": fault.line, "error": fault.cause })
}

pub fn object(report: Report) -> Value {
    let Report { problem, solution, .. } = report;
    let (position, mode) = (&problem.position, problem.mode);
    let mut object = json!({
        "fen": fen::write_to_read_back(position),
        "stipulation": solution.stipulation.map(|stipulation| stipulation.to_string()),
        "verdict": match solution.verdict {
            Verdict::Solved => "solved",
            Verdict::NoSolution => "no-solution",
            Verdict::Undetermined => "undetermined",
        },
        "line": problem.line,
        "title": problem.title(),
        "cut": solution.cut.is_some() || solution.has_more,
        "remarks": report.remarks(),
    });
    let lines = |lines: &[Vec<Move>]| {
        lines.iter().map(|line| names(line.iter().copied(), mode).join(" ")).collect::<Value>()
    };
    if let Some(Stipulation::Help { .. }) = solution.stipulation {
        object["solutions"] = lines(&solution.help_solutions);
        if problem.options.set_play {
            object["set_play"] = lines(&solution.help_set_play);
        }
        return object;
    }
    object["keys"] = names(solution.keys.iter().map(|key| key.mv).filter(|mv| !mv.is_null()), mode).into();
    if !report.is_keys_only {
        object["tree"] = attacks(position, &solution.keys, mode);
    }
    if problem.options.try_refutations > 0 || !solution.tries.is_empty() {
        object["tries"] = attacks(position, &solution.tries, mode);
    }
    if problem.options.set_play {
        object["set_play"] =
            solution.set_play.iter().map(|found| defence(&position.pass(), found, mode)).collect();
    }
    object
}

fn names(moves: impl Iterator<Item = Move>, mode: CastlingMode) -> Vec<String> {
    moves.map(|mv| coordinates(mv, mode)).collect()
}

fn attacks(position: &Position, attacks: &[Attack], mode: CastlingMode) -> Value {
    let objects = attacks.iter().map(|attack| {
        let (after, mv) = (attack.after(position), Some(attack.mv).filter(|mv| !mv.is_null()));
        let mut object = json!({ "move": mv.map(|mv| coordinates(mv, mode)), "san": mv.map(|mv| san(position, mv)), "length": attack.length });
        if let Some(play) = &attack.play {
            object["zugzwang"] = play.is_zugzwang.into();
            object["threats"] = names(play.threats.iter().map(|threat| threat.mv), mode).into();
            object["defences"] = play.defences.iter().map(|found| defence(&after, found, mode)).collect();
            object["refutations"] = names(play.refutations.iter().copied(), mode).into();
        }
        object
    });
    objects.collect()
}

fn defence(position: &Position, defence: &Defence, mode: CastlingMode) -> Value {
    let answers = attacks(&position.play(defence.mv), &defence.answers, mode);
    json!({ "move": coordinates(defence.mv, mode), "san": san(position, defence.mv), "answers": answers })
}
