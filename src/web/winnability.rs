//! Solve: whether a side can still mate, with the helpmate to watch.

use serde::{Deserialize, Serialize};

use super::jobs::{Job, Outcome};
use super::scene::Scene;
use crate::limits::{Allowance, NodeBudget};
use crate::notation::fen::{self, Rules};
use crate::notation::words;
use crate::unwinnable::{DEFAULT_NODES, Question, Reason, Winnability, chess960};

#[derive(Deserialize)]
pub struct Request {
    fen: String,
    winner: String,
}

#[derive(Serialize)]
pub struct Answer {
    verdict: &'static str,
    heading: String,
    text: &'static str,
    /// The position, and each of the helpmate's if there is one.
    trail: Vec<Scene>,
}

pub fn answer(request: Request, job: &Job) -> Outcome<Answer> {
    let winner = words::color(&request.winner).ok_or("The side must be white or black.")?;
    let fen::Reading { position, mode, .. } = fen::read(&request.fen, Rules::Guess)?;
    let as_chess960 = chess960::other_reading(&request.fen, &position);
    let question = Question { as_chess960: as_chess960.as_ref(), ..Question::new(&position, winner) };
    let found =
        question.answer(&NodeBudget::new(&job.signals, Allowance { nodes: Some(DEFAULT_NODES), time: None }));
    let side = words::side(winner);
    let (heading, text, helpmate) = match &found {
        Winnability::Winnable(line) if line.is_empty() => {
            (format!("{side} has mated"), "The mate is on the board.", &line[..])
        }
        Winnability::Winnable(line) => (
            format!("{side} can still mate"),
            "Here is one way, with both sides helping. It need not be the shortest.",
            &line[..],
        ),
        Winnability::Unwinnable(reason) => (format!("{side} can never mate"), explain(*reason), &[][..]),
        Winnability::Undetermined => (
            "Undetermined".into(),
            "The search found neither a mate nor a proof that there is none.",
            &[][..],
        ),
    };
    Ok(Answer { verdict: found.name(), heading, text, trail: Scene::trail(&position, helpmate, mode) })
}

fn explain(reason: Reason) -> &'static str {
    match reason {
        Reason::GameOver => "The game is already over.",
        Reason::Material => "These men cannot give mate, however the other side helps.",
        Reason::ForcedLines => "Every line of play soon ends, and none in that mate.",
        Reason::Blockade => "The men are locked in so that no mate can be built.",
        Reason::Exhausted => "Every position that can arise was searched, and none is that mate.",
    }
}
