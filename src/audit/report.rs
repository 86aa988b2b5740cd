//! A finding in the form in which it is shown, and the totals of many games.

use std::collections::BTreeMap;

use serde::Serialize;

use super::finding::{Finding, Judgement};
use crate::notation::fen;
use crate::notation::moves::coordinates;
use crate::notation::pgn::{RawGame, Record, serialize_tags};

#[derive(Serialize)]
pub struct Report {
    game: usize,
    file: String,
    line: usize,
    #[serde(serialize_with = "serialize_tags")]
    tags: Vec<(String, String)>,
    result: String,
    right_result: String,
    rule: &'static str,
    reason: String,
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    helpmate: Option<Vec<String>>,
}

impl Report {
    pub fn new(file: String, game: &RawGame, record: &Record, finding: &Finding) -> Report {
        Report {
            game: game.number,
            file,
            line: game.line,
            tags: record.tags.clone(),
            result: record.result.to_string(),
            right_result: finding.right_result.to_string(),
            rule: finding.rule.name(),
            reason: finding.reason(),
            fen: fen::write_unmistakably(&finding.position, record.mode),
            helpmate: finding
                .helpmate()
                .map(|line| line.iter().map(|&mv| coordinates(mv, record.mode)).collect()),
        }
    }
}

#[derive(Default)]
pub struct Tally {
    pub games: u64,
    /// The wrongly decided games, by the name of the rule.
    pub wrong: BTreeMap<&'static str, u64>,
    pub undetermined: u64,
    pub unclear: u64,
    pub broken: u64,
}

impl Tally {
    /// Counts one game, which has no judgement if it could not be read.
    pub fn count(&mut self, judgement: Option<&Judgement>) {
        self.games += 1;
        match judgement {
            Some(Judgement::Stands) => {}
            Some(Judgement::Undetermined) => self.undetermined += 1,
            Some(Judgement::Unclear(_)) => self.unclear += 1,
            Some(Judgement::Wrong(finding)) => *self.wrong.entry(finding.rule.name()).or_default() += 1,
            Some(Judgement::Contradictory) | None => self.broken += 1,
        }
    }

    pub fn add(&mut self, other: &Tally) {
        self.games += other.games;
        self.undetermined += other.undetermined;
        self.unclear += other.unclear;
        self.broken += other.broken;
        for (&rule, count) in &other.wrong {
            *self.wrong.entry(rule).or_default() += count;
        }
    }
}
