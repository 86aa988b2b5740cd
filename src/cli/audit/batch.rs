//! Auditing a batch of games on one thread, and the text that is then shown.

use std::path::Path;

use crate::audit::report::{Report, Tally};
use crate::audit::{Finding, Judgement, judge};
use crate::notation::letters::Letters;
use crate::notation::pgn::{RawGame, Record};
use crate::notation::text::{json_line, one_line};

/// Threads take games in batches of about this size, so that they seldom wait for one another.
const BATCH_BYTES: usize = 1 << 17;

pub struct Settings<'a> {
    pub path: &'a Path,
    /// Whether each line begins with the file's name, because there are several files.
    pub names_file: bool,
    pub is_json: bool,
    pub corrects: bool,
    pub nodes: u64,
    pub letters: Letters,
}

#[derive(Default)]
pub struct Output {
    pub tally: Tally,
    pub findings: String,
    /// The games of the findings with their right results, as PGN.
    pub corrected: String,
    pub warnings: Vec<String>,
}

pub fn next_batch(games: &mut impl Iterator<Item = RawGame>) -> Option<Vec<RawGame>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(game) = games.next()
    {
        bytes += game.text.len() + size_of::<RawGame>();
        batch.push(game);
    }
    (!batch.is_empty()).then_some(batch)
}

pub fn audit(games: &[RawGame], settings: &Settings) -> Output {
    let (mut output, file) = (Output::default(), settings.path.display().to_string());
    let prefix = if settings.names_file { format!("{}: ", one_line(&file)) } else { String::new() };
    for game in games {
        let mut record = match game.parse_with(settings.letters) {
            Ok(record) => record,
            Err(error) => {
                output.tally.count(None);
                output.warnings.push(format!("{prefix}{error}"));
                continue;
            }
        };
        output.warnings.extend(record.warnings.iter().map(|warning| format!("warning: {prefix}{warning}")));
        let mut warn = |cause: &str| {
            output.warnings.push(format!("{prefix}game {}, line {}: {cause}", game.number, game.line))
        };
        let judgement = judge(&record, settings.nodes);
        output.tally.count(Some(&judgement));
        match judgement {
            // The reader has warned of a contradiction.
            Judgement::Stands | Judgement::Contradictory => {}
            Judgement::Undetermined => warn("undetermined within --limit"),
            Judgement::Unclear(doubt) => warn(&format!("unclear: {doubt}")),
            Judgement::Wrong(finding) => {
                if record.closing_result.is_none() {
                    warn("no result follows the moves; if it was cut off, it is misjudged");
                }
                output.findings += &match settings.is_json {
                    true => json_line(&Report::new(file.clone(), game, &record, &finding)),
                    false => format!("{prefix}{}\n", words(game, &record, &finding)),
                };
                if settings.corrects {
                    finding.correct(&mut record);
                    output.corrected += &record.to_string();
                }
            }
        }
    }
    output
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

pub fn summary(tally: &Tally) -> String {
    let Tally { games, undetermined, unclear, broken, .. } = *tally;
    let (noun, wrong) = (if games == 1 { "game" } else { "games" }, tally.wrong.values().sum::<u64>());
    let rules: String = tally.wrong.iter().map(|(rule, count)| format!("\n  {count} {rule}")).collect();
    let unclear = if unclear > 0 { format!(", {unclear} unclear") } else { String::new() };
    format!(
        "{games} {noun}: {wrong} wrongly decided, {undetermined} undetermined, {broken} broken{unclear}{rules}"
    )
}
