//! The answer to a query, in the form in which it is shown.

use serde::Serialize;

use super::decide::Answer;
use super::query::Query;
use super::question::Winnability;
use crate::notation::fen;
use crate::notation::moves::coordinates;

#[derive(Serialize)]
pub struct Report {
    fen: String,
    winner: String,
    verdict: &'static str,
    helpmate: Vec<String>,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortest: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

impl Report {
    pub fn new(query: &Query, answer: &Answer) -> Report {
        Report {
            fen: fen::write_unmistakably(&query.position, query.mode),
            winner: query.winner.to_string(),
            verdict: answer.winnability.name(),
            helpmate: helpmate(query, answer),
            nodes: answer.nodes,
            seconds: answer.time.as_secs_f64(),
            reason: match answer.winnability {
                Winnability::Unwinnable(reason) => Some(reason.to_string()),
                _ => None,
            },
            shortest: answer.is_shortest,
            label: query.label.clone(),
        }
    }
}

/// The moves of the helpmate in UCI notation, or none if there is no helpmate.
pub fn helpmate(query: &Query, answer: &Answer) -> Vec<String> {
    match &answer.winnability {
        Winnability::Winnable(line) => line.iter().map(|&mv| coordinates(mv, query.mode)).collect(),
        _ => Vec::new(),
    }
}

/// Stands in place of a [`Report`] for a query that cannot be read, and has the fields that every report has.
#[derive(Default, Serialize)]
pub struct BadQuery {
    pub fen: String,
    pub winner: (),
    pub verdict: &'static str,
    pub helpmate: [(); 0],
    pub nodes: u64,
    pub line: Option<usize>,
    pub error: String,
}
