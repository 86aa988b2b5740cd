//! The JSON object of each problem. `docs/solving.md` lists the fields.

use serde::Serialize;
use shakmaty::CastlingMode;

use super::report::Report;
use crate::board::{Move, Position};
use crate::notation::fen;
use crate::notation::moves::{coordinates, san};
use crate::notation::text::json_line;
use crate::problem::definition::Fault;
use crate::problem::solution::{Answer, Verdict};
use crate::problem::tree::{Attack, Defence};

#[derive(Serialize)]
struct FaultObject<'a> {
    fen: (),
    stipulation: (),
    verdict: &'a str,
    line: usize,
    error: &'a str,
}

#[derive(Serialize)]
struct ProblemObject {
    fen: String,
    stipulation: Option<String>,
    verdict: Verdict,
    line: usize,
    title: String,
    cut: bool,
    remarks: Vec<String>,
    #[serde(flatten)]
    answer: AnswerFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Vec<String>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnswerFields {
    Tree {
        keys: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tree: Option<Vec<AttackObject>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tries: Option<Vec<AttackObject>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        set_play: Option<Vec<DefenceObject>>,
    },
    Lines {
        solutions: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        set_play: Option<Vec<String>>,
    },
}

#[derive(Serialize)]
struct AttackObject {
    r#move: Option<String>,
    san: Option<String>,
    length: u8,
    #[serde(flatten)]
    play: Option<PlayFields>,
}

#[derive(Serialize)]
struct PlayFields {
    zugzwang: bool,
    threats: Vec<String>,
    defences: Vec<DefenceObject>,
    refutations: Vec<String>,
}

#[derive(Serialize)]
struct DefenceObject {
    r#move: String,
    san: String,
    answers: Vec<AttackObject>,
}

pub fn fault(fault: &Fault) -> String {
    json_line(&FaultObject {
        fen: (),
        stipulation: (),
        verdict: "error",
        line: fault.line,
        error: &fault.cause,
    })
}

pub(super) fn write(report: Report, why: Option<Vec<String>>) -> String {
    let Report { problem, solution, .. } = report;
    let (position, mode, options) = (&problem.position, problem.mode, &problem.options);
    let spell =
        |lines: &[Vec<Move>]| lines.iter().map(|line| names(line.iter().copied(), mode).join(" ")).collect();
    let answer = match &solution.answer {
        Answer::Lines(lines) => AnswerFields::Lines {
            solutions: spell(&lines.solutions),
            set_play: options.set_play.then(|| spell(&lines.set_play)),
        },
        Answer::Tree(tree) => AnswerFields::Tree {
            keys: names(tree.keys.iter().map(|key| key.mv).filter(|mv| !mv.is_null()), mode),
            tree: (!report.is_keys_only).then(|| attacks(position, &tree.keys, mode)),
            tries: (options.try_refutations > 0 || !tree.tries.is_empty())
                .then(|| attacks(position, &tree.tries, mode)),
            set_play: options
                .set_play
                .then(|| tree.set_play.iter().map(|found| defence(&position.pass(), found, mode)).collect()),
        },
    };
    json_line(&ProblemObject {
        fen: fen::write_to_read_back(position),
        stipulation: solution.stipulation.map(|stipulation| stipulation.to_string()),
        verdict: solution.verdict,
        line: problem.line,
        title: problem.title(),
        cut: solution.cut.is_some()
            || solution.has_more
            || solution.stopped_when_short
            || solution.is_restricted,
        remarks: report.remarks(),
        answer,
        why,
    })
}

fn names(moves: impl Iterator<Item = Move>, mode: CastlingMode) -> Vec<String> {
    moves.map(|mv| coordinates(mv, mode)).collect()
}

fn attacks(position: &Position, attacks: &[Attack], mode: CastlingMode) -> Vec<AttackObject> {
    let objects = attacks.iter().map(|attack| {
        let (after, mv) = (attack.after(position), Some(attack.mv).filter(|mv| !mv.is_null()));
        let play = attack.play.as_ref().map(|play| PlayFields {
            zugzwang: play.is_zugzwang,
            threats: names(play.threats.iter().map(|threat| threat.mv), mode),
            defences: play.defences.iter().map(|found| defence(&after, found, mode)).collect(),
            refutations: names(play.refutations.iter().copied(), mode),
        });
        AttackObject {
            r#move: mv.map(|mv| coordinates(mv, mode)),
            san: mv.map(|mv| san(position, mv)),
            length: attack.length,
            play,
        }
    });
    objects.collect()
}

fn defence(position: &Position, defence: &Defence, mode: CastlingMode) -> DefenceObject {
    let answers = attacks(&position.play(defence.mv), &defence.answers, mode);
    DefenceObject { r#move: coordinates(defence.mv, mode), san: san(position, defence.mv), answers }
}
