//! What the audit says about some games.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use serde_json::{Value, json};

use super::Arguments;
use crate::audit::{Finding, Judgement, Rule, judge};
use crate::cli::output::tags_object;
use crate::notation::fen;
use crate::notation::moves::coordinates;
use crate::notation::pgn::{RawGame, Record};
use crate::notation::text::one_line;

#[derive(Default)]
pub struct Tally {
    pub games: u64,
    /// By the name of the rule.
    wrong: BTreeMap<&'static str, u64>,
    undetermined: u64,
    broken: u64,
    pub bad_files: u64,
}

#[derive(Default)]
pub struct Report {
    pub tally: Tally,
    pub findings: String,
    /// The games of the findings, as PGN.
    pub corrected: String,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn of(games: &[RawGame], path: &Path, names_file: bool, arguments: &Arguments) -> Report {
        let mut report = Report::default();
        let file = one_line(&path.display().to_string());
        let prefix = if names_file { format!("{file}: ") } else { String::new() };
        for game in games {
            report.tally.games += 1;
            let warning = |cause| format!("{prefix}game {}, line {}: {cause}", game.number, game.line);
            let mut record = match game.parse() {
                Ok(record)
                    if record
                        .closing_result
                        .is_none_or(|closing| !closing.is_known() || closing == record.result) =>
                {
                    record
                }
                parsed => {
                    report.tally.broken += 1;
                    report.warnings.push(match parsed {
                        Ok(_) => warning("the result after the moves contradicts the Result tag"),
                        Err(error) => format!("{prefix}{error}"),
                    });
                    continue;
                }
            };
            match judge(&record, arguments.limit) {
                Judgement::Stands => {}
                Judgement::Undetermined => {
                    report.tally.undetermined += 1;
                    report.warnings.push(warning("undetermined within --limit"));
                }
                Judgement::Wrong(finding) => {
                    if record.closing_result.is_none() {
                        report
                            .warnings
                            .push(warning("no result follows the moves; if it was cut off, it is misjudged"));
                    }
                    *report.tally.wrong.entry(finding.rule.name()).or_default() += 1;
                    report.findings += &match arguments.json {
                        true => format!("{}\n", json(game, &record, &finding, path)),
                        false => format!("{prefix}{}\n", words(game, &record, &finding)),
                    };
                    if arguments.pgn_out.is_some() {
                        finding.correct(&mut record);
                        report.corrected += &record.to_string();
                    }
                }
            }
        }
        report
    }
}

fn words(game: &RawGame, record: &Record, finding: &Finding) -> String {
    let known = |name| record.known_tag(name);
    let players = known("White")
        .or(known("Black"))
        .map(|_| format!("{} - {}", record.tag("White").unwrap_or("?"), record.tag("Black").unwrap_or("?")));
    let details = [known("Link").or(known("Site")), known("Date").or(known("UTCDate"))];
    let identity: Vec<&str> = players.as_deref().into_iter().chain(details.into_iter().flatten()).collect();
    let identity = if identity.is_empty() { String::new() } else { format!(" ({})", identity.join(", ")) };
    let (number, result, right_result) = (game.number, record.result, finding.right_result);
    one_line(&format!("game {number}{identity}: {result} should be {right_result}: {}", finding.reason()))
}

fn json(game: &RawGame, record: &Record, finding: &Finding, path: &Path) -> Value {
    let mut object = json!({
        "game": game.number,
        "file": path.display().to_string(),
        "line": game.line,
        "tags": tags_object(record),
        "result": record.result.to_string(),
        "right_result": finding.right_result.to_string(),
        "rule": finding.rule.name(),
        "reason": finding.reason(),
        "fen": fen::write_unmistakably(&finding.position, record.mode),
    });
    if let Rule::WinnableTimeout(_, line) = &finding.rule {
        object["helpmate"] = line.iter().map(|&mv| coordinates(mv, record.mode)).collect();
    }
    object
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.games += other.games;
        self.undetermined += other.undetermined;
        self.broken += other.broken;
        for (&rule, count) in &other.wrong {
            *self.wrong.entry(rule).or_default() += count;
        }
    }

    pub fn has_faults(&self) -> bool {
        self.broken + self.bad_files > 0
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { games, undetermined, broken, .. } = *self;
        let (noun, wrong) = (if games == 1 { "game" } else { "games" }, self.wrong.values().sum::<u64>());
        write!(f, "{games} {noun}: {wrong} wrongly decided, {undetermined} undetermined, {broken} broken")?;
        self.wrong.iter().try_for_each(|(rule, count)| write!(f, "\n  {count} {rule}"))
    }
}
